"""+select: a search that chooses the inputs together with a model's own values."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Dataset
from mhbench.models.base import Fit
from mhbench.models.common.candidates import one_by_one
from mhbench.models.space import Space, Switch
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective, Optimizer, SearchOver, Task, search

NAME = "select"
MASK = "+select"
"""The switches' name in the space, which no keyword of a model can have."""


@dataclass(frozen=True, kw_only=True)
class Selecting(TunableModel):
    """Choose the inputs too, by an on/off switch for each."""

    model: TunableModel

    def settled(self, training: Training) -> Self:
        # Sized on every column, a network would be too stiff to make use of the few real ones.
        rows = training.only(_promising(training)) if self.model.sizes_itself else training
        return replace(self, model=self.model.settled(rows))

    def searched(self, training: Training) -> Training:
        return self.model.searched(training)

    def criterion(self, data: Dataset) -> str:
        return self.model.criterion(data)

    def space(self, training: Training) -> Space:
        switches = Switch(size=len(training.data.schema.inputs))
        return Space(**self.model.space(training).dimensions | {MASK: switches})

    def objective(self, training: Training, space: Space) -> Objective:
        own, rows = self.model.space(training), len(training.y)
        masked = self.model.masked(training, own)

        def fitness(vector: Floats) -> float:
            inputs = np.array(space.decode(vector)[MASK])
            # BIC's price of a parameter. Without one, an input that does no harm would stay.
            price = rows ** (inputs.sum() / (2 * rows))
            return masked(vector[: len(own.lower)], inputs) * price

        return one_by_one(fitness, space)

    def tune(self, training: Training, optimizer: Optimizer, **limits: Any) -> Fit:
        tidied = Tidied(optimizer, len(training.data.schema.inputs), training.seed)
        return super().tune(training, tidied, **limits)

    def fit_with(self, training: Training, /, **values: Any) -> Fit:
        inputs = np.array(values.pop(MASK))
        fit = self.model.fit_with(training.only(inputs), **values)
        names = ";".join(np.array(training.data.schema.inputs)[inputs])
        return replace(fit, chosen=fit.chosen | {"selected": names}, selected=inputs)


@dataclass(frozen=True)
class Tidied(Optimizer):
    """A search whose last evaluations flip single switches, which a swarm moves all at once."""

    optimizer: Optimizer
    switches: int
    """They are the box's last coordinates."""
    seed: int

    def search(self, task: Task) -> None:
        flips = min(self.switches, task.budget // 4)
        own = Task(
            task.evaluate, task.lower, task.upper, budget=task.budget - flips, seed=self.seed
        )
        with suppress(SearchOver):
            search(self.optimizer, own)
        if not own.over:
            return
        is_on = task.best_x[-self.switches :] >= 1
        for place in np.argsort(~is_on, kind="stable")[:flips]:
            x = task.best_x
            x[place - self.switches] = 0.5 if is_on[place] else 1.5
            task.evaluate(x[np.newaxis])


def _promising(training: Training) -> Bools:
    """The inputs to which a quick forest gives at least half of an equal share of importance."""
    from sklearn.ensemble import ExtraTreesRegressor

    rng, count = training.rng("promising"), len(training.data.schema.inputs)
    rows = rng.permutation(len(training.y))[:1000]
    forest = ExtraTreesRegressor(30, min_samples_leaf=3, random_state=rng.integers(2**32))
    shares = forest.fit(training.x[rows], training.y[rows].squeeze()).feature_importances_
    sums = np.bincount(training.preparation.input_places(training.data.schema), shares, count)
    return np.asarray(sums >= sums.mean() / 2)
