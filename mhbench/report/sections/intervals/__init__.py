"""Prediction intervals, and how often they held the actual value."""

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.section import Section, section
from mhbench.report.parts.shown import cited, printed
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.intervals import figures, tables


def section_of(outcome: DatasetOutcome, theme: Theme) -> Section | None:
    words, level = theme.words, outcome.results.study.interval
    if not level or not outcome.has("test_picp"):
        return None
    coverage = 100 * outcome.samples("test_picp")[outcome.reference].mean()
    method = outcome.labels[outcome.reference]
    return section(
        words("intervals.heading"),
        cited(printed(tables.intervals(outcome, level, words)), "intervals.intervals_cited"),
        words(
            "intervals.coverage",
            level=f"{100 * level:g}",
            method=method,
            coverage=f"{coverage:.1f}",
        ),
        cited(figures.band(outcome, theme), "intervals.band_cited"),
    )
