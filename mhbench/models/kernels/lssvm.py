"""The least-squares SVM (Suykens and Vandewalle 1999): an RBF kernel machine with a free bias."""

from dataclasses import dataclass

import numpy as np
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats
from mhbench.models.base import Fit
from mhbench.models.kernels.kelm import C_AND_GAMMA, KernelELM, usual_point
from mhbench.models.kernels.machine import KernelMachine, Kernels
from mhbench.models.kernels.solving import cholesky, solve
from mhbench.models.kernels.sums import KernelSum
from mhbench.models.space import Space
from mhbench.models.training import Training
from mhbench.task import Task


@dataclass(frozen=True)
class LSSVM(KernelMachine):
    """The least-squares support vector machine, with an RBF kernel."""

    name = "lssvm"
    label = "LSSVM"
    saved_as = KernelSum
    citations = ("suykens1999",)

    def space(self, training: Training) -> Space:
        return Space(**C_AND_GAMMA)

    def kernels(self, rows: Training) -> Kernels:
        return KernelELM().kernels(rows)

    def default(self, training: Training, task: Task) -> Floats:
        return task.clip(usual_point(training))

    def fit_with(self, training: Training, C: float, gamma: float) -> Fit:
        alpha, bias = _solved(self.factor(training, C=C, gamma=gamma), training.y)
        machine = KernelSum(training.x, alpha, "rbf", gamma, intercept=bias)
        return Fit(machine, {"C": C, "gamma": gamma})

    @staticmethod
    def left_out(matrix: Floats, y: Floats, sizes: list[int]) -> Floats:
        """A block's errors are its α, divided by its corner of the bordered system's inverse."""
        factor = cholesky(matrix)
        alpha, ones = _solved(factor, y)[0], solve(factor, np.ones((len(y), 1)))
        root = np.tril(scipy.linalg.lapack.dtrtri(factor, lower=True)[0])
        errors = []
        for block in np.split(np.arange(len(y)), np.cumsum(sizes)[:-1]):
            part = root[block[0] :, block]
            corner = part.T @ part - ones[block] @ ones[block].T / ones.sum()
            errors.append(np.linalg.solve(corner, alpha[block]))
        return np.concatenate(errors)

    @staticmethod
    def ahead(matrix: Floats, ridge: Floats, y: Floats, counts: list[int]) -> list[Floats]:
        factor = cholesky(matrix[: max(counts), : max(counts)])
        outputs: list[Floats] = []
        for count in counts:
            alpha, bias = _solved(factor[:count, :count], y[:count])
            outputs.append(matrix[:, :count] @ alpha + bias)
            outputs[-1][:count] -= ridge[:count] * alpha
        return outputs

    def memory(self, rows: int, features: int, population: int) -> int:
        return super().memory(rows, features, population) + 16 * rows**2


def _solved(factor: Floats, y: Floats) -> tuple[Floats, Floats]:
    """α and b in (K + I/C) α + b = y, with Σα = 0."""
    ones, plain = np.hsplit(solve(factor, np.c_[np.ones(len(y)), y]), [1])
    bias = plain.sum(axis=0) / ones.sum()
    return plain - ones * bias, bias
