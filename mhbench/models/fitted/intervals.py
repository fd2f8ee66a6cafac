"""Conformal prediction intervals (Lei et al. 2018)."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.history import History
from mhbench.errors import UserError

MOST_LAGS = 200
"""How many distances are measured for a series' widening."""


@dataclass(frozen=True, eq=False)
class Intervals:
    residuals: Floats
    """(rows, targets), of models that saw those rows neither in a fit nor in a search."""
    level: float = 0.0
    """The one to give unless another is asked for; 0 for none."""

    def half_widths(self, level: float) -> Floats:
        """For each target, the k-th largest of its n absolute errors: k = ⌊(1 − level)(n + 1)⌋."""
        require(count := len(self.residuals), level)
        return np.sort(np.abs(self.residuals), axis=0)[count - int((1 - level) * (count + 1))]


def require(rows: int, level: float) -> None:
    if rows < (needed := ceil(1 / (1 - level) - 1e-9)):
        raise UserError.of(
            "modelling.too_few_errors", about="interval", level=level, needed=needed, rows=rows
        )


def widening(history: History, place: int, horizon: int, count: int) -> Floats:
    """For each step past a series' end, how much wider than at the model's own horizon.

    A step that builds on earlier forecasts is taken to worsen as persistence with drift does over
    that distance in the history. Beyond a third of the history, it grows as a random walk's would.
    """
    ahead = horizon * np.ceil(np.arange(1, count + 1) / horizon)
    farthest = max(min(ahead[-1], len(history.steps) // 3), horizon)
    lags: Ints = np.unique(np.geomspace(horizon, farthest, MOST_LAGS).round().astype(int))
    values = history.values[:, place]
    changes = (values - history.at(history.steps - lag)[:, place] for lag in lags)
    spreads = np.array([np.nanstd(c) if np.isfinite(c).any() else np.nan for c in changes])
    if not spreads[0] > 1e-9 * np.abs(values).max():
        return np.sqrt(ahead / horizon)
    growth = np.interp(ahead, lags, np.fmax.accumulate(spreads) / spreads[0])
    return growth * np.sqrt(np.maximum(ahead / farthest, 1))
