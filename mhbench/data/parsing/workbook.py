"""Spreadsheets: xlsx, xls and ods."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mhbench.data import limits
from mhbench.data.notes import Notes, quoted
from mhbench.data.parsing.cells import Grid, column_number, in_blocks
from mhbench.data.parsing.spelling import DATE, NUMBER, fold
from mhbench.errors import UserError, unknown

_FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^>/]*>\s*<(?:\w+:)?[fvi]')
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\x00\x00(...)\x00.\x00(..)\x00\x00", re.DOTALL)
_REPEATS = re.compile(rb'number-(rows|columns)-repeated="(\d+)"')


def read_workbook(path: Path, wanted: str | None, notes: Notes) -> tuple[Grid, dict[str, str]]:
    """The cells of the wanted sheet, or of the first that holds data; and that sheet's name."""
    with _opened(path) as (book, sheets):
        shown = [name for name, is_visible in sheets.items() if is_visible]
        name, grid = _first_with_data(book, [_named(wanted, list(sheets))] if wanted else shown)
    if wanted:
        notes.add("notes.chosen_sheet", name=name)
    elif len(sheets) > 1:
        notes.add(
            "notes.sheet", name=name, others=quoted(other for other in sheets if other != name)
        )
    return grid, {"sheet": name}


def sheet_names(path: Path) -> list[str]:
    with _opened(path) as (_, sheets):
        return list(sheets)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[CalamineWorkbook, dict[str, bool]]]:
    """The workbook, and whether each of its worksheets is visible."""
    try:
        _check_size(path)
        # Given the bytes alone, the reader tells the format from them and not from the name.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            yield book, {each.name: each.visible == SheetVisibleEnum.Visible for each in sheets}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        if "cell limit" in str(error).lower():
            raise UserError.of("reading.far_cells") from None
        raise UserError.of("reading.damaged_workbook", error=str(error)) from None


def _named(wanted: str, names: list[str]) -> str:
    by_key = {str(number): name for number, name in enumerate(names, 1)}
    by_key |= {fold(name): name for name in names}
    if wanted not in names and fold(wanted) not in by_key:
        raise unknown("options.a_sheet", wanted, names, about="sheet")
    return wanted if wanted in names else by_key[fold(wanted)]


def _first_with_data(book: CalamineWorkbook, names: list[str]) -> tuple[str, Grid]:
    """A cover sheet has a few numbers at most. If every sheet is so small, the fullest wins."""
    small = []
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        if sheet.end is None:
            continue
        height, width = sheet.end[0] + 1, sheet.end[1] + 1
        limits.check_cells(height, width)
        grid = Grid.of(in_blocks(iter(_rows(sheet)), width))
        kinds = grid.kinds()
        values = np.isin(kinds, (NUMBER, DATE)).sum(axis=1)
        if (values >= min(2, width)).sum() >= 10:
            return name, grid
        small.append(((values.sum(), np.count_nonzero(kinds)), name, grid))
    if not small:
        raise UserError.of("reading.empty_sheets", names=quoted(names))
    return max(small, key=lambda each: each[0])[1:]


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """A merged cell that begins in a row of numbers is repeated in each of its rows."""
    rows, merges = sheet.to_python(skip_empty_area=False), []
    with suppress(MergedCellsNotSupported):
        merges = sheet.merged_cell_ranges
    # A cell that is alone in its column is a note beside the table.
    columns = {left for (_, left), _ in merges if left < len(rows[0])}
    columns = {left for left in columns if sum(row[left] != "" for row in rows) > 1}
    for (top, left), (bottom, _) in sorted(merges):
        if top < len(rows) and left in columns:
            _fill_down(rows[top : bottom + 1], left)
    return rows


def _fill_down(rows: list[list[Any]], column: int) -> None:
    first, *below = rows
    if first[column] == "" or all(isinstance(each, str) for each in first):
        return
    for row in below:
        # A row that has nothing else is no sample.
        if row[column] != "" or all(each == "" for each in row):
            return
        row[column] = first[column]


def _check_size(path: Path) -> None:
    """The reader would set memory aside for the whole rectangle up to the farthest filled cell."""
    if not zipfile.is_zipfile(path):
        raw = path.read_bytes()
        if "EncryptedPackage".encode("utf-16-le") in raw:
            raise UserError.of("reading.password")
        for extent in _XLS_DIMENSIONS.findall(raw):
            height, width = (int.from_bytes(each, "little") for each in extent)
            if height <= 2**16 and width <= 2**8:  # Anything larger is a chance match.
                limits.check_sheet(height, width, len(raw))
        return
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.UNPACKED_BYTES, "reading.unpacked_too_large")
        for name in archive.namelist():
            if name == "content.xml" or name.startswith("xl/worksheets/"):
                extents = _ods_extents if name == "content.xml" else _xlsx_extents
                with archive.open(name) as xml:
                    for height, width in extents(xml):
                        limits.check_sheet(height, width, archive.getinfo(name).file_size)


def _xlsx_extents(xml: IO[bytes]) -> Iterator[tuple[int, int]]:
    width = 0
    while piece := xml.read(2**20):
        if cells := _FILLED_CELL.findall(piece):
            columns = {letters for letters, _ in cells}
            width = max(width, *(column_number(letters.decode()) for letters in columns))
            yield int(cells[-1][1]), width


def _ods_extents(xml: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Here cells have no addresses, and one row or cell may stand for many."""
    height, width, rest = 0, 0, b""
    while piece := xml.read(2**20):
        *rows, rest = (rest[-(2**24) :] + piece).split(b"</table:table-row>")
        for row in rows:
            if b"<table:table " in row:
                height = width = 0
            row = row[row.rfind(b"<table:table-row") :]
            height += 1 + _repeats(row, b"rows")
            if filled := row.rpartition(b"office:value-type")[0]:
                cells = filled.count(b"<table:table-cell") + _repeats(filled, b"columns")
                width = max(width, cells)
                yield height, width


def _repeats(xml: bytes, of: bytes) -> int:
    return sum(int(count) - 1 for what, count in _REPEATS.findall(xml) if what == of)
