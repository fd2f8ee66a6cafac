"""Dung beetle optimizer, after the authors' code."""

from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Floats
from mhbench.optimizers.operators import rounded
from mhbench.optimizers.parameters import Checked, Population
from mhbench.task import Task


@dataclass(frozen=True)
class DBO(Checked):
    """Dung beetle optimizer."""

    citation = "xue2023"

    population_size: Population = 30

    def search(self, task: Task) -> None:
        n = self.population_size
        rollers, broods, foragers = (max(1, rounded(n * end / 30)) for end in (6, 12, 19))
        x = task.sample(n)
        fitness = task.evaluate(x)
        memory, earlier, remembered = x.copy(), x.copy(), fitness.copy()
        while True:
            radius, best = 1 - task.progress, memory[remembered.argmin()]
            rolled = self.roll(memory[:rollers], earlier[:rollers], x[fitness.argmax()], task.rng)
            x[:rollers] = task.clip(rolled)
            fitness[:rollers] = task.evaluate(x[:rollers])

            leader = x[fitness.argmin()]
            moved = [
                self.breed(memory[rollers:broods], leader, radius, task),
                self.forage(memory[broods:foragers], best, radius, task),
                self.steal(memory[foragers:], leader, best, task.rng),
            ]
            x[rollers:] = task.clip(np.concatenate(moved))
            fitness[rollers:] = task.evaluate(x[rollers:])

            earlier, better = memory.copy(), fitness < remembered
            memory[better], remembered[better] = x[better], fitness[better]

    @staticmethod
    def roll(memory: Floats, earlier: Floats, worst: Floats, rng: np.random.Generator) -> Floats:
        """Roll on, or all dance to a new heading; a right angle throws a beetle to the bounds."""
        each = (len(memory), 1)
        if rng.random() < 0.9:
            sign = np.where(rng.random(each) < 0.9, 1, -1)
            return memory + 0.3 * np.abs(memory - worst) + 0.1 * sign * earlier
        return memory + np.tan(np.radians(rng.integers(1, 181, each))) * np.abs(memory - earlier)

    @staticmethod
    def breed(memory: Floats, leader: Floats, radius: float, task: Task) -> Floats:
        low, high = _around(leader, radius, task)
        b1, b2 = task.rng.random((2, *memory.shape))
        return np.clip(leader + b1 * (memory - low) + b2 * (memory - high), low, high)

    @staticmethod
    def forage(memory: Floats, best: Floats, radius: float, task: Task) -> Floats:
        low, high = _around(best, radius, task)
        C1, C2 = task.rng.standard_normal((len(memory), 1)), task.rng.random(memory.shape)
        return memory + C1 * (memory - low) + C2 * (memory - high)

    @staticmethod
    def steal(memory: Floats, leader: Floats, best: Floats, rng: np.random.Generator) -> Floats:
        reach = np.abs(memory - leader) + np.abs(memory - best)
        return best + 0.5 * rng.standard_normal(memory.shape) * reach


def _around(centre: Floats, radius: float, task: Task) -> Floats:
    """Two corners. As in the authors' code, they are the wrong way round where `centre` < 0."""
    return np.clip(np.outer([1 - radius, 1 + radius], centre), task.lower, task.upper)
