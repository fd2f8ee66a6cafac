"""Particle swarm with a falling inertia weight.

Our choices: particles start at rest, have a speed limit, and stop where they meet a bound.
"""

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

    citation = (
        "Shi, Y. and Eberhart, R. (1998). A modified particle swarm optimizer. "
        "IEEE International Conference on Evolutionary Computation, 69–73."
    )

    population_size: Population = 30
    first_inertia: Weight = 0.9
    last_inertia: Weight = 0.4
    cognitive: Weight = 2.0
    social: Weight = 2.0
    speed_limit: Annotated[float, Gt(0)] = 0.2

    def search(self, task: Task) -> None:
        x = task.sample(self.population_size)
        remembered = task.evaluate(x)
        memory, velocity = x.copy(), np.zeros_like(x)
        fastest = np.broadcast_to(self.speed_limit * (task.upper - task.lower), x.shape).copy()
        slowest = -fastest
        pull, chance = np.empty_like(x), np.empty_like(x)
        while True:
            velocity *= (
                self.first_inertia + (self.last_inertia - self.first_inertia) * task.progress
            )
            for weight, attractor in (self.cognitive, memory), (self.social, task.best_x):
                np.subtract(attractor, x, out=pull)
                pull *= task.rng.random(out=chance)
                pull *= weight
                velocity += pull
            np.maximum(np.minimum(velocity, fastest, out=velocity), slowest, out=velocity)

            moved = np.add(x, velocity, out=pull)
            x = task.clip(moved)
            velocity *= x == moved
            fitness = task.evaluate(x)
            (better,) = (fitness < remembered).nonzero()
            memory[better], remembered[better] = x[better], fitness[better]
