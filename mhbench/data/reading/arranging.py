"""Putting rows in the order that their split needs, with any test rows last."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import Past
from mhbench.data.limits import FEWEST_ROWS
from mhbench.data.notes import Notes
from mhbench.data.options import DataOptions
from mhbench.data.parsing.cells import as_dates
from mhbench.data.parsing.spelling import DAY
from mhbench.data.records import Records
from mhbench.data.series.timetable import is_finer_than_daily
from mhbench.data.series.windows import Series, moment
from mhbench.errors import UserError
from mhbench.words import Message


def arrange(
    name: str,
    schema: Schema,
    train: Records,
    test: Records | None,
    options: DataOptions,
    notes: Notes,
) -> Dataset:
    """The dataset of these rows."""
    ordered = options.is_ordered
    if schema.time and not ordered and options.split == "auto":
        ordered = not _groups_span_time(train)
        if not ordered:
            notes.add("notes.groups_span_time")
    if ordered:
        train = _in_order(train, schema, notes)
    of_series: dict[str, Any] = {}
    if schema.lags:
        records, steps, is_test, of_series = _windows(schema, train, test, options, notes)
    else:
        records, steps, is_test = _rows(schema, train, test, ordered, notes)
    dated = records.dated and not np.isnan(records.clock).any()
    return Dataset(
        name,
        schema,
        records.values,
        records.y,
        records.rows,
        times=as_dates(records.local) if dated else None,
        steps=steps if ordered else None,
        fixed_test=None if test is None else is_test,
        groups=None if records.groups is None else pd.factorize(records.groups)[0],
        notes=tuple(notes),
        **of_series,
    )


def _groups_span_time(records: Records) -> bool:
    """Whether most rows of the earlier half belong to groups that go on in the later half."""
    if (groups := records.in_order().groups) is None:
        return False
    earlier, later = np.array_split(groups, 2)
    return bool(pd.Index(earlier).isin(later).mean() > 0.5)


def _in_order(records: Records, schema: Schema, notes: Notes) -> Records:
    if not schema.time:
        notes.add("notes.file_order")
        if schema.lags:
            skipped = np.diff(records.rows) > np.diff(records.clock)
            notes.about_rows("notes.run_on", records.rows[1:][skipped], warning=True)
        return records
    notes.about_rows("notes.no_date", records.rows[np.isnan(records.clock)], name=schema.time)
    if (np.diff(records.clock) < 0).any():
        notes.add("notes.reordered", name=schema.time)
    records = records.in_order()
    key = "notes.series_order" if schema.lags else "notes.time_order"
    notes.add(key, name=schema.time, first=moment(records, 0), last=moment(records, -1))
    return records


def _rows(
    schema: Schema, train: Records, test: Records | None, ordered: bool, notes: Notes
) -> tuple[Records, Ints, Bools]:
    steps = np.cumsum(np.append(0, np.diff(train.clock) > 0))
    if test is None:
        return train, steps, np.zeros(len(train), bool)
    seen = np.isin(_fingerprints(test.values), _fingerprints(train.values))
    notes.about_rows("notes.test_repeats", test.rows[seen], warning=True)
    if schema.group:
        shared = test.rows[pd.Index(test.groups).isin(train.groups)]
        notes.about_rows("notes.test_shares_groups", shared, warning=True, name=schema.group)
    if ordered and not np.isnan(test.clock).any():
        test = test.in_order()
        if train.dated:
            earlier = test.rows[test.clock < train.clock[-1]]
            notes.about_rows("notes.test_is_earlier", earlier, warning=True)
    steps = np.append(steps, steps[-1] + 1 + np.arange(len(test)))
    return train.then(test), steps, np.arange(len(steps)) >= len(train)


def _windows(
    schema: Schema, train: Records, test: Records | None, options: DataOptions, notes: Notes
) -> tuple[Records, Ints, Bools, dict[str, Any]]:
    """Its last part holds the fields of `Dataset` that only a series has."""
    whole = train if test is None else train.then(_continuation(train, test))
    series = Series.of(whole, schema, notes)
    ahead = np.full(len(series.steps), schema.horizon)
    if schema.every_step:
        if 2 * schema.horizon > len(train):
            raise UserError.of(
                "reading.too_many_steps", about="steps", steps=schema.horizon, rows=len(train)
            )
        first = _first_step(series, None if test is None else train.clock[-1], options.test_size)
        ahead = 1 + (series.steps - first) % schema.horizon
    x, usable = series.windows(Past(series.history, series.steps - ahead, ahead))
    records = replace(series.records, values=x).take(usable)
    is_test = records.clock > train.clock[-1]
    if (~is_test).sum() < FEWEST_ROWS or (test is not None and not is_test.any()):
        key = "reading.few_dated_windows" if schema.time else "reading.few_windows"
        gaps = np.count_nonzero(np.diff(series.steps) > 1)
        raise UserError.of(
            key, about="lags", rows=len(whole), gaps=gaps, count=len(records), name=schema.time
        )
    if schema.times_of_day and len(schema.times_of_day) * schema.step < DAY:
        notes.add("notes.skipped_hours", count=len(schema.times_of_day))
    if schema.weekdays:
        notes.add("notes.skipped_holidays" if schema.holidays else "notes.skipped_weekends")
    read = Message("notes.chosen_past" if schema.chooses_lags else "notes.lags", lags=schema.lags)
    key = "notes.whole_forecasts" if schema.every_step else "notes.windows"
    notes.add(key, count=len(records), rows=len(whole), past=read, ahead=schema.horizon)
    of_series: dict[str, Any] = {"history": series.history}
    if schema.every_step:
        of_series |= {"ahead": ahead[usable], "coming": series.coming(schema.horizon)}
    return records, series.steps[usable], is_test, of_series


def _first_step(series: Series, last_trained: float | None, test_size: float) -> int:
    """A step at which one of the successive forecasts begins.

    That is the first test row, if the user named it. Otherwise it is the beginning of a day, or
    the step from which the last forecast ends with the file.
    """
    steps, records = series.steps, series.records
    if last_trained is not None:
        return int(steps[records.clock <= last_trained][-1]) + 1
    if test_size >= 1:
        return int(steps[-min(int(test_size), len(steps))])
    if records.dated and is_finer_than_daily(series.schema):
        return int(steps[np.argmin(records.local % DAY)])
    return int(steps[-1]) + 1


def _continuation(train: Records, test: Records) -> Records:
    test = test.in_order()
    if len(test) and test.clock[0] <= train.clock[-1]:
        raise UserError.of(
            "reading.test_overlaps", about="test", end=moment(train, -1), start=moment(test, 0)
        )
    return test


def _fingerprints(x: Floats) -> Ints:
    return pd.util.hash_pandas_object(pd.DataFrame(x + 0.0), index=False).to_numpy()
