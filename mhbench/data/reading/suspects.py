"""Numbers that are not what they seem: markers, slips, outages, copies of a target."""

from itertools import takewhile

import numpy as np

from mhbench.arrays import Bools, Floats, Ints

_NINES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999)
HIGH_MARKERS = sorted([*_NINES, 32766, 32767, 65535, 9999999], reverse=True)
LOW_MARKERS = sorted([*(-nines for nines in _NINES), -200, -999.25, -32767, -32768])
MARKERS = frozenset(LOW_MARKERS + HIGH_MARKERS)
AMBIGUOUS_MARKERS = (-200, 99, 99.9, 99.99)
"""Among a few distinct values, these are as likely to be the levels of an experiment."""
FEW_VALUES = 10
MOST_MISTYPED = 3
"""More far values in one column are its tail."""

FAR = 3
"""An outage lies so many times a column's range away from it."""

Bounds = tuple[float, float]
"""The markers nearest to a column's values, below and above, that are far from them; 0 for none."""


def marker_bounds(values: Floats) -> Bounds:
    low, high = _span(values)
    is_marked = low in MARKERS or high in MARKERS
    others = values[~np.isin(values, [*MARKERS]) & ~np.isnan(values)] if is_marked else values
    low, high = _span(others) if is_marked else (low, high)
    varied = len(np.unique(_sample(others))) > FEW_VALUES

    def is_far(marker: float) -> bool:
        if not varied and marker in AMBIGUOUS_MARKERS and is_marked and marker in values:
            return False
        gap, edge = (low - marker, low) if marker < 0 else (marker - high, high)
        # A measurement seldom falls just once, and deep, below zero.
        is_deep = marker < 0 and varied and (low >= 0 or gap > max(-low, (high - low) / 2))
        return is_deep or gap > max(3 * (high - low), abs(edge))

    def nearest(markers: list[float]) -> float:
        # In new rows a 99 is more likely meant, unless this column uses it.
        far = takewhile(is_far, markers)
        return [0, *(m for m in far if abs(m) >= 999 or (is_marked and m in values))][-1]

    return nearest(LOW_MARKERS), nearest(HIGH_MARKERS)


def marked(values: Floats, bounds: Bounds) -> Bools:
    """The usual markers from the bounds outwards, unless other values lie further out still."""
    if MARKERS.isdisjoint(_span(values)):
        return np.zeros(len(values), bool)
    is_usual = np.isin(values, [*MARKERS])
    low, high = _span(values[~is_usual])
    beyond = (values <= (bounds[0] or -np.inf)) | (values >= (bounds[1] or np.inf))
    return is_usual & beyond & ~((values > low) & (values < high))


def mistyped(values: Floats) -> Ints:
    """The few values that lie far from all the others, as with a misplaced decimal point."""
    sample = np.sort(_sample(values))
    if len(sample) < 6 * MOST_MISTYPED or len(np.unique(sample)) <= FEW_VALUES:
        return np.empty(0, int)
    # The sample's core is narrower than the column's, so it lets no slip through.
    rough = _fences(sample[MOST_MISTYPED], sample[-1 - MOST_MISTYPED])
    if np.array_equal(np.clip(span := _span(values), *rough), span):
        return np.empty(0, int)
    ordered = np.sort(values[~np.isnan(values)])
    for count in range(MOST_MISTYPED, 0, -1):
        for below in range(count + 1):
            low, high = _fences(ordered[below], ordered[below - count - 1])
            far = np.flatnonzero((values < low) | (values > high))
            # A zero cannot come from a misplaced decimal point.
            if len(far) == count and values[far].all():
                return far
    return np.empty(0, int)


def _fences(low: float, high: float) -> tuple[float, float]:
    """Twice the range away; or, below values of one size, as far by ratio."""
    reach = 2 * (high - low)
    by_ratio = low * min((low / high) ** 1.5, 0.5) if 0 < high < 4 * low else -np.inf
    return max(low - reach, by_ratio), high + reach


def outage(values: Floats) -> Bools:
    """Where a sensor reads about nothing, or sticks, far from all that it reads otherwise."""
    sample = _sample(values)
    if len(np.unique(sample)) <= FEW_VALUES:
        return np.zeros(len(values), bool)
    low, middle, high = np.quantile(sample, [0.25, 0.5, 0.75])
    far = np.abs(values - middle) > FAR * (high - low)
    if not far.any():
        return far
    in_threes = (values[2:] == values[1:-1]) & (values[2:] == values[:-2])
    stuck = np.isin(values, values[2:][in_threes & far[2:]])
    odd = far & (stuck | (np.abs(values) < 0.02 * abs(middle)))
    low, high = _span(values[~odd])
    return odd & (np.maximum(low - values, values - high) > FAR * (high - low))


