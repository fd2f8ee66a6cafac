"""What a column's cells say: numbers, dates or labels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats
from mhbench.data.notes import Notes, quoted, some
from mhbench.data.options import FileOptions
from mhbench.data.parsing import spelling
from mhbench.data.parsing.cells import Cells
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.parsing.spelling import BLANK, DATE, DATE_ORDERS, MISSING, NUMBER, TEXT
from mhbench.data.reading import dates, suspects
from mhbench.data.records import Clock
from mhbench.errors import UserError

Kind = Literal["number", "date", "text"]

_WITH_UNIT = re.compile(r"([-+−]?[\d.,]*\d) ?([^\d.,+-][^\d]{0,9}[23]?)")


@dataclass(frozen=True)
class Reader:
    """Reads the columns of one table, and notes what it could not."""

    table: RawTable
    options: FileOptions
    notes: Notes
    markers: dict[str, suspects.Bounds] = field(default_factory=dict)
    """Each column's bounds: the training file's, or else found when it is first read."""
    expects_dates: bool = False
    units: dict[str, str] = field(default_factory=dict)
    """Those typed in a column's cells, found in the same way."""
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The training file's, if this is another."""

    def kind(self, name: str) -> Kind:
        """A column of numbers or dates stays one despite a few unreadable cells."""
        cells = self._cells(name)
        numbers, dated, texts = map(cells.count, (NUMBER, DATE, TEXT))
        if dated > numbers + texts:
            return "date"
        if numbers >= 4 * texts or (numbers > texts and self._is_varied(name)):
            return "date" if dates.are_numbered_dates(name, cells, self.expects_dates) else "number"
        return "number" if _unit(cells) else "text"

    def numbers(self, name: str) -> Floats:
        cells = self._cells(name)
        if unit := _unit(cells):
            if _spelling_of(trained := self.units.setdefault(name, unit)) != _spelling_of(unit):
                raise UserError.of("reading.other_unit", name=name, unit=unit, trained=trained)
            self.notes.add("notes.unit", name=name, unit=unit)
            cells = _without_unit(cells, unit)
        values = self._numbers(name, cells)
        self._note_unread(name, cells, np.isnan(values) & (cells.kinds > NUMBER))
        values[self._marked(name, values)] = np.nan
        return values

    def as_written(self, name: str) -> pd.Series:
        """The cells for writing out again, with no comma that another file could leave unclear."""
        cells = self.table.columns[name]
        marks = ".," if (self.options.decimal or self.table.decimal) == "comma" else ","
        unclear = cells.map(lambda word: any(m in word for m in marks) and "%" not in word)
        if (unclear := unclear & (cells.kinds == NUMBER)).any():
            with suppress(UserError):  # An unused column need not be readable.
                values = self._numbers(name, cells)
                cells = replace(cells, values=np.where(unclear, values, cells.values))
        return cells.as_written()

    def as_dates(self, name: str) -> pd.Series:
        """The cells that are plainly dates with no offset, and NaT for the others."""
        cells, seconds = self.table.columns[name], np.full(len(self.table), np.nan)
        if cells.count(DATE) > cells.count(NUMBER) + cells.count(TEXT):
            is_plain = (cells.kinds == DATE) & np.isnan(cells.map(spelling.offset))
            with suppress(UserError):
                seconds = np.where(is_plain, self._dates(name), np.nan)
        return pd.Series(pd.to_datetime(seconds, unit="s").round("ms"))

    def _marked(self, name: str, values: Floats) -> Bools:
        """Where a number such as -999 stands for a missing value."""
        if self.options.markers == "keep":
            return np.zeros(len(values), bool)
        if name not in self.markers:
            self.markers[name] = suspects.marker_bounds(values)
        marked = suspects.marked(values, self.markers[name])
        found = some(f"{value:.10g}" for value in np.unique(values[marked]))
        self.notes.about_rows("notes.markers", self.table.rows[marked], name=name, values=found)
        return marked

    def _dates(self, name: str) -> Floats:
        """Seconds since 1970."""
        cells = self._cells(name)
        is_open = not all(word[:4].isdecimal() for word in cells.distinct(DATE))
        orders = (
            DATE_ORDERS if is_open and not self.options.dates else [self.options.dates or "ymd"]
        )
        readings: dict[str, Floats] = {}
        for order in orders:
            values = cells.read(DATE, partial(spelling.date, order=order))
            if not any(np.array_equal(values, other, True) for other in readings.values()):
                readings[order] = values
        order, *rivals = dates.likeliest(readings)
        if rivals:
            raise UserError.of(
                "reading.date_order",
                about="dates",
                name=name,
                dates=quoted(cells.distinct(DATE)[1:2]),
                first=order,
                second=rivals[0],
            )
        if len(readings) > 1:
            self.notes.add(f"notes.dates_{order}", name=name)
        values = readings[order]
        if cells.count(NUMBER):
            values = np.where(np.isnan(values), dates.from_numbers(cells.rough_numbers()), values)
        unread = np.isnan(values) & (cells.kinds > MISSING)
        if 4 * unread.sum() > np.count_nonzero(cells.kinds > MISSING):
            raise UserError.of(
                "reading.invalid_dates",
                about="dates",
                name=name,
                cell=cells.word(int(unread.argmax())),
            )
        dates.refuse_half_converted(name, cells, values)
        self._note_unread(name, cells, unread)
        return values

    def labels(self, name: str, ignore_case: bool = False) -> tuple[Floats, tuple[str, ...]]:
        """Each cell's index among the column's sorted labels, and those labels."""
        cells = self._cells(name, as_labels=True)
        numbers = self._numbers(name, cells)
        numbers[self._marked(name, numbers)] = np.nan
        distinct = np.unique(numbers[~np.isnan(numbers)])
        spelt = {word: word for word in (*cells.distinct(TEXT), *cells.distinct(DATE))}
        if ignore_case:
            spelt = self._commonest_case(name, cells, spelt)
        words = sorted({*spelt.values()})
        index = {word: float(i) for i, word in enumerate(words, len(distinct))}
        codes = cells.map(lambda word: index.get(spelt.get(word, ""), np.nan))
        codes = np.where(np.isnan(numbers), codes, np.searchsorted(distinct, numbers))
        codes[cells.kinds <= MISSING] = np.nan
        return codes, (*(f"{number + 0.0:.15g}" for number in distinct), *words)

    def identities(self, name: str) -> tuple[Floats, list[str]]:
        """As `labels`, for a column that names things: 9999 is no marker, and no digit is lost."""
        cells = self._cells(name, as_labels=True)
        dated = cells.read(DATE, partial(spelling.date, order="ymd"))
        values = np.fmax(self._numbers(name, cells), dated)
        is_long = cells.map(lambda word: word.isdecimal() and len(word) > 15)
        is_spelt = (cells.kinds > MISSING) & (is_long | (np.isnan(values) & (cells.kinds > NUMBER)))
        distinct, codes = np.unique(values, return_inverse=True)
        codes = np.where(np.isnan(values), np.nan, codes)
        found = [*(f"{value + 0.0:.15g}" for value in distinct), *map(str.casefold, cells.words)]
        return np.where(is_spelt, len(distinct) + cells.codes, codes), found

    def _commonest_case(self, name: str, cells: Cells, words: Iterable[str]) -> dict[str, str]:
        counts = dict(zip(cells.words, np.bincount(cells.codes), strict=False))
        usual: dict[str, str] = {}
        ranked = sorted(words, key=lambda word: (-counts[word], word))
        spelt = {word: usual.setdefault(word.casefold(), word) for word in ranked}
        if pairs := some(f"{word} → {as_}" for word, as_ in spelt.items() if word != as_):
            self.notes.add("notes.case", name=name, pairs=pairs)
        return spelt

    def clock(self, name: str | None) -> Clock:
        """Each row's time by this column, or its position."""
        if name is None:
            return Clock.of(np.arange(len(self.table)) + 1.0)
        if parts := self.date_parts(name):
            self.notes.add("notes.date_parts", names=quoted(parts))
            return Clock.of(self._with_days_closed(self.joined(parts)), dated=True)
        if self.kind(name) != "date":
            return self.undated_clock(name)
        if hours := self._hours(name):
            self.notes.add("notes.date_parts", names=quoted([name, *hours]))
            seconds = (self._part(part) * 3600 / 60**k for k, part in enumerate(hours))
        else:
            seconds = (self._times_of_day(other) for other in self.clock_columns(name)[1:])
        days = self._dates(name)
        if self.is_written_once(name):
            days = pd.Series(days).ffill().to_numpy()
        local = self._with_days_closed(sum(seconds, days))
        offsets = self.table.columns[name].map(spelling.offset)
        return Clock(local - np.nan_to_num(offsets), True, offsets)

    def undated_clock(self, name: str) -> Clock:
        """By a column of numbers, or of times of day."""
        if self.kind(name) != "text":
            return Clock.of(self.numbers(name))
        self.notes.add("notes.in_seconds", name=name)
        return Clock.of(self.elapsed(name))

    def elapsed(self, name: str) -> Floats:
        return dates.elapsed(self._times_of_day(name))

    def is_written_once(self, name: str) -> bool:
        """Whether each date stands over the blanks of its other rows, as a merged cell does."""
        is_blank = self.table.columns[name].kinds == BLANK
        if len(is_blank) < 2 or is_blank[0] or is_blank[1:][~is_blank[:-1]].mean() < 0.5:
            return False
        with suppress(UserError):  # An unused column need not be readable.
            days = replace(self, notes=Notes())._dates(name)
            return dates.in_sequence(np.diff(days[~np.isnan(days)]))
        return False

    def _with_days_closed(self, local: Floats) -> Floats:
        closing = dates.closing_midnights(local)
        self.notes.about_rows("notes.closing_midnight", self.table.rows[closing])
        return local + spelling.DAY * closing

    def clock_columns(self, name: str) -> list[str]:
        """A time column, with the other parts of its date or those with the time of day."""
        if parts := self.date_parts(name):
            return parts
        names = list(self.table.columns)
        pair = names[names.index(name) :][:2]
        timed = len(pair) == 2 and np.isnan(self._times_of_day(pair[1])).mean() < 0.1
        return pair if timed else [name, *self._hours(name)]

    def date_parts(self, name: str) -> list[str]:
        """The columns of the year, the month and so on, if this one holds the year."""
        parts = dates.parts_among(self.table.columns) if dates.unit_of(name) == "year" else []
        if len(parts) < 2:
            return []
        return parts if np.isnan(self.joined(parts)).mean() < 0.2 else []

    def joined(self, parts: list[str]) -> Floats:
        return dates.joined({name: self._part(name) for name in parts})

    def _hours(self, name: str) -> list[str]:
        """The columns of whole hours and minutes that tell apart the rows of one date."""
        cells = self.table.columns[name]
        parts = dates.hours_among([other for other in self.table.columns if other != name])
        if not parts or np.isin(self._part(parts[0]), range(25)).mean() < 0.9:
            return []
        return parts if 4 * cells.count_distinct() < 3 * len(self.table) else []

    def _part(self, name: str) -> Floats:
        cells = self._cells(name)
        spelt = cells.map(dates.part_number)
        return np.where(cells.kinds > NUMBER, spelt, self._numbers(name, cells))

    def _times_of_day(self, name: str) -> Floats:
        return self.table.columns[name].map(spelling.time_of_day)

    def _cells(self, name: str, as_labels: bool = False) -> Cells:
        """The column, with the user's markers as missing."""
        cells = self.table.columns[name]
        # These mark a missing number, but among labels they are labels.
        has_signs = "+" in self.levels.get(name, cells.words)
        labels = {"none", "None", "NONE", "无", "Na", *(["-"] if has_signs else [])}
        changes = dict.fromkeys(labels, TEXT) if as_labels else {}
        changes |= dict.fromkeys(self.options.missing, MISSING)
        if not changes:
            return cells
        changed = cells.map(lambda word: changes.get(word, BLANK))
        return replace(cells, kinds=np.where(changed, changed, cells.kinds))

    def _numbers(self, name: str, cells: Cells) -> Floats:
        words = cells.distinct(NUMBER)
        word = next((word for word in words if "," in word), None)
        mark = self.options.decimal or self.table.decimal
        if not self.options.decimal and (word or mark == "comma"):
            mark = spelling.decimal_mark(words) or mark
        if word and not mark:
            raise UserError.of("reading.decimal_mark", about="decimal", cell=word, name=name)
        values = cells.read(NUMBER, partial(_number, mark=mark or "point"))
        markers = [_number(marker, "point") for marker in self.options.missing]
        values[np.isin(values, markers) | np.isinf(values)] = np.nan
        return values

    def _is_varied(self, name: str) -> bool:
        """Whether the numbers are too many to be levels, as 2, 3 and 4 are beside "5 or more"."""
        return len(pd.unique(self.table.columns[name].rough_numbers())) > suspects.FEW_VALUES

    def _note_unread(self, name: str, cells: Cells, unread: Bools) -> None:
        rows = np.flatnonzero(unread)
        examples = quoted(dict.fromkeys(map(cells.word, rows[:3])))
        self.notes.about_rows(
            "notes.unreadable", self.table.rows[rows], name=name, examples=examples
        )


