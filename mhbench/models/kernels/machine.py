"""What the kernel ELM and its kin share: they solve (K + λI) α = Y, and differ in K."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from mhbench.arrays import Floats, Ints
from mhbench.models.common.candidates import one_by_one
from mhbench.models.kernels import solving, sums
from mhbench.models.space import Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective

Kernels = Callable[..., tuple[Floats, float]]
"""From the values of a space to a new matrix K, and λ."""


@dataclass(frozen=True)
class KernelMachine(TunableModel):
    weighs = True

    searched_rows: Annotated[int, Ge(100)] = 1400
    """Candidates are scored on a sample of so many rows, and the best is fitted on all."""

    def searched(self, training: Training) -> Training:
        return training.at_most(self.searched_rows)

    @abstractmethod
    def kernels(self, rows: Training) -> Kernels:
        """Whatever no value changes is computed here, once."""

    def level(self, training: Training) -> Floats:
        """What it predicts far from every row."""
        return np.average(training.y, axis=0, weights=training.weights)

    def objective(self, training: Training, space: Space) -> Objective:
        order, sizes = self.layout(training)
        folds = training.folds("train" if self.fitness == "loo" else self.fitness)
        fitted, scored = [len(rows) for rows, _ in folds], [rows for _, rows in folds]
        places = [np.argsort(order)[rows] for rows in scored]
        rows, level = training.take(order), self.level(training)
        kernels, y = self.kernels(rows), rows.y - level

        def fitness(vector: Floats) -> float:
            matrix, ridge = penalised(*kernels(**space.decode(vector)), rows)
            if sizes:
                outputs = [y - self.left_out(matrix, y, sizes)] * len(folds)
            else:
                outputs = list(self.ahead(matrix, ridge, y, fitted))
            predicted = [out[rows] + level for out, rows in zip(outputs, places, strict=True)]
            return training.fitness(predicted, scored)

        return one_by_one(fitness, space)

    left_out = staticmethod(solving.left_out)
    ahead = staticmethod(solving.ahead)

    def layout(self, training: Training) -> tuple[Ints, list[int]]:
        """An order of rows in which the folds share their factors; any blocks left out in turn."""
        if self.fitness == "loo":
            group = training.splitter.groups(training.data)
            return np.argsort(group, kind="stable"), np.bincount(group).tolist()
        fitted, scored = zip(*training.folds(self.fitness), strict=True)
        if self.fitness in ("auto", "cv") and not training.splitter.ordered:
            return np.concatenate(scored), [len(rows) for rows in scored]
        longest = max(fitted, key=len)
        return np.r_[longest, np.setdiff1d(np.arange(len(training.y)), longest)], []

    def factor(self, rows: Training, **values: object) -> Floats:
        """Of K + λI."""
        return solving.cholesky(penalised(*self.kernels(rows)(**values), rows)[0])

    def memory(self, rows: int, features: int, population: int) -> int:
        """Distances, kernel values and their factors; then the blocks of a prediction."""
        return 8 * (7 * rows**2 // 2 + 4 * rows * features + 3 * sums.BLOCK)

    def effort(self, rows: int, evaluations: int) -> float:
        candidate = 100 + min(rows, self.searched_rows) ** 3 / 2e5
        return max(30, evaluations) * candidate + rows**3 / 1e5


def penalised(matrix: Floats, ridge: float, rows: Training) -> tuple[Floats, Floats]:
    """K with each row's penalty added, and those as a column. A heavy row has a small one."""
    # A steep polynomial's rounding errors can outweigh λ; the floor keeps the matrix definite.
    ridges = max(ridge, 1e-13 * matrix.trace()) / rows.roots**2
    matrix.flat[:: len(matrix) + 1] += ridges[:, 0]
    return matrix, ridges
