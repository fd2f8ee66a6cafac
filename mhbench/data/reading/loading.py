"""From a user's table to a `Dataset`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.data import limits
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.notes import Notes, quoted
from mhbench.data.options import DataOptions
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.reading import grouping, oddities, roles, stacking, timing
from mhbench.data.reading.arranging import arrange
from mhbench.data.reading.matching import laid_out, read_records
from mhbench.data.reading.sources import about, name_of, read_table, target_file, with_targets
from mhbench.data.reading.variables import Reader
from mhbench.data.records import Clock, Records
from mhbench.data.series.timetable import with_timetable
from mhbench.data.series.windows import columns_of
from mhbench.errors import UserError
from mhbench.words import Setting


@dataclass(frozen=True)
class Reading:
    """A dataset and the steps on the way to it."""

    table: RawTable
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
        if options.lags and options.target in ((), (stacking.VALUE,)):
            table = stacking.stacked(reader) or table
        schema, records = _interpret(replace(reader, table=table), options)
    records = oddities.screened(records, schema, notes)
    oddities.note_mistyped(schema, records, notes)
    if schema.lags:
        oddities.note_interpolated(schema, records, notes)
    elif not (schema.time or schema.group) and options.test is None:
        oddities.note_succession(schema, records, notes, is_ordered=options.is_ordered)
    test = None if options.test is None else _read_test(schema, options, notes)
    if test is not None and not schema.time:
        test = replace(test, clock=test.clock + len(table))
    with about(source):
        dataset = arrange(name or name_of(source), schema, records, test, options, notes)
    return Reading(table, records, dataset)


@contextmanager
def _maybe_sideways(table: RawTable, options: DataOptions) -> Iterator[None]:
    """In a wide file, any fault may come from reading its variables as samples."""
    try:
        yield
    except UserError as error:
        is_wide = table.details and len(table.columns) > max(len(table), limits.FEWEST_ROWS - 1)
        if is_wide and not options.transpose and error.message.setting != "transpose":
            raise UserError.of(
                "reading.or_transpose", about=error.message.setting, message=error.message
            ) from None
        raise


def _check_options(options: DataOptions) -> None:
    if options.lags and options.split in ("random", "kfold"):
        raise UserError.of("reading.split_with_lags", about="split", split=options.split)
    if options.test is not None and options.split in ("kfold", "rolling"):
        raise UserError.of("reading.split_with_test", about="split", split=options.split)
    for key in "horizon", "known", "period":
        if key in options.changed(DataOptions) and not options.lags:
            raise UserError.of("reading.is_for_series", about=key, setting=Setting(key))
    if options.steps and "horizon" in options.changed(DataOptions):
        raise UserError.of("reading.steps_with_horizon", about="steps")
    if len(options.horizon) != 1:
        raise UserError.of("reading.one_horizon", about="horizon")


def _interpret(reader: Reader, options: DataOptions) -> tuple[Schema, Records]:
    """Give each column its role, judging by the rows that have a target."""
    table, notes = reader.table, reader.notes
    targets = roles.choose_targets(reader, options)
    y, classes = roles.read_targets(reader, targets, options)
    known = np.isfinite(y).sum(axis=1) == len(targets)
    constants = roles.constant_targets(y[known], targets, classes)
    chosen, dropped = table.select(options.inputs), {*table.select(options.drop), *targets}
    if not options.lags and (both := set(chosen) & set(targets)):
        raise UserError.of("reading.target_is_input", about="inputs", names=quoted(both))
    if not known.all():
        notes.about_rows("notes.no_target", table.rows[~known])
        reader, y = replace(reader, table=table.take(known)), y[known]
    others = [name for name in table.columns if name not in dropped]
    not_targets = [name for name in table.columns if name not in targets]
    if constants:
        notes.add("notes.constant_targets", names=quoted(constants))
        y = y[:, [name not in constants for name in targets]]
        targets = [name for name in targets if name not in constants]
    group = grouping.choose_group(reader, not_targets, y[:, 0], options)
    time = timing.choose_time(reader, others, options)
    clock = reader.clock(time)
    names = timing.without_time(reader, [n for n in others if chosen or n != group], time, options)
    by_name = dict(zip(targets, y.T, strict=True))
    inputs = roles.read_inputs(reader, names, by_name, bool(classes), options)
    # The time is all that there is to predict from.
    if time and not (inputs or chosen or options.lags):
        names = [n for n in reader.clock_columns(time) if reader.kind(n) == "number"]
        inputs = roles.read_inputs(reader, names, by_name, bool(classes), options)
    if options.lags:
        inputs |= {Column(name, classes): values for name, values in by_name.items()}
    elif not inputs:
        raise UserError.of("reading.no_inputs", about="inputs", names=quoted(targets))
    elif not (options.target or options.transpose):
        roles.check_orientation(table, inputs, y)
    lags = _lags_on_offer(len(y), len(inputs)) if options.lags == "auto" else options.lags
    limits.check_cells(len(y), len(inputs) * (lags or 1))
    horizon, every_step = options.steps or options.horizon[0], (options.steps or 1) > 1
    # Without a time column a row's position is its time, so rows left out become gaps.
    clock = clock if time else Clock.of(np.flatnonzero(known) + 1.0)
    ahead = roles.choose_known(reader, inputs, by_name, clock.clock, options)
    schema = Schema(
        columns=columns_of(inputs, ahead, lags, horizon, every_step) if lags else tuple(inputs),
        targets=tuple(targets),
        classes=classes,
        header=tuple(table.columns),
        missing=options.missing,
        time=time,
        lags=lags,
        horizon=horizon,
        every_step=every_step,
        chooses_lags=options.lags == "auto",
        dated=clock.dated,
        markers=tuple((name, *bounds) for name, bounds in reader.markers.items()),
        units=tuple(reader.units.items()),
        sideways=table.sideways,
        group=group,
        period=options.period,
        outages=options.markers != "keep" and bool(time or options.is_ordered),
        constants=tuple(constants.items()),
    )
    x, groups = np.array([*inputs.values()]).T, grouping.labels(reader, group) if group else None
    records = Records(x, y, reader.table.rows, *clock, groups)
    return with_timetable(schema, records) if options.lags else schema, records


def _lags_on_offer(rows: int, inputs: int) -> int:
    """How many of each driver's a fit may choose from: fewer in a short or a very large file."""
    return int(np.clip(min(rows // 10, 2_000_000 // (rows * inputs)), 3, 12))


def _read_test(schema: Schema, options: DataOptions, notes: Notes) -> Records:
    own = Notes()
    # A sheet and a range belong to the training file.
    options = options.model_copy(update={"sheet": None, "range": None})
    with about(options.test):
        table = read_table(options.test, options, own, like=schema)
        table = laid_out(table, schema, options, own)
        records = read_records(table, schema, options, own, targets=True)
        if schema.group:
            records = replace(records, groups=grouping.of_test_rows(table, schema.group, options))
        own.about_rows("notes.no_target", records.rows[np.isnan(records.y).any(axis=1)])
        records = records.with_targets()
        if not len(records):
            raise UserError.of(
                "reading.no_test_targets", about="test", names=quoted(schema.targets)
            )
        if schema.classes and (new := records.y[:, 0] == len(schema.classes)).any():
            raise UserError.of(
                "reading.new_class",
                about="test",
                row=records.rows[new][0],
                classes=quoted(schema.classes),
            )
    oddities.note_mistyped(schema, records, own)
    notes.include("notes.test_file", own)
    return records
