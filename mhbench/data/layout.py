"""Finding the table in a grid: its header, its rows, and what merely stands around it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import spelling
from mhbench.data.cells import Cells, Grid
from mhbench.data.notes import Notes, some
from mhbench.data.spelling import BLANK, DATE, MISSING, NUMBER, TEXT, fold
from mhbench.data.table import Table
from mhbench.errors import UserError

_SUMMARY = re.compile(
    r"((grand|sub)?totals?|sum|mean|average|avg|median|std?(dev)?|sd|min(imum)?|max(imum)?|count"
    r"|合计|总计|小计|总和|(平均|均|最大|最小)值?|标准差)[.:]?"
)
_NOT_ONE_TABLE = "Name the cells of the one to use, as in --range {}."


def find_table(grid: Grid, notes: Notes) -> Table:
    """The one table in a grid, or a `UserError` if there is none or more than one."""
    kinds = grid.kinds()
    if not kinds.any():
        raise UserError("it holds nothing but blanks.")
    columns = _joined_columns(grid, kinds != BLANK, kinds == NUMBER)
    area = _Area(grid, columns, kinds[:, columns])
    header = area.header()
    body = area.body(header, notes)
    if not len(body):
        raise UserError("it has a header but no rows of data.")
    kept = area.table_columns(header, body)
    _note_surroundings(area, header, body, kept, notes)
    rows = slice(body[0], body[-1] + 1) if body[-1] - body[0] < len(body) else body
    lines = [area.words(row, kept) for row in header]
    names = [next(filter(None, words), "") for words in zip(*lines, [""] * len(kept), strict=True)]
    table = Table.of(names, [area.cells(j)[rows] for j in kept], grid.top + body, notes)
    aliases: dict[str, list[str]] = {}
    for line in lines:
        for word, name in zip(line, table.columns, strict=True):
            aliases.setdefault(word, []).append(name)
    spelt = (word for cells in table.columns.values() for word in cells[:50].distinct(NUMBER))
    return replace(table, aliases=aliases, decimal=grid.decimal or spelling.decimal_mark(spelt))


def _joined_columns(grid: Grid, filled: Bools, numbers: Bools) -> Ints:
    """The columns of the fullest block, and of the blocks that continue it past a blank column."""
    used = np.flatnonzero(filled.any(axis=0))
    blocks = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    if len(blocks) == 1:
        return used
    main = max(blocks, key=lambda block: filled[:, block].sum())
    rows = np.flatnonzero(filled[:, main].any(axis=1))
    joined = []
    for block in blocks:
        own = np.flatnonzero(filled[:, block].any(axis=1))
        is_table = (numbers[:, block].sum(axis=1) >= 2).sum() >= 10
        same_start = block is not main and _same_words(grid, own[0], block, main)
        if is_table and (abs(own[-1] - rows[-1]) > 0.1 * len(rows) + 2 or same_start):
            cells = f"{grid.address(rows[0], main[0])}:{grid.address(rows[-1], main[-1])}"
            raise UserError("it holds tables side by side. " + _NOT_ONE_TABLE.format(cells))
        if 2 * len(own) > len(rows):
            joined.append(block)
    return np.concatenate(joined)


def _same_words(grid: Grid, row: int, block: Ints, other: Ints) -> bool:
    """Whether two blocks have the same header, in this row or the next."""
    for at in range(row, min(row + 2, len(grid.columns[0].kinds))):
        ours, theirs = (
            {grid.columns[j].word(at) for j in each if grid.columns[j].kinds[at] == TEXT}
            for each in (block, other)
        )
        if len(ours) > 1 and ours == theirs:
            return True
    return False


@dataclass
class _Area:
    """Some columns of a grid. A row is judged by how well it fits their usual kinds of cell."""

    grid: Grid
    columns: Ints
    kinds: Ints

    def __post_init__(self) -> None:
        self.filled = self.kinds != BLANK
        self.used = np.flatnonzero(self.filled.any(axis=1))
        lower = self.kinds[self.used[min(len(self.used) // 2, 30) :][:1000]]
        blanks, _, numbers, dates, texts = ((lower == kind).sum(axis=0) for kind in range(5))
        self.dense = blanks <= max(len(lower) / 2, blanks.min())
        # The core is the columns of numbers or dates: only they tell a header from data.
        self.core = self.dense & (numbers + dates > 0) & (numbers + dates >= 4 * texts)
        core = self.kinds[:, self.core]
        fitting = core == np.where(dates > numbers, DATE, NUMBER).astype(np.int8)[self.core]
        self.fits = fitting.sum(axis=1, dtype=np.int32)
        self.clashes = ((core > MISSING) & ~fitting).sum(axis=1, dtype=np.int32)
        fill = self.filled[:, self.dense].sum(axis=1, dtype=np.int32)
        self.wide = fill >= max(self.dense.sum() / 2, min(2, self.dense.sum()))
        self.is_data = self.fits > self.clashes if self.core.any() else self.wide

    def cells(self, j: int) -> Cells:
        return self.grid.columns[self.columns[j]]

    def words(self, row: int, columns: Ints | None = None) -> list[str]:
        columns = np.flatnonzero(self.dense) if columns is None else columns
        return [self.cells(j).word(row) for j in columns]

    def header(self) -> list[int]:
        """The header's rows, beginning with the one that names the most columns."""
        start = self._start_of_data()
        if not self.core.any():
            return [start] if self._all_unique(start) else []
        above = self.used[self.used < start]
        headings = above[~self.is_data[above] & self.wide[above] & (self.clashes[above] > 0)]
        if not len(headings):
            return [start] if self._numbers_are_names(start) else []
        rows = [int(headings[-1])]
        while len(rows) < 3 and rows[0] > 0 and self._continues_header(rows[0] - 1):
            rows.insert(0, rows[0] - 1)
        for row in above[above > rows[-1]]:  # units such as "-" look like missing values
            if self.fits[row] or row > rows[-1] + 1:
                break
            rows.append(int(row))
        return sorted(rows, key=lambda row: -len(set(self.words(row)) - {""}))

    def body(self, header: list[int], notes: Notes) -> Ints:
        """The rows of data."""
        first = max(header) + 1 if header else self._first_without_header()
        rows = self.used[self.used >= first]
        if len(self.columns) == 1 and len(rows) and np.ptp(rows) < 1.5 * len(rows):
            rows = np.arange(rows[0], rows[-1] + 1)  # here a blank row is a missing value
        repeats = [row for row in self._suspects(rows, header) if self._repeats(row, header)]
        remarks = rows[~self.wide[rows] & (self.fits[rows] == 0) & self.filled[rows].any(axis=1)]
        rows = rows[~np.isin(rows, [*repeats, *remarks])]
        self._refuse_second_table(rows, header)
        summaries = self._summaries(rows)
        for key, found in ("repeated_header", repeats), ("remarks", remarks), ("totals", summaries):
            notes.about_rows(key, self.grid.top + np.array(found, int))
        return rows[~np.isin(rows, summaries)]

    def table_columns(self, header: list[int], body: Ints) -> Ints:
        """The columns that have a name, or that are filled like the table's own."""
        share = self.filled[body[0] : body[-1] + 1].sum(axis=0) / len(body)
        own = (share >= 0.5) | self.dense
        if header:
            named = self.filled[header].any(axis=0)
            own = named | (own & (self.core | (np.cumsum(named) < named.sum())))
        inside = np.flatnonzero(own)
        own[inside[0] : inside[-1]] |= share[inside[0] : inside[-1]] > 0
        return np.flatnonzero(own)

    def _start_of_data(self) -> int:
        """The first of three rows of data in a row; a line of export details may look like one."""
        rows = self.used[:1000]
        fitting = np.append(self.is_data[rows] & self.wide[rows], [True, True])
        runs = fitting[:-2] & fitting[1:-1] & fitting[2:]
        return int(rows[runs.argmax() if runs.any() else self.is_data[rows].argmax()])

    def _first_without_header(self) -> int:
        return int((self.is_data | self.wide).argmax())

    def _continues_header(self, row: int) -> bool:
        several = self.filled[row].sum() >= 2 and not self.is_data[row]
        return several and not self.words(row)[0].endswith((":", "："))

    def _all_unique(self, row: int) -> bool:
        """In a table of text alone, a header's words are those that do not come again."""
        below = slice(row + 1, row + 100)
        columns = [self.cells(j) for j in np.flatnonzero(self.dense)]
        again = [(cells.codes[below] == cells.codes[row]).sum() > 1 for cells in columns]
        return 2 * sum(again) < len(again)

    def _numbers_are_names(self, row: int) -> bool:
        """Whether a first row of numbers is a header: wavelengths, years, or 0, 1, 2."""
        rows = self.used[self.used >= row][:30]
        columns = [self.cells(j)[rows] for j in np.flatnonzero(self.core)]
        numbers = np.array([cells.rough_numbers() for cells in columns])
        numbers = numbers[~np.isnan(numbers[:, 0])]
        names, steps = numbers[:, 0], np.diff(numbers[:, 0])
        if not ((steps > 0).all() or (steps < 0).all()):
            return self.clashes[row] >= 2
        if self.clashes[row] or len(rows) < 5 or len(names) < 2:
            return bool(self.clashes[row])
        if (steps == 1).all() and names[0] in (0, 1) and len(names) > 2 + 2 * names[0]:
            return True
        low, high = np.fmin.reduce(numbers[:, 1:], axis=1), np.fmax.reduce(numbers[:, 1:], axis=1)
        return (
            len(names) >= 5 and (np.abs(names - (low + high) / 2) > 3 * (high - low)).mean() > 0.8
        )

    def _suspects(self, rows: Ints, header: list[int]) -> Ints:
        """The rows that share a word with the header."""
        shared = np.zeros(len(self.kinds), bool)
        for j in np.flatnonzero(self.dense)[[0, -1]]:
            cells = self.cells(j)
            names = {fold(cells.word(row)) for row in header if cells.kinds[row] == TEXT}
            shared |= np.array([fold(word) in names for word in cells.words])[cells.codes]
        return rows[shared[rows]]

    def _repeats(self, row: int, header: list[int]) -> bool:
        words = list(map(fold, self.words(row)))
        return any(words == list(map(fold, self.words(line))) for line in header)

    def _refuse_second_table(self, rows: Ints, header: list[int]) -> None:
        names = {fold(word) for line in header for word in self.words(line)} - {""}
        for at in np.flatnonzero((self.fits[rows] == 0) & (self.clashes[rows] > 0))[:1000]:
            row = rows[at]
            words = {fold(word) for word in self.words(row)} - {""}
            set_apart = at > 0 and row > rows[at - 1] + 1
            is_header = self.clashes[row] > 2 or set_apart or len(words & names) > 1
            if at and len(words) > 1 and is_header and self.is_data[rows[at:]].sum() >= 3:
                top = self.grid.address(min([*header, rows[0]]), self.columns[0])
                bottom = self.grid.address(rows[at - 1], self.columns[-1])
                raise UserError(
                    f"a second table, with another header, starts in row {self.grid.top + row}. "
                    + _NOT_ONE_TABLE.format(f"{top}:{bottom}")
                )

    def _summaries(self, rows: Ints) -> list[int]:
        """Rows of totals or means: labelled as such, or a last row that adds up its columns."""
        found: list[int] = []
        for j in range(len(self.columns)):
            cells = self.cells(j)
            labels = [k for k, word in enumerate(cells.words) if _is_summary(word)]
            for label in labels:
                where = rows[cells.codes[rows] == label]
                # In a column of text, "average" may be a level like any other.
                if self.core[j] or (len(where) == 1 and where[0] in rows[-8:]):
                    found.extend(where)
        columns = [j for j in np.flatnonzero(self.core) if self.kinds[rows[-1:], j] == NUMBER]
        if not found and len(rows) > 5 and len(columns) >= 2:
            numbers = (self.cells(j)[rows].rough_numbers() for j in reversed(columns))
            if all(map(_adds_up, numbers)):
                found.append(rows[-1])
        return found


def _is_summary(word: str) -> bool:
    return len(word) < 20 and _SUMMARY.fullmatch(fold(word)) is not None


def _adds_up(numbers: Floats) -> bool:
    above = numbers[:-1][~np.isnan(numbers[:-1])]
    summaries = [above.sum(), above.sum() / max(len(above), 1)]
    return len(above) > 0 and np.ptp(above) > 0 and np.isclose(numbers[-1], summaries).any()


def _note_surroundings(
    area: _Area, header: list[int], body: Ints, kept: Ints, notes: Notes
) -> None:
    grid = area.grid
    notes.about_rows("title", grid.top + area.used[area.used < min([*header, body[0]])])
    if not header:
        notes.add("no_header")
    elif len(header) > 1:
        notes.about_rows(
            "header_rows", grid.top + np.array(header), names=str(grid.top + header[0])
        )
    outside = np.setdiff1d(range(len(grid.columns)), area.columns[kept])
    stray = (grid.address(row, j) for j in outside for row in np.flatnonzero(grid.columns[j].kinds))
    if listed := some(stray):
        notes.add("stray", cells=listed)
