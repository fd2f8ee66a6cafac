"""Rows that belong together, as a specimen's or a patient's do, and so are never split."""

import re

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.notes import Notes
from mhbench.data.options import DataOptions
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.parsing.spelling import fold, is_identifier
from mhbench.data.reading.variables import Reader
from mhbench.errors import UserError

FEWEST_GROUPS = 10
"""With fewer, a test side and five folds would rest on single groups."""

_SUBJECT = re.compile(
    r"(?i:(specimen|sample|patient|subject|participant)([ _]?(name|code))?)"
    r"|试[件样]|患者|病人|受试者"
)
_ORDINAL = re.compile(r"(?i:cycle|step|stage|layer|floor|day|week)|循环|层")
"""A cycle's or a layer's number is a measure, whatever its name."""


def choose_group(reader: Reader, names: list[str], y: Floats, options: DataOptions) -> str | None:
    """The column that the user named, or else the first identifier whose values repeat."""
    if options.group.lower() == "none":
        return None
    if options.group != "auto":
        if options.lags:
            raise UserError.of("reading.group_with_lags", about="group")
        name, *others = reader.table.select([options.group])
        if others or name not in names:
            raise UserError.of("reading.group_is_one", about="group")
        reader.notes.add("notes.group", name=name, count=len(np.unique(labels(reader, name))))
        return name
    if options.lags:
        return None
    for name in names:
        if _identifies(reader, name) and not _is_measured(reader, name, y):
            count = len(np.unique(labels(reader, name)))
            if FEWEST_GROUPS <= count < len(reader.table):
                reader.notes.add("notes.found_group", name=name, count=count)
                return name
            if 1 < count < min(FEWEST_GROUPS, len(reader.table)):
                reader.notes.add("notes.few_groups", name=name, count=count)
    return None


def of_test_rows(table: RawTable, name: str, options: DataOptions) -> np.ndarray:
    """A test file's groups. Without the column, each of its rows is a group of its own."""
    if found := table.lookup().get(fold(name)):
        return labels(Reader(table, options, Notes()), found[0], "test")
    return np.char.add("\ntest", table.rows.astype(str))


def labels(reader: Reader, name: str, file: str = "") -> np.ndarray:
    """Each row's group, as text. A blank is a group of its own, unless it is a merged cell's."""
    codes, found = reader.identities(name)
    known = ~np.isnan(codes)
    if _is_written_once(codes[known], len(codes)) and known[0]:
        codes, known = codes[known][np.cumsum(known) - 1], np.ones_like(known)
    own = [f"\n{file}{row}" for row in reader.table.rows[~known]]
    everyone = np.array([*found, *own])
    return everyone[np.where(known, codes, len(found) + np.cumsum(~known) - 1).astype(int)]


def _is_written_once(codes: Floats, rows: int) -> bool:
    """Whether each name stands only above its rows, most of which are blank."""
    return len(np.unique(codes)) == len(codes) <= rows / 2


def _identifies(reader: Reader, name: str) -> bool:
    is_named = (is_identifier(name) or _SUBJECT.fullmatch(name)) and not _ORDINAL.search(name)
    if not is_named or reader.kind(name) == "date":
        return False
    return name.lower().endswith(("id", "号")) or not reader.table.columns[name].has_fractions()


def _is_measured(reader: Reader, name: str, y: Floats) -> bool:
    """Whether a "No." is a count: its rows are scattered and share nothing, and it predicts y."""
    columns = reader.table.columns
    if reader.kind(name) != "number" or not re.fullmatch(r".+[ _.][Nn]o\.?", name):
        return False
    numbers = columns[name].rough_numbers()
    means = pd.Series(y).groupby(numbers).mean()
    repeats = len(y) - len(means)
    if 2 * len(means) > len(y) or np.count_nonzero(np.diff(numbers) == 0) > repeats / 2:
        return False
    for cells in (cells for other, cells in columns.items() if other != name):
        pairs = pd.DataFrame({"number": numbers, "code": cells.codes, "value": cells.values})
        if cells.count_distinct() > 2 and len(pairs.drop_duplicates()) == len(means):
            return False
    # By chance, the rank correlation of k means has a standard error of 1/√(k − 1).
    trend = means.rank().reset_index(drop=True).corr(pd.Series(range(len(means))))
    return bool(abs(trend) * np.sqrt(len(means) - 1) > 3)
