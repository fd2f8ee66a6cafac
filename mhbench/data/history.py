"""A series step by step, for whatever needs more of its past than a row's lags."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mhbench.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class History:
    steps: Ints
    """Each known moment's place in time, ascending. It jumps at a gap."""
    values: Floats
    """(moments, inputs), in the order of `Schema.inputs`, among which are the targets."""
    times: NDArray[np.datetime64] | None = None
    computed: dict[bytes, Any] = field(default_factory=dict)
    """Dear results, each under a hash of the values that it comes from. Only they can find it."""

    @property
    def arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def until(self, step: int) -> Self:
        """Without anything later."""
        count = np.searchsorted(self.steps, step, side="right")
        return replace(self, **{name: value[:count] for name, value in self.arrays.items()})

    def at(self, steps: Ints) -> Floats:
        """The values at steps of any shape, with the inputs as one more axis; NaN in a gap."""
        found = np.searchsorted(self.steps, steps).clip(max=len(self.steps) - 1)
        return np.where((self.steps[found] == steps)[..., None], self.values[found], np.nan)

    @property
    def changes(self) -> Floats:
        """Each value less the one a step before it; NaN after a gap."""
        return self.values - self.at(self.steps - 1)


@dataclass(frozen=True, eq=False)
class Past:
    """Where in a history some rows stand. A row may read it only up to its own origin."""

    history: History
    origins: Ints

    def take(self, rows: Ints) -> Self:
        return replace(self, origins=self.origins[rows])
