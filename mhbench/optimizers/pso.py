"""Particle swarm with a falling inertia weight."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Gt

from mhbench.optimizers.parameters import Checked, Population, Weight
from mhbench.task import Task


@dataclass(frozen=True)
class PSO(Checked):
    """Particle swarm optimization.

    `speed_limit` is a share of the box's width.
    """

    citation = "shi1998"

    population_size: Population = 30
    first_inertia: Weight = 0.9
    last_inertia: Weight = 0.4
    cognitive: Weight = 2.0
    social: Weight = 2.0
    speed_limit: Annotated[float, Gt(0)] = 0.2

    def search(self, task: Task) -> None:
        c1, c2, v_max = self.cognitive, self.social, self.speed_limit * (task.upper - task.lower)
        x = task.sample(self.population_size)
        p_fitness = task.evaluate(x)
        p, v = x.copy(), np.zeros_like(x)  # These are each particle's best point and its velocity.
        while True:
            w = self.first_inertia + (self.last_inertia - self.first_inertia) * task.progress
            r1, r2 = task.rng.random(x.shape), task.rng.random(x.shape)
            v = w * v + c1 * (r1 * (p - x)) + c2 * (r2 * (task.best_x - x))
            v = v.clip(-v_max, v_max)
            moved = x + v

            x = task.clip(moved)
            v *= x == moved
            fitness = task.evaluate(x)
            better = fitness < p_fitness
            p[better], p_fitness[better] = x[better], fitness[better]