def _number(word: str, mark: str) -> float:
    """A word that is no number with the column's mark may be one, typed with the other."""
    value = spelling.number(word, mark)
    other = "point" if mark == "comma" else "comma"
    return spelling.number(word, other) if np.isnan(value) else value


def _unit(cells: Cells) -> str | None:
    """The unit typed beside nearly every number, as in 12.5 kg."""
    if cells.count(TEXT) <= cells.count(NUMBER):
        return None
    words = cells[:1000].distinct(TEXT)
    units = Counter(found[2] for word in words if (found := _WITH_UNIT.fullmatch(word)))
    unit, count = units.most_common(1)[0] if units else ("", 0)
    return unit if count >= max(0.9 * len(words), 1) else None


def _spelling_of(unit: str) -> str:
    """One for all those of a unit. Only its case tells a megawatt from a milliwatt.

    >>> [*map(_spelling_of, ["KG", "℃", "m²", "days", "ms", "MW"])]
    ['kg', '°c', 'm2', 'day', 'ms', 'Mw']
    """
    unit = re.sub(r"[\s^]", "", unicodedata.normalize("NFKC", unit))
    folded = re.sub(r"(?<=[a-z]{3})s$|(?<=lb|hr|kg)s$", "", unit.casefold())
    return "M" + folded[1:] if re.match("M(?i:[wjnv]|hz|pa|Ω)|Mg", unit) else folded


def _without_unit(cells: Cells, unit: str) -> Cells:
    bare = replace(cells, words=[word.removesuffix(unit).strip() for word in cells.words])
    is_number = (bare.map(spelling.kind) == NUMBER) & (cells.kinds == TEXT)
    return replace(bare, kinds=np.where(is_number, NUMBER, cells.kinds))
