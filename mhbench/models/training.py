"""The one path from training rows to a model, shared by studies, `fit` and the estimators."""

from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.preparation import NONE, Preparation
from mhbench.models.learner import Fit, Learner, Training
from mhbench.options import ModelOptions


@dataclass(frozen=True, eq=False)
class Model:
    """Everything needed to turn rows into predictions."""

    schema: Schema
    preparation: Preparation
    fit: Fit

    def predict(self, x: Floats) -> Floats:
        """Targets in their own units, or class indices, for rows shaped like `Dataset.x`."""
        return self.preparation.targets(x, self.outputs(x))

    def outputs(self, x: Floats) -> Floats:
        return self.fit.predictor.predict(self.preparation.inputs(x))

    @property
    def models_changes(self) -> bool:
        return bool((self.preparation.anchors != NONE).any())


def prepare(
    data: Dataset, options: ModelOptions, seed: int, threads: int = 1
) -> tuple[Preparation, Training]:
    preparation = Preparation.fit(data, options.scaling, options.changes)
    x, y = preparation.inputs(data.x), preparation.outputs(data.x, data.y)
    return preparation, Training(data, x, y, preparation, options, seed, threads)


def train(
    learner: Learner, data: Dataset, options: ModelOptions, seed: int, threads: int = 1
) -> Model:
    """Fit a model on all of `data`, which must hold training rows only."""
    preparation, training = prepare(data, options, seed, threads)
    return Model(data.schema, preparation, learner.fit(training))


def warm_up(learner: Learner, options: ModelOptions) -> None:
    """Import and compile what a learner needs, on a toy table, so that no run's time has it."""
    x = np.linspace(0, 1, 20)[:, np.newaxis]
    toy = Dataset("toy", Schema((Column("x"),), ("y",)), x, x, np.arange(20))
    train(learner, toy, options.model_copy(update={"budget": 1, "hidden": 2}), seed=0)
