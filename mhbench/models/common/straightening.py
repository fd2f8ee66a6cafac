"""Whether to straighten a run's skewed inputs, judged on its training rows.

A logarithm harms a model where the target is proportional to a skewed input, as a cost is to an
amount. So quick models are validated both ways, and the inputs stay unless it clearly helps.
"""

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.common.ridge import RIDGES, Validation, sigmoid
from mhbench.models.common.standardized import Standardized, is_spectrum
from mhbench.models.training import Training

NODES, DRAWS = 70, 3
"""The quick models are so many random networks of this size."""
MOST_ROWS = 5000
STANDARD_ERRORS = 2
"""By so many the validation error must fall."""


def helps(plain: Training, straight: Training, is_linear: bool) -> bool:
    """A linear model is judged by a linear one, and any other by random networks."""
    validation = Validation(plain, MOST_ROWS)
    # Bending some channels of a spectrum would spoil the small differences between them.
    if is_spectrum(plain.x[validation.used]):
        return False
    before, after = (_losses(each, validation, is_linear) for each in (plain, straight))
    groups = plain.splitter.groups(plain.data)[np.concatenate(validation.scored)]
    gain = before - after
    by_group = np.bincount(groups, gain - gain.mean())
    return bool(gain.sum() > STANDARD_ERRORS * np.linalg.norm(by_group))


def _losses(training: Training, validation: Validation, is_linear: bool) -> Floats:
    """The squared error at each scored row, with the best penalty."""
    x, scored = training.x[validation.used], np.concatenate(validation.scored)
    layers = [_plane(x)] if is_linear else _networks(x, training.rng("straightening"))
    outputs = np.array([np.hstack(validation.outputs(layer, RIDGES)) for layer in layers])
    errors = (outputs - training.y[scored]) * training.roots[scored]
    losses = np.mean(errors**2, axis=(0, 3))
    return losses[losses.sum(axis=1).argmin()]


def _plane(x: Floats) -> Floats:
    """Components are never more than the rows. A large constant escapes the penalty."""
    u, s, _ = np.linalg.svd(Standardized.of(x).values, full_matrices=False)
    return np.column_stack([u * s, np.full(len(x), 100.0)])


def _networks(x: Floats, rng: np.random.Generator) -> list[Floats]:
    draws = rng.uniform(-1, 1, (DRAWS, 1 + x.shape[1], NODES))
    return [sigmoid(x @ weights[1:] + weights[0]) for weights in draws]
