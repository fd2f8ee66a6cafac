"""The forecast to beat: the next value equals the latest known one."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.models.learner import Fit, Training
from mhbench.models.references import Plane


@dataclass(frozen=True)
class Persistence:
    """The latest known value of a series: a change of zero."""

    label: ClassVar[str] = "Persistence"
    citations: ClassVar[tuple[str, ...]] = ()
    settings: ClassVar[tuple[str, ...]] = ()

    def fit(self, training: Training) -> Fit:
        weights = np.zeros((training.x.shape[1], training.y.shape[1]))
        return Fit(Plane(weights, -training.preparation.y_offset / training.preparation.y_span))
