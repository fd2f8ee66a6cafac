"""Sparrow search, after the authors' code, which gives each sparrow a memory.

Departure: scouts are a fifth of the flock, as in the paper; the code always has 20.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge

from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.optimizers.parameters import Checked, Population, Share
from mhbench.optimizers.shared import rounded
from mhbench.task import Task

LARGEST = 1e300


@dataclass(frozen=True)
class SSA(Checked):
    """Sparrow search algorithm (not salp swarm).

    `scouts` is a count, by default a fifth of the population.
    """

    citation = (
        "Xue, J. and Shen, B. (2020). A novel swarm intelligence optimization approach: sparrow "
        "search algorithm. Systems Science & Control Engineering 8(1), 22–34."
    )

    population_size: Population = 30
    producer_share: Share = 0.2
    safety_threshold: Share = 0.8
    scouts: Annotated[int, Ge(0)] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.scouts or 0) > self.population_size:
            raise UserError(
                f"SSA cannot have {self.scouts} scouts in a population of {self.population_size}: "
                "lower 'scouts' or raise 'population_size'."
            )

    def search(self, task: Task) -> None:
        n, rng = self.population_size, task.rng
        producers = max(1, rounded(self.producer_share * n))
        scout_count = rounded(0.2 * n) if self.scouts is None else self.scouts
        iterations = max(1, (task.budget - n) / (n + scout_count))

        x = task.sample(n)
        fitness = task.evaluate(x)
        memory, remembered = x.copy(), fitness.copy()
        while True:
            order = remembered.argsort(kind="stable")
            front, back = order[:producers], order[producers:]
            ranked, worst = memory.take(order, axis=0), x[order[-1]].copy()

            trials = task.clip(self.produce(ranked[:producers], iterations, rng))
            fitness[front] = task.evaluate(trials)
            x[front] = trials

            # Scouts move from memory alone, so they share one evaluation with the followers.
            scouts = rng.permutation(n)[:scout_count]
            followed = self.follow(ranked, producers, x[fitness.argmin()], worst, rng)
            scouted = self.scout(
                memory[scouts], remembered[scouts], remembered, ranked[0], worst, rng
            )
            trials = task.clip(np.concatenate([*followed, scouted]))
            tried = task.evaluate(trials)
            fitness[back], fitness[scouts] = tried[: len(back)], tried[len(back) :]
            x[back], x[scouts] = trials[: len(back)], trials[len(back) :]

            (better,) = (fitness < remembered).nonzero()
            memory[better], remembered[better] = x[better], fitness[better]

    def produce(self, memory: Floats, iterations: float, rng: np.random.Generator) -> Floats:
        """Equation 3: shrink towards the origin while it is safe, else take one normal step."""
        n = len(memory)
        if rng.random() >= self.safety_threshold:
            return memory + rng.standard_normal((n, 1))
        alpha = 1 - rng.random(n)
        return memory * np.exp(np.arange(1, n + 1) / (alpha * -iterations))[:, None]

    @staticmethod
    def follow(
        ranked: Floats, producers: int, leader: Floats, worst: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Equation 4: the better half joins the leader, and the starving half flies off."""
        n, dim = ranked.shape
        half = max(producers, n // 2)
        gaps = ranked[producers:half] - leader
        np.copysign(gaps, rng.random(gaps.shape) - 0.5, out=gaps)
        joining = leader + gaps.sum(axis=1, keepdims=True) / dim

        starving = worst - ranked[half:]
        starving *= np.arange(half + 1, n + 1)[:, None] ** -2.0
        np.exp(np.minimum(starving, 700, out=starving), out=starving)
        starving *= rng.standard_normal((n - half, 1))
        return joining, starving

    @staticmethod
    def scout(
        memory: Floats,
        own: Floats,
        flock: Floats,
        best: Floats,
        worst: Floats,
        rng: np.random.Generator,
    ) -> Floats:
        """Equation 5: fly to the best; a scout whose `own` fitness is the best moves off."""
        moved = np.abs(memory - best)
        moved *= rng.standard_normal(memory.shape)
        moved += best
        for i in (own <= flock.min()).nonzero()[0]:
            lead = min(flock.max(), LARGEST) - min(max(own[i], -LARGEST), LARGEST)
            step = (2 * rng.random() - 1) / (-lead or 1e-50)
            moved[i] = memory[i] + step * np.abs(memory[i] - worst)
        return moved
