"""From a user's table to a `Dataset`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.data import grouping, limits, roles, suspects
from mhbench.data.arranging import arrange
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.matching import read_records
from mhbench.data.notes import SHOWN, Notes, quoted
from mhbench.data.options import DataOptions
from mhbench.data.parsing.raw_table import Table
from mhbench.data.records import Records
from mhbench.data.series import lags_of, with_step
from mhbench.data.sources import about, name_of, read_table, target_file, with_targets
from mhbench.data.variables import Reader
from mhbench.errors import UserError


@dataclass(frozen=True)
class Reading:
    """A dataset and the steps on the way to it."""

    table: Table
    records: Records
    """The table's rows that have a target."""
    dataset: Dataset


def load(source: Any, options: DataOptions, name: str | None = None) -> Dataset:
    """Read a bundled name, a path, a DataFrame, an array with its target last, or (X, y)."""
    return read(source, options, name).dataset


def read(source: Any, options: DataOptions, name: str | None = None) -> Reading:
    _check_options(options)
    notes = Notes()
    with about(source):
        table = read_table(source, options, notes, (*options.inputs, *options.target))
    if file := target_file(table, options):
        table = with_targets(table, file, options, notes)
        options = options.model_copy(update={"target": table.targets})
    with about(source), _maybe_sideways(table, options):
        reader = Reader(table, options, notes, expects_dates=bool(options.dates))
        schema, records = _interpret(reader, options)
    _note_mistyped(schema, records, notes)
    test = None if options.test is None else _read_test(schema, options, notes)
    if test is not None and not schema.time:
        test = replace(test, clock=test.clock + len(table))
    with about(source):
        dataset = arrange(name or name_of(source), schema, records, test, options, notes)
    return Reading(table, records, dataset)


@contextmanager
def _maybe_sideways(table: Table, options: DataOptions) -> Iterator[None]:
    """In a wide file, any fault may come from reading its variables as samples."""
    try:
        yield
    except UserError as error:
        is_wide = table.details and len(table.columns) > max(len(table), limits.FEWEST_ROWS - 1)
        if is_wide and not options.transpose and "--transpose" not in str(error):
            raise UserError(f"{error} If each sample is a column, add --transpose.") from None
        raise


def _check_options(options: DataOptions) -> None:
    if options.lags and options.split in ("random", "kfold"):
        raise UserError(
            f"--split {options.split} cannot go with --lags: neighbouring windows share values, so "
            "test targets would be among the training inputs. Leave it out, or use --split rolling."
        )
    if options.test is not None and options.split in ("kfold", "rolling"):
        raise UserError(f"--split {options.split} makes its own test rows. Leave out --test.")
    for key in (
        () if options.lags else {"horizon", "known", "period"} & {*options.changed(DataOptions)}
    ):
        raise UserError(f"--{key} is for forecasting a series. Add --lags, as in --lags 6.")
    if len(options.horizon) != 1:
        raise UserError("Give one --horizon here. Only a study compares several.")


