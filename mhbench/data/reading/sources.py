"""From a file, a bundled name or a Python object to a `RawTable`, with any file of targets."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.data import limits
from mhbench.data.catalogue import catalogue
from mhbench.data.dataset import Schema
from mhbench.data.notes import Notes
from mhbench.data.options import DataOptions, FileOptions
from mhbench.data.parsing.cells import Grid
from mhbench.data.parsing.layout import find_table
from mhbench.data.parsing.raw_table import RawTable, is_unnamed
from mhbench.data.parsing.spelling import BLANK, is_identifier
from mhbench.errors import UserError, reason, unknown
from mhbench.words import Message, Setting

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", ".mat")


class _NotFound(UserError):
    """Its message names the source already."""


def read_table(
    source: Any,
    options: FileOptions,
    notes: Notes,
    mentioned: Sequence[str] = (),
    like: Schema | None = None,
    every_row: bool = False,
) -> RawTable:
    """The table in a source.

    `mentioned` are the columns that other options name, and `like` is the training file's reading.
    With `every_row`, rows that look like totals are kept.
    """
    if not isinstance(source, str | Path):
        _check_options("reading.python_data", options, notes)
        frame, count = _joined(source)
        table = RawTable.of_frame(frame, notes)
        return replace(table, targets=tuple(table.columns)[frame.shape[1] - count :])
    if re.search("[\ud800-\udfff]", str(source)):  # No report or study file could hold such a name.
        raise UserError.of("reading.bad_path")
    path, sheet = locate(source)
    if not path.is_file() and str(source) in catalogue():
        _check_options("reading.bundled", options, notes)
        entry = catalogue()[str(source)]
        notes.add("notes.credit", credit=entry.credit, licence=entry.licence)
        return RawTable.of_frame(entry.frame(), notes)
    if not path.is_file():
        raise _NotFound(_why_not_found(path))
    options = options.model_copy(update={"sheet": sheet or options.sheet})
    if (form := _format(path)) == "matlab":
        from mhbench.data.parsing.matlab import read_matlab

        _check_options("reading.mat_file", options, notes, "sheet", "transpose")
        return read_matlab(path, options, mentioned, like, notes)
    grid, details = _cells(path, form, options, notes)
    table = find_table(grid, notes, like, every_row)
    if table.decimal == "comma":
        notes.add("notes.decimal_comma")
    return replace(table, details=details)


def sheets_of(source: str) -> list[str]:
    """The names that --sheet can take; none unless it is a workbook."""
    from mhbench.data.parsing.workbook import sheet_names

    path = locate(source)[0]
    return sheet_names(path) if path.is_file() and _format(path) == "workbook" else []


def target_file(table: RawTable, options: DataOptions) -> str | None:
    """The file that --target names, unless it names columns."""
    try:
        table.select(options.target)
    except UserError:
        source = ",".join(options.target)
        if source.lower().endswith(_SUFFIXES):
            return source
        with suppress(OSError):  # A list of columns may be too long for a file's name.
            if locate(source)[0].is_file():
                return source
    return None


def with_targets(table: RawTable, source: str, options: DataOptions, notes: Notes) -> RawTable:
    """The table and that file's columns. Those that both have must agree, and are no targets."""
    with about(source):
        other, own = _read_beside(source, options, len(table))
        if len(other) != len(table):
            raise UserError.of(
                "reading.target_rows", about="target", count=len(other), rows=len(table)
            )
        targets = {}
        for number, (name, cells) in enumerate(other.columns.items(), 1):
            if is_unnamed(name):
                name = "y" if len(other.columns) == 1 else f"y{number}"
                targets[f"{name} (2)" if name in table.columns else name] = cells
            elif name in table.columns:
                differs = cells.as_written().ne(table.columns[name].as_written())
                if (differs := np.flatnonzero(differs & (cells.kinds != BLANK))).size:
                    raise UserError.of(
                        "reading.target_file_differs",
                        about="target",
                        name=name,
                        row=other.rows[differs[0]],
                    )
            elif not is_identifier(name) or len(other.columns) == 1:
                targets[name] = cells
        if not targets:
            raise UserError.of("reading.target_file_adds_nothing", about="target")
    notes.include("notes.target_file", own)
    return replace(table, columns=table.columns | targets, targets=tuple(targets))


def _read_beside(source: str, options: DataOptions, rows: int) -> tuple[RawTable, Notes]:
    """The file, lying whichever way gives it a row for each sample."""
    readings = []
    for transpose in options.transpose, not options.transpose:
        own = options.model_copy(update={"sheet": None, "range": None, "transpose": transpose})
        notes = Notes()
        try:
            readings.append((read_table(source, own, notes), notes))
        except UserError:
            if not readings:
                raise
        if len(readings[-1][0]) == rows:
            return readings[-1]
    return readings[0]


def locate(source: str | Path) -> tuple[Path, str | None]:
    """A source's file, and the sheet if it is named as in book.xlsx#test."""
    path = Path(source).expanduser()
    file, _, sheet = str(path).rpartition("#")
    return (Path(file), sheet) if not path.is_file() and Path(file).is_file() else (path, None)


