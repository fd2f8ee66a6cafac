"""The base forecast that a model corrects: exponential smoothing of a level, a season and a drift.

Each part is a weighted mean of the values up to the origin, with no initial state. So the errors
on the training rows are those of real forecasts, and any stretch of the series can be continued.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from math import ceil
from typing import Any, NamedTuple, Self

import numpy as np
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats, Ints

ROUNDS, CLEARLY = 3, 0.9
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
    is_total: bool = False
    """Whether the series is a running total. Its changes are then damped as a whole, since a
    season that outlasted the drift would turn it backwards."""
    level_rate: float = 0.2
    season_rate: float = 0.2
    second_rate: float = 0.2
    """The season's rate for the second period."""
    second_share: float = 0.5
    profile_rate: float = 1.0
    """From one point of a long period to the next, which evens out a profile of few cycles."""
    median_share: float = 0.0
    """How much the usual values follow the latest cycles' median, which a holiday does not move."""
    season: float = 1.0
    drift: float = 0.5
    """These two are the shares that are kept."""
    echo: float = 0.0
    """The share of the latest value's departure that lasts from each step to the next."""

    def changed(self, settings: dict[str, Any]) -> Self:
        return replace(self, **settings)


LATEST = Smoother(level_rate=1.0, season=0.0, drift=0.0)
"""Its forecast is the latest value."""


def smoothed(values: Floats, rate: float) -> Floats:
    """Exponentially weighted means down the first axis."""
    sums, weights = scipy.signal.lfilter([1], [1, rate - 1], [values, np.ones_like(values)], axis=1)
    return sums / weights


def by_cycles(values: Floats, period: int, rate: float) -> Floats:
    """Each value's weighted mean with those at the same point of earlier cycles."""
    return smoothed(_cycles(values, period), rate).ravel()[: len(values)]


def median_by_cycles(values: Floats, period: int, count: int) -> Floats:
    """Each value's median with those at the same point of earlier cycles; `count` is odd."""
    medians = scipy.ndimage.median_filter(
        _cycles(values, period), (count, 1), mode="nearest", origin=(count // 2, 0)
    )
    return medians.ravel()[: len(values)]


def _cycles(values: Floats, period: int) -> Floats:
    """A row for each cycle. The last one is filled up with values that are not to be read."""
    return np.resize(values, (ceil(len(values) / period), period))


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


class _Shape(NamedTuple):
    """What the usual values depend on."""

    period: int
    rate: float
    along: float
    median_share: float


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
        along = smoother.profile_rate if period > 50 else 1.0
        shape = _Shape(period, smoother.season_rate, along, smoother.median_share)
        usual, now = self._profile(shape), (origins - period).clip(0)
        # Each usual value is a mean over earlier steps, and stands for the mean of those steps.
        rise, elapsed = usual[:, period:] - usual[:, :-period]
        slope, at_target = (rise / elapsed)[now], usual.take(now + (ahead - 1) % period + 1, axis=1)

        def from_level(rate: float) -> Floats:
            levels = self._levels(shape, rate).take(now, axis=1)
            level, age = levels[0], origins - levels[1]
            rise, elapsed = at_target - levels[2:]
            season = rise - slope * elapsed
            drift = smoother.drift * slope * (np.minimum(ahead, smoother.reach) + age)
            if self._knee:  # Growth by a fixed ratio would soon be absurd, so it goes on linearly.
                drift = np.sign(drift) * np.log1p(np.abs(drift))
            kept = smoother.season * (smoother.drift if smoother.is_total else 1)
            return level + (period > 1) * kept * season + drift

        found = from_level(smoother.level_rate)
        if not smoother.echo:
            return found
        echoes = smoother.echo ** np.arange(ahead.max(initial=0) + 1)
        return found + echoes[ahead] * (from_level(1.0) - found)

    def _profile_of(self, shape: _Shape) -> Floats:
        """As two rows: the usual value at each place, and the mean of the places it comes from."""
        evened = smoothed(np.c_[self._values, np.arange(len(self._values))], shape.along).T
        usual = np.array([by_cycles(each, shape.period, shape.rate) for each in evened])
        if shape.median_share:
            # So many cycles have about the same mean age.
            count = 1 + 2 * int(np.clip(round(1 / shape.rate - 1), 1, 7))
            medians = [median_by_cycles(each, shape.period, count) for each in evened]
            usual += shape.median_share * (medians - usual)
        return usual

    def _levels_of(self, shape: _Shape, rate: float) -> Floats:
        """At each origin after the first period: the level and its mean place, and then the same
        of the usual values a period before, as four rows."""
        own = np.c_[self._values, np.arange(len(self._values))][shape.period :]
        return smoothed(np.c_[own, self._profile(shape).T[: -shape.period]], rate).T.copy()


def chosen(
    values: Floats,
    periods: tuple[int, ...],
    start: Smoother,
    error: Callable[[Smoothing, Smoother], float],
) -> Smoother:
    """From a cautious guess, unless one that keeps the whole drift ends clearly lower."""
    knee = 0.1 * float(values.mean()) if values.min() >= 0 else 0.0
    smoothing, start = Smoothing(values, periods, knee), replace(start, knee=knee)
    level_rate = 1.0 if start.is_total else 1 / periods[0] if periods[0] > 12 else 0.2
    guesses = (
        replace(start, log_share=0.5 if knee else 0, level_rate=level_rate),
        replace(start, level_rate=1.0, season_rate=0.3, drift=1.0),
    )
    options, own = _options(len(values), periods, start), partial(error, smoothing)
    cautious, bold = (_settled(guess, options, len(values), own) for guess in guesses)
    return bold if own(bold) < CLEARLY * own(cautious) else cautious


def _settled(
    smoother: Smoother, options: dict[str, Floats], count: int, error: Callable[[Smoother], float]
) -> Smoother:
    """Each setting in turn becomes the mean of its options, weighted by their errors. A short
    series cannot tell near options apart, and their mean is safer than the best."""
    for name, values in [*options.items()] * ROUNDS:
        errors = np.array([error(smoother.changed({name: value})) for value in values]) + 1e-300
        weights = (errors.min() / errors) ** (SHARPNESS * np.sqrt(max(count, 100)))
        mean = np.average(values, weights=weights)
        if name == "level_rate":
            mean = np.exp(np.average(np.log(values), weights=weights))
        smoother = smoother.changed({name: float(mean)})
    return smoother


def _options(count: int, periods: tuple[int, ...], smoother: Smoother) -> dict[str, Floats]:
    """In the order in which they are settled. A short series has fewer settings."""
    shares, rates = np.linspace(0, 1, 5), np.array([0.02, 0.1, 0.2, 0.3, 0.5, 0.7])
    slowest = 0.1 / np.clip(periods[0], 12, 100)
    options: dict[str, Floats] = {"median_share": shares[:-1]} if count > 200 else {}
    if len(periods) > 1:
        # Thousands of hours are only a few weeks, too few to show that a long memory is safe.
        options["second_share"], rates, slowest = shares, rates[2:], 3 * slowest
    if smoother.reach == np.inf:  # A series that climbs has left its early levels for good.
        slowest = 0.5 if smoother.is_total else 0.1
    options["level_rate"] = np.geomspace(1, slowest, 9)
    options |= {"season_rate": rates, "season": shares, "drift": shares}
    if len(periods) > 1:
        options["second_rate"] = rates
    if smoother.knee:
        options["log_share"] = shares
    if max(periods) > 50:
        options["profile_rate"] = np.array([1, 0.5, 0.2, 0.1])
    if count > 200:
        options["echo"] = np.array([0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98])
    return options
