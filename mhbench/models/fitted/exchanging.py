"""Exchanging inputs between a series' rows, so that the mixed rows could have occurred."""

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.history import Past
from mhbench.data.preparation import NONE
from mhbench.models.fitted.pipeline import Pipeline


def origins_for(data: Dataset, offered: Ints, ahead: int, count: int) -> Ints:
    """The first so many origins from which this step ahead is in the series, repeated if need be.

    Forecasts of different steps cannot exchange inputs, since a driver's total grows with the step.
    """
    assert data.history
    return np.resize(offered[np.isin(offered + ahead, data.history.steps)], count)


def read_as_changes(model: Pipeline) -> Bools:
    """For each column, whether the model is given its difference from another."""
    column, subtracted, _ = model.preparation.features.T
    places = np.arange(len(model.schema.columns))
    return np.isin(places, column[(subtracted != NONE) & (subtracted != column)])


def continuing(model: Pipeline, x: Floats, past: Past) -> Floats:
    """With each climbing driver moved to this past's level, so that only its changes are new."""
    schema, x = model.schema, x.copy()
    for place in np.unique(schema.input_places[read_as_changes(model)]) if schema.is_framed else ():
        if (name := schema.inputs[place]) not in schema.targets:
            latest = next(i for i, c in enumerate(schema.columns) if (c.name, c.lag) == (name, 0))
            shift = past.history.at(past.origins)[:, place] - x[:, latest]
            x[:, schema.input_places == place] += np.nan_to_num(shift)[:, None]
    return x
