"""Windows over a series: the same for training, testing and forecasting."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import limits
from mhbench.data.dataset import Column, Schema, at_lag
from mhbench.data.history import History, Past
from mhbench.data.notes import SHOWN, Notes, some
from mhbench.data.parsing.cells import as_dates
from mhbench.data.records import Records
from mhbench.data.series import timetable
from mhbench.errors import UserError

TOTAL = "t+1…t+h"


def columns_of(
    inputs: Iterable[Column], known: Collection[str], lags: int, horizon: int, every_step: bool
) -> tuple[Column, ...]:
    """A driver that is known ahead adds the forecast's own step, and up to `lags` − 1 before it.

    With every step it adds its total since the origin too, under a lag beyond the horizon.
    """
    columns = []
    for column in inputs:
        if column.name in known:
            for back in range(min(lags, horizon)):
                role = at_lag(back).replace("t", "t+h") if every_step else ""
                columns.append(replace(column, lag=back - horizon, role=role))
            if every_step and not column.levels:
                columns.append(replace(column, lag=-horizon - 1, role=TOTAL))
        columns += [replace(column, lag=lag) for lag in range(lags)]
    return tuple(columns)


@dataclass(frozen=True, eq=False)
class Series:
    """The rows whose targets are known, oldest first, one for each moment."""

    schema: Schema
    records: Records
    steps: Ints
    """Each row's place in time. It jumps at a gap."""
    file: Records
    """With the rows that lack a target, whose drivers may be known all the same."""

    @classmethod
    def of(cls, file: Records, schema: Schema, notes: Notes) -> "Series":
        records = _without_repeats(file.with_targets().in_order(), schema, notes)
        apart = np.diff(timetable.elapsed(records, records, schema)) / schema.step
        _note_spacing(records, apart, notes)
        return cls(schema, records, np.cumsum(np.append(0, _whole(apart))), file)

    @cached_property
    def history(self) -> History:
        times = as_dates(self.records.local) if self.records.dated else None
        return History(self.steps, self.records.values, times, clock=self.records.clock)

    @cached_property
    def given(self) -> History:
        """The history, and the file's rows without a target from its start on."""
        file = self.file.take(self.file.clock > self.records.clock[0])
        steps, first = np.unique(np.r_[self.steps, self.steps_at(file)], return_index=True)
        return History(steps, np.vstack([self.records.values, file.values])[first])

    def coming(self, count: int) -> History:
        """The steps after its last target, with any drivers that the file gives for them."""
        steps = self.steps[-1] + 1 + np.arange(count)
        values, moments = self.given.at(steps), timetable.coming(self.records, self.schema, count)
        if self.records.dated:
            return History(steps, values, moments)
        return History(steps, values, clock=moments)

    def past_of(self, rows: Records) -> Past:
        """Where any rows stand. With every step, each is forecast from the last value before it."""
        steps = self.steps_at(rows)
        origins = steps - self.schema.horizon
        if self.schema.every_step:
            before = self.steps[np.searchsorted(self.steps, steps) - 1]
            origins = np.where((origins <= before) & (before < steps), before, origins)
        times = as_dates(np.nan_to_num(rows.local)) if self.records.dated else None
        return Past(self.history, origins, steps - origins, times)

    def steps_at(self, rows: Records) -> Ints:
        """The place in time of any rows, each counted on from the series' last row before it."""
        before = np.maximum(np.searchsorted(self.records.clock, rows.clock) - 1, 0)
        later = rows.clock > self.records.clock[before]
        own, since = (timetable.elapsed(r, self.records, self.schema) for r in (rows, self.records))
        apart = np.where(later, own - since[before], 0) / self.schema.step
        return np.where(later, self.steps[before] + _whole(apart), 0)

    def windows(self, past: Past) -> tuple[Floats, Bools]:
        """The inputs of these forecasts, and whether all that they need is there."""
        limits.check_cells(len(past.origins), len(self.schema.columns))
        whole = has_window(self.history, past.origins, self.schema)
        x = windows(replace(past, history=self.given), self.schema)
        x[~whole] = np.nan
        return x, whole


