"""Widths in time order, which follow the errors that are known at each forecast's origin."""

import numpy as np
import pandas as pd
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats, Ints

SHARES = np.array([0.3, 0.7])
"""Of a quick running mean and a slow one."""
RATE = 0.05
"""By about this share a width grows after a miss, one step ahead."""


def running(
    sizes: Floats, steps: Ints, origins: Ints, start: Floats, horizon: int
) -> tuple[Floats, Floats]:
    """The recent size of errors at each origin, and the two running means after the last error.

    An error is known from its own step on, and one that is NaN is never known.
    """
    by_step = pd.Series(sizes).groupby(steps).mean().dropna()
    means = np.tile(start, (len(by_step) + 1, 1))
    for k, span in enumerate((5 + horizon, 30 + 4 * horizon) if len(by_step) else ()):
        kept = 1 - 1 / span
        smoothed, _ = scipy.signal.lfilter([1 - kept], [1, -kept], by_step, zi=[kept * start[k]])
        means[1:, k] = smoothed
    known = by_step.index.searchsorted(origins, side="right")
    return np.maximum(means[known] @ SHARES, 1e-3), means[-1]


def tracking(ratios: Floats, levels: Floats, steps: Ints, origins: Ints, horizon: int) -> Floats:
    """(levels, rows): factors that keep each level's share of misses (Gibbs and Candès 2021).

    `ratios` are absolute errors over their half widths, also as (levels, rows).
    """
    rows = np.flatnonzero(~np.isnan(ratios[0]))
    rows = rows[np.argsort(steps[rows], kind="stable")]
    moments, starts = np.unique(steps[rows], return_index=True)
    known = np.searchsorted(moments, origins, side="right")
    factors, rate = np.ones((len(levels), len(moments) + 1)), RATE / np.sqrt(horizon)
    for moment, own in enumerate(np.split(rows, starts)[1:]):
        missed = (ratios[:, own] > factors[:, known[own]]).mean(axis=1)
        moved = factors[:, moment] * np.exp(rate * (missed - (1 - levels)))
        factors[:, moment + 1] = moved.clip(0.2, 20)
    return factors[:, known]
