"""How a model of a format up to 3 continues a series: each forecast is an input of the next.

Such a model has neither its history nor a model for later steps, and must predict as it did.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Note
from mhbench.data.history import History, Past
from mhbench.data.series.ahead import Assumptions
from mhbench.data.series.windows import windows
from mhbench.models.fitted.answer import Answer
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.forecasting.onward import Forecast

MOST_LAGS = 200
"""How many distances are measured for a series' widening."""


def forecast(
    model: Pipeline, history: History, coming: History, levels: Sequence[float], drivers: str
) -> Forecast:
    schema, count, targets = model.schema, len(coming.steps), model.schema.target_places
    # A driver's value matters from the step whose window it first enters.
    names = (name for name in schema.inputs if name not in schema.targets)
    delays = {name: 0 if name in schema.known else schema.horizon for name in names}
    assumed = Assumptions.of(history, coming, schema, delays, drivers)
    whole, x = history.then(assumed.coming), np.empty((count, len(schema.columns)))
    past = Past(whole, coming.steps - schema.horizon, np.full(count, schema.horizon))
    for row in range(count):
        own = past.take(np.array([row]))
        x[row] = windows(own, schema)
        whole.values[row - count, targets] = model.predict(x[[row]], own)[0]
    answer, notes = Answer.of(model, x, past, levels), list(assumed.notes)
    if levels:
        wider = np.transpose([widening(history, i, schema.horizon, count) for i in targets])
        middle = answer.predicted[..., None, None]
        answer = replace(answer, bounds=middle + (answer.bounds - middle) * wider[..., None, None])
    if count > schema.horizon:
        notes.append(Note.of("notes.fed_back", warning=True))
        if levels:
            notes.append(Note.of("commands.widened", horizon=schema.horizon))
    return Forecast(schema, history, assumed, answer, levels, tuple(notes))


def widening(history: History, place: int, horizon: int, count: int) -> Floats:
    """For each step past a series' end, how much wider than at the model's own horizon.

    A step that builds on earlier forecasts is taken to worsen as persistence with drift does over
    that distance in the history. Beyond a third of the history, it grows as a random walk's would.
    """
    ahead = horizon * np.ceil(np.arange(1, count + 1) / horizon)
    farthest = max(min(ahead[-1], len(history.steps) // 3), horizon)
    lags: Ints = np.unique(np.geomspace(horizon, farthest, MOST_LAGS).round().astype(int))
    values = history.values[:, place]
    changes = (values - history.at(history.steps - lag)[:, place] for lag in lags)
    spreads = np.array([np.nanstd(c) if np.isfinite(c).any() else np.nan for c in changes])
    if not spreads[0] > 1e-9 * np.abs(values).max():
        return np.sqrt(ahead / horizon)
    growth = np.interp(ahead, lags, np.fmax.accumulate(spreads) / spreads[0])
    return growth * np.sqrt(np.maximum(ahead / farthest, 1))
