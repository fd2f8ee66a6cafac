"""A table of numbers and text, before it takes the form of any file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan, nan
from pathlib import Path
from typing import Self
from unicodedata import east_asian_width

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.report.comparison import Best, as_loss
from mhbench.report.wording import UNDEFINED, Wording, decimals, numeral
from mhbench.stats.verdicts import SYMBOLS, TOO_FEW

SIGNS = {*SYMBOLS.values(), TOO_FEW}
PAPER, TERMINAL, LONG_CELL, GAP = 112, 100, 55, 2
"""In characters: an A4 page in small type, a terminal, the longest cell on one line, a gap."""


@dataclass(frozen=True)
class Number:
    value: float
    spread: float = nan
    """A standard deviation, shown after ±."""
    digits: int = 4
    bold: bool = False
    mark: str = ""
    """A verdict, shown after the number."""

    @classmethod
    def mean(cls, sample: Floats) -> Self:
        """Not defined unless every value is."""
        size = np.abs(sample).max()
        if len(sample) < 2 or not np.isfinite(size):
            return cls(float(sample.mean()))
        if not np.ptp(sample):
            return cls(float(sample[0]), 0.0)
        # Scaled, because the square of an error such as 1e-200 is zero.
        return cls(float(sample.mean()), float(size * (sample / size).std(ddof=1)))

    def __str__(self) -> str:
        if isnan(self.spread):
            return f"{numeral(self.value, self.digits)} {self.mark}".rstrip()
        places = decimals(max(abs(self.value), self.spread), self.digits)
        form = ".2e" if places is None else f"z.{places}f"
        return f"{self.value:{form}} ± {self.spread:{form}} {self.mark}".rstrip()


Cell = str | int | Number


def embolden(numbers: Sequence[Number], best: Best) -> list[Number]:
    """The same numbers, with the best in bold."""
    losses = np.array([as_loss(number.value, best) for number in numbers])
    tops = np.isclose(losses, np.fmin.reduce(losses), rtol=1e-12, atol=0) & (len(numbers) > 1)
    tops &= losses < np.inf
    return [replace(number, bold=bool(top)) for number, top in zip(numbers, tops, strict=True)]


def plain(cell: Cell) -> str:
    """A cell on one line, without the control characters that Excel, Word and terminals refuse."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", str(cell))


