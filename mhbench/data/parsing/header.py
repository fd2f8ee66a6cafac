"""Which rows of a table are its header."""

import re
from collections.abc import Sequence

import numpy as np

from mhbench.arrays import Ints
from mhbench.data.parsing.cells import Area
from mhbench.data.parsing.spelling import DATE, TEXT, fold

_UNIT = re.compile(
    r"[(\[].*[)\]]|.*[/%°·].*|-+|units?|单位|(.?[米克升帕牛瓦秒吨元]|天|度|小时|分钟)"
    r"|[kmgcμun]?(m|g|l|s|n|pa|w|wh|j|v|a|hz|mol)[23]?|[dhtck]|min|days?|years?|deg.*|pp[mb]"
    r"|[kp]si|m?bar|rpm|ft|in|lbs?|k?nm|db"
)


def find_header(area: Area, expected: Sequence[str] = ()) -> list[int]:
    """The header's rows, beginning with the one that names the columns best."""
    rows, names = _by_kinds(area), set(map(fold, expected))
    for row in area.rows[:20] if names else ():
        if names <= set(map(fold, area.words(row, np.flatnonzero(area.filled[row])))):
            return rows if row in rows else [int(row)]
    return rows


def _by_kinds(area: Area) -> list[int]:
    start = _start_of_data(area)
    if not area.numeric.any():
        return [start] if _words_never_recur(area, start) else []
    above = area.rows[area.rows < start]
    # pandas leaves its index unnamed, so its header may have a single word.
    is_full = area.half_full | (area.filled[:, 1:].all(axis=1) & ~area.filled[:, 0])
    headings = above[~area.is_data[above] & is_full[above] & (area.n_texts[above] > 0)]
    # This is the header that pandas writes for a Series with no name.
    if len(above) and area.words(above[-1]) == ["", "0"]:
        return [int(above[-1])]
    if not len(headings):
        return [start] if _numbers_are_names(area, start) else []
    rows = [int(headings[-1])]
    if len(headings) > 1 and _are_units(area, rows[0], headings[-2]):
        rows.insert(0, int(headings[-2]))
    while len(rows) < 3 and rows[0] > 0 and _continues_header(area, rows[0] - 1):
        rows.insert(0, rows[0] - 1)
    return sorted(rows, key=lambda row: _rank(area, row))


def _start_of_data(area: Area) -> int:
    """The first of three rows of data in a row; a line of export details may look like one."""
    rows = area.rows[:1000]
    is_numbers = 2 * area.n_numbers >= area.numeric.sum() + area.numeric.any()
    full = area.is_data & area.half_full & is_numbers
    fitting = np.append(full[rows], [True, True])
    runs = fitting[:-2] & fitting[1:-1] & fitting[2:]
    return int(rows[runs.argmax() if runs.any() else area.is_data[rows].argmax()])


def _are_units(area: Area, row: int, above: int) -> bool:
    """Whether a row holds the units of a full row of names, with only blank rows between."""
    words = [fold(word) for word in area.words(row) if word]
    is_next = row > above + 1 and not area.filled[above + 1 : row].any()
    is_full = area.n_filled[above] >= area.n_filled[row]
    is_full &= area.n_texts[above] == area.numeric.sum()
    is_like_units = 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) >= len(words)
    return is_next and is_full and (is_like_units or len(set(words)) < len(words))


def _continues_header(area: Area, row: int) -> bool:
    several = area.filled[row].sum() >= 2 and not area.is_data[row]
    first = area.words(row)[0]
    return several and not first.endswith((":", "：")) and not first.startswith(("# ", "% "))


def _rank(area: Area, row: int) -> tuple[int, int]:
    """Of full rows the upper has names and the lower units; over gaps stand group names."""
    words = area.words(row)
    return -len(set(words) - {""}), -row if "" in words else row


def _words_never_recur(area: Area, row: int) -> bool:
    """In a table of text alone, this is what marks a header."""
    below = slice(row + 1, row + 100)
    columns = [area.cells(j) for j in np.flatnonzero(area.dense)]
    again = [(cells.codes[below] == cells.codes[row]).sum() > 1 for cells in columns]
    return 2 * sum(again) < len(again)


def _numbers_are_names(area: Area, row: int) -> bool:
    """Whether a first row of numbers is a header: wavelengths, years, ages, or 0, 1, 2."""
    if area.n_texts[row] >= 2:
        return True
    rows = area.rows[area.rows >= row][:30]
    numbers = np.array([area.cells(j)[rows].rough_numbers() for j in np.flatnonzero(area.numeric)])
    numbers = numbers[~np.isnan(numbers[:, 0])]
    names, steps = numbers[:, 0], np.diff(numbers[:, 0])
    if len(names) < 2 or len(rows) < 5 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    low, high = np.fmin.reduce(numbers[:, 1:], axis=1), np.fmax.reduce(numbers[:, 1:], axis=1)
    are_far = np.mean(np.abs(names - (low + high) / 2) > 3 * (high - low)) > 0.8
    over_fractions = not (names % 1).any() and np.mean(numbers[:, 1:] % 1 > 0) > 0.7
    if _has_corner(area, rows, are_far or over_fractions):
        return True
    if len(names) >= 3 and (steps == 1).all() and names[0] in (0, 1):
        return bool(names[0] == 0 or len(names) >= 5 or area.n_texts[row])
    return len(names) >= 5 and bool(area.n_texts[row] or are_far)


def _has_corner(area: Area, rows: Ints, stands_out: bool) -> bool:
    """Whether the first row starts with a name, as mix,3,7,28 does, rather than with a label."""
    cells = area.cells(int(area.dense.argmax()))
    word, *below = map(cells.word, rows)
    if not word:
        return stands_out and bool((cells.kinds[rows[1:]] >= DATE).all())
    if cells.kinds[rows[0]] != TEXT or word in below or re.search(r"\d", word):
        return False
    return stands_out or all(re.search(r"\d", other) for other in below)
