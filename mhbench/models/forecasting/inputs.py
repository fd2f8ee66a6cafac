"""What a model is told of a series: how other forecasts differ from the base, and the calendar."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Schema
from mhbench.data.history import History, Past
from mhbench.data.parsing.spelling import DAY
from mhbench.data.series import timetable
from mhbench.models.forecasting.grid import Grid
from mhbench.models.forecasting.smoothing import (
    Smoother,
    Smoothing,
    by_cycles,
    last_cycle,
    smoothed,
)

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
Named = Iterator[tuple[str, Floats]]


class Input(NamedTuple):
    column: Column
    values: Floats
    is_departure: bool = False
    """Whether it is a difference between forecasts, which is now and then very large."""
    lag: int | None = None


class Outlook:
    """One column of a history, as seen from some origins."""

    def __init__(
        self,
        past: Past,
        place: int,
        periods: tuple[int, ...],
        smoother: Smoother,
        ranges: tuple[Floats, Floats] | None = None,
        adds_up: bool = False,
    ) -> None:
        """With `adds_up`, of the column's running total."""
        # A driver may have blanks. Each takes the value before it, which is known by then.
        values = pd.Series(past.history.values[:, place]).ffill().bfill().fillna(0).to_numpy()
        grid = Grid.of(History(past.history.steps, values[:, None]), 0, periods[0])
        self._values = grid.values.cumsum() if adds_up else grid.values
        self._periods, self._smoother = periods, smoother
        self._origins, self._ahead, self._ranges = grid.at(past.origins), past.ahead, ranges
        self._smoothing = Smoothing(self._values, periods, smoother.knee)
        self.base, self.latest = self._forecast(), self._values[self._origins]

    @property
    def unit(self) -> Floats:
        """How much the series has lately changed from cycle to cycle, at each target's point."""
        period, values = self._periods[0], self._values
        changes = np.abs(values - values[(np.arange(len(values)) - period).clip(0)])
        overall = smoothed(changes, 0.15 / np.clip(period, 4, 100))[self._origins]
        at_point = by_cycles(changes, period, 0.1)[last_cycle(self._origins, self._ahead, period)]
        return 0.3 * overall + at_point

    def at_lag(self, lag: int) -> Floats:
        """By how much a forecast from the value so many steps before the origin is higher."""
        return self._departure(lag, level_rate=1.0)

    def departures(self, schema: Schema) -> Named:
        """By how much other plain forecasts are above the base."""
        smoother, periods, span = self._smoother, self._periods, np.clip(self._periods[0], 12, 100)
        levels = {
            name: self._departure(level_rate=rate, echo=0)
            for name, rate in [("recent mean", 2 / span), ("long mean", 0.1 / span)]
        }
        yield from levels.items()
        if schema.every_step:
            fading = np.exp(-2 * (self._ahead - 1) / schema.horizon)
            for name, departure in (levels | {"t": self.at_lag(0)}).items():
                yield f"{name}, fading", departure * fading
        drift = self._departure(drift=smoother.drift + 0.5)
        yield "drift", drift * np.minimum(schema.horizon / self._ahead, 1)
        if periods == (1,):
            return
        yield "season", self._departure(season=smoother.season / 2)
        yield "last season", self._departure(season_rate=1.0, second_rate=1.0, season=1.0)
        if len(periods) > 1:
            yield "longer season", self._departure(second_share=1) - self._departure(second_share=0)
        for period in periods if smoother.reach < np.inf else ():
            latest = last_cycle(self._origins, self._ahead, period)
            earlier = self._values[(latest[:, None] - period * np.arange(7)).clip(0)]
            yield f"t+h−{period}", self._held(earlier[:, 0]) - self.base
            yield f"median by {period}", self._held(np.median(earlier, axis=1)) - self.base

    def _departure(self, lag: int = 0, **changes: float) -> Floats:
        return self._forecast(lag, **changes) - self.base

    def _forecast(self, lag: int = 0, **changes: float) -> Floats:
        origins = (self._origins - lag).clip(0)
        ahead = self._ahead + self._origins - origins
        return self._held(self._smoothing.forecast(self._smoother.changed(changes), origins, ahead))

    def _held(self, forecast: Floats) -> Floats:
        return forecast.clip(*self._ranges) if self._ranges else forecast


def calendar(past: Past, schema: Schema, periods: tuple[int, ...]) -> Iterator[Input]:
    """The step ahead, and each target's place in the periods that the series has."""
    name = schema.targets[0]
    if schema.every_step:
        yield Input(Column(name, role="h"), np.minimum(past.ahead / schema.horizon, 1))
    if past.times is None:
        return
    seconds = past.times.astype("datetime64[s]").astype(float)
    lengths = [timetable.seconds_in(period, schema) for period in periods if period > 1]
    if 7 * DAY in lengths:
        # The first of January 1970 was a Thursday.
        yield Input(Column(name, WEEKDAYS, role="weekday"), (seconds // DAY + 3) % 7)
        lengths.remove(7 * DAY)
        if timetable.is_finer_than_daily(schema) and DAY not in lengths:
            lengths.append(DAY)
    for length in lengths:
        angle, role = 2 * np.pi * (seconds / length % 1), f"{length / DAY:.4g} d"
        yield Input(Column(name, role=f"sine, {role}"), np.sin(angle))
        yield Input(Column(name, role=f"cosine, {role}"), np.cos(angle))
