"""A series step by step, for whatever needs more of its past than a row's lags."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mhbench.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class History:
    steps: Ints
    """Each known moment's place in time, ascending. It jumps at a gap."""
    values: Floats
    """(moments, inputs), in the order of `Schema.inputs`, among which are the targets."""
    times: NDArray[np.datetime64] | None = None
    computed: dict[bytes, Any] = field(default_factory=dict)
    """Dear results, each under a hash of the values that it comes from. Only they can find it."""
    clock: Floats | None = None
    """As in `Records`. It places another file's rows among these."""

    @property
    def arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def until(self, step: int) -> Self:
        """Without anything later."""
        return self.take(slice(np.searchsorted(self.steps, step, side="right")))

    def take(self, moments: slice) -> Self:
        return replace(self, **{name: value[moments] for name, value in self.arrays.items()})

    def then(self, later: Self) -> Self:
        """Followed by later moments, which need have no clock."""
        both: dict[str, Any] = {
            k: np.concatenate([self.arrays[k], v]) for k, v in later.arrays.items()
        }
        return replace(replace(self, clock=None), **both)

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
    ahead: Ints
    """How many steps after its origin each row's target lies."""
    times: NDArray[np.datetime64] | None = None
    """The targets' dates."""

    def take(self, rows: Ints | Bools) -> Self:
        times = None if self.times is None else self.times[rows]
        return replace(self, origins=self.origins[rows], ahead=self.ahead[rows], times=times)
