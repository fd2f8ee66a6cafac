"""The base forecast, and the past that --lags auto reads."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import lfilter

from mhbench.data.history import History
from mhbench.models.forecasting.grid import Grid
from mhbench.models.forecasting.smoothing import LATEST, Smoother, Smoothing, smoothed

RATES = st.floats(0.01, 1)


def test_the_weighted_means_are_those_of_pandas():
    values = np.random.default_rng(0).normal(size=50)
    assert_allclose(smoothed(values, 0.3), pd.Series(values).ewm(alpha=0.3).mean())


@given(st.integers(1, 9), RATES, RATES, st.floats(-3, 3), st.integers(0, 25))
def test_a_trend_with_a_season_is_continued_exactly(period, level_rate, rate, slope, later):
    steps = np.arange(100)
    series = slope * steps + np.random.default_rng(period).normal(size=period)[steps % period]
    smoother = Smoother(level_rate=level_rate, season_rate=rate, season=1, drift=1)
    origin, ahead = period + later, np.arange(1, 30)
    found = Smoothing(series[: origin + 1], (period,), 0).forecast(
        smoother, ahead * 0 + origin, ahead
    )
    assert_allclose(found, series[origin + ahead], atol=1e-8)


def test_the_barest_base_is_the_latest_value():
    series, origins = np.random.default_rng(0).normal(size=40), np.arange(40)
    assert_allclose(Smoothing(series, (7,), 0).forecast(LATEST, origins, origins + 1), series)


def test_a_gap_is_bridged_by_the_season_and_a_mistyped_year_costs_little():
    whole = np.arange(40) * 0.5 + np.tile([0, 5, -2, 1], 10)
    steps = np.delete(np.arange(40), [9, 10, 11, 12, 13, 14, 30])
    assert_allclose(Grid.of(History(steps, whole[steps, None]), 0, 4).values, whole)
    steps[-1] += 4 * 10**9
    grid = Grid.of(History(steps, whole[: len(steps), None]), 0, 4)
    assert len(grid.values) < 2000
    assert grid.places[-1] % 4 == steps[-1] % 4


def test_the_lags_that_matter_are_found(evaluated):
    noise, driver = np.random.default_rng(0).normal(size=(2, 1000))
    y = lfilter([1], [1, -0.5, *[0] * 9, -0.35], noise + 2 * np.roll(driver, 5))
    done = evaluated(pd.DataFrame({"driver": driver, "y": y}), "linear", lags="auto")
    lags = done.model.fit.predictor.framing.lags
    assert (4 in lags["driver"], 10 in lags["y"], 8 in lags["driver"]) == (True, True, False)
    assert done.scores()["test_rmse"] < 1.1  # The noise alone gives 1.


def test_a_series_with_a_law_of_its_own_is_not_blurred_by_smoothing(evaluated):
    mackey_glass = [1.2] * 18
    for _ in range(1000):
        now, before = mackey_glass[-1], mackey_glass[-18]
        mackey_glass.append(0.9 * now + 0.2 * before / (1 + before**10))
    series = pd.DataFrame({"y": mackey_glass[300:]})
    chosen, fixed = (
        evaluated(series, "elm", lags=lags, horizon=6).scores()["test_rmse"] for lags in ("auto", 6)
    )
    assert chosen < 0.7 * fixed


@pytest.mark.parametrize(
    ("frequency", "rows", "roles"),
    [
        ("h", 800, {"weekday", "sine, 1 d"}),
        ("MS", 100, {"sine, 365.2 d"}),
        ("D", 100, {"weekday"}),
    ],
)
def test_the_model_is_given_the_calendar(frequency, rows, roles, evaluated):
    times = pd.date_range("2020-01-01", periods=rows, freq=frequency)
    y = times.hour + (times.month if frequency == "MS" else times.day_of_week)
    frame = pd.DataFrame({"time": times, "y": y + np.random.default_rng(0).normal(size=rows)})
    columns = evaluated(frame, "linear", lags="auto").model.fit.predictor.model.schema.columns
    assert {c.role for c in columns if c.role.startswith(("sine", "weekday"))} == roles


def test_a_series_is_held_at_zero_only_while_it_has_never_been_below(evaluated):
    falling = pd.DataFrame({"y": np.linspace(80, -20, 101) + np.resize([0.1, -0.1, 0], 101)})
    done = evaluated(falling, "linear", lags=2)
    said, was_negative = done.predicted[:, 0], done.data.x[:, 0] < 0
    assert said[~was_negative].min() == 0
    assert said[-1] == pytest.approx(-20, abs=0.5)
