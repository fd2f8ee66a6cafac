"""Grey wolf optimizer, after the authors' code."""

from dataclasses import dataclass

import numpy as np

from mhbench.optimizers.operators import DECAYS, Decay
from mhbench.optimizers.parameters import Checked, Population
from mhbench.task import Task


@dataclass(frozen=True)
class GWO(Checked):
    """Grey wolf optimizer."""

    citation = "mirjalili2014"

    population_size: Population = 30
    decay: Decay = "linear"

    def search(self, task: Task) -> None:
        x = task.sample(self.population_size)
        leaders, scores = np.zeros((3, 1, task.dim)), [np.inf] * 3
        while True:
            a = DECAYS[self.decay](task.progress)
            for wolf, fitness in enumerate(task.evaluate(x).tolist()):
                rank = sum(fitness > score for score in scores)
                if rank < 3 and fitness < scores[rank]:
                    leaders[rank], scores[rank] = x[wolf], fitness

            r1, r2 = task.rng.random((2, 3, *x.shape))
            A, C = a * (2 * r1 - 1), 2 * r2
            x = task.clip((leaders - A * np.abs(C * leaders - x)).mean(axis=0))
