"""Text files, with a separator or aligned by spaces."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import mode
from typing import TextIO

import chardet
import clevercsv
import pandas as pd

from mhbench.data import limits, spelling
from mhbench.data.cells import BLOCK_CELLS, Grid, in_blocks
from mhbench.errors import UserError
from mhbench.options import FileOptions

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", "，": "，", " ": "spaces"}
HEAD = 50
"""The rows that show a file's habits. They hold the header, so what follows parses as numbers."""

Record = list[str]


def read_delimited(raw: bytes, options: FileOptions) -> tuple[Grid, dict[str, str]]:
    """A text file's cells, and its encoding and separator."""
    encoding = options.encoding
    if not encoding:
        encoding = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=len(raw))["encoding"]
    if not encoding:
        raise UserError("it is not a text file. Save the table as csv or xlsx.")
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding)
        separator = _separator(text, options.decimal)
        grid = _grid(text, separator, options.decimal)
    except (UnicodeError, LookupError) as error:
        raise UserError(
            f"it cannot be read as {encoding} ({error}). Name its encoding, as in --encoding gbk."
        ) from None
    return grid, {"encoding": encoding, "separator": SEPARATORS[separator]}


def _separator(text: TextIO, decimal: str | None) -> str:
    lines = [line for line in text.read(100_000).splitlines()[:HEAD] if line.strip()]
    # The lower lines are past any title, and a few hundred characters of each are enough.
    sample = "\n".join(re.sub(" +", " ", line.strip(" "))[:300] for line in lines[-20:])
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    found = dialect.delimiter if dialect else None
    if found == "," and decimal == "comma" and '"' not in sample and "." not in sample:
        return next((mark for mark in ";\t" if mark in sample), " ")
    return found if found in SEPARATORS else ","


def _grid(text: TextIO, separator: str, decimal: str | None) -> Grid:
    head = list(islice(_records(text, separator), HEAD))
    rest = text.tell()
    width = max(map(len, [*head, *islice(_records(text, separator, rest), 1), [""]]))
    limits.check_cells(len(head), width)
    decimal = decimal or spelling.decimal_mark(chain.from_iterable(head))
    decimal = decimal or ("point" if separator == "," else None)
    try:
        text.seek(rest)
        body = _regular_blocks(text, separator, decimal, head, width) if len(head) == HEAD else ()
        return Grid.of(chain(in_blocks(_aligned(head, head, separator), width), body), decimal)
    except pd.errors.ParserError:
        records = _aligned(_records(text, separator), head, separator)
        return Grid.of(in_blocks(records, width), decimal)


def _regular_blocks(
    text: TextIO, separator: str, decimal: str | None, head: list[Record], width: int
) -> Iterator[pd.DataFrame]:
    """The fast way through rows of even length. It raises `ParserError` at any other."""
    usual = _usual_length(head)
    if len(separator.encode()) > 1 or (width > usual and separator != " "):
        raise pd.errors.ParserError
    codes = {j for row in head for j, c in enumerate(row) if re.fullmatch(r"0\d+|\d{16,}", c)}
    for block in pd.read_csv(
        text,
        sep=r"\s+" if separator == " " else separator,
        decimal="," if decimal == "comma" else ".",
        header=None,
        names=range(width),
        dtype=dict.fromkeys(codes, str),
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
        chunksize=BLOCK_CELLS // width,
    ):
        if separator == " " and not block.count(axis=1).isin([0, usual]).all():
            raise pd.errors.ParserError
        yield block


def _records(text: TextIO, separator: str, start: int = 0) -> Iterator[Record]:
    text.seek(start)
    lines = iter(text.readline, "")
    if separator == " ":
        # Each cell keeps the spaces before it, in case its line turns out to be a title.
        yield from (re.findall(r'\s*(?:"[^"]*"|\S+)', line.lstrip("#%")) for line in lines)
        return
    # An empty line after the end comes back as an empty record, unless a quote has swallowed it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    record: Record = []
    try:
        for record in reader:
            yield record
    except csv.Error:
        record = ["longer than any real cell"]
    if record:
        raise UserError(
            'a quotation mark (") opens a cell and never closes it. The file may be cut short; '
            "mend it or export it again."
        )


def _aligned(records: Iterable[Record], head: list[Record], separator: str) -> Iterator[Record]:
    """The records, unless one has values that may have slipped into the wrong columns."""
    usual = _usual_length(head)
    widest = max([usual, *(len(record) for record in head if not _numbers(record))])
    for row, record in enumerate(records, 1):
        if separator == " ":
            yield [cell.strip().strip('"') for cell in _regrouped(record, usual, row)]
        elif _numbers(record[widest : widest + 1]):
            raise UserError(
                f"row {row} has {len(record)} values where the others have {usual}, so their "
                f"columns are unclear. Quote any cell that holds '{separator}', or mend the row."
            )
        else:
            yield record


def _regrouped(record: Record, usual: int, row: int) -> Record:
    """A line of an aligned file, where single spaces may also stand inside names and titles."""
    if len(record) in (0, usual):
        return record
    line = "".join(record).strip()
    if len(wide_apart := re.split(r"\s{2,}|\t", line)) == usual:
        return wide_apart
    if 2 * _numbers(record) > len(record):
        raise UserError(
            f"row {row} has {len(record)} values where the others have {usual}, and spaces cannot "
            "show which is which. Write NaN for a missing value, or save the table as csv."
        )
    return [line]


def _usual_length(head: list[Record]) -> int:
    return mode([len(record) for record in reversed(head) if record] or [1])


def _numbers(record: Record) -> int:
    return sum(spelling.kind(cell.strip()) == spelling.NUMBER for cell in record)
