"""The datasets: how they were read, what they hold, and how they were split and prepared."""

from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.parts.section import Finding, Section, paragraph, section
from mhbench.report.parts.shown import MANUSCRIPT, PAGE, cited
from mhbench.report.plot.theme import Theme
from mhbench.report.sections import forecasts
from mhbench.report.sections.data import figures, sentences, tables
from mhbench.study.results import DatasetInfo
from mhbench.words import Wording
from mhbench.words.wording import first_few

MOST_NAMED_INPUTS = 40


def section_of(analysis: DatasetAnalysis, theme: Theme) -> Section:
    """Of many datasets, the manuscript has one table in place of a paragraph on each."""
    words, sizes = theme.words, tables.datasets(analysis.per_problem, theme.words)
    read = [each for each in analysis.results.datasets if not each.is_later_horizon]
    return section(
        words("data.heading"),
        *(_reading(problem, words) for problem in read),
        *(_description(outcome, analysis, theme) for outcome in analysis.outcomes),
        sizes if analysis.is_small else cited(sizes, "data.datasets_cited"),
        None if analysis.is_small else sentences.sources(analysis.described),
        tables.targets(analysis.per_problem, words),
        *sentences.protocol(analysis, words),
    )


def _reading(problem: DatasetInfo, words: Wording) -> Section:
    schema = problem.data.schema
    inputs = first_few(schema.inputs, MOST_NAMED_INPUTS)
    return section(
        words("data.read", problem=problem.name),
        Finding(words("data.columns", targets=list(schema.targets), inputs=inputs)),
        *(Finding(note.message.text(words.lang), note.warning) for note in problem.data.notes),
        shown=PAGE,
    )


def _description(outcome: DatasetOutcome, analysis: DatasetAnalysis, theme: Theme) -> Section:
    words = theme.words
    statistics = tables.statistics(outcome, words)
    distributions = figures.distributions(outcome, theme)
    series, autocorrelations = forecasts.description(outcome, theme)
    if not series:
        distributions = cited(distributions, "data.distributions_cited")
    is_in_paper = analysis.is_small and outcome in analysis.described
    return paragraph(
        *sentences.description(outcome, words),
        cited(statistics, "data.statistics_cited"),
        sentences.target_range(outcome, words),
        series,
        autocorrelations,
        distributions,
        sentences.most_skewed(outcome, words) if distributions and not series else "",
        figures.correlations(outcome, theme),
        *forecasts.screening(outcome, words),
        problem=outcome.title,
        shown=PAGE | MANUSCRIPT if is_in_paper else PAGE,
    )
