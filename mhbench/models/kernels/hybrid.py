"""The hybrid-kernel ELM: w·RBF + (1 − w)·polynomial, a local kernel beside a global one."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.base import ALL, Fit
from mhbench.models.kernels.kelm import C_AND_GAMMA, Centred, usual_point
from mhbench.models.kernels.machine import Kernels
from mhbench.models.kernels.solving import solve
from mhbench.models.kernels.sums import OnCentres, kernel_of, pairwise
from mhbench.models.space import Integer, Real, Space
from mhbench.models.training import Training
from mhbench.task import Task


@dataclass(frozen=True, eq=False)
class HybridSum(OnCentres):
    centres: Floats
    alpha: Floats
    intercept: Floats
    gamma: float
    offset: float
    degree: int
    w: float

    kind: ClassVar[str] = "hybrid"
    matlab: ClassVar[str] = """\
P = X * centres';
K = w * exp(-gamma * (sum(X.^2, 2) + sum(centres.^2, 2)' - 2 * P));
out = (K + (1 - w) * (P / size(X, 2) + offset) .^ double(degree)) * alpha + intercept;"""

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        return np.stack(_pairs(x, self.centres, features))

    def of_sums(self, sums: Floats) -> Floats:
        squares, products = sums
        kernels = _mixed(squares, products, self.gamma, self.offset, self.degree, self.w)
        return kernels @ self.alpha + self.intercept


@dataclass(frozen=True)
class HybridKernelELM(Centred):
    """The kernel ELM with a mix of an RBF and a polynomial kernel."""

    name = "hkelm"
    label = "HKELM"
    saved_as = HybridSum

    def space(self, training: Training) -> Space:
        return Space(**C_AND_GAMMA, offset=Real(0, 2), degree=Integer(1, 3), w=Real(0, 1))

    def kernels(self, rows: Training) -> Kernels:
        pairs = _pairs(rows.x, rows.x)
        return lambda C, **values: (_mixed(*pairs, **values), 1 / C)

    def default(self, training: Training, task: Task) -> Floats:
        return task.clip(np.r_[usual_point(training), 1, 2, 0.5])

    def fit_with(self, training: Training, C: float, **values: Any) -> Fit:
        level = self.level(training)
        alpha = solve(self.factor(training, C=C, **values), training.y - level)
        return Fit(HybridSum(training.x, alpha, level, **values), {"C": C} | values)

    def memory(self, rows: int, features: int, population: int) -> int:
        return super().memory(rows, features, population) + 16 * rows**2


def _pairs(a: Floats, b: Floats, features: slice = ALL) -> tuple[Floats, Floats]:
    """Products are per input, or on a wide table the polynomial would drown the RBF."""
    inputs, a, b = a.shape[1], a[:, features], b[:, features]
    return pairwise("rbf", a, b), a @ b.T / inputs


def _mixed(
    squares: Floats, products: Floats, gamma: float, offset: float, degree: int, w: float
) -> Floats:
    base = products + offset
    mixed = (1 - w) * base
    for _ in range(degree - 1):  # Multiplying is several times as fast as `**`.
        mixed *= base
    return mixed + w * kernel_of("rbf", squares, gamma, 1)
