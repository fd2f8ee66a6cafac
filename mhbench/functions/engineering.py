"""Seven engineering design problems. Each formula takes a column per variable.

The best values are the lowest known, not proven optima. Other variants of these problems exist, and
words/report/functions.toml says what marks ours.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import pi, sqrt

from mhbench.arrays import Floats
from mhbench.functions.function import About, Function

Costed = tuple[Floats, list[Floats]]
"""The cost, and the constraints, each at most 0 where it is met."""


def spring(d: Floats, D: Floats, N: Floats) -> Costed:
    """The weight of a tension and compression spring."""
    return (N + 2) * D * d**2, [
        1 - D**3 * N / (71785 * d**4),
        (4 * D**2 - d * D) / (12566 * (D * d**3 - d**4)) + 1 / (5108 * d**2) - 1,
        1 - 140.45 * d / (D**2 * N),
        (d + D) / 1.5 - 1,
    ]


def pressure_vessel(Ts: Floats, Th: Floats, R: Floats, L: Floats) -> Costed:
    """The cost of a pressure vessel, with plates in steps of 0.0625."""
    cost = 0.6224 * Ts * R * L + 1.7781 * Th * R**2 + 3.1661 * Ts**2 * L + 19.84 * Ts**2 * R
    volume = pi * R**2 * L + 4 * pi * R**3 / 3
    return cost, [0.0193 * R - Ts, 0.00954 * R - Th, 1 - volume / 1296000]


def welded_beam(h: Floats, l: Floats, t: Floats, b: Floats) -> Costed:  # noqa: E741
    """The cost of a welded beam."""
    P, L, E, G = 6000, 14, 30e6, 12e6
    R = sqrt(l**2 / 4 + (h + t) ** 2 / 4)
    J = 2 * sqrt(2) * h * l * (l**2 / 12 + (h + t) ** 2 / 4)
    primary, secondary = P / (sqrt(2) * h * l), P * (L + l / 2) * R / J
    shear = sqrt(primary**2 + primary * secondary * l / R + secondary**2)
    buckling = 4.013 * E * sqrt(t**2 * b**6 / 36) / L**2 * (1 - t / (2 * L) * sqrt(E / (4 * G)))
    return 1.10471 * h**2 * l + 0.04811 * t * b * (L + l), [
        shear / 13600 - 1,
        6 * P * L / (b * t**2 * 30000) - 1,
        h - b,
        4 * P * L**3 / (E * t**3 * b * 0.25) - 1,
        1 - buckling / P,
    ]


def speed_reducer(*x: Floats) -> Costed:
    """The weight of a gearbox, with a whole number of teeth."""
    x1, x2, x3, x4, x5, x6, x7 = x
    weight = (
        0.7854 * x1 * x2**2 * (3.3333 * x3**2 + 14.9334 * x3 - 43.0934)
        - 1.508 * x1 * (x6**2 + x7**2)
        + 7.4777 * (x6**3 + x7**3)
        + 0.7854 * (x4 * x6**2 + x5 * x7**2)
    )
    ratios = [
        27 / (x1 * x2**2 * x3),
        397.5 / (x1 * x2**2 * x3**2),
        1.93 * x4**3 / (x2 * x3 * x6**4),
        1.93 * x5**3 / (x2 * x3 * x7**4),
        sqrt((745 * x4 / (x2 * x3)) ** 2 + 16.9e6) / (110 * x6**3),
        sqrt((745 * x5 / (x2 * x3)) ** 2 + 157.5e6) / (85 * x7**3),
        x2 * x3 / 40,
        5 * x2 / x1,
        x1 / (12 * x2),
        (1.5 * x6 + 1.9) / x4,
        (1.1 * x7 + 1.9) / x5,
    ]
    return weight, [ratio - 1 for ratio in ratios]


def three_bar_truss(a: Floats, b: Floats) -> Costed:
    """The volume of a truss of three bars."""
    q = sqrt(2) * a**2 + 2 * a * b
    stresses = [(sqrt(2) * a + b) / q, b / q, 1 / (a + sqrt(2) * b)]
    return 100 * (2 * sqrt(2) * a + b), [stress - 1 for stress in stresses]


def cantilever(x1: Floats, x2: Floats, x3: Floats, x4: Floats, x5: Floats) -> Costed:
    """The weight of a cantilever beam of five hollow blocks."""
    deflection = 61 / x1**3 + 37 / x2**3 + 19 / x3**3 + 7 / x4**3 + 1 / x5**3
    return 0.0624 * (x1 + x2 + x3 + x4 + x5), [deflection - 1]


def gear_train(x1: Floats, x2: Floats, x3: Floats, x4: Floats) -> Costed:
    """The squared error of a gear ratio, with whole numbers of teeth."""
    return (1 / 6.931 - x1 * x2 / (x3 * x4)) ** 2, []


@dataclass(frozen=True)
class Design:
    formula: Callable[..., Costed]
    best: float
    box: Sequence[tuple[float, float]]
    variables: str = ""
    steps: Sequence[float] = ()

    def function(self) -> Function:
        lower, upper = np.array(self.box, float).T
        given: dict[str, Any] = {"steps": np.array(self.steps, float)} if self.steps else {}
        given |= {"constraints": self.constraints} if self.formula(*upper)[1] else {}
        about = About("engineering", variables=self.variables.split())
        name = self.formula.__name__
        return Function(name, self.cost, lower, upper, self.best, about=about, **given)

    def cost(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.formula(*x.T)[0]

    def constraints(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.array(self.formula(*x.T)[1]).T


_GEARBOX = (2.6, 3.6), (0.7, 0.8), (17, 28), (7.3, 8.3), (7.3, 8.3), (2.9, 3.9), (5, 5.5)
_VESSEL = (0.0625, 6.1875), (0.0625, 6.1875), (10, 200), (10, 200)
ALL = (
    Design(spring, 0.01266523, [(0.05, 2), (0.25, 1.3), (2, 15)], "d D N"),
    Design(pressure_vessel, 6059.714335, _VESSEL, "Ts Th R L", [0.0625, 0.0625, 0, 0]),
    Design(welded_beam, 1.724852, [(0.125, 2), (0.1, 10), (0.1, 10), (0.1, 2)], "h l t b"),
    Design(speed_reducer, 2994.471066, _GEARBOX, steps=[0, 0, 1, 0, 0, 0, 0]),
    Design(three_bar_truss, 263.895843, [(0, 1)] * 2, "a b"),
    Design(cantilever, 1.339956, [(0.01, 100)] * 5),
    Design(gear_train, 2.700857e-12, [(12, 60)] * 4, steps=[1] * 4),
)
NAMED = {"engineering": ALL, **{each.formula.__name__: (each,) for each in ALL}}
