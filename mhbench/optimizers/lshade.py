"""L-SHADE: differential evolution that learns F and CR while its population shrinks to four."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from mhbench.arrays import Floats
from mhbench.optimizers.operators import crossed, others, rounded
from mhbench.optimizers.parameters import Checked, PopulationOfFour, Share, Weight
from mhbench.task import Task


@dataclass(frozen=True)
class LSHADE(Checked):
    """Success-history differential evolution with a shrinking population."""

    label = "L-SHADE"
    citation = "tanabe2014"
    uses_clip = False

    population_size: PopulationOfFour = 30
    memory_size: Annotated[int, Ge(1)] = 6
    best_share: Share = 0.11
    archive_rate: Weight = 2.6

    def search(self, task: Task) -> None:
        rng, history = task.rng, History(self.memory_size)
        x, archive = task.sample(self.population_size), np.empty((0, task.dim))
        fitness = task.evaluate(x)
        while True:
            n = rounded(self.population_size + (4 - self.population_size) * task.progress)
            survivors = fitness.argsort(kind="stable")[:n]
            x, fitness = x[survivors], fitness[survivors]
            archive = archive[rng.permutation(len(archive))[: rounded(self.archive_rate * n)]]

            F, CR = history.draw(rng, n)
            trials = crossed(rng, x, self.mutate(x, archive, F, task), CR[:, None])
            tried = task.evaluate(trials)

            better, kept = tried < fitness, tried <= fitness
            if better.any():
                history.learn(F[better], CR[better], fitness[better] - tried[better])
                archive = np.concatenate([archive, x[better]])
            x[kept], fitness[kept] = trials[kept], tried[kept]

    def mutate(self, x: Floats, archive: Floats, F: Floats, task: Task) -> Floats:
        """current-to-pbest/1 on a sorted population, going half way to a bound that it crosses."""
        n, pool = len(x), np.concatenate([x, archive])
        pbest = task.rng.integers(max(2, rounded(self.best_share * n)), size=n)
        r1 = others(task.rng, n, np.arange(n))
        r2 = others(task.rng, len(pool), np.arange(n), r1)
        mutant = x + F[:, None] * (x[pbest] - x + x[r1] - pool[r2])
        nearest = np.minimum(np.maximum(mutant, task.lower), task.upper)
        return np.where(mutant == nearest, mutant, (x + nearest) / 2)


class History:
    """The recently successful F and CR. A CR of NaN is the paper's terminal value."""

    def __init__(self, size: int) -> None:
        self.F, self.CR = np.full((2, size), 0.5)
        self.slot = 0

    def draw(self, rng: np.random.Generator, n: int) -> tuple[Floats, Floats]:
        slots = rng.integers(len(self.F), size=n)
        F = self.F[slots] + 0.1 * rng.standard_cauchy(n)
        while (again := F <= 0).any():
            F[again] = self.F[slots[again]] + 0.1 * rng.standard_cauchy(again.sum())
        CR = np.fmax(self.CR[slots] + 0.1 * rng.standard_normal(n), 0)  # NaN gives 0.
        return np.minimum(F, 1), np.minimum(CR, 1)

    def learn(self, F: Floats, CR: Floats, gain: Floats) -> None:
        weight = gain.clip(1e-150, 1e150)  # The gain from leaving an undefined point is infinite.
        terminal = np.isnan(self.CR[self.slot]) or not CR.any()
        self.F[self.slot] = (weight * F**2).sum() / (weight * F).sum()
        self.CR[self.slot] = np.nan if terminal else (weight * CR**2).sum() / (weight * CR).sum()
        self.slot = (self.slot + 1) % len(self.F)
