"""The add-ons of "improved" optimizers, each written once."""

from collections.abc import Callable

import numpy as np

from mhbench.arrays import Floats
from mhbench.optimizers.shared import seed_from
from mhbench.task import Task

DESCRIPTIONS = {
    "tent": "Start from the chaotic tent map.",
    "logistic": "Start from the chaotic logistic map.",
    "sobol": "Start from a scrambled Sobol sequence.",
    "opposition": "Evaluate the first population's opposite too, and keep the better half.",
    "levy": "Try a Lévy flight from every evaluated point, and keep it if better.",
    "gauss": "Once a generation try a normal step from the best point, and keep it if better.",
    "cauchy": "Once a generation try a Cauchy step from the best point, and keep it if better.",
    "reflect": "Mirror a coordinate that leaves the box, instead of clipping it.",
    "reset": "Redraw a coordinate that leaves the box, instead of clipping it.",
    "concave": "WOA and GWO: a = 2(1 − τ²), which explores for longer.",
    "convex": "WOA and GWO: a = 2(1 − τ)², which settles sooner.",
    "cosine": "WOA and GWO: a = 2 cos(πτ/2).",
}


def tent(rng: np.random.Generator, n: int, dim: int) -> Floats:
    # A peak at 0.5 would collapse to zero in floating point.
    return _chaotic(lambda z: np.where(z < 0.7, z / 0.7, (1 - z) / 0.3), rng, n, dim)


def logistic(rng: np.random.Generator, n: int, dim: int) -> Floats:
    return _chaotic(lambda z: 4 * z * (1 - z), rng, n, dim)


def sobol(rng: np.random.Generator, n: int, dim: int) -> Floats:
    from scipy.stats import qmc

    return qmc.Sobol(dim, seed=seed_from(rng)).random_base2((n - 1).bit_length())[:n]


def _chaotic(
    step: Callable[[Floats], Floats], rng: np.random.Generator, n: int, dim: int
) -> Floats:
    orbit: list[Floats] = [rng.random(dim)]
    for _ in range(n):
        z = step(orbit[-1])
        stuck = (z <= 0) | (z >= 1) | (z == orbit[-1])
        z[stuck] = rng.random(stuck.sum())
        orbit.append(z)
    return np.array(orbit[1:]).reshape(n, dim)


def reflect(task: Task, x: Floats) -> Floats:
    width = task.upper - task.lower
    with np.errstate(invalid="ignore"):
        folded = np.nan_to_num((x - task.lower) % (2 * width))
    return task.lower + np.minimum(folded, 2 * width - folded)


def reset(task: Task, x: Floats) -> Floats:
    return task.rng.uniform(task.lower, task.upper, np.shape(x))


STARTS = {"tent": tent, "logistic": logistic, "sobol": sobol}
"""Each gives `n` points of the unit cube."""
REPAIRS = {"reflect": reflect, "reset": reset}
"""Each gives a replacement for every coordinate, which is used where one is out of bounds."""
MUTATIONS = {"gauss": "standard_normal", "cauchy": "standard_cauchy"}
"""Each names the generator's method that draws its step."""
