"""Which rows of a table are its header."""

import numpy as np

from mhbench.data.parsing.area import Area


def find_header(area: Area) -> list[int]:
    """The header's rows, beginning with the one that names the columns best."""
    start = _start_of_data(area)
    if not area.core.any():
        return [start] if _words_never_recur(area, start) else []
    above = area.used[area.used < start]
    headings = above[~area.is_data[above] & area.wide[above] & (area.clashes[above] > 0)]
    if not len(headings):
        return [start] if _numbers_are_names(area, start) else []
    rows = [int(headings[-1])]
    while len(rows) < 3 and rows[0] > 0 and _continues_header(area, rows[0] - 1):
        rows.insert(0, rows[0] - 1)
    return sorted(rows, key=lambda row: _rank(area, row))


def _start_of_data(area: Area) -> int:
    """The first of three rows of data in a row; a line of export details may look like one."""
    rows = area.used[:1000]
    full = area.is_data & area.wide & (2 * area.fits >= area.core.sum() + area.core.any())
    fitting = np.append(full[rows], [True, True])
    runs = fitting[:-2] & fitting[1:-1] & fitting[2:]
    return int(rows[runs.argmax() if runs.any() else area.is_data[rows].argmax()])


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
    """Whether a first row of numbers is a header: wavelengths, years, or 0, 1, 2."""
    if area.clashes[row] >= 2:
        return True
    rows = area.used[area.used >= row][:30]
    numbers = np.array([area.cells(j)[rows].rough_numbers() for j in np.flatnonzero(area.core)])
    numbers = numbers[~np.isnan(numbers[:, 0])]
    names, steps = numbers[:, 0], np.diff(numbers[:, 0])
    if len(names) < 3 or len(rows) < 5 or not ((steps > 0).all() or (steps < 0).all()):
        return False
    if (steps == 1).all() and names[0] in (0, 1):
        return bool(names[0] == 0 or len(names) >= 5 or area.clashes[row])
    low, high = np.fmin.reduce(numbers[:, 1:], axis=1), np.fmax.reduce(numbers[:, 1:], axis=1)
    far = np.abs(names - (low + high) / 2) > 3 * (high - low)
    return len(names) >= 5 and bool(area.clashes[row] or far.mean() > 0.8)
