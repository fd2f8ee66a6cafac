"""Whale optimization."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.optimizers.operators import DECAYS, Decay
from mhbench.optimizers.parameters import Checked, Population
from mhbench.task import Task


@dataclass(frozen=True)
class WOA(Checked):
    """Whale optimization algorithm.

    The authors' code differs from their paper: its spiral widens over time, and it draws another
    random whale for every coordinate. `variant` chooses between the two.
    """

    citation = "mirjalili2016"

    population_size: Population = 30
    variant: Literal["paper", "authors"] = "paper"
    spiral: Annotated[float, Interval(ge=-100, le=100)] = 1.0
    decay: Decay = "linear"

    def search(self, task: Task) -> None:
        x = task.sample(self.population_size)
        while True:
            progress = task.progress
            task.evaluate(x)
            x = task.clip(self.move(x, task.best_x, progress, task.rng))

    def move(self, X: Floats, best: Floats, progress: float, rng: np.random.Generator) -> Floats:
        """The whales' next positions. `best` is the paper's X*."""
        n, dim = X.shape
        r1, r2, r3, p, r4 = rng.random((5, n))[..., None]
        a, b = DECAYS[self.decay](progress), self.spiral
        A = a * (2 * r1 - 1)  # (2.3)
        C = 2 * r2  # (2.4)
        l = 1 - (2 + progress if self.variant == "authors" else 2) * r3  # noqa: E741

        explores = (p < 0.5) & (np.abs(A) >= 1)
        X_rand = X[(n * r4[:, 0]).astype(int)]
        if self.variant == "authors":
            X_rand[explores[:, 0]] = X[rng.integers(n, size=(explores.sum(), dim)), np.arange(dim)]

        leader = np.where(explores, X_rand, best)
        encircle = leader - A * np.abs(C * leader - X)  # (2.1), (2.2); (2.7), (2.8) if it explores
        spiral = np.abs(best - X) * (np.exp(b * l) * np.cos(2 * np.pi * l)) + best  # (2.5)
        return np.where(p < 0.5, encircle, spiral)  # (2.6)
