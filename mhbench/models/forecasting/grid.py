"""A series without gaps, for filters that need a value at every step."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.history import History


@dataclass(frozen=True, eq=False)
class Grid:
    """A gap is filled from the values before it and the first after it. A forecast's origin is
    never inside a gap, so it learns nothing from those of its future."""

    values: Floats
    steps: Ints
    places: Ints
    """Where each of the history's `steps` is among the `values`."""

    @classmethod
    def of(cls, history: History, place: int, period: int) -> Self:
        apart = np.diff(history.steps)
        # A mistyped year must not cost gigabytes, so a long gap loses whole periods.
        longest = 2 * max(period, 500)
        apart = np.minimum(apart, longest + (apart - longest) % period)
        places = np.r_[0, np.cumsum(apart)].astype(int)
        values = np.interp(np.arange(places[-1] + 1), places, history.values[:, place])
        for gap in np.flatnonzero((apart > 1) & (places[:-1] >= period) & (period > 1)):
            _bridge(values, places[gap], places[gap + 1], period)
        return cls(values, history.steps, places)

    def at(self, steps: Ints) -> Ints:
        """The places of these known steps."""
        return self.places[np.searchsorted(self.steps, steps).clip(max=len(self.steps) - 1)]


def _bridge(values: Floats, before: int, after: int, period: int) -> None:
    """Repeat the last period's changes across a gap, tilted so that they meet its far side."""
    changes = np.resize(np.diff(values[before - period : before + 1]), after - before)
    tilt = (values[after] - values[before] - changes.sum()) / len(changes)
    values[before + 1 : after] = values[before] + np.cumsum(changes + tilt)[:-1]
