"""A table of numbers and text, before it takes the form of any file."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from mhbench.report.parts.cells import Cell, Number, plain, width
from mhbench.report.parts.shown import Exhibit
from mhbench.stats.verdicts import SYMBOLS, TOO_FEW
from mhbench.words import Wording
from mhbench.words.numbers import UNDEFINED, numeral

SIGNS = {*SYMBOLS.values(), TOO_FEW}
PAPER, LONG_CELL, GAP = 112, 55, 2
"""In characters: an A4 page in small type, the longest cell on one line, and a gap."""
BREAKS = re.compile(" |(?=（)")
MOST_ROWS = 70
"""A longer table is left out of the manuscript."""


class Column(NamedTuple):
    head: str
    key: str = ""
    """By which code picks it: the key of its head among the words, or a method's name."""
    is_math: bool = False
    """Whether its cells are LaTeX, which only a manuscript can set. No user's text may be."""
    is_optional: bool = False
    """Whether it is left out where that saves cutting the table into parts."""


def headed(words: Wording, *keys: str) -> list[Column]:
    return [Column(words(key), key) for key in keys]


def named(heads: Iterable[str]) -> list[Column]:
    """Columns that no code picks, such as one for each class."""
    return [Column(head) for head in heads]


def per_method(labels: Mapping[str, str]) -> list[Column]:
    return [Column(label, name) for name, label in labels.items()]


def _printed_width(text: str) -> int:
    """In print, a capital is wider than a digit."""
    return width(text) + sum(map(str.isupper, text)) // 3


