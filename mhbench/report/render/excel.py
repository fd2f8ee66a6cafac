"""One workbook: a list of contents, then a sheet per table, with numbers as numbers."""

import io
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.hyperlink import Hyperlink
from rich.cells import cell_len

from mhbench.errors import UserError
from mhbench.report.parts.cells import Cell, Number, plain
from mhbench.report.parts.slugs import slugs
from mhbench.report.parts.table import Table
from mhbench.words import Wording
from mhbench.words.numbers import decimals

MOST_ROWS, MOST_COLUMNS = 2**20, 2**14
MEASURED_ROWS, WIDEST = 1000, 80
BOLD, LINK = Font(name="Calibri", size=11, bold=True), Font(name="Calibri", size=11, color="0563C1")


def to_xlsx(tables: Sequence[Table], lang: str) -> bytes:
    book = Workbook(write_only=True)
    contents = book.create_sheet(Wording(lang)("report.contents"))
    contents.column_dimensions["A"].width = 100
    # Excel allows a sheet's name 31 characters.
    for table, name in zip(tables, slugs(t.slug[:27] for t in tables), strict=True):
        _fill(book.create_sheet(name), table.split(lang))
        link = _cell(contents, table.title)
        link.hyperlink, link.font = Hyperlink("", location=f"'{name}'!A1"), LINK
        contents.append([link])
    return _saved(book)


def frame_to_xlsx(frame: pd.DataFrame) -> bytes:
    if len(frame) >= MOST_ROWS or frame.shape[1] > MOST_COLUMNS:
        raise UserError.of("running.too_large_for_excel")
    # Excel's dates have no offset, so those that have one are written as text.
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("datetimetz"), str))
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    cells = frame.astype(object).where(frame.notna(), "")
    forms = [_date_format(column) for _, column in cells.items()]
    for number, ((name, column), form) in enumerate(zip(cells.items(), forms, strict=True), 1):
        shown = [_as_shown(value, form) for value in column.iloc[:MEASURED_ROWS]]
        widest = max(map(cell_len, [str(name), *shown]))
        sheet.column_dimensions[get_column_letter(number)].width = min(widest + 3, WIDEST)
    sheet.freeze_panes = "A2"
    sheet.append([_cell(sheet, str(name), bold=True) for name in frame])
    for row in cells.itertuples(index=False):
        sheet.append([_dated(sheet, value, form) for value, form in zip(row, forms, strict=True)])
    return _saved(book)


def _date_format(column: pd.Series) -> str:
    """The shortest that shows all of the column's dates in full."""
    dates = [value for value in column if isinstance(value, datetime)]
    if any(each.second or each.microsecond for each in dates):
        return "yyyy-mm-dd hh:mm:ss"
    return "yyyy-mm-dd hh:mm" if any(each.hour or each.minute for each in dates) else "yyyy-mm-dd"


def _as_shown(value: Any, date_format: str) -> str:
    if isinstance(value, datetime):
        return date_format
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _dated(sheet: Any, value: Any, date_format: str) -> Any:
    if not isinstance(value, datetime):
        return _cell(sheet, value)
    if value.year < 1900:  # Excel has no earlier dates, and would show ###.
        return _cell(sheet, str(value).removesuffix(" 00:00:00"))
    cell = WriteOnlyCell(sheet, value)
    cell.number_format = date_format
    return cell


def _saved(book: Workbook) -> bytes:
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(sheet: Any, table: Table) -> None:
    for column, size in enumerate(table.widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = min(size + 3, WIDEST)
    sheet.freeze_panes = f"{get_column_letter(table.label_columns + 1)}2"
    sheet.append([_cell(sheet, name, bold=True) for name in table.header])
    for row in table.rows:
        sheet.append([_cell(sheet, value) for value in row])
    for line in ("", table.title, table.note):
        sheet.append([_cell(sheet, line)])


def _cell(sheet: Any, value: Cell, bold: bool = False) -> Any:
    if isinstance(value, Number):
        cell, bold = WriteOnlyCell(sheet, value.value), value.bold
        places = decimals(value.value, value.digits)
        cell.number_format = "0.00E+00" if places is None else f"{0:.{places}f}"
    elif isinstance(value, str) and value:
        cell = WriteOnlyCell(sheet, plain(value))
        cell.data_type = "s"  # Otherwise a name that begins with = would be a formula.
    else:
        return None if value == "" else value
    if bold:
        cell.font = BOLD
    return cell
