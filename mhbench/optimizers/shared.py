"""Pieces that several algorithms have in common."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from mhbench.arrays import Floats

Decay = Literal["linear", "concave", "convex", "cosine"]
DECAYS: dict[str, Callable[[float], float]] = {
    "linear": lambda progress: 2 * (1 - progress),
    "concave": lambda progress: 2 * (1 - progress**2),
    "convex": lambda progress: 2 * (1 - progress) ** 2,
    "cosine": lambda progress: 2 * math.cos(math.pi * progress / 2),
}
"""How the coefficient `a` of WOA and GWO falls from 2 to 0."""

_BETA = 1.5
_SIGMA = (
    math.gamma(1 + _BETA)
    * math.sin(math.pi * _BETA / 2)
    / (math.gamma((1 + _BETA) / 2) * _BETA * 2 ** ((_BETA - 1) / 2))
) ** (1 / _BETA)


def levy(rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
    """Heavy-tailed steps, by Mantegna's method."""
    u, v = rng.standard_normal((2, *shape))
    return _SIGMA * u / np.abs(v) ** (1 / _BETA)


def rounded(number: float) -> int:
    """The nearest whole number, with halves going up as in MATLAB."""
    return math.floor(number + 0.5)
