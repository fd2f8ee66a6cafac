"""From a user's table to a `Dataset`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.data import limits, roles
from mhbench.data.arranging import arrange
from mhbench.data.dataset import Column, Dataset, Note, Schema
from mhbench.data.matching import read_records
from mhbench.data.notes import Notes, quoted
from mhbench.data.parsing.table import Table
from mhbench.data.records import Records
from mhbench.data.series import with_step
from mhbench.data.sources import about, name_of, read_table
from mhbench.data.variables import Reader
from mhbench.errors import UserError
from mhbench.options import DataOptions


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
        schema, records = _interpret(Reader(table, options, notes), options)
    test = None if options.test is None else _read_test(schema, options, notes)
    if test is not None and not schema.time:
        test = replace(test, clock=test.clock + len(table))
    with about(source):
        dataset = arrange(name or name_of(source), schema, records, test, options, notes)
    return Reading(table, records, dataset)


def _check_options(options: DataOptions) -> None:
    if options.lags and options.split == "random":
        raise UserError(
            "--split random cannot go with --lags: neighbouring windows share values, so test "
            "targets would be among the training inputs. Leave out --split."
        )
    if options.horizon != 1 and not options.lags:
        raise UserError("--horizon is for forecasting a series. Add --lags, as in --lags 6.")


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
    time = roles.choose_time(reader, others, series=bool(options.lags))
    clock, dated = reader.clock(time)
    wanted = set(chosen) - {time} if chosen else set(others) - {*reader.clock_columns(time)}
    inputs = roles.read_inputs(reader, [name for name in others if name in wanted], bool(chosen))
    if options.lags:
        inputs |= {Column(name): values for name, values in zip(targets, y.T, strict=True)}
    elif inputs:
        roles.check_orientation(inputs, options)
        roles.note_copies(inputs, y, targets, bool(classes), notes)
    else:
        raise UserError(
            f"no column can be an input for {quoted(targets)}. To forecast it from its own past, "
            "add --lags N; to use a column that looks like a row counter, name it with --inputs."
        )
    lags = range(options.lags) if options.lags else [None]
    limits.check_cells(len(y), len(inputs) * len(lags))
    schema = Schema(
        columns=tuple(replace(column, lag=lag) for column in inputs for lag in lags),
        targets=tuple(targets),
        classes=classes,
        header=tuple(table.columns),
        missing=options.missing,
        time=time,
        lags=options.lags,
        horizon=options.horizon,
    )
    # Without a time column a row's position is its time, so rows left out become gaps.
    clock = clock if time else np.flatnonzero(known) + 1.0
    records = Records(np.array([*inputs.values()]).T, y, reader.table.rows, clock, dated)
    return with_step(schema, records) if options.lags else schema, records


def _read_test(schema: Schema, options: DataOptions, notes: Notes) -> Records:
    own = Notes()
    # A sheet and a range belong to the training file.
    options = options.model_copy(update={"sheet": None, "range": None})
    with about(options.test):
        table = read_table(options.test, options, own)
        records = read_records(table, schema, options, own, targets=True)
        own.about_rows("no_target", records.rows[np.isnan(records.y).any(axis=1)])
        records = records.with_targets()
        if not len(records):
            raise UserError(f"no test row has a value of {quoted(schema.targets)}.")
        if schema.classes and (new := records.y[:, 0] == len(schema.classes)).any():
            raise UserError(
                f"row {records.rows[new][0]} has a class that the training file lacks (it has "
                f"{quoted(schema.classes)}). Correct the label, or add that class to both files."
            )
    label = Note.of("data.test_file")
    notes.extend(Note(label.en + n.en, label.zh + n.zh, n.warning) for n in own)
    return records
