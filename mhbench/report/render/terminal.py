"""What a command prints once its files are written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from mhbench.report.parts.cells import plain
from mhbench.report.parts.report import Report
from mhbench.report.parts.section import Section
from mhbench.report.parts.shown import PAGE, TERMINAL
from mhbench.report.parts.table import Table
from mhbench.words import Message, Wording

WIDTH = 100


@dataclass(frozen=True, eq=False)
class Summary:
    answer: list[str] = field(default_factory=list)
    """The short verdict, which comes before the tables."""
    tables: list[tuple[str, pd.DataFrame]] = field(default_factory=list)
    """Titles and tables of text, each within 100 columns."""
    findings: list[str] = field(default_factory=list)
    all_findings: list[str] = field(default_factory=list)
    """With those on each of many datasets, for which the terminal has no room."""
    warnings: list[str] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """Files that could not be written, such as one that is open in Excel."""
    undrawn: list[Message] = field(default_factory=list)
    """For each figure that was asked for by name and does not apply, why."""


def summary_of(report: Report) -> Summary:
    words, shown = Wording(report.lang), report.results.within(TERMINAL)
    # A failed run is reported with its whole cause, after the summary.
    diagnoses = [
        words(
            "report.line", symptom=each.symptom, places="; ".join(each.places), remedy=each.remedy
        )
        for each in report.diagnoses
        if each.name != "failed"
    ]
    return Summary(
        answer=list(map(plain, report.answer)),
        tables=[piece for table in shown.gathered().every(Table) for piece in _pieces(table)],
        findings=_lines(report.key, shown),
        all_findings=_lines(report.key, report.results.within(PAGE | TERMINAL)),
        warnings=list(map(plain, [*diagnoses, *report.advice])),
    )


def _lines(key: str, shown: Section) -> list[str]:
    return [plain(text) for text in (key, *(each.text for each in shown.main_findings())) if text]


def _pieces(table: Table) -> Iterator[tuple[str, pd.DataFrame]]:
    for piece in table.pieces(WIDTH):
        cells = [[text for text, _ in row] for row in piece.body]
        yield plain(table.title), pd.DataFrame(cells, columns=piece.text[0])
