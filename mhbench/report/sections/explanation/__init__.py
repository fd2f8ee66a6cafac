"""What the explained method makes of its inputs."""

from dataclasses import replace

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.explained import Explained
from mhbench.report.parts.section import Section, paragraph, section
from mhbench.report.parts.shown import PAGE, cited
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.explanation import exports, figures, sentences, tables


def section_of(outcome: DatasetOutcome, theme: Theme) -> Section:
    words, found = theme.words, Explained.of(outcome)
    return section(
        words("explanation.heading"),
        _shap(found, theme) if found else None,
        tables.importance(outcome, words),
        figures.importance(outcome, theme),
    )


def _shap(found: Explained, theme: Theme) -> Section:
    words = theme.words
    table, beeswarm = tables.shap(found, words), figures.beeswarm(found, theme)
    bars, partial = figures.shap(found, theme), figures.partial(found, theme)
    # A beeswarm and a partial dependence are of one class, so of many the manuscript has the bars.
    if found.is_of_all:
        bars = cited(bars, "explanation.shap_cited")
    else:
        beeswarm = cited(beeswarm, "explanation.beeswarm_cited")
        partial = cited(partial, "explanation.partial_cited")
    is_drawn = bars if found.is_of_all else beeswarm
    said = paragraph(
        sentences.whose(found, words),
        sentences.leading(found, words),
        sentences.caveat(found, words),
        beeswarm,
        table if is_drawn else cited(table, "explanation.shap_table_cited"),
        bars,
        sentences.directions(found, words),
        figures.dependence(found, theme),
        partial,
        sentences.reach(found, words) if partial and partial.sentence else "",
        *exports.shap(found, words),
    )
    # A model that reads none of its inputs has nothing to say in a paper.
    return said if found.sizes.iloc[0] > 0 else replace(said, shown=PAGE)
