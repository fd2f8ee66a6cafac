"""Seasonal ARIMA, with its orders chosen after Hyndman and Khandakar (2008)."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats, Ints
from mhbench.models.baselines.statistical import OfOneSeries, Statistical
from mhbench.words import in_both

MOST_VALUES = 1000
"""The coefficients are estimated from the latest so many differences."""
LONGEST_SEASON = 24
"""A longer period is only differenced: its terms would take minutes to estimate."""
STRONG_SEASON = 0.64
LEAST_ROOT = 1.01
"""A model with a root nearer to the unit circle fits well and forecasts badly."""


@dataclass(frozen=True, eq=False)
class Polynomials(OfOneSeries):
    """Each target's spec has its `form`, and the terms of ar(B) y = constant + ma(B) e."""

    kind: ClassVar[str] = "arima"

    def continued(self, spec: dict[str, Any], values: Floats, origins: Ints, ahead: Ints) -> Floats:
        ar, ma, constant = np.array(spec["ar"]), np.array(spec["ma"]), spec["constant"]
        driven = scipy.signal.lfilter(ar, [1], values) - constant
        driven[: len(ar) - 1] = 0  # These lack values before them.
        shocks = scipy.signal.lfilter([1], ma, driven)
        starts, places = np.unique(origins, return_inverse=True)
        found = np.full((ahead.max() + 1, len(starts)), constant, float)
        for step in range(1, len(found)):
            for lag in np.flatnonzero(ar)[1:]:
                is_known = lag >= step
                before = values[(starts + step - lag).clip(0)] if is_known else found[step - lag]
                found[step] -= ar[lag] * before
            for lag in step + np.flatnonzero(ma[step:]):
                found[step] += ma[lag] * shocks[(starts + step - lag).clip(0)]
        return found[ahead, places]


class ARIMA(Statistical):
    """Seasonal ARIMA, whose orders are chosen by tests and by the AICc."""

    name = "arima"
    label = "ARIMA"
    saved_as = Polynomials
    citations = ("hyndman2008", "seabold2010")
    description = in_both("models.arima")

    def spec_of(self, values: Floats, period: int) -> dict[str, Any]:
        values = values[-max(MOST_VALUES + period, 3 * period) :]
        by_season = int(period > 1 and _season_strength(values, period) > STRONG_SEASON)
        differencing, steps = np.r_[1, np.zeros(period - 1), -1] if by_season else np.ones(1), 0
        while steps + by_season < 2 and _wanders(np.convolve(values, differencing, "valid")):
            differencing, steps = np.convolve(differencing, [1, -1]), steps + 1
        left = np.convolve(values, differencing, "valid")
        mean = left.mean() if steps + by_season < 2 else 0.0
        (p, q, seasonal_p, seasonal_q), ar, ma = _arma((left - mean) / (left.std() or 1), period)
        form = f"({p},{steps},{q})"
        if by_season or seasonal_p or seasonal_q:
            form += f"({seasonal_p},{by_season},{seasonal_q})[{period}]"
        whole = np.convolve(ar, differencing)
        return {"form": form, "ar": [*whole], "ma": [*ma], "constant": mean * ar.sum()}


def _season_strength(values: Floats, period: int) -> float:
    from statsmodels.tsa.seasonal import STL

    parts = STL(values, period, seasonal=11).fit()
    return float(1 - parts.resid.var() / ((parts.resid + parts.seasonal).var() or np.inf))


def _wanders(values: Floats) -> bool:
    """By the KPSS test at 5%."""
    from statsmodels.tsa.stattools import kpss

    varies = values.std() > 1e-9 * np.abs(values).max()
    return bool(varies and kpss(values, nlags=int(3 * len(values) ** 0.5 / 13))[1] < 0.05)


def _arma(values: Floats, period: int) -> tuple[tuple[int, ...], Floats, Floats]:
    """The orders with the least AICc, and their two polynomials."""
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    costs = {(0, 0, 0, 0): len(values) * (np.log(2 * np.pi * np.mean(values**2)) + 1) + 2}
    found = {(0, 0, 0, 0): (np.ones(1), np.ones(1))}

    def best_with(candidates: list[tuple[int, int, int, int]]) -> tuple[int, int, int, int]:
        for p, q, sp, sq in (each for each in candidates if each not in costs):
            season = (sp, 0, sq, period if sp or sq else 0)
            # statsmodels refuses some orders for a short series, and may fail to start others.
            with suppress(ValueError, IndexError):
                model = SARIMAX(values, order=(p, 0, q), seasonal_order=season)
                fit = model.fit(disp=False, cov_type="none")
                roots = np.abs(np.r_[fit.arroots, fit.maroots])
                if np.isfinite(fit.aicc) and roots.min() > LEAST_ROOT:
                    costs[p, q, sp, sq] = fit.aicc
                    found[p, q, sp, sq] = fit.polynomial_reduced_ar, fit.polynomial_reduced_ma
        return min(costs, key=costs.__getitem__)

    best = (0, 0, 0, 0)
    if values.std() > 1e-6:
        best = best_with([(p, q, 0, 0) for p, q in product(range(4), range(3)) if p + q <= 4])
        if 3 < period <= LONGEST_SEASON:
            best = best_with([(*best[:2], *season) for season in [(0, 1), (1, 0), (1, 1)]])
    return best, *found[best]
