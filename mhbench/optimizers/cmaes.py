"""CMA-ES from the cmaes package, searching the box scaled to a unit cube."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt

from mhbench.optimizers.operators import seed_from
from mhbench.optimizers.parameters import Checked, PopulationOfFour
from mhbench.task import Task


@dataclass(frozen=True)
class CMAES(Checked):
    """Covariance matrix adaptation evolution strategy.

    `step_size` is a share of the box's width. Above `full_covariance_up_to` dimensions it learns
    only the diagonal (Ros and Hansen 2008), whose cost is linear.
    """

    label = "CMA-ES"
    citation = "hansen2001"

    population_size: PopulationOfFour = 30
    step_size: Annotated[float, Gt(0)] = 0.3
    full_covariance_up_to: Annotated[int, Ge(0)] = 100

    def search(self, task: Task) -> None:
        from cmaes import CMA, SepCMA

        n = self.population_size
        kind = CMA if task.dim <= self.full_covariance_up_to else SepCMA
        width = np.where(task.upper > task.lower, task.upper - task.lower, 1)
        while True:
            x = task.sample(n)
            start = (x[task.evaluate(x).argmin()] - task.lower) / width
            mean = np.resize(start, max(2, task.dim))  # The package needs two dimensions.
            strategy = kind(mean, self.step_size, seed=seed_from(task.rng), population_size=n)
            while not strategy.generation or not strategy.should_stop():
                unit = np.array([strategy.ask() for _ in range(n)])
                x = task.clip(task.lower + width * unit[:, : task.dim])
                fitness = task.evaluate(x).clip(-1e300, 1e300)
                unit[:, : task.dim] = (x - task.lower) / width
                strategy.tell(list(zip(unit, fitness, strict=True)))
