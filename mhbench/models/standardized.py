"""Standard scores, for learners whose penalties assume them whatever `--scaling` says."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.elm.network import Network


@dataclass(frozen=True, eq=False)
class Standardized:
    """Columns as standard scores, and the way back."""

    values: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        mean = columns.mean(axis=0)
        spread = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1.0)
        return cls((columns - mean) / spread, mean, spread)

    def take(self, rows: Ints) -> Self:
        return replace(self, values=self.values[rows])

    def restore(self, values: Floats) -> Floats:
        return values * self.spread + self.mean


def unstandardized(network: Network, x: Standardized, y: Standardized) -> Network:
    """The network for the original columns, from one that was trained on their scores."""
    weights = network.weights / x.spread[:, None]
    return Network(
        weights,
        network.biases - x.mean @ weights,
        network.beta * y.spread,
        network.activation,
        y.restore(np.asarray(network.intercept)),
    )
