"""+select: a search that chooses the inputs together with a model's own values."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.models.base import Fit
from mhbench.models.candidates import one_by_one
from mhbench.models.space import Space, Switch
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective

NAME = "select"
MASK = "+select"
"""The switches' name in the space, which no keyword of a model can have."""


@dataclass(frozen=True, kw_only=True)
class Selecting(TunableModel):
    """Choose the inputs too, by an on/off switch for each."""

    model: TunableModel

    def settled(self, training: Training) -> Self:
        return replace(self, model=self.model.settled(training))

    def criterion(self, data: Dataset) -> str:
        return self.model.criterion(data)

    def space(self, training: Training) -> Space:
        switches = Switch(size=len(training.data.schema.inputs))
        return Space(**self.model.space(training).dimensions | {MASK: switches})

    def objective(self, training: Training, space: Space) -> Objective:
        own = self.model.space(training)
        masked = self.model.masked(training, own)

        def fitness(vector: Floats) -> float:
            inputs = np.array(space.decode(vector)[MASK])
            # Akaike's price of a parameter. Without one, an input that does no harm would stay.
            price = np.exp(inputs.sum() / len(training.y))
            return masked(vector[: len(own.lower)], inputs) * price

        return one_by_one(fitness, space)

    def fit_with(self, training: Training, /, **values: Any) -> Fit:
        inputs = np.array(values.pop(MASK))
        fit = self.model.fit_with(training.only(inputs), **values)
        names = ";".join(np.array(training.data.schema.inputs)[inputs])
        return replace(fit, chosen=fit.chosen | {"selected": names}, selected=inputs)
