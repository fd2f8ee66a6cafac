"""Harris hawks optimization, after the authors' code."""

from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Bools, Floats
from mhbench.optimizers.operators import levy
from mhbench.optimizers.parameters import Checked, Population
from mhbench.task import Task


@dataclass(frozen=True)
class HHO(Checked):
    """Harris hawks optimization."""

    citation = "heidari2019"

    population_size: Population = 30

    def search(self, task: Task) -> None:
        x = task.sample(self.population_size)
        fitness = task.evaluate(x)
        while True:
            aims, dives = self.move(x, task)
            trials = task.clip(aims)
            tried = task.evaluate(trials)

            missed = dives & (tried >= fitness)
            aims = aims[missed]
            second = task.clip(aims + task.rng.random(aims.shape) * levy(task.rng, aims.shape))
            tried[missed] = task.evaluate(second)
            trials[missed] = second

            kept = ~dives | (tried < fitness)
            x[kept], fitness[kept] = trials[kept], tried[kept]

    @staticmethod
    def move(x: Floats, task: Task) -> tuple[Floats, Bools]:
        """Where each hawk aims, and whether that is a dive, which is kept only if better."""
        rabbit, mean, hawk = task.best_x, x.mean(axis=0), x[task.rng.integers(len(x), size=len(x))]
        escape, jump, coin, r1, r2 = task.rng.random((5, len(x), 1))
        E, J = 2 * (1 - task.progress) * (2 * escape - 1), 2 * (1 - jump)
        explores, soft, heads = np.abs(E) >= 1, np.abs(E) >= 0.5, coin < 0.5

        by_family = hawk - r1 * np.abs(hawk - 2 * r2 * x)
        by_tree = rabbit - mean - r1 * (task.lower + r2 * (task.upper - task.lower))
        soft_siege = rabbit - x - E * np.abs(J * rabbit - x)
        hard_siege = rabbit - E * np.abs(rabbit - x)
        dive = rabbit - E * np.abs(J * rabbit - np.where(soft, x, mean))
        perch, siege = np.where(heads, by_family, by_tree), np.where(soft, soft_siege, hard_siege)
        aims = np.where(explores, perch, np.where(heads, siege, dive))
        return aims, (~explores & ~heads).ravel()
