"""Text files, with a separator or aligned by spaces."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import TextIO

import chardet
import clevercsv
import numpy as np
import pandas as pd

from mhbench.data import limits
from mhbench.data.options import FileOptions
from mhbench.data.parsing import spelling
from mhbench.data.parsing.cells import Grid, in_blocks
from mhbench.errors import UserError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", "，": "，", " ": "spaces"}
SAMPLE_BYTES = 10_000_000
HEAD = 50
"""The rows that show a file's habits. They hold the header, so what follows parses as numbers."""
_PADDED = re.compile(r"\d\.? {2,}[-+]?[\d.]+\s")
_MATLAB_ROW = re.compile(r"[^;]*[^;\s][ ,\t][^;]+;\s*(%.*|\.\.\.)?")
_MATLAB_SYNTAX = re.compile(r"^([\w. ]*= *)?\[ *(?=[-+.\d]|$)|(?<![a-zA-Z])\];?$|;[^;]*$")

Record = list[str]


def read_delimited(path: Path, options: FileOptions) -> tuple[Grid, dict[str, str]]:
    """A text file's cells, and its encoding and separator."""
    with path.open("rb") as file:
        raw = _distinct_words(file.read(SAMPLE_BYTES))
    encoding = (
        options.encoding
        or chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=SAMPLE_BYTES)["encoding"]
    )
    if not encoding:
        raise UserError.of("reading.not_text")
    try:
        with path.open(encoding=encoding) as stored:
            text = _without_matlab_syntax(stored)
            lines = text.readlines(100_000) or [""]
            sample = _sample(lines)
            separator = _separator(sample, lines[0], options.decimal)
            grid = _grid(text, separator, _usual_length(sample, separator), options.decimal)
    except (UnicodeError, LookupError) as error:
        raise UserError.of(
            "reading.wrong_encoding", about="encoding", encoding=encoding, error=str(error)
        ) from None
    return grid, {"encoding": encoding, "separator": SEPARATORS[separator]}


def _distinct_words(raw: bytes) -> bytes:
    """Each word beyond ASCII, once: repeats and numbers only mislead the detector."""
    if b"\0" in raw:  # UTF-16, or no text at all
        return raw
    lines = b" ".join(line for line in raw.splitlines() if not line.isascii())
    return b" ".join(
        w
        for w in dict.fromkeys(lines.replace(b",", b" ").replace(b";", b" ").split())
        if not w.isascii()
    )


def _without_matlab_syntax(text: TextIO) -> TextIO:
    """A matrix as it is typed in MATLAB has a semicolon after each row, and maybe brackets."""
    lines = _sample(text.readlines(100_000))
    text.seek(0)
    if 2 * sum(bool(_MATLAB_ROW.fullmatch(line)) for line in lines) <= len(lines):
        return text
    return StringIO("".join(_MATLAB_SYNTAX.sub("", line.rstrip()) + "\n" for line in text))


