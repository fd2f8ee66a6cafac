"""How far a forecast may be off because it assumed its drivers' later values."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.history import History, Past
from mhbench.data.series.ahead import Assumptions
from mhbench.data.series.windows import has_window, windows
from mhbench.models.fitted.pipeline import Pipeline

ORIGINS = 40


def margins(
    parts: dict[Pipeline, Bools],
    history: History,
    made: Assumptions,
    levels: Sequence[float],
    drivers: str,
) -> Floats:
    """(steps, targets, levels): quantiles of the harm that the same blanks did in the past.

    Each of the `parts` forecasts the steps that are marked for it. Steps beyond a quarter of the
    history are not tried, and their margins grow as the root of the step.
    """
    count, schema = len(made.values), next(iter(parts)).schema
    tried = min(count, max(len(history.steps) // 4, 1))
    origins = history.steps[len(history.steps) // 2 :]
    origins = origins[has_window(history, origins, schema) & (origins + tried <= history.steps[-1])]
    # Forecasts that overlap would repeat one another's errors.
    origins = origins[:: -max(1, min(tried, len(origins) // ORIGINS))][:ORIGINS]
    if not len(origins):
        return np.zeros((count, len(schema.targets), len(levels)))
    read = {name: 0 for part in parts for name in part.schema.known}
    assume = partial(
        Assumptions.of, schema=schema, delays=read, drivers=drivers, periods=made.periods
    )
    is_blank = ~np.isnan(made.values[:tried])
    assumed = [_as_assumed(history, origin, is_blank, assume) for origin in origins]
    harms = np.zeros((len(origins), tried, len(schema.targets)))
    for part, rows in parts.items():
        if len(steps := np.flatnonzero(rows[:tried])):
            harms[:, steps] = _harms(part, history, origins, steps + 1, assumed)
    found = np.moveaxis(np.quantile(np.abs(harms), levels, axis=0, method="higher"), 0, -1)
    later = np.sqrt(np.arange(tried + 1, count + 1) / tried)[:, None, None] * found.max(axis=0)
    return np.concatenate([found, later])


def _as_assumed(
    history: History,
    origin: int,
    is_blank: Bools,
    assume: Callable[[History, History], Assumptions],
) -> History:
    """The history up to this origin, and then the steps after it with those cells assumed."""
    before, steps = history.until(origin), origin + 1 + np.arange(len(is_blank))
    coming = History(steps, np.where(is_blank, np.nan, history.at(steps)))
    return History(before.steps, before.values).then(assume(before, coming).possible(before).coming)


def _harms(
    part: Pipeline, history: History, origins: Ints, steps: Ints, assumed: list[History]
) -> Floats:
    """(origins, steps, targets): the forecasts with assumed values less those with the true."""
    ahead, starts = np.tile(steps, len(origins)), origins.repeat(len(steps))
    times = (
        None if history.times is None else history.times[history.steps.searchsorted(starts + ahead)]
    )
    past = Past(history, starts, ahead, times)
    x = np.vstack(
        [
            windows(Past(own, np.full(len(steps), origin), steps), part.schema)
            for origin, own in zip(origins, assumed, strict=True)
        ]
    )
    harms = part.predict(x, past) - part.predict(windows(past, part.schema), past)
    return harms.reshape(len(origins), len(steps), -1)