def _interpret(reader: Reader, options: DataOptions) -> tuple[Schema, Records]:
    """Give each column its role, judging by the rows that have a target."""
    table, notes = reader.table, reader.notes
    targets = roles.choose_targets(reader, options)
    y, classes = roles.read_targets(reader, targets, options)
    known = np.isfinite(y).sum(axis=1) == len(targets)
    roles.check_targets(y[known], targets, classes)
    chosen, dropped = table.select(options.inputs), {*table.select(options.drop), *targets}
    if not options.lags and (both := set(chosen) & set(targets)):
        raise UserError(f"{quoted(both)} is a target, so it cannot be among --inputs.")
    if not known.all():
        notes.about_rows("no_target", table.rows[~known])
        reader, y = replace(reader, table=table.take(known)), y[known]
    others = [name for name in table.columns if name not in dropped]
    group = grouping.choose_group(reader, [n for n in table.columns if n not in targets], options)
    time = roles.choose_time(reader, others, series=bool(options.lags))
    clock, dated = reader.clock(time)
    # Outside a series, the hour is an input like any other.
    timing = reader.clock_columns(time) if time else []
    timing = [name for name in timing if options.lags or reader.kind(name) != "number"]
    wanted = set(chosen) - {time} if chosen else set(others) - {time, group, *timing}
    by_name = dict(zip(targets, y.T, strict=True))
    names = [name for name in others if name in wanted]
    inputs = roles.read_inputs(reader, names, by_name, bool(classes), options)
    if options.lags:
        inputs |= {Column(name, classes): values for name, values in by_name.items()}
    elif not inputs:
        raise UserError(
            f"no column can be an input for {quoted(targets)}. To forecast it from its own past, "
            "add --lags N; to use a column that looks like a row counter or a copy of the target, "
            "name it with --inputs."
        )
    elif not (options.target or options.transpose):
        roles.check_orientation(table, inputs, y)
    limits.check_cells(len(y), len(inputs) * (options.lags or 1))
    (horizon,) = options.horizon
    # Without a time column a row's position is its time, so rows left out become gaps.
    clock = clock if time else np.flatnonzero(known) + 1.0
    ahead = roles.choose_known(reader, inputs, by_name, clock, options)
    schema = Schema(
        columns=tuple(
            replace(column, lag=lag)
            for column in inputs
            for lag in (
                lags_of(options.lags, horizon, column.name in ahead) if options.lags else [None]
            )
        ),
        targets=tuple(targets),
        classes=classes,
        header=tuple(table.columns),
        missing=options.missing,
        time=time,
        lags=options.lags,
        horizon=horizon,
        dated=dated,
        markers=tuple((name, *bounds) for name, bounds in reader.markers.items()),
        sideways=table.sideways,
        group=group,
        period=options.period,
    )
    x, groups = np.array([*inputs.values()]).T, grouping.labels(reader, group) if group else None
    records = Records(x, y, reader.table.rows, clock, dated, groups)
    return with_step(schema, records) if options.lags else schema, records


def _note_mistyped(schema: Schema, records: Records, notes: Notes) -> None:
    """Name cells far from all the others, one for a row. Only the user can tell what is true."""
    columns = dict(zip(schema.inputs, records.values.T, strict=True))
    columns |= {} if schema.classes else dict(zip(schema.targets, records.y.T, strict=True))
    texts, named = {column.name for column in schema.columns if column.levels}, set[int]()
    for name, values in columns.items():
        for row in () if name in texts else (far := suspects.mistyped(values)):
            if row not in named and len(named) < SHOWN:
                named.add(row)
                rest = np.delete(values, far)
                facts = {"value": values[row], "low": np.nanmin(rest), "high": np.nanmax(rest)}
                shown = {key: f"{value:.6g}" for key, value in facts.items()}
                notes.add("slip", warning=True, name=name, row=records.rows[row], **shown)


def _read_test(schema: Schema, options: DataOptions, notes: Notes) -> Records:
    own = Notes()
    # A sheet and a range belong to the training file.
    options = options.model_copy(update={"sheet": None, "range": None})
    with about(options.test):
        table = read_table(options.test, options, own, like=schema)
        records = read_records(table, schema, options, own, targets=True)
        if schema.group:
            records = replace(records, groups=grouping.of_test_rows(table, schema.group, options))
        own.about_rows("no_target", records.rows[np.isnan(records.y).any(axis=1)])
        records = records.with_targets()
        if not len(records):
            raise UserError(f"no test row has a value of {quoted(schema.targets)}.")
        if schema.classes and (new := records.y[:, 0] == len(schema.classes)).any():
            raise UserError(
                f"row {records.rows[new][0]} has a class that the training file lacks (it has "
                f"{quoted(schema.classes)}). Correct the label, or add that class to both files."
            )
    _note_mistyped(schema, records, own)
    notes.include("test_file", own)
    return records
