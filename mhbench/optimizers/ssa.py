"""Sparrow search, after the authors' code."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge
from numpy.random import Generator

from mhbench.arrays import Floats, Ints
from mhbench.errors import UserError
from mhbench.optimizers.operators import rounded
from mhbench.optimizers.parameters import Checked, Population, Share
from mhbench.task import Task

LARGEST = 1e300
"""Stands for an infinite fitness in a difference."""


@dataclass(frozen=True)
class SSA(Checked):
    """Sparrow search algorithm (not salp swarm).

    `scouts` is a count, by default a fifth of the population.
    """

    citation = "xue2020"

    population_size: Population = 30
    producer_share: Share = 0.2
    safety_threshold: Share = 0.8
    scouts: Annotated[int, Ge(0)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.scouts or 0) > self.population_size:
            raise UserError.of(
                "searching.too_many_scouts",
                about="population",
                scouts=self.scouts,
                size=self.population_size,
            )

    def search(self, task: Task) -> None:
        n, rng = self.population_size, task.rng
        PD = max(1, rounded(self.producer_share * n))
        SD = rounded(0.2 * n) if self.scouts is None else self.scouts
        iter_max = max(1, (task.budget - n) / (n + SD))

        x = task.sample(n)
        fitness = task.evaluate(x)
        X, f = x.copy(), fitness.copy()  # Each sparrow moves from the point that it remembers.
        while True:
            order = f.argsort(kind="stable")
            producers, followers, X_worst = order[:PD], order[PD:], x[order[-1]].copy()

            trials = task.clip(self.produce(X[producers], iter_max, rng))
            fitness[producers] = task.evaluate(trials)
            x[producers] = trials

            # Scouts move from memory alone, so they share one evaluation with the followers.
            scouts = rng.permutation(n)[:SD]
            followed = self.follow(X[order], PD, x[fitness.argmin()], X_worst, rng)
            trials = task.clip(np.concatenate([*followed, self.scout(X, f, scouts, X_worst, rng)]))
            tried = task.evaluate(trials)
            x[followers], fitness[followers] = trials[: n - PD], tried[: n - PD]
            x[scouts], fitness[scouts] = trials[n - PD :], tried[n - PD :]

            better = fitness < f
            X[better], f[better] = x[better], fitness[better]

    def produce(self, X: Floats, iter_max: float, rng: Generator) -> Floats:
        """Producers shrink towards the origin while it is safe, else take one normal step."""
        i, R2, ST = np.arange(1, len(X) + 1)[:, None], rng.random(), self.safety_threshold
        if R2 < ST:
            alpha = 1 - rng.random(i.shape)
            return X * np.exp(-i / (alpha * iter_max))  # (3)
        return X + rng.standard_normal(i.shape)  # (3)

    @staticmethod
    def follow(X: Floats, PD: int, X_P: Floats, X_worst: Floats, rng: Generator) -> list[Floats]:
        """Of the ranked flock, the better half joins the best producer, and the rest flies off."""
        half = max(PD, len(X) // 2)
        joining, starving, i = X[PD:half], X[half:], np.arange(half + 1, len(X) + 1)[:, None]
        A = np.copysign(1, rng.random(joining.shape) - 0.5)
        Q = rng.standard_normal(i.shape)
        return [
            X_P + (np.abs(joining - X_P) * A).mean(axis=1, keepdims=True),  # (4); A⁺ = Aᵀ/d
            Q * np.exp(np.minimum((X_worst - starving) * i**-2.0, 700)),  # (4), short of overflow
        ]

    @staticmethod
    def scout(X: Floats, f: Floats, scouts: Ints, X_worst: Floats, rng: Generator) -> Floats:
        """Scouts fly to the best sparrow; one that is itself the best moves off."""
        best = f.argmin()
        X_i, X_best, is_best = X[scouts], X[best], f[scouts] == f[best]
        f_g, f_w = min(max(f[best], -LARGEST), LARGEST), min(f.max(), LARGEST)
        beta, K = rng.standard_normal(X_i.shape), 2 * rng.random((is_best.sum(), 1)) - 1
        moved = X_best + beta * np.abs(X_i - X_best)  # (5)
        X_i = X_i[is_best]
        moved[is_best] = X_i + K / (f_g - f_w or 1e-50) * np.abs(X_i - X_worst)  # (5)
        return moved
