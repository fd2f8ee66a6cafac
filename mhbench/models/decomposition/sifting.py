"""Empirical mode decomposition, compiled, since every row takes hundreds of them.

Its rules for stopping are the defaults of EMD-signal, to which the tests hold it.
"""

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.common.compiling import cached
from mhbench.models.decomposition.envelopes import knots, spline, turns_of

MOST_SIFTS = 999


@cached()
def sifted(x: Floats) -> tuple[Floats, bool]:
    """The fastest mode, and whether sifting found only a trend instead."""
    turns = turns_of(x)
    for _ in range(MOST_SIFTS):
        if len(turns) <= 2:
            return x, True
        (at_peaks, peaks), (at_troughs, troughs) = knots(x, turns, 1), knots(x, turns, -1)
        mean = (spline(at_peaks, peaks, len(x)) + spline(at_troughs, troughs, len(x))) / 2
        before, x = x, x - mean
        turns, crossings = turns_of(x), np.sum(x[1:] * x[:-1] < 0)
        is_mode = abs(len(turns) - crossings) < 2 and peaks.min() >= 0 >= troughs.max()
        if is_mode and _has_settled(before, x, mean):
            break
    return x, False


@cached()
def oscillates(x: Floats) -> bool:
    return len(turns_of(x)) > 2


@cached()
def _has_settled(before: Floats, after: Floats, change: Floats) -> bool:
    energy = np.sum(change**2)
    is_small = energy < 0.2 * np.sum(before**2) or energy < 0.001 * np.ptp(before)
    return bool(np.sum(after**2) >= 1e-10 and (is_small or np.sum((change / after) ** 2) < 0.2))


@cached()
def modes(x: Floats, count: int) -> Floats:
    """The fastest first, then what remains of the signal, and zeros after that."""
    found = np.zeros((count, len(x)))
    for k in range(count):
        mode, is_trend = sifted(x)
        if is_trend:
            found[k] = x
            break
        found[k], x = mode, x - mode
    return found


@cached()
def mean_mode(signals: Floats) -> tuple[Floats, Floats]:
    """The means of these rows' fastest modes and of what those leave. A trend counts as both."""
    fast = slow = np.zeros(signals.shape[1])
    for x in signals:
        mode = sifted(x)[0]
        parts = (mode, x - mode) if oscillates(mode) else (x.copy(), x.copy())
        fast, slow = fast + parts[0], slow + parts[1]
    return fast / len(signals), slow / len(signals)
