"""Which rows of a table are its data."""

import re

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.notes import Notes
from mhbench.data.parsing.cells import Area
from mhbench.data.parsing.spelling import NUMBER, PLAIN, TEXT, fold
from mhbench.errors import UserError

_SUMMARY = re.compile(
    r"((grand|sub)?totals?|sum|mean|average|avg|median|min(imum)?|max(imum)?|count|variance"
    r"|sd|(std?\.?|standard)(dev(iation)?)?|[合总小]计|总和|平?均|最[大小]|中位数|(标准偏?|方|极)差"
    r"|变异系数)(value|值)?(\(.*\))?[.:]?"
)
LEGEND_ROWS = 3
"""Units or column numbers may stand this many rows under the header."""
NUMBERING_STARTS = range(4)
"""A row of column numbers may leave out the first few columns."""
NUMBERING_EVIDENCE = 5
"""A row 1, 2, 3… is data up to this many columns, not counting those of fractions."""
NEARBY_ROWS = 30
"""This many rows are searched for fractions."""
SPACING_ROWS = 20
"""This many rows show the usual distance between rows."""
LONE_COLUMN_SPREAD = 1.5
"""Up to this many rows per value, the blanks of a lone column are missing values."""
HEADER_CANDIDATES = 1000
"""This many rows of text are tried as the header of a second table."""
HEADER_WORDS = 3
"""This many words among numbers are a header, wherever they stand."""
SECOND_TABLE_ROWS = 3
"""A second table has at least this many rows."""
FOOTER_ROWS = 8
"""A table has at most this many rows of summaries under it."""
UNLABELLED_ROWS = 2
"""At most this many of them have neither a label nor a blank row above."""
SUMMED_ROWS = 5
"""A table with fewer rows has no summaries."""
ROUNDING = 1e-3
"""A typed mean may be off by this share of its column's range."""


def find_body(area: Area, header: list[int], notes: Notes, every_row: bool) -> Ints:
    """The rows below the header, without its repeats and remarks."""

    def without(key: str, found: Ints | list[int]) -> Ints:
        notes.about_rows(key, area.grid.top + np.unique(found).astype(int))
        return rows[~np.isin(rows, found)]

    first = max(header) + 1 if header else (area.is_data | area.half_full).argmax()
    rows: Ints = area.rows[area.rows >= first]
    if len(area.columns) == 1 and len(rows) and np.ptp(rows) < LONE_COLUMN_SPREAD * len(rows):
        rows = np.arange(rows[0], rows[-1] + 1)  # Here a blank row is a missing value.
    while header and len(rows) and rows[0] < first + LEGEND_ROWS and _is_legend(area, rows):
        words = area.words(rows[0], np.flatnonzero(area.numeric))
        if every_row and all(map(PLAIN.fullmatch, words)):
            break
        rows = without("notes.legend", rows[:1])
    rows = without("notes.repeated_header", _repeats(area, rows, header))
    wordy = area.n_texts >= area.n_numbers
    rows = without("notes.remarks", rows[(wordy & ~area.half_full & area.filled.any(axis=1))[rows]])
    if not len(rows):
        raise UserError.of("reading.only_header")
    _refuse_second_table(area, rows, header)
    return rows


def find_totals(area: Area, rows: Ints) -> Ints:
    """Those of the rows that sum up the others."""
    totals = _labelled_totals(area, rows) or _unlabelled_totals(area, rows)
    return np.union1d(totals, _footer(area, rows, totals)).astype(int)


def _is_legend(area: Area, rows: Ints) -> bool:
    """Whether the first row is a rule, units such as 1 and %, or the columns' numbers."""
    columns = np.flatnonzero(area.numeric)
    words = [fold(word) for word in area.words(rows[0], columns)]
    if len(words) < 2:
        return False
    numbers = [w for w, j in zip(words, columns, strict=True) if area.kinds[rows[0], j] == NUMBER]
    if area.n_texts[rows[0]] and numbers and set(numbers) <= {"1", "100%"}:
        return len(words) > 2
    bare = [word.split("=")[0].strip("()[]") for word in words]
    if len(words) > 2 and area.kinds[rows[0], columns[0]] != NUMBER:  # A label may come first.
        bare[0] = "0" if bare[1] == "1" else "1"
    if not any(bare == [str(n + start) for n in range(len(bare))] for start in NUMBERING_STARTS):
        return any(words) and not "".join(words).strip("-–—/")
    below = (area.cells(j)[rows[1:NEARBY_ROWS]].rough_numbers() for j in columns)
    evidence = len(bare) + sum(bool((numbers % 1 > 0).any()) for numbers in below)
    return evidence > NUMBERING_EVIDENCE or area.words(rows[0], columns)[1:] != bare[1:]


