"""What a series has never done, and so is not forecast to do."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Dataset
from mhbench.data.history import History, Past
from mhbench.data.series import seasons
from mhbench.models.common import choices
from mhbench.models.forecasting.smoothing import last_cycle

CYCLES = 14
NEAR = 0.01
"""A value within this share of the series' range from its least is at rest."""
STEADY = 0.03
"""A running total has never fallen back by this share of its range."""
TOLERANCE = 0.05
"""A series rests if the rule's own error is below this share of its standard deviation."""


@dataclass(frozen=True, eq=False)
class Limits:
    """A target that was never negative stays so. One that rests at some points of its period, as
    sunshine does at night, keeps there to the values of its latest cycles. A running
    total falls back no further than it ever has."""

    never_negative: Bools
    resting: Floats
    """For each target, the value up to which it is at rest; −∞ if it never rests."""
    setbacks: Floats
    """For each target, the most that it has fallen back, if it rises as a running total does."""
    period: int

    @classmethod
    def of(cls, train: Dataset, changes: str, is_baseline: bool = False) -> Self:
        """A baseline is only kept from going below zero, and a model of levels may fall back."""
        assert train.history
        history, schema = train.history, train.schema
        deciding = history.steps, history.values, history.times is None, repr(schema)
        period = choices.once(partial(seasons.periods_of, history, schema), *deciding)[0]
        resting, setbacks = np.full((2, len(schema.targets)), [[-np.inf], [np.inf]])
        for target, place in enumerate(schema.target_places):
            values = history.values[:, place]
            bound = values.min() + NEAR * np.ptp(values)
            if not is_baseline and period > 1 and _rests(history, place, period, bound):
                resting[target] = bound
            setback = (np.maximum.accumulate(values) - values).max()
            if not is_baseline and changes != "no" and setback < STEADY * np.ptp(values):
                setbacks[target] = setback
        return cls(
            history.values[:, schema.target_places].min(axis=0) >= 0,
            resting,
            setbacks,
            period,
        )

    @property
    def least(self) -> Floats:
        """For each target, whatever its past."""
        return np.where(self.never_negative, 0.0, -np.inf)

    def floors(self, past: Past, places: list[int]) -> Floats:
        """(rows, targets): 0, unless the series has been negative by then."""
        history = past.history
        lowest = np.fmin.accumulate(history.values[:, places])
        so_far = lowest[(np.searchsorted(history.steps, past.origins, side="right") - 1).clip(0)]
        return np.where(so_far >= 0, self.least, -np.inf)

    def ranges(self, past: Past, places: list[int]) -> tuple[Floats, Floats]:
        """The least and the most that each forecast may be, as (rows, targets)."""
        latest = past.history.at(past.origins)[:, places]
        least = np.fmax(self.floors(past, places), latest - self.setbacks)
        most = np.full(least.shape, np.inf)
        for target in np.flatnonzero(np.isfinite(self.resting)):
            low, high = _latest_cycles(past, places[target], self.period)
            rests = high <= self.resting[target]
            least[rests, target], most[rests, target] = low[rests], high[rests]
        return least, most


def _rests(history: History, place: int, period: int, bound: float) -> bool:
    past = Past(history, history.steps - 1, np.ones(len(history.steps), int))
    values, (low, high) = history.values[:, place], _latest_cycles(past, place, period)
    missed = (values - values.clip(low, high))[high <= bound]
    is_common = len(missed) >= 0.05 * len(values)
    return bool(is_common and np.sqrt(np.mean(missed**2)) < TOLERANCE * values.std())


def _latest_cycles(past: Past, place: int, period: int) -> tuple[Floats, Floats]:
    """The range of the known values at each target's point of the period; NaN with under three."""
    latest = last_cycle(past.origins, past.ahead, period)
    own = History(past.history.steps, past.history.values[:, [place]])
    values = own.at(latest[:, None] - period * np.arange(CYCLES))[..., 0]
    values[np.isfinite(values).sum(axis=1) < 3] = np.nan
    return np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
