"""All that a trained method gives for some rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Schema
from mhbench.data.history import Past
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.fitted.said import Said


@dataclass(frozen=True, eq=False)
class Answer:
    """Each array has the rows as its first axis."""

    predicted: Floats
    probabilities: Floats
    """Without columns, unless the target has classes."""
    bounds: Floats
    """(rows, targets, levels, 2)."""
    outside: Bools
    """(rows, inputs): those that lie outside the training range."""
    filled: Bools
    """The same for those that are missing."""

    @classmethod
    def of(
        cls,
        model: Pipeline,
        x: Floats,
        past: Past | None,
        levels: Sequence[float],
        seen: Said | None = None,
    ) -> Self:
        """The intervals adapt to the errors that were `seen` before each row's origin."""
        schema, said = model.schema, model.said(x, past)
        bounds: Floats = np.zeros((*said.predicted.shape, 0, 2))
        if levels:
            bounds = model.bounds(said, levels, past, seen)
        shares = model.predict_proba(x, past) if model.calibration else np.zeros((len(x), 0))
        marks = (_by_input(cells, schema) for cells in (model.preparation.outside(x), np.isnan(x)))
        return cls(said.predicted, shares, bounds, *marks)

    @classmethod
    def joined(cls, parts: Sequence[Self], places: Sequence[Bools]) -> Self:
        """Each part answers the rows that are marked for it."""
        order = np.argsort(np.concatenate([np.flatnonzero(rows) for rows in places]))
        return cls(
            **{k: np.concatenate([vars(p)[k] for p in parts])[order] for k in vars(parts[0])}
        )


def _by_input(cells: Bools, schema: Schema) -> Bools:
    """Where lags are chosen, only the newest is sure to be read."""
    found = np.zeros((len(cells), len(schema.inputs)), bool)
    for column, place, own in zip(schema.columns, schema.input_places, cells.T, strict=True):
        if not schema.chooses_lags or column.lag in (0, -schema.horizon):
            found[:, place] |= own
    return found
