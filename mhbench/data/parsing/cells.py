"""Cells as every format holds them: a column, a grid, and the area where a table lies.

Numbers stay in arrays and each distinct word is looked at once, so a long file costs little.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import limits
from mhbench.data.parsing import spelling
from mhbench.data.parsing.spelling import BLANK, DATE, MISSING, NUMBER, PLAIN, TEXT
from mhbench.errors import UserError

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d)?")


@dataclass(frozen=True)
class Cells:
    """One column of cells."""

    kinds: Ints
    values: Floats
    """The numbers, and dates in seconds, that the file stores as such; NaN elsewhere."""
    codes: Ints
    """The other cells, as indices into `words`. Index 0 is the empty word."""
    words: list[str]

    @classmethod
    def of(cls, parts: Iterable[pd.Series]) -> Self:
        """Join the consecutive parts of one column."""
        known = {"": 0}
        kinds, values, codes = map(
            np.concatenate, zip(*(_split(part, known) for part in parts), strict=True)
        )
        spelt = np.flatnonzero(codes > 0)
        kinds[spelt] = np.array([spelling.kind(word) for word in known])[codes[spelt]]
        return cls(kinds, values, codes, list(known))

    def __getitem__(self, rows: Ints | Bools | slice) -> Self:
        return replace(
            self, kinds=self.kinds[rows], values=self.values[rows], codes=self.codes[rows]
        )

    def word(self, row: int) -> str:
        """One cell as text."""
        value = self.values[row]
        return self.words[self.codes[row]] if np.isnan(value) else f"{value:.15g}"

    def distinct(self, kind: int) -> list[str]:
        """The words of one kind that occur here."""
        return [self.words[code] for code in np.unique(self.codes[self._spelt(kind)])]

    def map(self, function: Callable[[str], Any]) -> NDArray[Any]:
        """A function of each cell's word, worked out once for each distinct one."""
        return np.array([function(word) for word in self.words])[self.codes]

    def count(self, kind: int) -> int:
        return int(np.count_nonzero(self.kinds == kind))

    def count_distinct(self) -> int:
        return len(np.unique(self.codes)) + len(pd.unique(self.values)) - 1

    def read(self, kind: int, parse: Callable[[str], float]) -> Floats:
        """The value of each cell of one kind, and NaN for the others."""
        spelt = self._spelt(kind)
        values = self.values.copy()
        values[self.kinds != kind] = np.nan
        codes, inverse = np.unique(self.codes[spelt], return_inverse=True)
        values[spelt] = np.array([parse(self.words[code]) for code in codes])[inverse]
        return values

    def rough_numbers(self) -> Floats:
        """The numbers, for judging a column before its decimal mark is settled."""
        return self.read(NUMBER, lambda word: spelling.number(word.replace(",", "."), "point"))

    def has_fractions(self) -> bool:
        """As a measure such as "Nusselt No." has, and an identifier has not."""
        return bool((self.rough_numbers() % 1 > 0).any())

    def as_written(self) -> pd.Series:
        """The cells for writing out again: a code such as 007 or a per cent stays text."""
        is_text = self.count(TEXT) > self.count(NUMBER)
        words = [float(w) if PLAIN.fullmatch(w) and not is_text else w or None for w in self.words]
        cells = np.where(np.isnan(self.values), np.array(words, object)[self.codes], self.values)
        dated = (self.kinds == DATE) & (self.codes == 0)
        cells[dated] = pd.Index(as_dates(self.values[dated])).astype(str)
        plain = [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]
        return pd.Series(plain, dtype=object)

    def _spelt(self, kind: int) -> Ints:
        rows = np.flatnonzero(self.codes > 0)
        return rows[self.kinds[rows] == kind]


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells, and where it lies in its sheet."""

    columns: list[Cells]
    top: int = 1
    left: int = 1
    decimal: str | None = None
    """The decimal mark, if the file shows it."""
    is_transposed: bool = False

    @classmethod
    def of(cls, blocks: Iterable[pd.DataFrame], decimal: str | None = None) -> Self:
        """Stack blocks of rows, whose columns are numbered from 0."""
        kept, height, width = [], 0, 0
        for block in blocks:
            kept.append((len(block), dict(block.items())))
            height, width = height + len(block), max(width, block.shape[1])
            limits.check_cells(height, width)
        columns = [Cells.of(_pop(j, *block) for block in kept) for j in range(width)]
        return cls(columns, decimal=decimal)

    def kinds(self) -> Ints:
        """(rows, columns)."""
        return np.array([cells.kinds for cells in self.columns], np.int8, ndmin=2).T

    def within(self, cell_range: str) -> Self:
        """The part in a range such as B3:H120, B:H or 3:120."""
        corner = r"\$?([A-Z]{0,3})\$?([1-9]\d*)?"
        found = re.fullmatch(f"{corner}[:：]{corner}", cell_range.strip().upper())
        if not found:
            raise UserError.of("reading.not_a_range", about="range", cells=cell_range)
        left, top = column_number(found[1]) or 1, int(found[2] or 1)
        rows = slice(top - 1, int(found[4]) if found[4] else None)
        columns = self.columns[left - 1 : column_number(found[3]) or None]
        if not any(cells.kinds[rows].any() for cells in columns):
            raise UserError.of("reading.empty_range", about="range", cells=cell_range)
        return replace(self, columns=[cells[rows] for cells in columns], top=top, left=left)

    def transposed(self) -> Self:
        limits.check_cells(len(self.columns), len(self.columns[0].kinds) if self.columns else 0)
        known = {"": 0}
        codes = [cells.map(lambda w: known.setdefault(w, len(known))) for cells in self.columns]
        values, words = np.array([cells.values for cells in self.columns]).T, list(known)
        columns = []
        for kinds, numbers, spelt in zip(self.kinds(), values, np.array(codes).T, strict=False):
            used, own = np.unique(np.append(0, spelt), return_inverse=True)
            columns.append(Cells(kinds, numbers, own[1:], [words[code] for code in used]))
        return replace(self, columns=columns, top=self.left, left=self.top, is_transposed=True)

    def span(self, rows: Sequence[int] | Ints, columns: Ints) -> str:
        """The range from the first of these rows and columns to the last, such as B3:H120."""
        return f"{self.address(rows[0], columns[0])}:{self.address(rows[-1], columns[-1])}"

    def address(self, row: int | np.integer, column: int) -> str:
        """A cell's name in its sheet, such as B3."""
        place = self.top + int(row), self.left + column
        row, number = place[::-1] if self.is_transposed else place
        letters = ""
        while number:  # openpyxl's letters end at ZZZ, and a csv may be wider.
            number, letter = divmod(number - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{row}"


class Area:
    """A table's columns. Rows are judged by their cells' kinds alone, whatever their language."""

    def __init__(self, grid: Grid, columns: Ints, kinds: Ints) -> None:
        self.grid, self.columns, self.kinds = grid, columns, kinds
        self.filled = kinds != BLANK
        self.rows = np.flatnonzero(self.filled.any(axis=1))
        lower = kinds[self.rows[min(len(self.rows) // 2, 200) :][:1000]]
        blanks, _, numbers, dates, texts = ((lower == kind).sum(axis=0) for kind in range(5))
        self.dense = blanks <= max(len(lower) / 2, blanks.min())
        # Only columns of numbers or dates tell a header from data, so only their cells count.
        self.numeric = self.dense & (numbers + dates > 0) & (numbers + dates >= 4 * texts)
        cells = kinds[:, self.numeric]
        fitting = cells == np.where(dates > numbers, DATE, NUMBER).astype(np.int8)[self.numeric]
        self.n_numbers = fitting.sum(axis=1, dtype=np.int32)
        self.n_texts = ((cells > MISSING) & ~fitting).sum(axis=1, dtype=np.int32)
        self.n_filled = self.filled[:, self.dense].sum(axis=1, dtype=np.int32)
        self.half_full = self.n_filled >= max(self.dense.sum() / 2, min(2, self.dense.sum()))
        self.is_data = self.n_numbers > self.n_texts if self.numeric.any() else self.half_full

    def cells(self, j: int | np.integer) -> Cells:
        return self.grid.columns[self.columns[j]]

    def words(self, row: int, columns: Ints | None = None) -> list[str]:
        """A row as text: in these columns, or else in the dense ones."""
        columns = np.flatnonzero(self.dense) if columns is None else columns
        return [self.cells(j).word(row) for j in columns]


def in_blocks(rows: Iterator[list[Any]], width: int) -> Iterator[pd.DataFrame]:
    while block := list(islice(rows, max(1_000_000 // width, 500))):
        longest = max(map(len, block))
        limits.check_cells(len(block), longest)
        yield pd.DataFrame([row + [""] * (longest - len(row)) for row in block], dtype=object)


def as_dates(seconds: Floats) -> NDArray[np.datetime64]:
    return np.round(seconds * 1000).astype("datetime64[ms]")


def as_seconds(dates: pd.Series | pd.Index) -> Floats:
    return np.asarray((dates - pd.Timestamp(0)).array.total_seconds())


def _pop(j: int, height: int, parts: dict[int, pd.Series]) -> pd.Series:
    """Taking a part out of its block frees its memory for the next column."""
    return parts.pop(j) if j in parts else pd.Series(np.full(height, np.nan))


def _split(part: pd.Series, known: dict[str, int]) -> tuple[Ints, Floats, Ints]:
    """The kinds and values of a part's stored numbers and dates, and the codes of its words."""
    kind, codes = NUMBER, np.zeros(len(part), np.int32)
    if part.dtype.kind in "fiu":
        values = part.to_numpy(float, na_value=np.nan)
    elif (dates := _dates(part)) is not None:
        kind, values = DATE, as_seconds(dates.dt.tz_localize(None))
    else:
        cells = part.to_numpy(object, na_value=np.nan)
        types = np.frompyfunc(type, 1, 1)(cells)
        numeric = [t for t in pd.unique(types) if issubclass(t, Real) and t is not bool]
        stored = pd.Index(types).isin(numeric)
        values = np.where(stored, cells, np.nan).astype(float)
        index, found = pd.factorize(cells[~stored])
        words = np.array([known.setdefault(_word(cell), len(known)) for cell in found], np.int32)
        codes[~stored] = words[index]
    kinds, odd = np.full(len(part), kind, np.int8), np.flatnonzero(~np.isfinite(values))
    kinds[odd] = np.where(np.isnan(values[odd]), BLANK, MISSING)
    return kinds, values, codes


def _word(cell: object) -> str:
    word = spelling.tidy(str(cell))
    if word[:2] in ("'=", "'+", "'-", "'@") and word[-1] != "'":
        return word[1:]  # In a csv, this apostrophe only keeps a spreadsheet from seeing a formula.
    return word.lower() if word.lower() in ("true", "false") else word


def _dates(part: pd.Series) -> pd.Series | None:
    """The dates of a part that holds nothing else, and in the form that is quick to read."""
    if isinstance(part.dtype, pd.DatetimeTZDtype):  # Read as text, these times keep their offsets.
        return None
    if part.dtype.kind == "M" or (len(part) and _ISO_DATE.fullmatch(str(part.iloc[0]))):
        dates = pd.to_datetime(part.astype(str), format="ISO8601", errors="coerce", utc=True)
        if dates.count() == part.count():
            return dates
    return None


def column_number(letters: str) -> int:
    return sum(26**k * (ord(letter) - ord("A") + 1) for k, letter in enumerate(reversed(letters)))
