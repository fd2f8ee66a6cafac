"""The forecast to beat: the next value equals the latest known one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.data.preparation import latest
from mhbench.models.learner import Fit, Training
from mhbench.models.references import Plane


@dataclass(frozen=True)
class Persistence:
    """Predicts a change of zero, or for classes the latest class."""

    label: ClassVar[str] = "Persistence"
    citations: ClassVar[tuple[str, ...]] = ()
    settings: ClassVar[tuple[str, ...]] = ()

    def fit(self, training: Training) -> Fit:
        preparation, schema = training.preparation, training.data.schema
        weights = np.zeros((training.x.shape[1], training.y.shape[1]))
        if training.classifies:
            past = latest(schema, schema.targets[0])
            for feature, (column, _, level) in enumerate(preparation.features):
                if column == past:
                    weights[feature, level] = 1
            return Fit(Plane(weights, np.zeros(len(schema.classes))))
        return Fit(Plane(weights, -preparation.y_offset / preparation.y_span))
