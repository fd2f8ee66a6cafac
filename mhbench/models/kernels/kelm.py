"""The kernel ELM: kernel ridge regression with penalty 1/C, around the targets' mean."""

from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.models.base import Fit, setting
from mhbench.models.kernels.machine import KernelMachine, Kernels
from mhbench.models.kernels.solving import solve
from mhbench.models.kernels.sums import KernelSum, kernel_of, pairwise
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.task import Task
from mhbench.words import in_both

C_AND_GAMMA = {"C": Real(2**-5, 2**15, log=True), "gamma": Real(2**-15, 2**3, log=True)}


def usual_point(training: Training) -> Floats:
    """C in the middle of its range, and γ = 1 / the inputs' total variance; as logarithms."""
    return np.array([5.0, -np.log2(max(training.x.var(axis=0).sum(), 1e-9))])


@dataclass(frozen=True)
class Centred(KernelMachine):
    """A kernel ELM, whose textbook form does not centre the targets."""

    citations: ClassVar[tuple[str, ...]] = ("huang2012",)

    intercept: Literal["mean", "none"] = setting(
        "mean", "What a kernel ELM falls back to, far from its rows: the targets' mean, or none."
    )

    def level(self, training: Training) -> Floats:
        return super().level(training) * (self.intercept == "mean")


@dataclass(frozen=True)
class KernelELM(Centred):
    """The kernel ELM: a search chooses C and γ."""

    name = "kelm"
    label = "KELM"
    saved_as = KernelSum
    description = in_both("models.kelm")

    kernel: Literal["rbf", "polynomial", "linear"] = setting("rbf", "The kernel of a kernel ELM.")
    degree: Annotated[int, Interval(ge=1, le=10)] = setting(
        2, "The degree of the polynomial kernel."
    )

    @property
    def is_linear(self) -> bool:
        return self.kernel == "linear"

    def space(self, training: Training) -> Space:
        """A linear kernel ignores γ."""
        return Space(**C_AND_GAMMA)

    def population(self, budget: int) -> None:
        return None

    def kernels(self, rows: Training) -> Kernels:
        pairs = pairwise(self.kernel, rows.x, rows.x)
        return lambda C, gamma: (kernel_of(self.kernel, pairs, gamma, self.degree), 1 / C)

    def default(self, training: Training, task: Task) -> Floats:
        return task.clip(usual_point(training.take(self.layout(training)[0])))

    def fit_with(self, training: Training, C: float, gamma: float) -> Fit:
        rows, level = training.take(self.layout(training)[0]), self.level(training)
        alpha = solve(self.factor(rows, C=C, gamma=gamma), rows.y - level)
        model = KernelSum(rows.x, alpha, self.kernel, gamma, self.degree, intercept=level)
        return Fit(model, {"C": C} | ({} if self.kernel == "linear" else {"gamma": gamma}))
