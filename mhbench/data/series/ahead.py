"""A series continued past its end: each forecast feeds the later ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta, timezone
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import limits
from mhbench.data.dataset import Note
from mhbench.data.history import History, Past
from mhbench.data.notes import Notes, quoted
from mhbench.data.preparation import leaves_range
from mhbench.data.series import seasons, timetable
from mhbench.data.series.windows import Series, windows
from mhbench.errors import UserError


@dataclass(frozen=True, eq=False)
class Forecast:
    series: Series
    times: NDArray[Any]
    """Dates; for an undated series, the values of its time column or its positions."""
    x: Floats
    past: Past
    assumed: Bools
    """(steps, inputs): the drivers whose assumed values a step rests on, however indirectly."""
    notes: tuple[Note, ...]
    half_widths: Floats | None = None
    """Of its intervals, as (steps, targets)."""
    level: float = 0.0
    """Of those intervals."""

    @property
    def zoned_times(self) -> Any:
        """With the offset of the file's last row, if it has one."""
        offset = self.series.records.offsets[-1]
        if np.isnan(offset):
            return self.times
        return pd.DatetimeIndex(self.times).tz_localize(timezone(timedelta(seconds=offset)))


def forecast(
    series: Series, predict: Callable[[Floats, Past], Floats], count: int, drivers: str = "season"
) -> Forecast:
    """Drivers come from the file while it has them, and are then assumed."""
    schema, known = series.schema, series.history
    limits.check_cells(count, len(schema.columns))
    needed = schema.horizon + (schema.lags or 1) - 1
    if len(known.steps) < needed or np.ptp(known.steps[-needed:]) >= needed:
        raise UserError.of(
            "reading.end_has_gap", about="steps", count=needed, names=quoted(schema.targets)
        )
    times = timetable.coming(series.records, schema, count)
    steps = known.steps[-1] + 1 + np.arange(count)
    coming, targets = series.given.at(steps), schema.target_places
    # A value matters from the step whose window it first enters.
    delays = [0 if name in schema.known else schema.horizon for name in schema.inputs]
    lacking = np.isnan(coming)
    first = np.where(lacking.any(axis=0), lacking.argmax(axis=0), count)
    assumed = np.arange(count)[:, None] >= first + delays
    assumed[:, targets] = False
    ways: dict[str, list[str]] = {}
    for place in np.flatnonzero(assumed[-1]).tolist():
        way = _assume(series, place, steps, coming[:, place], drivers == "season")
        ways.setdefault(way, []).append(schema.inputs[place])
    whole = History(
        np.r_[known.steps, steps], np.vstack([known.values, coming]), None, known.computed
    )
    past, x = Past(whole, steps - schema.horizon), np.empty((count, len(schema.columns)))
    for row, origin in enumerate(past.origins[:, None]):
        x[row] = windows(whole, origin, schema)
        whole.values[row - count, targets] = predict(x[[row]], replace(past, origins=origin))[0]
    notes = Notes()
    for way, names in ways.items():
        notes.add(way, warning=True, names=quoted(names))
    return Forecast(series, times, x, past, assumed, tuple(notes))


def _assume(series: Series, place: int, steps: Ints, coming: Floats, by_season: bool) -> str:
    """Fill the blanks among one driver's `coming` values, and name the way."""
    schema, history, name = series.schema, series.history, series.schema.inputs[place]
    values = history.values[:, place]
    is_text = any(column.levels for column in schema.columns if column.name == name)
    seen = values[~np.isnan(values)]
    period = seasons.period_of(history, schema, name, proven=True) if by_season else None
    cycle, changes = period or 1, history.changes[:, place]
    usual = seasons.usual(history.steps, values, cycle, is_text)
    # One that gains in a cycle half of its seasonal swing, as a running total does, goes on.
    climbs = by_season and not is_text and leaves_range(seen)
    climbs = climbs and 2 * cycle * abs(np.nanmean(changes)) > np.nanmax(usual) - np.nanmin(usual)
    usual = (seasons.usual(history.steps, changes, cycle) if climbs else usual)[steps % cycle]
    latest = seen[-1] if len(seen) else np.nan
    for row, step_usual in enumerate(usual):
        if np.isnan(coming[row]):
            follows = (period or climbs) and not np.isnan(step_usual)
            coming[row] = step_usual + (latest if climbs else 0) if follows else latest
        latest = coming[row]
    return "notes.usual_changes" if climbs else "notes.usual_season" if period else "notes.held"
