"""Differential evolution, DE/rand/1/bin."""

from dataclasses import dataclass

import numpy as np

from mhbench.optimizers.operators import crossed, others
from mhbench.optimizers.parameters import Checked, PopulationOfFour, Share, Weight
from mhbench.task import Task


@dataclass(frozen=True)
class DE(Checked):
    """Differential evolution.

    `scale` is the paper's F, and `crossover_rate` its CR.
    """

    citation = "storn1997"

    population_size: PopulationOfFour = 30
    scale: Weight = 0.5
    crossover_rate: Share = 0.9

    def search(self, task: Task) -> None:
        n, rng = self.population_size, task.rng
        x, own = task.sample(n), np.arange(n)
        fitness = task.evaluate(x)
        while True:
            r1 = others(rng, n, own)
            r2 = others(rng, n, own, r1)
            r3 = others(rng, n, own, r1, r2)
            mutant = x[r1] + self.scale * (x[r2] - x[r3])
            trials = task.clip(crossed(rng, x, mutant, self.crossover_rate))
            tried = task.evaluate(trials)
            kept = tried <= fitness
            x[kept], fitness[kept] = trials[kept], tried[kept]