def as_frame(source: Any) -> pd.DataFrame:
    """Python data in a form that reads the same once saved as csv, with `attrs["targets"]`."""
    table = read_table(source, FileOptions(), Notes())
    frame = _joined(source)[0].set_axis(list(table.columns), axis=1)
    frame = frame.astype(dict.fromkeys(frame.select_dtypes("floating"), float))
    frame.attrs = {"targets": list(table.targets)} if table.targets else {}
    return frame


def name_of(source: Any) -> str:
    """A dataset's default name."""
    return Path(source).stem if isinstance(source, str | Path) else "data"


@contextmanager
def about(source: Any) -> Iterator[None]:
    """Begin each message about a file with the file's name."""
    name: object = Message("reading.the_data")
    if isinstance(source, str | Path):
        name = _printable(Path(source).name)

    def in_file(message: Message) -> UserError:
        return UserError.of("reading.in_file", about=message.setting, file=name, message=message)

    try:
        yield
    except _NotFound as error:
        raise UserError(error.message) from None
    except UserError as error:
        raise in_file(error.message) from None
    except OSError as error:
        raise in_file(Message("reading.cannot_open", reason=reason(error))) from None
    except MemoryError:
        raise in_file(Message("reading.out_of_memory")) from None


def _printable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _cells(
    path: Path, form: str, options: FileOptions, notes: Notes
) -> tuple[Grid, dict[str, str]]:
    if form == "workbook":
        from mhbench.data.parsing.workbook import read_workbook

        _check_options("reading.workbook", options, notes, "sheet", "range", "transpose")
        grid, details = read_workbook(path, options.sheet, notes)
    else:
        from mhbench.data.parsing.delimited import read_delimited

        _check_options("reading.text_file", options, notes, "range", "encoding", "transpose")
        grid, details = read_delimited(path, options)
    if options.range:
        grid = grid.within(options.range)
        notes.add("notes.range", cells=options.range.upper())
    if options.transpose:
        notes.add("notes.transposed")
    return grid.transposed() if options.transpose else grid, details


def _check_options(form: str, options: FileOptions, notes: Notes, *usable: str) -> None:
    for option in ("sheet", "range", "transpose"):
        if getattr(options, option) and option not in usable:
            raise UserError.of(
                "reading.does_not_apply", about=option, form=Message(form), setting=Setting(option)
            )
    if options.encoding and "encoding" not in usable:  # The encoding may be meant for another file.
        notes.add("notes.encoding_unused")


def _format(path: Path) -> str:
    """Told from the first bytes, since files are often named for another format."""
    limits.check_bytes(path.stat().st_size, limits.FILE_BYTES, "reading.file_too_large")
    with path.open("rb") as file:
        start, suffix = file.read(8), path.suffix.lower()
    if not start:
        raise UserError.of("reading.empty_file")
    if start.startswith((_ZIP, _OLE)):
        return "workbook"
    if re.match(rb"MATLAB|\0" if suffix == ".mat" else rb"MATLAB \d", start):
        return "matlab"
    if suffix in (*_WORKBOOKS, ".mat") and start.removeprefix(BOM_UTF8).lstrip().startswith(b"<"):
        raise UserError.of("reading.wrong_suffix", suffix=suffix)
    return "text"


def _why_not_found(path: Path) -> Message:
    if path.is_dir():
        return Message("reading.is_folder", path=path)
    if not path.suffix and len(path.parts) == 1:
        files = (_printable(file.name) for file in Path().glob("*.*"))
        return unknown("options.a_dataset", path.name, [*catalogue(), *files]).message
    others = [_printable(other.name) for other in path.parent.glob("*")]
    advice = Message("reading.check_path")
    if nearest := get_close_matches(path.name, others, n=1):
        advice = Message("options.did_you_mean", name=path.with_name(nearest[0]))
    return Message("reading.no_file", path=path, hint=advice)


def _joined(source: Any) -> tuple[pd.DataFrame, int]:
    """Python data as one frame, and how many of its last columns were given as y."""
    if not (isinstance(source, tuple) and len(source) == 2):
        return _frame(source), 0
    x, y = _frame(source[0]), _frame(source[1], with_dates=False)
    if len(x) != len(y):
        raise UserError.of("reading.unequal_pair", x=len(x), y=len(y))
    if list(y.columns) == list(range(y.shape[1])):
        y.columns = ["y"] if y.shape[1] == 1 else [f"y{j + 1}" for j in y.columns]
    return pd.concat([x, y], axis=1), y.shape[1]


def _frame(source: Any, with_dates: bool = True) -> pd.DataFrame:
    """A DataFrame whose rows are matched by position, with an index of dates as a column."""
    try:
        frame = pd.DataFrame(source if hasattr(source, "keys") else np.asarray(source))
    except (TypeError, ValueError):
        raise UserError.of("reading.not_data") from None
    if isinstance(frame.index, pd.PeriodIndex):
        frame = frame.to_timestamp()
    name = frame.index.name or "date"
    if with_dates and isinstance(frame.index, pd.DatetimeIndex) and name not in frame:
        return frame.reset_index(names=name)
    return frame.reset_index(drop=True)
