"""Ridge regression on the validation folds, for the choices that are made before any search."""

from collections.abc import Sequence

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.training import Training

RIDGES = (*(float(f"{digit}e{power}") for power in range(-7, 1) for digit in (1, 3)), 10.0)
"""Below the first, the ELM's compiled objective would often hand over to the slow definition."""


class Validation:
    """A run's folds. Of a fold with more than `most_rows`, evenly spaced rows are used."""

    def __init__(self, training: Training, most_rows: int) -> None:
        self.folds = [
            [rows[:: 1 + len(rows) // most_rows] for rows in fold] for fold in training.folds()
        ]
        self.scored = [rows for _, rows in self.folds]
        self.used: Ints = np.unique(np.concatenate([rows for fold in self.folds for rows in fold]))
        self._roots, self._y = training.roots, training.y * training.roots

    def outputs(self, features: Floats, ridges: Sequence[float]) -> list[Floats]:
        """For each fold, (ridges, scored rows, outputs), from the features of the `used` rows."""
        weighted, place = features * self._roots[self.used], self.used.searchsorted
        return [
            features[place(scored)] @ _betas(weighted[place(fitted)], self._y[fitted], ridges)
            for fitted, scored in self.folds
        ]


def _betas(h: Floats, y: Floats, ridges: Sequence[float]) -> Floats:
    """The output weights for every λ, from one eigendecomposition of HᵀH."""
    values, vectors = np.linalg.eigh(h.T @ h)
    floor = max(values[-1], 1) * 1e-14  # Below this, rounding decides, which matters for λ = 0.
    shrunk = np.maximum(values + np.array(ridges)[:, None], floor)
    return vectors @ (vectors.T @ (h.T @ y) / shrunk[:, :, None])
