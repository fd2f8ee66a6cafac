"""Whale optimization. Departure: all whales move at once, from where the others stood."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.optimizers.parameters import Checked, Population
from mhbench.optimizers.shared import DECAYS, Decay
from mhbench.task import Task


@dataclass(frozen=True)
class WOA(Checked):
    """Whale optimization algorithm.

    The authors' code differs from their paper: its spiral widens over time, and it draws another
    random whale for every coordinate. `variant` chooses between the two.
    """

    citation = (
        "Mirjalili, S. and Lewis, A. (2016). The whale optimization algorithm. "
        "Advances in Engineering Software 95, 51–67."
    )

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

    def move(self, x: Floats, best: Floats, progress: float, rng: np.random.Generator) -> Floats:
        """Each of the three moves is guide + step·|C·guide − x|, so one expression makes all."""
        n, dim = x.shape
        r1, r2, r3, p, r4 = rng.random((5, n))
        A = DECAYS[self.decay](progress) * (2 * r1 - 1)
        turn = 1 - (2 + progress * (self.variant == "authors")) * r3
        spirals = p >= 0.5
        step = np.where(spirals, np.exp(self.spiral * turn) * np.cos(2 * np.pi * turn), -A)
        C = np.where(spirals, 1, 2 * r2)

        guide = best[None].repeat(n, axis=0)
        (explorers,) = (~spirals & (np.abs(A) >= 1)).nonzero()
        if self.variant == "authors":
            guide[explorers] = x[rng.integers(n, size=(len(explorers), dim)), np.arange(dim)]
        else:
            guide[explorers] = x[(n * r4[explorers]).astype(int)]

        moved = C[:, None] * guide
        moved -= x
        np.abs(moved, out=moved)
        moved *= step[:, None]
        moved += guide
        return moved
