"""Windows over a series: the same for training, testing and forecasting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import limits
from mhbench.data.dataset import Schema
from mhbench.data.history import History
from mhbench.data.notes import SHOWN, Notes, some
from mhbench.data.parsing.cells import as_dates
from mhbench.data.records import Records
from mhbench.data.series import timetable
from mhbench.errors import UserError


def lags_of(lags: int, horizon: int, is_known: bool) -> list[int]:
    """A driver that is known ahead adds the forecast's own step, and up to `lags` − 1 before it."""
    ahead = range(-horizon, min(lags - horizon, 0)) if is_known else ()
    return [*ahead, *range(lags)]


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
        return History(self.steps, self.records.values, times)

    @cached_property
    def given(self) -> History:
        """The history, and the file's rows without a target from its start on."""
        file = self.file.take(self.file.clock > self.records.clock[0])
        steps, first = np.unique(np.r_[self.steps, self.steps_at(file)], return_index=True)
        return History(steps, np.vstack([self.records.values, file.values])[first])

    def steps_at(self, rows: Records) -> Ints:
        """The place in time of any rows, each counted on from the series' last row before it."""
        before = np.maximum(np.searchsorted(self.records.clock, rows.clock) - 1, 0)
        later = rows.clock > self.records.clock[before]
        own, since = (timetable.elapsed(r, self.records, self.schema) for r in (rows, self.records))
        apart = np.where(later, own - since[before], 0) / self.schema.step
        return np.where(later, self.steps[before] + _whole(apart), 0)

    def windows(self, steps: Ints) -> tuple[Floats, Bools]:
        """The inputs for forecasting each of these steps, and whether they are all there."""
        limits.check_cells(len(steps), len(self.schema.columns))
        origins = steps - self.schema.horizon
        wanted = origins[:, None] - np.arange(self.schema.lags or 1)
        whole = np.asarray(np.isin(wanted, self.steps).all(axis=1))
        x = windows(self.given, origins, self.schema)
        x[~whole] = np.nan
        return x, whole


def windows(history: History, origins: Ints, schema: Schema) -> Floats:
    """Rows like `Dataset.x`, for forecasts from these steps."""
    places = {name: place for place, name in enumerate(schema.inputs)}
    at = {lag: history.at(origins - lag) for lag in {each.lag or 0 for each in schema.columns}}
    return np.transpose([at[each.lag or 0][:, places[each.name]] for each in schema.columns]).copy()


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