def has_window(history: History, origins: Ints, schema: Schema) -> Bools:
    """Lags that a fit may well leave out are not worth the loss of a row."""
    needed = 1 if schema.chooses_lags else schema.lags or 1
    last = np.searchsorted(history.steps, origins).clip(max=len(history.steps) - 1)
    first = last - needed + 1
    is_unbroken = history.steps[first.clip(0)] == origins - needed + 1
    return np.asarray((first >= 0) & is_unbroken & (history.steps[last] == origins))


def windows(past: Past, schema: Schema) -> Floats:
    """Rows like `Dataset.x`."""
    lags = [column.lag or 0 for column in schema.columns]
    at = {lag: past.history.at(steps_at_lag(past, lag, schema)) for lag in set(lags)}
    if -schema.horizon - 1 in at:
        at[-schema.horizon - 1] = _totals(past)
    columns = zip(lags, schema.input_places, strict=True)
    return np.transpose([at[lag][:, place] for lag, place in columns]).copy()


def _totals(past: Past) -> Floats:
    """Over the steps from each origin to its target. A blank counts as the mean of the others."""
    history, is_known = past.history, ~np.isnan(past.history.values)
    first, last = np.searchsorted(history.steps, [past.origins, past.origins + past.ahead], "right")
    sums, counts = (
        np.pad(each.cumsum(axis=0), [(1, 0), (0, 0)])
        for each in (np.where(is_known, history.values, 0), is_known)
    )
    count = counts[last] - counts[first]
    return (sums[last] - sums[first]) * past.ahead[:, None] / np.where(count, count, np.nan)


def steps_at_lag(past: Past, lag: int, schema: Schema) -> Ints:
    """A negative lag is counted from the horizon, which stands for each forecast's own step."""
    return past.origins - lag + (past.ahead - schema.horizon if lag < 0 else 0)


def moment(records: Records, row: int) -> str:
    """A row's time, for a sentence."""
    if not records.dated:
        return f"{records.clock[row]:g}"
    (date,) = as_dates(records.take(np.array([row])).local)
    return str(pd.Timestamp(date)).removesuffix(" 00:00:00")


def _without_repeats(records: Records, schema: Schema, notes: Notes) -> Records:
    if not len(records):
        raise UserError.of("reading.no_past", name=schema.targets[0])
    again = np.append(False, np.diff(records.clock) == 0)
    if again.any():
        dates = some(dict.fromkeys(moment(records, i) for i in np.flatnonzero(again)[:100]))
        if again.mean() > 0.25:
            raise UserError.of(
                "reading.repeated_dates",
                about="drop",
                count=again.sum(),
                rows=len(again),
                dates=dates,
                name=schema.time,
            )
        notes.about_rows("notes.repeated_dates", records.rows[again], warning=True, dates=dates)
    return records.take(~again)


def _whole(apart: Floats) -> Ints:
    """Months differ in length and surveys slip by days: only from 1.5 steps is it a gap."""
    return np.maximum(np.floor(apart + 0.5), 1).astype(int)


def _note_spacing(records: Records, apart: Floats, notes: Notes) -> None:
    gaps = np.flatnonzero(_whole(apart) > 1)
    if len(gaps):
        edges = (
            f"{moment(records, i)} → {moment(records, i + 1)}"
            if records.dated
            else f"{records.rows[i]} → {records.rows[i + 1]}"
            for i in gaps[: SHOWN + 1]
        )
        key = "notes.gaps" if records.dated else "notes.gaps_in_rows"
        notes.add(key, warning=True, count=len(gaps), gaps=some(edges))
    notes.about_rows("notes.close_rows", records.rows[1:][apart < 0.5], warning=True)
