"""Learners that pick a vector from a model's `Space`: by a search, or without one."""

from dataclasses import dataclass, replace

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.gradient import refine
from mhbench.models.learner import Fit, Learner, Space, Training
from mhbench.models.network import Network
from mhbench.task import Optimizer, Task, minimize


@dataclass(frozen=True)
class Tuned:
    """Search the space with an optimizer, then refit the best vector on all training rows."""

    space: type[Space]
    optimizer: Optimizer

    def fit(self, training: Training) -> Fit:
        space, options = self.space(training), training.options
        result = minimize(
            self.optimizer,
            space,
            space.lower,
            space.upper,
            budget=options.budget or space.budget,
            seed=training.seed,
            target_fitness=options.target_fitness,
        )
        return replace(space.fit(result.x), search=result)


@dataclass(frozen=True)
class Untuned:
    """One evaluation: of the given vector, else the model's usual one, else the first sample."""

    space: type[Space]
    vector: Floats | None = None

    def fit(self, training: Training) -> Fit:
        space = self.space(training)
        once = _Once(space.untuned() if self.vector is None else self.vector)
        result = minimize(once, space, space.lower, space.upper, budget=1, seed=training.seed)
        return replace(space.fit(result.x), search=result)


@dataclass(frozen=True)
class Refined:
    """Follow gradients from the network that a search found."""

    start: Learner

    def fit(self, training: Training) -> Fit:
        found = self.start.fit(training)
        assert isinstance(found.predictor, Network)
        return replace(refine(training, found.predictor), search=found.search)


@dataclass(frozen=True)
class _Once(Optimizer):
    vector: Floats | None

    def search(self, task: Task) -> None:
        task.evaluate(task.sample(1) if self.vector is None else self.vector[np.newaxis])