def interpolated_share(values: Floats) -> float:
    """The share of a series' moving steps that lie on a line or a cubic, to its last digit."""
    values = values[-5000:]
    if len(np.unique(values)) <= 3 * FEW_VALUES:
        return 0.0
    rounding = np.maximum(_last_place(values).max(), 1e-9 * np.abs(values).max())
    shares = [0.0]
    for order in 2, 4:
        slack, changes = 2 ** (order - 1) * rounding, np.diff(values)[order - 1 :]
        # Noise would hide in the rounding of a series that moves no faster than this.
        moves = np.abs(changes) > 2 * slack
        if moves.mean() > 0.25:
            shares.append(np.mean(np.abs(np.diff(values, order))[moves] <= 1.001 * slack))
    return float(max(shares))


def is_change(x: Floats, y: Floats, clock: Floats) -> bool:
    """Whether x is y's change, rate or growth, since the step before or until the next."""
    order = _in_time_order(clock)
    x, y, apart = x[order], y[order], np.diff(clock[order])
    follows = (apart > 0) & (apart < 1.5 * np.median(apart)) if len(apart) else apart > 0
    before, change = y[:-1][follows], np.diff(y)[follows]
    forms = [change, change / apart[follows]]
    if (y > 0).all():
        forms += [change / before, np.log1p(change / before)]
    return any(is_copy(own[follows], form, False) for own in (x[1:], x[:-1]) for form in forms)


def is_total(x: Floats, y: Floats, clock: Floats) -> bool:
    """Whether y is x's change; also where x starts again from nothing, as a year's total does."""
    order = _in_time_order(clock)
    change, own = np.diff(x[order]), y[order][1:]
    goes_on = (change >= 0) & ~np.isclose(x[order][1:], own)
    return is_change(y, x, clock) or (
        goes_on.mean() > 0.5 and is_copy(change[goes_on], own[goes_on], False)
    )


def _in_time_order(clock: Floats) -> Ints:
    """The rows that have a time, oldest first."""
    return np.argsort(clock)[: np.count_nonzero(~np.isnan(clock))]


def is_copy(x: Floats, y: Floats, classes: bool) -> bool:
    """Whether x is y under other labels; or in other units, up to the rounding of both."""
    every = 1 + len(y) // 5000
    known = ~np.isnan(x[::every] + y[::every])
    x, y = x[::every][known], y[::every][known]
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return False
    if classes:
        return len(np.unique(x)) == len(np.unique(y)) == len(np.unique(np.c_[x, y], axis=0))
    u, v = (x - x.mean()) / np.ptp(x), (y - y.mean()) / np.ptp(y)
    r = abs(u @ v) / np.sqrt((u @ u) * (v @ v))
    if not 0.99 < r <= 1 - 1e-7 or min(len(np.unique(x)), len(np.unique(y))) <= FEW_VALUES:
        return bool(r > 1 - 1e-7)
    slope = u @ v / (u @ u)
    misses = np.abs(v - slope * u)
    of_x, of_y = abs(slope) * _last_place(x) / np.ptp(x), _last_place(y) / np.ptp(y)
    # Rounding fills its half step evenly and never passes it; noise does neither.
    return any(
        (misses <= 0.5 * step + 1.5 / np.sqrt(len(x)) * step.max() + misses.mean() / 10).all()
        and misses.mean() > 0.12 * step.mean()
        for step in (of_x, of_y, of_x + of_y)
    )


def _last_place(values: Floats) -> Floats:
    """The step to which each value is rounded, by decimal places or by significant digits."""
    sizes = 10 ** np.floor(np.log10(np.maximum(np.abs(values), 1e-12 * np.ptp(values))))

    def coarsest(units: Floats) -> Floats:
        steps = (units / 10**places for places in range(9))
        exact = (s for s in steps if np.allclose(np.round(values / s) * s, values, 1e-12, 0))
        return next(exact, 0 * units)

    return np.maximum(coarsest(sizes), coarsest(np.full_like(sizes, sizes.max())))


def _span(values: Floats) -> tuple[float, float]:
    """NaN if no value is known."""
    return np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)


def _sample(values: Floats) -> Floats:
    sample = values[:: 1 + len(values) // 1000]
    return sample[~np.isnan(sample)]
