"""How the searches went, what they chose, and whether they beat chance."""

from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.parts.section import Section, section
from mhbench.report.parts.shown import cited
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.tuning import exports, figures, findings, sentences, tables

__all__ = ["exports", "figures", "findings", "section_of", "sentences"]


def section_of(outcome: DatasetOutcome, analysis: DatasetAnalysis, theme: Theme) -> Section | None:
    """A search serves all targets at once, so one of several targets has none of its own."""
    if outcome.target is not None:
        return None
    words = theme.words
    tuned = tables.tuned(outcome, words)
    curves = figures.convergence(outcome, theme)
    has_course = any(len(each) > 1 for each in outcome.convergence.values())
    return section(
        words("tuning.tuned_heading" if tuned else "report.convergence_heading"),
        cited(curves, "tuning.convergence_cited", problem=outcome.title) if has_course else curves,
        findings.settling(outcome, words) if curves else "",
        cited(tuned, "tuning.tuned_cited"),
        *sentences.chosen(outcome, analysis, words),
        cited(tables.selections(outcome, words), "tuning.selected_cited"),
        figures.selection(outcome, theme),
        figures.fitness(outcome, theme),
        figures.time(outcome, theme),
        exports.curves(outcome, words),
    )
