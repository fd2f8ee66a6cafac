"""Choosing a network's size and λ from training rows. Random networks favour no optimizer."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.common import choices
from mhbench.models.common.ridge import Validation
from mhbench.models.elm import network
from mhbench.models.training import Training

SIZES = (10, 15, 20, 30, 45, 70, 100)
DRAWS = 5
TOLERANCE = 0.01
"""A smaller network is preferred unless its error is higher by more than this share."""
MOST_ROWS = 20_000
"""Of a larger fold, this many evenly spaced rows are used."""


def choose(
    training: Training, sizes: Sequence[int], ridges: Sequence[float], activation: str, bound: float
) -> tuple[int, float]:
    """The smallest size whose random networks validate about as well as any, with its best λ."""
    validation = Validation(training, MOST_ROWS)
    rows = training.x, training.y, training.roots, *chain(*validation.folds)
    settings = sizes, ridges, activation, bound
    made = partial(_chosen, training, validation, *settings)
    return choices.once(made, *rows, training.seed, training.classifies, *settings)


def _chosen(
    training: Training,
    validation: Validation,
    sizes: Sequence[int],
    ridges: Sequence[float],
    activation: str,
    bound: float,
) -> tuple[int, float]:
    errors = np.array([_errors(training, validation, n, ridges, activation, bound) for n in sizes])
    best = errors.min(axis=1)
    size = int(np.argmax(best <= (1 + TOLERANCE) * best.min()))
    return sizes[size], ridges[int(errors[size].argmin())]


def _errors(
    training: Training,
    validation: Validation,
    nodes: int,
    ridges: Sequence[float],
    activation: str,
    bound: float,
) -> Floats:
    """For each λ, the mean fitness of a few random networks on the run's folds."""
    x, rng, errors = training.x[validation.used], training.rng(f"size {nodes}"), []
    for vector in rng.uniform(-bound, bound, (DRAWS, nodes * (x.shape[1] + 1))):
        h = network.hidden_layer(x, *network.decode(vector, x.shape[1]), activation)
        errors.append(training.fitnesses(validation.outputs(h, ridges), validation.scored))
    return np.mean(errors, axis=0)
