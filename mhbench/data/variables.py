"""What a column's cells say: numbers, dates or labels."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats
from mhbench.data.notes import Notes, quoted
from mhbench.data.parsing import spelling
from mhbench.data.parsing.cells import Cells
from mhbench.data.parsing.spelling import BLANK, DATE, DATE_ORDERS, DAY, MISSING, NUMBER, TEXT, fold
from mhbench.data.parsing.table import Table
from mhbench.errors import UserError
from mhbench.options import FileOptions

Kind = Literal["number", "date", "text"]

_DATE_NAME = re.compile(r"date|time|month|year|日期|时间|年月|年份|^年$")
_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d.,+-][^\d]{0,9}[23]?)")


@dataclass(frozen=True)
class Reader:
    """Reads the columns of one table, and notes what it could not."""

    table: Table
    options: FileOptions
    notes: Notes

    def kind(self, name: str) -> Kind:
        """A column of numbers or dates stays one despite a few unreadable cells."""
        cells = self._cells(name)
        numbers, dates, texts = (np.count_nonzero(cells.kinds == k) for k in (NUMBER, DATE, TEXT))
        if dates > numbers + texts:
            return "date"
        if numbers >= 4 * texts or (numbers > texts and self._is_varied(name)):
            return "date" if _is_coded_date(name, cells) else "number"
        return "number" if _unit(cells) else "text"

    def numbers(self, name: str) -> Floats:
        cells = self._cells(name)
        if unit := _unit(cells):
            self.notes.add("unit", name=name, unit=unit)
            cells = _without_unit(cells, unit)
        values = self._numbers(name, cells)
        self._note_unread(name, cells, np.isnan(values) & (cells.kinds > NUMBER))
        return values

    def _dates(self, name: str) -> Floats:
        """Seconds since 1970."""
        cells = self._cells(name)
        orders = [self.options.dates] if self.options.dates else DATE_ORDERS
        readings = {
            order: cells.read(DATE, partial(spelling.date, order=order)) for order in orders
        }
        order, *rivals = _likeliest(readings)
        if rivals:
            raise UserError(
                f"dates in '{name}' such as {quoted(cells.distinct(DATE)[1:2])} can be read in "
                f"more than one order. Add --dates {order} or --dates {rivals[0]}."
            )
        if len(_different(readings)) > 1:
            self.notes.add(f"dates_{order}", name=name)
        values = readings[order]
        if (cells.kinds == NUMBER).any():
            values = np.where(np.isnan(values), _decoded_dates(cells.rough_numbers()), values)
        unread = np.isnan(values) & (cells.kinds > MISSING)
        if 4 * unread.sum() > np.count_nonzero(cells.kinds > MISSING):
            raise UserError(
                f"many cells of '{name}', such as '{cells.word(int(unread.argmax()))}', are not "
                f"valid dates. Check --dates, or add --drop '{name}'."
            )
        self._note_unread(name, cells, unread)
        return values

    def labels(self, name: str) -> tuple[Floats, tuple[str, ...]]:
        """Each cell's index among the column's sorted labels, and those labels."""
        cells = self._cells(name, as_labels=True)
        numbers = self._numbers(name, cells)
        distinct = np.unique(numbers[~np.isnan(numbers)])
        words = sorted({*cells.distinct(TEXT), *cells.distinct(DATE)})
        index = {word: float(i) for i, word in enumerate(words, len(distinct))}
        codes = np.array([index.get(word, np.nan) for word in cells.words])[cells.codes]
        codes = np.where(np.isnan(numbers), codes, np.searchsorted(distinct, numbers))
        codes[cells.kinds <= MISSING] = np.nan
        return codes, (*(f"{number + 0.0:.15g}" for number in distinct), *words)

    def clock(self, name: str | None) -> tuple[Floats, bool]:
        """Each row's time by this column, or its position; and whether those are dates."""
        if name is None:
            return np.arange(len(self.table)) + 1.0, False
        if self.kind(name) != "date":
            return self.numbers(name), False
        hours = (self._times_of_day(other) for other in self.clock_columns(name)[1:])
        return sum(hours, self._dates(name)), True

    def clock_columns(self, name: str | None) -> list[str]:
        """A time column, and the next one if that holds the time of day."""
        names = list(self.table.columns)
        pair = names[names.index(name) :][:2] if name else []
        timed = len(pair) == 2 and np.isnan(self._times_of_day(pair[1])).mean() < 0.1
        return pair if timed else pair[:1]

    def _times_of_day(self, name: str) -> Floats:
        cells = self._cells(name)
        return np.array([*map(spelling.time_of_day, cells.words)])[cells.codes]

    def _cells(self, name: str, as_labels: bool = False) -> Cells:
        """The column, with the user's markers as missing."""
        cells = self.table.columns[name]
        # These mark a missing number, but among labels they are labels.
        labels = {"none", "None", "NONE", "无", "Na", *(["-"] if "+" in cells.words else [])}
        changes = dict.fromkeys(labels, TEXT) if as_labels else {}
        changes |= dict.fromkeys(self.options.missing, MISSING)
        if not changes:
            return cells
        changed = np.array([changes.get(word, BLANK) for word in cells.words], np.int8)[cells.codes]
        return replace(cells, kinds=np.where(changed, changed, cells.kinds))

    def _numbers(self, name: str, cells: Cells) -> Floats:
        words = cells.distinct(NUMBER)
        mark = self.options.decimal or spelling.decimal_mark(words) or self.table.decimal
        if not mark and (word := next((word for word in words if "," in word), None)):
            raise UserError(
                f"'{word}' in '{name}' could have a decimal comma or a thousands separator. "
                "Add --decimal comma or --decimal point."
            )
        values = cells.read(NUMBER, partial(_number, mark=mark or "point"))
        markers = [_number(marker, "point") for marker in self.options.missing]
        marked = np.isin(values, [*markers, np.inf, -np.inf])
        return np.where(marked, np.nan, values) if marked.any() else values

    def _is_varied(self, name: str) -> bool:
        """Whether the numbers are too many to be levels, as 2, 3 and 4 are beside "5 or more"."""
        return len(pd.unique(self.table.columns[name].rough_numbers())) > 10

    def _note_unread(self, name: str, cells: Cells, unread: Bools) -> None:
        rows = np.flatnonzero(unread)
        examples = quoted(dict.fromkeys(map(cells.word, rows[:3])))
        self.notes.about_rows("unreadable", self.table.rows[rows], name=name, examples=examples)


