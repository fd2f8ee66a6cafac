"""Reading another file the way the training file was read: for `predict`, and for a test file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Note, Schema
from mhbench.data.history import History, Past
from mhbench.data.notes import Notes, quoted
from mhbench.data.options import FileOptions
from mhbench.data.parsing.raw_table import RawTable, is_unnamed
from mhbench.data.parsing.spelling import DATE, NUMBER, fold
from mhbench.data.reading import stacking
from mhbench.data.reading.oddities import screened
from mhbench.data.reading.sources import about, read_table
from mhbench.data.reading.variables import Reader
from mhbench.data.records import Records
from mhbench.data.series import joining
from mhbench.data.series.windows import Series
from mhbench.errors import UserError
from mhbench.words import in_both


def _in_any_language(*keys: str) -> str:
    return "|".join(re.escape(text) for key in keys for text in in_both(key).values())


_MARKS = _in_any_language(
    *("commands.added_outside", "commands.added_filled"),
    *("commands.added_assumed", "commands.added_level"),
)
_VALUES = _in_any_language(
    "commands.added_lower", "commands.added_upper", "commands.added_prediction"
)
_SHARES = _in_any_language("commands.added_probability", "commands.added_assumption")
_EARLIER = _in_any_language("commands.earlier")
_ADDED = re.compile(rf"({_MARKS}|({_SHARES})\[.*\]|({_VALUES})(_[\d.]+)?(\[.*\])?)({_EARLIER})*")
"""The columns that `predict` adds, which its output has when it is read again."""


@dataclass(frozen=True, eq=False)
class Matched:
    """Every row of a file, in order, ready for a model."""

    table: pd.DataFrame
    """The rows as the user wrote them."""
    x: Floats
    """Like `Dataset.x`. A level that training never saw has the index after the last."""
    usable: Bools
    """False where a row of a series has too little history before it."""
    notes: tuple[Note, ...]
    series: Series | None = None
    past: Past | None = None
    dates: dict[str, pd.Series] = field(default_factory=dict)
    """The table's columns of dates as they were understood, with NaT for any other cell."""
    last_trained: float = -np.inf
    """On the series' clock, where the model's own history ends."""


def match(
    source: Any, schema: Schema, options: FileOptions, kept: History | None = None
) -> Matched:
    """A file's rows as inputs for a model. It needs no target, except for a series' own past.

    That begins with the history that the model has `kept`, if the file continues it.
    """
    notes = Notes()
    with about(source):
        table = read_table(source, options, notes, like=schema, every_row=True)
        table = laid_out(table, schema, options, notes)
        records = read_records(table, schema, options, notes, targets=bool(schema.lags))
        x, usable, series = records.values, np.ones(len(table), bool), None
        past, last_trained = None, -np.inf
        if schema.lags:
            if kept:
                series, last_trained = joining.continued(kept, records, schema, notes)
            else:
                series = Series.of(records, schema, notes)
            x, usable = series.windows(past := series.past_of(records))
    parts = [table, table.unfilled] if table.unfilled else [table]
    order = np.argsort(np.concatenate([part.rows for part in parts]), kind="stable")
    added = len(order) - len(table)
    x, usable = np.pad(x, [(0, added), (0, 0)], constant_values=np.nan), np.pad(usable, (0, added))
    written = pd.concat(_as_written(part, options) for part in parts).iloc[order]
    written.index = range(len(order))
    dates = {
        name: found.reindex(order).reset_index(drop=True) for name, found in _dates(table, options)
    }
    # A row that was never filled in has no time. It stands anywhere, since it is not usable.
    past = past and past.take(np.minimum(order, len(table) - 1))
    return Matched(
        written, x[order], usable[order], tuple(notes), series, past, dates, last_trained
    )


def laid_out(table: RawTable, schema: Schema, options: FileOptions, notes: Notes) -> RawTable:
    """A row for each day is stacked, as the training file's may have been."""
    if not schema.lags or schema.targets != (stacking.VALUE,):
        return table
    return stacking.stacked(Reader(table, options, notes, expects_dates=True)) or table


def _dates(table: RawTable, options: FileOptions) -> Iterator[tuple[str, pd.Series]]:
    reader = Reader(table, options, Notes())
    for name, cells in table.columns.items():
        if cells.count(DATE):
            yield name, reader.as_dates(name)