def width(text: str) -> int:
    """In terminal columns, of which a Chinese character takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def _printed_width(text: str) -> int:
    """In print, a capital is wider than a digit."""
    return width(text) + sum(map(str.isupper, text)) // 3


@dataclass(frozen=True)
class Table:
    slug: str
    """The name of its files."""
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    keys: int = 1
    """How many columns, from the left, say what a row is."""
    outcome: str | None = None
    """The title of the outcome that it belongs to, if to one."""

    @cached_property
    def text(self) -> list[list[str]]:
        """The header and then the rows, as shown."""
        return [[plain(cell) for cell in row] for row in (self.header, *self.rows)]

    @cached_property
    def shown(self) -> list[list[tuple[str, bool]]]:
        """Each cell's text and whether it is bold. A key that repeats the one above is blank."""
        rows = [
            [
                (text, isinstance(cell, Number) and cell.bold)
                for text, cell in zip(*pair, strict=True)
            ]
            for pair in zip(self.text[1:], self.rows, strict=True)
        ]
        for row, above in zip(rows, self.text, strict=False):
            for key in range(self.keys - 1) if row is not rows[0] else ():
                if row[key][0] != above[key]:
                    break
                row[key] = ("", False)
        return rows

    @cached_property
    def has_signs(self) -> bool:
        """Whether it holds verdicts on single problems."""
        cells = (
            c.mark if isinstance(c, Number) else c for row in self.rows for c in row[self.keys :]
        )
        is_across = self.slug == "pairs" or self.slug.startswith("ranks")
        return not is_across and any(cell in SIGNS for cell in cells)

    def explained(self, key: str) -> "Table":
        """With the key to its signs, if it has any."""
        return replace(self, note=f"{self.note} {key}".strip()) if self.has_signs else self

    @cached_property
    def widths(self) -> list[int]:
        return [max(map(width, column)) for column in zip(*self.text, strict=True)]

    @cached_property
    def centred(self) -> list[bool]:
        """For each column, whether it is centred: all but the keys and long texts are."""
        return [c >= self.keys and size <= LONG_CELL for c, size in enumerate(self.widths)]

    @cached_property
    def paper_widths(self) -> list[int]:
        """Where a head may break at its spaces, and a long text anywhere."""
        columns = (head.split() + cells for head, *cells in zip(*self.text, strict=True))
        return [min(max(map(_printed_width, column)), LONG_CELL) for column in columns]

    @property
    def crowded(self) -> bool:
        """Whether it nearly fills the width of a page."""
        return sum(self.widths) + GAP * len(self.widths) > 0.8 * PAPER

    def pieces(self, room: int | None = None) -> list["Table"]:
        """The fewest even parts, each with the keys, that fit so many characters, or else paper."""
        widths, room = (self.widths, room) if room else (self.paper_widths, PAPER)
        keys, rest = range(self.keys), np.arange(self.keys, len(self.header))
        for count in range(1, len(rest) + 1):
            groups = [[*keys, *part] for part in np.array_split(rest, count)]
            if all(sum(widths[column] + GAP for column in group) <= room for group in groups):
                break
        return [self] if count == 1 else [self.take(group) for group in groups]

    def take(self, columns: Sequence[int]) -> "Table":
        rows = [[row[column] for column in columns] for row in self.rows]
        return replace(self, header=[self.header[column] for column in columns], rows=rows)

    def split(self, lang: str) -> "Table":
        """For spreadsheets: one number a cell, with spreads and verdicts in their own columns."""
        words = Wording("tables", lang)
        columns: list[list[Cell]] = []
        for name, *cells in zip(self.header, *self.rows, strict=True):
            numbers = [cell if isinstance(cell, Number) else Number(nan) for cell in cells]
            spreads: list[Cell] = ["" if isnan(n.spread) else Number(n.spread) for n in numbers]
            marks: list[Cell] = [number.mark for number in numbers]
            columns.append([name, *map(_alone, cells)])
            for key, extra in (("sd_of", spreads), ("verdict_of", marks)):
                if any(extra):
                    columns.append([words(key, name=name), *extra])
        header, *rows = zip(*columns, strict=True)
        return replace(self, header=list(map(plain, header)), rows=rows)


def _alone(cell: Cell) -> Cell:
    if not isinstance(cell, Number):
        return plain(cell) if isinstance(cell, str) else cell
    if not np.isfinite(cell.value):
        return UNDEFINED if isnan(cell.value) else str(cell.value)
    return Number(cell.value, digits=cell.digits, bold=cell.bold)


def explained_once(tables: Sequence[Table], key: str) -> list[Table]:
    first = next((table for table in tables if table.has_signs), None)
    return [table.explained(key) if table is first else table for table in tables]


def stacked(slug: str, title: str, key: str, parts: Sequence[Table]) -> Table:
    """Tables of one shape as one, with a first column that names each one's outcome."""
    rows = [[part.outcome or "", *row] for part in parts for row in part.rows]
    first = parts[0]
    return Table(slug, title, [key, *first.header], rows, first.note, first.keys + 1)


@dataclass(frozen=True, eq=False)
class Summary:
    """What a command prints once its files are written."""

    tables: list[tuple[str, pd.DataFrame]]
    """Titles and tables of text, each within 100 columns."""
    findings: list[str]
    warnings: list[str]
    skipped: list[Path]
    """Files that could not be written, such as one that is open in Excel."""
    undrawn: list[str] = field(default_factory=list)
    """For each figure that was asked for by name and does not apply, why."""
    answer: list[str] = field(default_factory=list)
    """The short verdict, which comes before the tables."""


def fitted(tables: Iterable[Table]) -> list[tuple[str, pd.DataFrame]]:
    return [
        (
            plain(table.title),
            pd.DataFrame([[text for text, _ in row] for row in piece.shown], columns=piece.text[0]),
        )
        for table in tables
        for piece in table.pieces(TERMINAL)
    ]