def _repeats(area: Area, rows: Ints, header: list[int]) -> list[int]:
    lines = [list(map(fold, area.words(row))) for row in header]
    suspect = np.zeros(len(area.kinds), bool)
    for j in np.flatnonzero(area.dense)[[0, -1]]:
        cells = area.cells(j)
        names = {cells.word(row).casefold() for row in header if cells.kinds[row] == TEXT}
        suspect |= np.array([word.casefold() in names for word in cells.words])[cells.codes]
    return [row for row in rows[suspect[rows]] if list(map(fold, area.words(row))) in lines]


def _refuse_second_table(area: Area, rows: Ints, header: list[int]) -> None:
    names = {fold(word) for line in header for word in area.words(line)} - {""}
    is_text = (area.n_numbers == 0) & (area.n_texts > 0)
    for at in np.flatnonzero(is_text[rows])[:HEADER_CANDIDATES]:
        row = rows[at]
        words = {fold(word) for word in area.words(row)} - {""}
        is_header = area.n_texts[row] >= HEADER_WORDS or row > rows[at - 1] + 1
        has_rows = area.is_data[rows[at:]].sum() >= SECOND_TABLE_ROWS
        if at and len(words) > 1 and (is_header or len(words & names) > 1) and has_rows:
            raise UserError.of(
                "reading.second_table",
                about="range",
                row=area.grid.top + row,
                cells=area.grid.span((min([*header, rows[0]]), rows[at - 1]), area.columns),
                other=area.grid.span(rows[at:], area.columns),
            )


def _labelled_totals(area: Area, rows: Ints) -> list[int]:
    found: list[int] = []
    for j in range(len(area.columns)):
        cells = area.cells(j)
        for code, word in enumerate(cells.words):
            if not word[-1:].isdigit() and _SUMMARY.fullmatch(fold(word)):
                where = rows[cells.codes[rows] == code]
                # In a column of text, "average" may be a level like any other.
                is_last = len(where) == 1 and where[0] in rows[-FOOTER_ROWS:]
                if area.numeric[j] or (is_last and not _heads_block(area, j, rows, where[0])):
                    found.extend(where)
    return found if len(set(found)) < len(rows) else []


def _heads_block(area: Area, j: int, rows: Ints, row: int) -> bool:
    """Whether this cell and its column's first each stand over blanks, as merged cells do."""
    filled, below = area.filled[:, j], rows[rows > row]
    return len(below) > 0 and filled[rows[0]] and not (filled[rows[1]] or filled[below[0]])


def _unlabelled_totals(area: Area, rows: Ints) -> list[int]:
    """The last rows, from one that holds the sums or means of the columns above it."""
    for at in _last(rows):
        apart = _set_apart(rows, at)
        columns = np.flatnonzero(area.numeric & (area.kinds[rows[at]] == NUMBER))
        if (apart or at >= len(rows) - UNLABELLED_ROWS) and len(columns) > area.half_full[rows[at]]:
            numbers = (area.cells(j)[rows[: at + 1]].rough_numbers() for j in reversed(columns))
            if all(_sums_up(values, extremes=apart) for values in numbers):
                return list(rows[at:])
    return []


def _sums_up(numbers: Floats, extremes: bool) -> bool:
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    if not len(above) or not (spread := np.ptp(above)):
        return False
    if extremes and numbers[-1] in (above.min(), above.max()):
        return True
    misses = np.abs(numbers[-1] - np.array([above.sum(), above.mean()]))
    return bool(misses.min() < ROUNDING * spread)


def _footer(area: Area, rows: Ints, totals: list[int]) -> Ints:
    """Last rows that are labelled or hold one cell, from one that is plainly no sample."""
    found = rows[:0]
    for at in reversed(_last(rows)):
        row = rows[at]
        is_stray = area.n_filled[row] == 1 and not area.half_full[row] and _set_apart(rows, at)
        if not (area.n_texts[row] or row in totals or is_stray):
            break
        scant = area.n_filled[row] < area.dense.sum() and area.n_texts[row] >= area.n_numbers[row]
        if row in totals or scant or _set_apart(rows, at):
            found = rows[at:]
    return found


def _last(rows: Ints) -> range:
    """The places where a summary may stand."""
    return range(max(len(rows) - FOOTER_ROWS, SUMMED_ROWS), len(rows))


def _set_apart(rows: Ints, at: int) -> bool:
    """Whether more is skipped before this row than between those above it."""
    return bool(rows[at] - rows[at - 1] > np.diff(rows[max(at - SPACING_ROWS, 0) : at]).max())
