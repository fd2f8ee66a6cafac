"""Prediction intervals, and how often they held the actual value."""

from mhbench.metrics import at_level
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.section import Finding, Section, section
from mhbench.report.parts.shown import cited, printed
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.intervals import figures, tables
from mhbench.words import Wording

FAR_SHORT = 0.05
"""So far below its level, a coverage is pointed out. Few test rows may allow twice as much."""


def section_of(outcome: DatasetOutcome, theme: Theme) -> Section | None:
    words, levels = theme.words, outcome.results.study.interval
    if not levels or not outcome.has("test_picp"):
        return None
    coverages = {
        level: {
            outcome.labels[name]: float(sample.mean())
            for name, sample in outcome.samples(f"test_picp{at_level(level, levels)}").items()
        }
        for level in levels
    }
    method, rows = outcome.labels[outcome.reference], outcome.scores.test_rows.mean()
    covered = (
        words(
            "intervals.coverage",
            level=f"{100 * k:g}",
            method=method,
            coverage=f"{100 * v[method]:.1f}",
        )
        for k, v in coverages.items()
    )
    rests = outcome.has("rests") and outcome.scores.rests.any()
    return section(
        words("intervals.heading"),
        cited(printed(tables.intervals(outcome, levels, words)), "intervals.intervals_cited"),
        *covered,
        Finding(words("intervals.at_rest")) if rests else None,
        *(Finding(_far_short(level, own, rows, words)) for level, own in coverages.items()),
        cited(figures.band(outcome, theme), "intervals.band_cited"),
    )


def _far_short(level: float, coverages: dict[str, float], rows: float, words: Wording) -> str:
    least = level - max(FAR_SHORT, min(2 * (level * (1 - level) / rows) ** 0.5, 2 * FAR_SHORT))
    short = [
        words("intervals.covering", method=label, share=f"{share:.0%}")
        for label, share in coverages.items()
        if share < least
    ]
    return words("intervals.far_short", level=f"{100 * level:g}", methods=short) if short else ""
