"""Finding the table in a grid, among whatever stands around it."""

from dataclasses import replace

import numpy as np

from mhbench.arrays import Bools, Ints
from mhbench.data.dataset import Schema
from mhbench.data.notes import Notes, some
from mhbench.data.parsing.body import find_body, find_totals
from mhbench.data.parsing.cells import Area, Grid
from mhbench.data.parsing.header import find_header
from mhbench.data.parsing.raw_table import RawTable, grouped
from mhbench.data.parsing.spelling import BLANK, NUMBER, TEXT, decimal_mark
from mhbench.errors import UserError


def find_table(grid: Grid, notes: Notes, like: Schema | None, every_row: bool) -> RawTable:
    """The one table in a grid, or a `UserError` if there is none or more than one."""
    kinds = grid.kinds()
    if not kinds.any():
        raise UserError.of("reading.blank")
    columns = _joined_columns(grid, kinds != BLANK, kinds == NUMBER)
    area = Area(grid, columns, kinds[:, columns])
    header = find_header(area, like.inputs if like else ())
    body = find_body(area, header, notes, every_row)
    # Any row may want a prediction, but a total must not become part of a series' past.
    totals = body[:0] if every_row and not (like and like.lags) else find_totals(area, body)
    notes.about_rows("notes.totals", grid.top + totals)
    body = body[~np.isin(body, totals)] if len(totals) else body
    kept = _table_columns(area, header, body)
    _note_surroundings(area, header, body, kept, notes)
    rows = slice(body[0], body[-1] + 1) if body[-1] - body[0] < len(body) else body
    lines = [area.words(row, kept) for row in header]
    names = [next(filter(None, words), "") for words in zip(*lines, [""] * len(kept), strict=True)]
    if header and not like:
        _refuse_scratch(area, kept, names, (min(header), body[-1]))
    table = RawTable.of(names, [area.cells(j)[rows] for j in kept], grid.top + body, notes)
    aliases = grouped(pair for line in lines for pair in zip(line, table.columns, strict=True))
    spelt = (word for cells in table.columns.values() for word in cells[:50].distinct(NUMBER))
    bare = _rows_of_names(area, body, first=max(header, default=body[0]) + 1)
    bare = np.union1d(totals, bare) if every_row else bare
    named = {name: area.cells(j)[bare] for name, j in zip(table.columns, kept, strict=True)}
    decimal = grid.decimal or decimal_mark(spelt)
    return replace(
        table, aliases=aliases, decimal=decimal, unfilled=RawTable(named, grid.top + bare)
    )


def _refuse_scratch(area: Area, kept: Ints, names: list[str], rows: tuple[int, int]) -> None:
    """Past a blank column, a column with no name or a repeated one is someone's working."""
    columns = area.columns[kept]
    for end in np.flatnonzero(np.diff(columns) > 1) + 1:
        if any(names[:end]) and {"", *names[:end]} & set(names[end:]):
            cells = area.grid.span(rows, columns[:end])
            raise UserError.of("reading.scratch_columns", about="range", cells=cells)


def _rows_of_names(area: Area, body: Ints, first: int) -> Ints:
    """Skipped rows, within the table or right below it, with words only in its columns of text."""
    is_bare = (area.n_filled > 0) & (area.n_numbers == 0) & (area.n_texts == 0)
    is_bare[body] = is_bare[:first] = False
    below = is_bare[body[-1] + 1 :]
    below[:] = np.logical_and.accumulate(below)
    return np.flatnonzero(is_bare)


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
            cells, other = grid.span(rows, main), grid.span(own, block)
            raise UserError.of("reading.side_by_side", about="range", cells=cells, other=other)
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


def _table_columns(area: Area, header: list[int], body: Ints) -> Ints:
    """The columns that have a name, or that are filled like the table's own."""
    count = area.filled[body[0] : body[-1] + 1].sum(axis=0)
    if header:
        named = area.filled[header].any(axis=0)
        # Unnamed text on the right is remarks, unless it joins the table in every row.
        joins = (np.diff(area.columns, prepend=0) == 1) & (count > 0.9 * len(body))
        own = named | (area.dense & (area.numeric | joins | (np.cumsum(named) < named.sum())))
    else:
        own = area.dense | ((area.kinds == NUMBER).sum(axis=0) >= 10 + 0.1 * len(body))
    inside = slice(*np.flatnonzero(own)[[0, -1]])
    own[inside] |= count[inside] > 0
    return np.flatnonzero(own)


def _note_surroundings(area: Area, header: list[int], body: Ints, kept: Ints, notes: Notes) -> None:
    grid = area.grid
    notes.about_rows("notes.title", grid.top + area.rows[area.rows < min([*header, body[0]])])
    if not header:
        notes.add("notes.no_header")
    elif len(header) > 1:
        notes.about_rows(
            "notes.header_rows", grid.top + np.array(header), names=str(grid.top + header[0])
        )
    outside = np.setdiff1d(range(len(grid.columns)), area.columns[kept])
    stray = (grid.address(row, j) for j in outside for row in np.flatnonzero(grid.columns[j].kinds))
    if listed := some(stray):
        notes.add("notes.stray", cells=listed)
