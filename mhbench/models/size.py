"""How many hidden nodes a network gets."""

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.learner import Training
from mhbench.options import ModelOptions

LARGEST_AUTO = 200
DRAWS = 20


def hidden_size(training: Training) -> int:
    """The size that was asked for, the elbow, or the default; the same for a run's every method."""
    largest = largest_size(len(training.y), training.options)
    return _elbow_size(training, largest) if training.options.hidden == "auto" else largest


def largest_size(rows: int, options: ModelOptions) -> int:
    """The size for this many training rows; with `auto`, the largest that is tried."""
    if options.hidden == "auto":
        return int(np.clip(rows // 2, 5, LARGEST_AUTO))
    return options.hidden or int(np.clip(round(rows**0.5), 5, 100))


def elbow(sizes: Ints, errors: Floats) -> int:
    """The size furthest below the straight line from the smallest size to the best one."""
    best = int(errors.argmin())
    line = np.interp(sizes[: best + 1], sizes[[0, best]], errors[[0, best]])
    gain = line - errors[: best + 1]
    return int(sizes[gain.argmax() if gain.max() > 0 else best])


def _elbow_size(training: Training, largest: int) -> int:
    from mhbench.models.objective import CompiledObjective

    inputs = training.x.shape[1]
    sizes = np.unique(np.geomspace(5, largest, 12).round().astype(int))
    rng, bound = training.rng("size"), training.options.bound
    errors = []
    for nodes in sizes:
        draws = rng.uniform(-bound, bound, (DRAWS, nodes * (inputs + 1)))
        errors.append(np.median(CompiledObjective(training, nodes, "cv")(draws)))
    return elbow(sizes, np.array(errors))