@dataclass(frozen=True, eq=False)
class Table(Exhibit):
    slug: str
    """The name of its files."""
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    label_columns: int = 1
    """How many columns, from the left, say what a row is."""
    is_across: bool = False
    """Whether its verdicts are across problems, so that the key to the signs does not apply."""
    is_stacked: bool = False
    """Whether a row may go on in the next, under the same labels."""
    finding: str = ""
    """What it shows in this study, which a manuscript says after citing it."""

    @property
    def header(self) -> list[str]:
        return [column.head for column in self.columns]

    @property
    def is_long(self) -> bool:
        return len(self.rows) > MOST_ROWS

    def cells(self, key: str) -> list[Cell]:
        """Those of the column with this key."""
        return [row[0] for row in self.select(key).rows]

    def select(self, *keys: str) -> "Table":
        """Only these columns. A key that the table lacks is an error."""
        places = {column.key: place for place, column in enumerate(self.columns)}
        return self._take([places[key] for key in keys])

    @cached_property
    def text(self) -> list[list[str]]:
        """The header and then the rows, as shown."""
        return [[plain(cell) for cell in row] for row in (self.header, *self.rows)]

    @cached_property
    def body(self) -> list[list[tuple[str, bool]]]:
        """Each cell's text and whether it is bold. A label that repeats the one above is blank."""
        rows = [
            [
                (text, isinstance(cell, Number) and cell.bold)
                for text, cell in zip(*pair, strict=True)
            ]
            for pair in zip(self.text[1:], self.rows, strict=True)
        ]
        # The last label tells the rows apart, unless a row goes on in the next.
        repeatable = self.label_columns if self.is_stacked else self.label_columns - 1
        for row, above in zip(rows[1:], self.text[1:], strict=False):
            for place in range(repeatable):
                if row[place][0] != above[place]:
                    break
                row[place] = ("", False)
        return rows

    @cached_property
    def has_signs(self) -> bool:
        """Whether it holds verdicts on single problems."""
        cells = (cell for row in self.rows for cell in row[self.label_columns :])
        marks = (cell.mark if isinstance(cell, Number) else cell for cell in cells)
        return not self.is_across and any(mark in SIGNS for mark in marks)

    def explained(self, key: str) -> "Table":
        """With the key to its signs, if it has any."""
        space = "" if self.note.endswith("。") else " "
        return replace(self, note=f"{self.note}{space}{key}".strip()) if self.has_signs else self

    @cached_property
    def widths(self) -> list[int]:
        return [max(map(width, column)) for column in zip(*self.text, strict=True)]

    @cached_property
    def centred(self) -> list[bool]:
        """For each column, whether it is centred: all but the labels and long texts are."""
        return [c >= self.label_columns and size <= LONG_CELL for c, size in enumerate(self.widths)]

    @cached_property
    def paper_widths(self) -> list[int]:
        """Where a head may break between words, and a long text anywhere."""
        columns = (BREAKS.split(head) + cells for head, *cells in zip(*self.text, strict=True))
        return [min(max(map(_printed_width, column)), LONG_CELL) for column in columns]

    @property
    def crowded(self) -> bool:
        """Whether it nearly fills the width of a page."""
        return sum(self.widths) + GAP * len(self.widths) > 0.8 * PAPER

    def pieces(self, room: int | None = None) -> list["Table"]:
        """The fewest even parts that fit so many characters, or else paper. Each has the labels."""
        kept = [place for place, column in enumerate(self.columns) if not column.is_optional]
        whole = self._cut(room)
        if len(whole) == 1 or len(kept) == len(self.columns):
            return whole
        labels = sum(place < self.label_columns for place in kept)
        return min(whole, replace(self._take(kept), label_columns=labels)._cut(room), key=len)

    def stacked(self) -> "Table":
        """With each spread in a row beneath its mean, which halves a column's width."""
        rows: list[Sequence[Cell]] = []
        for row in self.rows:
            below = [_spread(cell) for cell in row]
            rows.append(
                [_above(cell) if under else cell for cell, under in zip(row, below, strict=True)]
            )
            if any(below):
                rows.append([*row[: self.label_columns], *below[self.label_columns :]])
        return replace(self, rows=rows, is_stacked=True)

    def _cut(self, room: int | None) -> list["Table"]:
        widths, room = (self.widths, room) if room else (self.paper_widths, PAPER)
        labels, rest = range(self.label_columns), np.arange(self.label_columns, len(self.header))
        for count in range(1, len(rest) + 1):
            groups = [[*labels, *part] for part in np.array_split(rest, count)]
            if all(sum(widths[column] + GAP for column in group) <= room for group in groups):
                break
        return [self] if count == 1 else [self._take(group) for group in groups]

    def _take(self, places: Sequence[int]) -> "Table":
        rows = [[row[place] for place in places] for row in self.rows]
        return replace(self, columns=[self.columns[place] for place in places], rows=rows)

    def split(self, lang: str) -> "Table":
        """For spreadsheets: one number a cell, with spreads and verdicts in their own columns."""
        words = Wording(lang)
        columns: list[list[Cell]] = []
        for name, *cells in zip(self.header, *self.rows, strict=True):
            numbers = [cell if isinstance(cell, Number) else Number(nan) for cell in cells]
            spreads: list[Cell] = ["" if isnan(n.spread) else Number(n.spread) for n in numbers]
            marks: list[Cell] = [number.mark for number in numbers]
            columns.append([name, *map(_alone, cells)])
            for key, extra in (("report.sd_of", spreads), ("report.verdict_of", marks)):
                if any(extra):
                    columns.append([words(key, name=name), *extra])
        header, *rows = zip(*columns, strict=True)
        return replace(self, columns=named(map(plain, header)), rows=rows)


def _spread(cell: Cell) -> str:
    if not isinstance(cell, Number) or isnan(cell.spread):
        return ""
    return f"± {numeral(cell.spread, 3)}"


def _above(cell: Cell) -> Cell:
    """A bare sign between a mean and its spread would read as arithmetic."""
    if not isinstance(cell, Number):
        return cell
    return replace(cell, spread=nan, mark=f"({cell.mark})" if cell.mark else "")


def _alone(cell: Cell) -> Cell:
    if not isinstance(cell, Number):
        return plain(cell) if isinstance(cell, str) else cell
    if not np.isfinite(cell.value):
        return UNDEFINED if isnan(cell.value) else str(cell.value)
    return Number(cell.value, digits=cell.digits, bold=cell.bold)


def explained_once(tables: Sequence[Table], key: str) -> list[Table]:
    first = next((table for table in tables if table.has_signs), None)
    return [table.explained(key) if table is first else table for table in tables]
