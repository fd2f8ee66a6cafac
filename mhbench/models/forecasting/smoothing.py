"""The base forecast that a model corrects: exponential smoothing of a level, a season and a drift.

Each part is a weighted mean of the values up to the origin, with no initial state. So the errors
on the training rows are those of real forecasts, and any stretch of the series can be continued.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats, Ints

ROUNDS = 3
SHARPNESS = 4
"""A setting's weight is its error to the power of −SHARPNESS × √(values)."""


@dataclass(frozen=True)
class Smoother:
    """A rate is the weight of the newest value: 1 forgets all before it."""

    knee: float = 0.0
    """A value well above this is smoothed as its logarithm, in the `log_share` of the forecast."""
    log_share: float = 0.0
    reach: float = np.inf
    """For how many steps the drift goes on."""
    level_rate: float = 0.2
    season_rate: float = 0.2
    second_rate: float = 0.2
    """The season's rate for the second period."""
    second_share: float = 0.5
    profile_rate: float = 1.0
    """From one point of a long period to the next, which evens out a profile of few cycles."""
    season: float = 1.0
    drift: float = 0.5
    """These two are the shares that are kept."""
    echo: float = 0.0
    """The share of the latest value's departure that lasts from each step to the next."""


def smoothed(values: Floats, rate: float) -> Floats:
    """Exponentially weighted means down the first axis."""
    sums, weights = scipy.signal.lfilter([1], [1, rate - 1], [values, np.ones_like(values)], axis=1)
    return sums / weights


def by_cycles(values: Floats, period: int, rate: float) -> Floats:
    """Each value's weighted mean with those at the same point of earlier cycles."""
    cycles = np.resize(values, (-(-len(values) // period), period))
    return smoothed(cycles, rate).ravel()[: len(values)]


def last_cycle(origins: Ints, ahead: Ints, period: int) -> Ints:
    """The latest known place that lies whole periods before each target; at least the first."""
    return (origins + (ahead - 1) % period + 1 - period).clip(0)


class Smoothing:
    """The forecasts of one series without gaps. Origins are places among its values."""

    def __init__(self, values: Floats, periods: tuple[int, ...], knee: float) -> None:
        self._plain, self._logs = _OnScale(values, periods, 0), _OnScale(values, periods, knee)

    def forecast(self, smoother: Smoother, origins: Ints, ahead: Ints) -> Floats:
        found = self._plain.forecast(smoother, origins, ahead)
        if not smoother.log_share:
            return found
        return found + smoother.log_share * (self._logs.forecast(smoother, origins, ahead) - found)


class _OnScale:
    """With a knee, the season and the drift are ratios."""

    def __init__(self, values: Floats, periods: tuple[int, ...], knee: float) -> None:
        self.periods, self._knee = periods, knee
        self._values = np.arcsinh(values / knee) if knee else values
        self._profile, self._levels = cache(self._profile_of), cache(self._levels_of)

    def forecast(self, smoother: Smoother, origins: Ints, ahead: Ints) -> Floats:
        found, share = self._values[origins], 1.0
        rates = smoother.season_rate, smoother.second_rate
        for period, rate in zip(self.periods, rates, strict=False):
            own = self._by_period(replace(smoother, season_rate=rate), period, origins, ahead)
            found = np.where(origins >= period, found + share * (own - found), found)
            share = smoother.second_share
        return self._knee * np.sinh(found) if self._knee else found

    def _by_period(self, smoother: Smoother, period: int, origins: Ints, ahead: Ints) -> Floats:
        if len(self._values) <= period:
            return self._values[origins]
        shape = period, smoother.season_rate, smoother.profile_rate if period > 50 else 1.0
        (profile, lagging), now = self._profile(*shape), (origins - period).clip(0)
        slope, within = (profile[now + period] - profile[now]) / period, (ahead - 1) % period + 1

        def from_level(rate: float) -> Floats:
            level, usual_level, age = (each[now] for each in self._levels(*shape, rate))
            season = profile[now + within] - usual_level - slope * (within + age)
            drift = (
                smoother.drift * slope / lagging[now] * (np.minimum(ahead, smoother.reach) + age)
            )
            if self._knee:  # Growth by a fixed ratio would soon be absurd, so it goes on linearly.
                drift = np.sign(drift) * np.log1p(np.abs(drift))
            return level + (period > 1) * smoother.season * season + drift

        found = from_level(smoother.level_rate)
        return found + smoother.echo**ahead * (from_level(1.0) - found) if smoother.echo else found

    def _profile_of(self, period: int, rate: float, along: float) -> tuple[Floats, Floats]:
        """The usual values, and how much of a steady slope they show at each origin."""
        values, ramp = (
            by_cycles(smoothed(each, along), period, rate)
            for each in (self._values, np.arange(len(self._values), dtype=float))
        )
        return values, (ramp[period:] - ramp[:-period]) / period

    def _levels_of(
        self, period: int, rate: float, along: float, level_rate: float
    ) -> tuple[Floats, Floats, Floats]:
        """At each origin: the level, that of the usual values, and how many steps old it is."""
        values, usual = self._values[period:], self._profile(period, rate, along)[0][:-period]
        places = np.arange(len(values), dtype=float)
        level, usual_level, middle = smoothed(np.c_[values, usual, places], level_rate).T
        return level, usual_level, places - middle


def chosen(
    values: Floats,
    periods: tuple[int, ...],
    reach: float,
    error: Callable[[Smoothing, Smoother], float],
) -> Smoother:
    """Each setting in turn becomes the mean of its options, weighted by their `error`."""
    knee = 0.1 * float(values.mean()) if values.min() >= 0 else 0.0
    level_rate = 1 / periods[0] if periods[0] > 12 else 0.2
    smoothing = Smoothing(values, periods, knee)
    smoother = Smoother(knee, 0.5 if knee else 0, reach, level_rate)
    for name, options in [*_options(len(values), periods, knee).items()] * ROUNDS:
        errors = np.array([error(smoothing, replace(smoother, **{name: v})) for v in options])
        # A short series cannot tell near options apart, and their mean is safer than the best.
        ratios = (errors + 1e-300) / (errors.min() + 1e-300)
        weights = ratios ** -(SHARPNESS * np.sqrt(max(len(values), 100)))
        mean = np.average(options, weights=weights)
        if name == "level_rate":
            mean = np.exp(np.average(np.log(options), weights=weights))
        smoother = replace(smoother, **{name: float(mean)})
    return smoother


def _options(count: int, periods: tuple[int, ...], knee: float) -> dict[str, Floats]:
    shares, rates = np.linspace(0, 1, 5), np.array([0.02, 0.1, 0.2, 0.3, 0.5, 0.7])
    options: dict[str, Floats] = {"second_share": shares} if len(periods) > 1 else {}
    options["level_rate"] = np.geomspace(1, 0.1 / np.clip(periods[0], 12, 100), 9)
    options |= {"season_rate": rates, "season": shares, "drift": shares}
    if len(periods) > 1:
        options["second_rate"] = rates
    if knee:
        options["log_share"] = shares
    if max(periods) > 50:
        options["profile_rate"] = np.array([1, 0.5, 0.2, 0.1])
    if count > 200:
        options["echo"] = np.array([0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98])
    return options