def _sample(lines: list[str]) -> list[str]:
    """Some lines from the middle of a file's start, clear of titles and footnotes."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if re.search(r"\d", line) and line[0] not in "#@"] or lines
    margin = len(lines) // 50 + (len(lines) > 20)
    return [line.strip("\n ") for line in lines[margin : len(lines) - margin]]


def _separator(lines: list[str], first: str, decimal: str | None) -> str:
    if lines and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines):
        if not decimal and "," in "".join(lines) and "," not in first:
            raise UserError.of(
                "reading.number_or_columns", about="decimal", line=max(lines, key=len)
            )
        return ";" if decimal == "comma" else ","
    if _numbers_apart(lines):
        return " "
    middle = lines[max(len(lines) // 2 - 10, 0) :][:20]
    sample = "\n".join(re.sub(" +", " ", line)[:300] for line in middle)
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS) if sample else None
    return dialect.delimiter if dialect and dialect.delimiter in SEPARATORS else ","


def _numbers_apart(lines: list[str]) -> bool:
    """Whether numbers are set apart by spaces, or by uneven runs of tabs."""
    if 2 * sum(bool(_PADDED.search(line)) for line in lines) > len(lines):
        return True
    tabs = {line.strip().count("\t") for line in lines}
    counts = {len(line.split()) for line in lines}
    if len(counts) != 1 or counts == {1} or (len(tabs) == 1 and tabs != {0}):
        return False
    return all(_numbers(line.split()) in counts and ", " not in line for line in lines)


def _usual_length(lines: list[str], separator: str) -> int:
    whole = [line for line in lines[:200] if line.count('"') % 2 == 0]
    return mode([len(next(_records([line], separator))) for line in reversed(whole)] or [1])


def _grid(text: TextIO, separator: str, usual: int, decimal: str | None) -> Grid:
    """The head is split cell by cell, and so is the rest if its rows differ in length."""
    text.seek(0)
    records = _records(iter(text.readline, ""), separator)
    head, following = list(islice(records, HEAD)), next(records, None)
    limits.check_cells(len(head), max(map(len, head)))
    decimal = decimal or spelling.decimal_mark(map(str.strip, chain.from_iterable(head)))
    decimal = decimal or ("point" if separator == "," else None)
    if _has_row_names(head, usual):
        head[0].insert(0, "row id")
    widest = max([usual, *(len(record) for record in head if not _numbers(record))])
    aligned = partial(_aligned, separator=separator, usual=usual, widest=widest)
    # Given a first row that is too long, pandas would take its start for an index.
    is_even = following is not None and len(following) <= usual and separator.isascii()
    if is_even and not isinstance(text, StringIO) and not _skips_differently(text, head):
        with suppress(pd.errors.ParserError):
            first = list(in_blocks(aligned(head), usual))
            return Grid.of([*first, _even_rows(text, separator, decimal, head, usual)], decimal)
    text.seek(0)
    rows = chain(head, islice(_records(text, separator), len(head), None))
    return Grid.of(in_blocks(aligned(rows), usual), decimal)


def _skips_differently(text: TextIO, head: list[Record]) -> bool:
    """Whether pandas could miscount the head: it misses a quote that opens after a space."""
    cells = list(chain.from_iterable(head))
    text.seek(0)
    breaks = sum(cell.count("\n") for cell in cells)
    is_padded = breaks and any(
        re.search(r'(^|[,;\t|]) +"', line) for line in islice(text, HEAD + breaks)
    )
    return bool(is_padded) or any(re.fullmatch(r'\s*"[^"]*', cell) for cell in cells)


def _has_row_names(head: list[Record], width: int) -> bool:
    """R writes a name before each row, and none for that column in the header."""
    header, *rows = head
    rows = [row for row in rows if len(row) == width and row[-1].strip()]
    if len(header) != width - 1 or width < 3 or _numbers(header) or 2 * len(rows) < len(head):
        return False
    names = [row[0].strip('" ') for row in rows]
    if len(set(names)) < len(names) or spelling.is_identifier(header[0]):
        return False
    # Before a last column of text, other names may be a date or a code beside unnamed remarks.
    ends_in_number = _numbers(rows[0][-1:]) > 0
    return all(map(str.isdigit, names)) or (ends_in_number and not _numbers(names))


def _even_rows(
    text: TextIO, separator: str, decimal: str | None, head: list[Record], width: int
) -> pd.DataFrame:
    """The fast way through the rows after the head. It raises `ParserError` at an uneven one."""
    limits.check_cells(_lines(Path(text.name)), width)
    codes = {j for row in head for j, c in enumerate(row) if re.fullmatch(r"0\d+|\d{16,}", c)}
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        rows = pd.read_csv(
            text.name,  # Given a path, pandas uses every core.
            encoding=text.encoding,
            compression=None,
            skiprows=len(head),
            sep=r"\s+" if separator == " " else separator,
            decimal="," if decimal == "comma" else ".",
            header=None,
            names=range(width),
            dtype=dict.fromkeys(codes, str) or None,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    if separator == " " and not rows.count(axis=1).isin([0, width]).all():
        raise pd.errors.ParserError
    for j in set(rows.select_dtypes("str")) - codes:
        rows[j] = _with_numbers(rows[j], decimal)
    return rows


def _lines(path: Path) -> int:
    ends = np.zeros(2, int)
    with path.open("rb") as file:
        while (block := np.frombuffer(file.read(1 << 18), np.uint8)).size:
            ends += [np.count_nonzero(block == end) for end in b"\n\r"]
    return int(ends.max())


def _with_numbers(column: pd.Series, decimal: str | None) -> pd.Series:
    """A few markers such as NA make pandas keep a whole column as text, which is slow to read."""
    if not _numbers(column.head(20).dropna()):
        return column
    spelt = column.str.translate(str.maketrans(",.", ".,")) if decimal == "comma" else column
    numbers = pd.to_numeric(spelt, errors="coerce").astype(float)
    return numbers.astype(object).where(numbers.notna(), column)


def _records(lines: Iterable[str], separator: str) -> Iterator[Record]:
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
        raise UserError.of("reading.open_quote")


def _aligned(
    records: Iterable[Record], separator: str, usual: int, widest: int
) -> Iterator[Record]:
    """The records, unless one has values that may have slipped into the wrong columns."""
    for row, record in enumerate(records, 1):
        if separator == " ":
            yield [cell.strip().strip('"') for cell in _regrouped(record, usual, row)]
        elif record and record[0].startswith(("@attribute", "@input")):  # ARFF and KEEL
            yield [separator.join(record)]
        elif _numbers(record[widest : widest + 1]):
            raise UserError.of(
                "reading.ragged", row=row, count=len(record), usual=usual, separator=separator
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
        raise UserError.of("reading.ragged_spaces", row=row, count=len(record), usual=usual)
    return [line]


def _numbers(record: Record) -> int:
    return sum(spelling.kind(cell.strip()) == spelling.NUMBER for cell in record)
