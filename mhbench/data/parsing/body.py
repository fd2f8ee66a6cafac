"""Which rows of a table are its data."""

import re

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.notes import Notes
from mhbench.data.parsing.area import CHOOSE_ONE, Area
from mhbench.data.parsing.spelling import NUMBER, TEXT, fold
from mhbench.errors import UserError

_SUMMARY = re.compile(
    r"((grand|sub)?totals?|sum|mean|average|avg|median|std?(dev)?|sd|min(imum)?|max(imum)?|count"
    r"|合计|总计|小计|总和|(平均|均|最大|最小)值?|标准差)[.:]?"
)


def find_body(area: Area, header: list[int], notes: Notes) -> Ints:
    """The rows below the header, without its repeats, remarks and totals."""

    def without(key: str, found: Ints | list[int]) -> Ints:
        notes.about_rows(key, area.grid.top + np.unique(found).astype(int))
        return rows[~np.isin(rows, found)]

    first = max(header) + 1 if header else (area.is_data | area.wide).argmax()
    rows: Ints = area.used[area.used >= first]
    if len(area.columns) == 1 and len(rows) and np.ptp(rows) < 1.5 * len(rows):
        rows = np.arange(rows[0], rows[-1] + 1)  # here a blank row is a missing value
    rows = without("repeated_header", _repeats(area, rows, header))
    wordy = (area.fits == 0) | (area.clashes >= area.fits)
    rows = without("remarks", rows[(wordy & ~area.wide & area.filled.any(axis=1))[rows]])
    if not len(rows):
        raise UserError("it has a header but no rows of data.")
    _refuse_second_table(area, rows, header)
    return without("totals", _labelled_totals(area, rows) or _bare_totals(area, rows))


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
    for at in np.flatnonzero((area.fits[rows] == 0) & (area.clashes[rows] > 0))[:1000]:
        row = rows[at]
        words = {fold(word) for word in area.words(row)} - {""}
        is_header = area.clashes[row] > 2 or row > rows[at - 1] + 1 or len(words & names) > 1
        if at and len(words) > 1 and is_header and area.is_data[rows[at:]].sum() >= 3:
            top = area.grid.address(min([*header, rows[0]]), area.columns[0])
            bottom = area.grid.address(rows[at - 1], area.columns[-1])
            raise UserError(
                f"a second table, with another header, starts in row {area.grid.top + row}. "
                + CHOOSE_ONE.format(f"{top}:{bottom}")
            )


def _labelled_totals(area: Area, rows: Ints) -> list[int]:
    found: list[int] = []
    for j in range(len(area.columns)):
        cells = area.cells(j)
        for code, word in enumerate(cells.words):
            if not word[-1:].isdigit() and _SUMMARY.fullmatch(fold(word)):
                where = rows[cells.codes[rows] == code]
                # In a column of text, "average" may be a level like any other.
                if area.core[j] or (len(where) == 1 and where[0] in rows[-8:]):
                    found.extend(where)
    return found if len(set(found)) < len(rows) else []


def _bare_totals(area: Area, rows: Ints) -> list[int]:
    """A last row that holds the sums or means of its columns."""
    last = rows[-1]
    columns = np.flatnonzero(area.core & (area.kinds[last] == NUMBER))
    if len(rows) <= 5 or len(columns) < 1 + area.wide[last]:
        return []
    numbers = (area.cells(j)[rows].rough_numbers() for j in reversed(columns))
    return [last] if all(map(_adds_up, numbers)) else []


def _adds_up(numbers: Floats) -> bool:
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    if not len(above) or not np.ptp(above):
        return False
    misses = np.abs(numbers[-1] - np.array([above.sum(), above.mean()]))
    return bool(misses.min() < 1e-3 * np.ptp(above))  # a mean is often rounded