def _number(word: str, mark: str) -> float:
    """A word that is no number with the column's mark may be one, typed with the other."""
    value = spelling.number(word, mark)
    other = "point" if mark == "comma" else "comma"
    return spelling.number(word, other) if np.isnan(value) else value


def _unit(cells: Cells) -> str | None:
    """The unit typed beside nearly every number, as in 12.5 kg."""
    if np.count_nonzero(cells.kinds == TEXT) <= np.count_nonzero(cells.kinds == NUMBER):
        return None
    words = cells[:1000].distinct(TEXT)
    units = Counter(found[2] for word in words if (found := _WITH_UNIT.fullmatch(word)))
    unit, count = units.most_common(1)[0] if units else ("", 0)
    return unit if count >= max(0.9 * len(words), 1) else None


def _without_unit(cells: Cells, unit: str) -> Cells:
    words = [word.removesuffix(unit).strip() for word in cells.words]
    is_number = np.array([spelling.kind(word) == NUMBER for word in words])[cells.codes]
    kinds = np.where(is_number & (cells.kinds == TEXT), NUMBER, cells.kinds)
    return replace(cells, kinds=kinds, words=words)


def _is_coded_date(name: str, cells: Cells) -> bool:
    """Whether a column holds dates as numbers. Its name must say so, except for 20210305."""
    name, top = fold(name), cells[:1].rough_numbers()
    if not _DATE_NAME.search(name) and not ((top > 19e6) & (top < 21e6)).all():
        return False
    numbers = cells.rough_numbers()[cells.kinds == NUMBER]
    if not len(numbers) or np.isnan(_decoded_dates(numbers)).any():
        return False
    steps = np.diff(numbers)
    in_sequence = bool((steps > 0).all() or (steps < 0).all())
    if numbers.max() < 3000:  # a year that comes again and again is an input
        return in_sequence and bool(re.search("year|年", name))
    return in_sequence or bool(re.search("date|日期", name))


def _decoded_dates(numbers: Floats) -> Floats:
    """Seconds from 2021, 202103, 20210305, Unix time, or the day numbers of Excel and MATLAB."""
    seconds = np.where((numbers > 5e8) & (numbers < 3e9), numbers, np.nan)
    for epoch in (25_569, 719_529):
        days = numbers - epoch
        seconds = np.where((days > -7_400) & (days < 30_000), np.round(days * DAY), seconds)
    for scale, form in ((1, "%Y"), (100, "%Y%m"), (10_000, "%Y%m%d")):
        fit = (numbers >= 1800 * scale) & (numbers < 2200 * scale) & (numbers % 1 == 0)
        dates = pd.to_datetime(numbers[fit].astype(int).astype(str), format=form, errors="coerce")
        seconds[fit] = (dates - pd.Timestamp(0)).total_seconds()
    return seconds


def _likeliest(readings: dict[str, Floats]) -> list[str]:
    """The orders that read the most dates; of those, the ones in sequence; then evenly spaced."""

    def merit(order: str) -> tuple[int, bool, bool]:
        dates = readings[order][~np.isnan(readings[order])]
        gaps = np.diff(dates)
        gaps = gaps[gaps != 0]
        in_sequence = len(gaps) > 1 and ((gaps > 0).all() or (gaps < 0).all())
        return len(dates), in_sequence, in_sequence and np.abs(gaps).max() < 5 * np.abs(gaps).min()

    merits = {order: merit(order) for order in _different(readings)}
    return [order for order in merits if merits[order] == max(merits.values())]


def _different(readings: dict[str, Floats]) -> list[str]:
    """The first order to give each distinct reading."""
    first: dict[bytes, str] = {}
    for order, dates in readings.items():
        first.setdefault(dates.tobytes(), order)
    return list(first.values())
