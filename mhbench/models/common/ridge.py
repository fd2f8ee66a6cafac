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
        self._roots, self._y = training.roots[self.used], training.y[self.used]
        self._is_kfold = np.array_equal(np.sort(np.concatenate(self.scored)), self.used) and all(
            len(fitted) + len(scored) == len(self.used) for fitted, scored in self.folds
        )

    def outputs(self, features: Floats, ridges: Sequence[float]) -> list[Floats]:
        """For each fold, (ridges, scored rows, outputs), from the features of the `used` rows."""
        weighted, place = np.hstack([features, self._y]) * self._roots, self.used.searchsorted
        if self._is_kfold:  # Each row is multiplied once, and not for every fold that fits it.
            parts = [_gram(weighted[place(scored)]) for scored in self.scored]
            grams = list(np.sum(parts, axis=0) - parts)
        else:
            grams = [_gram(weighted[place(fitted)]) for fitted, _ in self.folds]
        return [
            features[place(scored)] @ _betas(gram, features.shape[1], ridges)
            for gram, scored in zip(grams, self.scored, strict=True)
        ]


def sigmoid(z: Floats) -> Floats:
    """1 / (1 + exp(−z)), in a form that cannot overflow and makes only one array."""
    found = -z
    np.exp(np.minimum(found, 200, out=found), out=found)
    found += 1
    return np.reciprocal(found, out=found)


def _gram(rows: Floats) -> Floats:
    return rows.T @ rows


def _betas(gram: Floats, nodes: int, ridges: Sequence[float]) -> Floats:
    """The output weights for every λ, from the Gram matrix of [H Y] and a tridiagonal T = QᵀHᵀHQ.

    That takes a quarter of the time of an eigendecomposition.
    """
    from scipy.linalg import lapack

    # LAPACK's Q leaves the first coordinate alone, so that one is a dummy.
    padded, count = np.zeros((nodes + 1, nodes + 1), order="F"), len(ridges)
    padded[1:, 1:] = gram[:nodes, :nodes]
    reflectors, diagonal, beside, scales, _ = lapack.dsytrd(padded, lower=1, overwrite_a=1)

    def times_q(columns: Floats, transposed: str) -> Floats:
        return lapack.dormqr("L", transposed, reflectors[1:, :-1], scales, columns, columns.size)[0]

    floor = max(diagonal.sum(), 1) * 1e-14  # Below this, rounding decides, which matters for λ = 0.
    # The systems (T + λI)z = QᵀHᵀY are the blocks of one tridiagonal system.
    shifted = (diagonal[1:] + np.maximum(ridges, floor)[:, None]).ravel()
    links = np.concatenate([beside] * count)[1:]
    right = np.concatenate([times_q(gram[:nodes, nodes:], "T")] * count)
    z = lapack.dgtsv(links, shifted, links, right)[3]
    betas = times_q(z.reshape(count, nodes, -1).swapaxes(0, 1).reshape(nodes, -1), "N")
    return betas.reshape(nodes, count, -1).swapaxes(0, 1)
