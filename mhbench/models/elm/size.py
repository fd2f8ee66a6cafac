"""Choosing a network's size and λ from training rows. Random networks favour no optimizer."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models import choices
from mhbench.models.elm import network
from mhbench.models.training import Training

SIZES = (10, 15, 20, 30, 45, 70, 100)
RIDGES = (*(float(f"{digit}e{power}") for power in range(-7, 1) for digit in (1, 3)), 10.0)
"""Below the first, the compiled objective would often hand over to the slow definition."""
DRAWS = 5
TOLERANCE = 0.01
"""A smaller network is preferred unless its error is higher by more than this share."""
MOST_ROWS = 20_000
"""Of a larger fold, this many evenly spaced rows are used."""


def choose(
    training: Training, sizes: Sequence[int], ridges: Sequence[float], activation: str, bound: float
) -> tuple[int, float]:
    """The smallest size whose random networks validate about as well as any, with its best λ."""
    folds = [[rows[:: 1 + len(rows) // MOST_ROWS] for rows in fold] for fold in training.folds()]
    rows = training.x, training.y, training.roots, *chain(*folds)
    settings = sizes, ridges, activation, bound
    made = partial(_chosen, training, folds, *settings)
    return choices.once(made, *rows, training.seed, training.classifies, *settings)


def _chosen(
    training: Training,
    folds: list[list[Ints]],
    sizes: Sequence[int],
    ridges: Sequence[float],
    activation: str,
    bound: float,
) -> tuple[int, float]:
    errors = np.array([_errors(training, folds, n, ridges, activation, bound) for n in sizes])
    best = errors.min(axis=1)
    size = int(np.argmax(best <= (1 + TOLERANCE) * best.min()))
    return sizes[size], ridges[int(errors[size].argmin())]


def _errors(
    training: Training,
    folds: list[list[Ints]],
    nodes: int,
    ridges: Sequence[float],
    activation: str,
    bound: float,
) -> Floats:
    """For each λ, the mean fitness of a few random networks on the run's folds."""
    x, rng = training.x, training.rng(f"size {nodes}")
    y = training.y * (roots := training.roots)
    used = np.unique(np.concatenate([rows for fold in folds for rows in fold]))
    scored, errors = [rows for _, rows in folds], []
    for vector in rng.uniform(-bound, bound, (DRAWS, nodes * (x.shape[1] + 1))):
        h = network.hidden_layer(x[used], *network.decode(vector, x.shape[1]), activation)
        weighted = h * roots[used]
        outputs = [
            h[used.searchsorted(rows)] @ _betas(weighted[used.searchsorted(fit)], y[fit], ridges)
            for fit, rows in folds
        ]
        errors.append([training.fitness(each, scored) for each in zip(*outputs, strict=True)])
    return np.mean(errors, axis=0)


def _betas(h: Floats, y: Floats, ridges: Sequence[float]) -> Floats:
    """The output weights for every λ, from one eigendecomposition of HᵀH."""
    values, vectors = np.linalg.eigh(h.T @ h)
    floor = max(values[-1], 1) * 1e-14  # where rounding takes over, which matters for λ = 0
    shrunk = np.maximum(values + np.array(ridges)[:, None], floor)
    return vectors @ (vectors.T @ (h.T @ y) / shrunk[:, :, None])
