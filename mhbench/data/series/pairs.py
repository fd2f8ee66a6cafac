"""Rows that pair an origin with a step ahead, so that one model learns every step."""

from dataclasses import replace

import numpy as np

from mhbench.arrays import Ints
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import History, Past
from mhbench.data.series.windows import columns_of, has_window, windows

FEWEST = 1500
"""A longer series gets as many pairs as it has values, and so costs no more than one step does."""
MOST_TRIED = 20_000


def count(data: Dataset) -> int:
    """About how many rows a model is fitted on, if it is given all of these."""
    return min(len(data) * len(data.schema.steps_ahead), max(len(data), FEWEST))


def of(history: History, schema: Schema, first: int, most: int | None = None) -> Dataset:
    """A sample of the forecasts whose origin is the step `first` or a later one."""
    steps, origins = np.array(schema.steps_ahead), history.steps[history.steps >= first]
    origins = origins[
        has_window(history, origins, schema) & (origins + steps[0] <= history.steps[-1])
    ]
    total, most = len(origins) * len(steps), most or max(len(origins), FEWEST)
    drawn = np.sort(np.random.default_rng(0).choice(total, min(total, most), replace=False))
    origins, ahead = origins[drawn // len(steps)], steps[drawn % len(steps)]
    is_known = np.isin(origins + ahead, history.steps)
    return at(history, schema, origins[is_known], ahead[is_known])


def within(train: Dataset, schema: Schema) -> Dataset:
    """The history of these rows, as the rows of another schema."""
    assert train.history
    return of(train.history, schema, train.history.steps[0])


def from_all_origins(train: Dataset) -> Dataset:
    """Successive forecasts all start at one hour, and so show little of the inputs' range."""
    return within(train, train.schema) if train.schema.every_step else train


def between(train: Dataset, test: Dataset, schema: Schema) -> Dataset:
    """The forecasts from every origin of the test period."""
    assert train.history and test.history
    return of(test.history, schema, train.history.steps[-1], MOST_TRIED)


def at(history: History, schema: Schema, origins: Ints, ahead: Ints) -> Dataset:
    """These forecasts, whose targets must be in the history."""
    moments = np.searchsorted(history.steps, origins + ahead)
    return Dataset(
        "",
        schema,
        windows(Past(history, origins, ahead), schema),
        history.values[moments][:, schema.target_places],
        rows=moments,
        times=None if history.times is None else history.times[moments],
        steps=origins + ahead,
        history=history,
        ahead=ahead,
    )


def for_steps(schema: Schema, steps: int, known: tuple[str, ...]) -> Schema:
    """The same series, to be forecast at every one of so many steps with these known drivers."""
    inputs = [column for column in schema.columns if column.lag == 0]
    columns = columns_of(inputs, known, schema.lags or 1, steps, every_step=True)
    return replace(schema, columns=columns, horizon=steps, every_step=True)