def _as_written(table: RawTable, options: FileOptions) -> pd.DataFrame:
    reader = Reader(table, options, Notes())
    return pd.DataFrame({name: reader.as_written(name) for name in table.columns})


def read_records(
    table: RawTable, schema: Schema, options: FileOptions, notes: Notes, *, targets: bool
) -> Records:
    """The schema's inputs, with its targets if they are wanted, from any table that has them."""
    needed = [*schema.inputs, *(schema.targets if targets else ())]
    if schema.lags and schema.time:
        needed.append(schema.time)
    table = _renamed(table, schema, needed, notes)
    options = options.model_copy(update={"missing": (*schema.missing, *options.missing)})
    # Markers are judged by the training file's values, of which a few rows show too little.
    markers = dict.fromkeys(table.columns, (0.0, 0.0))
    markers |= {name: (low, high) for name, low, high in schema.markers}
    levels = {column.name: column.levels for column in schema.columns}
    levels |= {name: schema.classes for name in schema.targets if targets}
    reader = Reader(table, options, notes, markers, schema.dated, dict(schema.units), levels)
    read = {name: _column(reader, name, own) for name, own in levels.items()}
    x = np.column_stack([read[name] for name in schema.inputs])
    y = np.column_stack([read[name] for name in schema.targets]) if targets else x[:, :0]
    time = schema.time if targets and schema.time in table.columns else None
    clock = reader.undated_clock(time) if time and not schema.dated else reader.clock(time)
    return screened(Records(x, y, table.rows, *clock), schema, notes)


def _column(reader: Reader, name: str, levels: tuple[str, ...]) -> Floats:
    if not levels:
        if reader.kind(name) == "text" and not reader.table.columns[name].count(NUMBER):
            raise UserError.of("reading.text_for_numbers", name=name)
        return reader.numbers(name)
    codes, found = reader.labels(name)
    index = {spell(level): i for spell in (fold, str) for i, level in enumerate(levels)}
    known = [index.get(label, index.get(fold(label), len(levels))) for label in found]
    if unseen := [label for label, i in zip(found, known, strict=True) if i == len(levels)]:
        reader.notes.add("notes.unseen_levels", warning=True, name=name, levels=quoted(unseen))
    return np.array([*known, np.nan])[np.nan_to_num(codes, nan=-1).astype(int)]


def _renamed(table: RawTable, schema: Schema, needed: list[str], notes: Notes) -> RawTable:
    """The table, with the training file's name on each column that answers to one."""
    names = _by_name(table, schema.header)
    found_all = set(needed) <= set(names.values()) and not any(map(is_unnamed, needed))
    own = [name for name in table.columns if name in schema.header or not _ADDED.fullmatch(name)]
    if not found_all and (
        _has_no_names(own, table.targets) or _has_no_names(schema.header, schema.targets)
    ):
        names = dict(zip(own, _by_position(len(own), schema), strict=True))
        notes.add("notes.by_position")
    if missing := sorted(set(needed) - set(names.values())):
        raise UserError.of(
            "reading.missing_columns", missing=quoted(missing), names=quoted(table.columns)
        )
    return replace(table, columns={names.get(k, k): cells for k, cells in table.columns.items()})


def _has_no_names(header: Iterable[str], targets: tuple[str, ...]) -> bool:
    others = [name for name in header if name not in targets and not re.fullmatch(r"y\d*", name)]
    return all(map(is_unnamed, others))


def _by_name(table: RawTable, header: tuple[str, ...]) -> dict[str, str]:
    """Exact names first. Case and spacing are ignored only where that leaves one answer."""
    names = {name: name for name in header if name in table.columns}
    lookup, left = table.lookup(), [name for name in header if name not in names]
    rivals = Counter(map(fold, left))
    for name in left:
        # A model may know the second of T and t as t (2).
        bare = re.sub(r" \(\d+\)$", "", name)
        found = lookup.get(fold(name)) or (
            [bare] if bare in table.columns and bare not in header else []
        )
        found = [column for column in found if column not in names]
        if len(found) == 1 and rivals[fold(name)] == 1:
            names[found[0]] = name
    return names


def _by_position(width: int, schema: Schema) -> list[str]:
    if layout := next((each for each in schema.layouts if len(each) == width), None):
        return layout
    header = schema.header
    raise UserError.of(
        "reading.other_width", count=width, trained=len(header), names=quoted(header)
    )
