"""Known drivers, seasons, screening, and forecasts past the end."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mhbench
from mhbench.data.options import FileOptions
from mhbench.data.reading.matching import match
from mhbench.data.series.ahead import Assumptions
from mhbench.data.series.screening import factors, grey_grades, screen
from mhbench.data.series.seasons import period_of
from mhbench.errors import UserError

T = np.arange(72)
RAIN = np.array([10, 20, 40, 70, 110, 160, 200, 150, 90, 50, 20, 10.0])


@pytest.fixture
def slope():
    """It moves by a tenth of the same month's rain."""
    rain = RAIN[T % 12] + np.random.default_rng(0).uniform(0, 9, 72)
    dates = pd.date_range("2010-01-01", periods=72, freq="MS")
    moved = rain / 10 + np.random.default_rng(1).normal(0, 0.8, 72)
    return pd.DataFrame({"date": dates, "rain": rain, "y": moved.cumsum()})


def test_a_known_driver_adds_the_forecasts_own_step(slope, read):
    data = read(slope, lags=2, horizon=3, known="rain")
    labels = ["rain(t+3)", "rain(t+2)", "rain(t)", "rain(t−1)", "y(t)", "y(t−1)"]
    assert [column.label for column in data.schema.columns] == labels
    assert_array_equal(data.x[0], [*slope.rain[[4, 3, 1, 0]], *slope.y[[1, 0]]])
    assert data.y[0, 0] == slope.y[4]


@pytest.mark.parametrize("name", ["y", "inches", "speed", "date"])
def test_the_answer_cannot_be_known(name, slope, read):
    frame = slope.assign(inches=slope.y / 25.4, speed=slope.y.diff())
    with pytest.raises(UserError, match="`known`"):
        read(frame, lags=2, target="y", known=name)


def test_planned_values_are_used_and_rows_that_rest_on_assumed_ones_are_marked(slope, here, cli):
    kept = mhbench.fit(slope, "linear", out="m", lags=2, known="rain", runs=1)
    plan = pd.DataFrame({"date": pd.to_datetime(["2016-01-01", "2016-02-01"]), "rain": [200, 0]})
    pd.concat([slope, plan]).to_csv("plan.csv", index=False)
    assert cli("predict m plan.csv --steps 4 --out ahead.csv")[0] == 0
    rows = pd.read_csv("ahead.csv")
    assert list(rows.assumed_inputs.fillna("")) == ["", "", "rain", "rain"]
    assert np.diff(np.r_[slope.y.iloc[-1], rows.prediction]) == pytest.approx(
        [20, 0, 4.5, 7.5], abs=3
    )
    assert mhbench.predict(kept, "plan.csv").prediction[72] == pytest.approx(rows.prediction[0])
    assert Path("ahead.csv-forecast.png").stat().st_size > 10_000


def test_unknown_drivers_follow_their_season_unless_they_are_held(slope, here):
    kept = mhbench.fit(slope[:60], "linear", out="m", lags=2, known="rain", runs=1)
    usual, held = (
        mhbench.predict(kept, slope[:60], steps=12, drivers=way) for way in ("season", "hold")
    )
    assert usual.prediction.to_numpy() == pytest.approx(slope.y[60:], abs=6)
    assert held.prediction.iloc[-1] < slope.y.iloc[-1] - 50


def test_what_is_assumed_of_each_kind_of_driver(slope, read):
    frame = slope.assign(total=RAIN[T % 12].cumsum(), gate=np.where(T % 12 < 3, "shut", "open"))
    schema = read(frame, lags=1, target="y", horizon=2).schema
    series = match(frame, schema, FileOptions()).series
    delays = dict.fromkeys(schema.inputs[:3], 2)
    found = Assumptions.of(series.history, series.coming(5), schema, delays, "season")
    rain, total, gate = found.possible(series.history).written(schema).values()
    assert_allclose(rain, slope.rain[12:].to_numpy().reshape(5, 12).mean(axis=0)[:5])
    assert_allclose(total, 6 * RAIN.sum() + RAIN[:5].cumsum())
    assert list(gate) == ["shut"] * 3 + ["open"] * 2
    assert found.are_read.any(axis=1).tolist() == [False, False, True, True, True]


def test_a_few_falling_values_are_not_carried_on_to_impossible_ones(slope, here):
    kept = mhbench.fit(slope, "linear", out="m", lags=2, known="rain", runs=1)
    elsewhere = slope[-6:].assign(y=slope.y + 500)
    rows = mhbench.predict(kept, elsewhere, steps=12)
    assert rows["assumed[rain]"].between(elsewhere.rain.min(), elsewhere.rain.max()).all()


def test_later_values_of_a_driver_that_is_not_known_still_make_a_scenario(slope, here):
    kept = mhbench.fit(slope, "linear", out="m", lags=2, runs=1)
    dates = pd.date_range("2016-01-01", periods=6, freq="MS")
    dry, wet = (
        mhbench.predict(
            kept, pd.concat([slope, pd.DataFrame({"date": dates, "rain": mm})]), steps=6
        )
        for mm in (10, 150)
    )
    assert wet.prediction.iloc[-1] - dry.prediction.iloc[-1] == pytest.approx(6 * 14, abs=12)
    assert "assumed_inputs" not in mhbench.predict(kept, slope, steps=6)


@pytest.mark.parametrize(
    ("frequency", "rows", "wave", "period"),
    [
        ("MS", 60, 12, 12),
        ("QS", 30, 4, 4),
        ("h", 800, 24, 24),
        ("15min", 400, 96, 96),
        ("D", 1100, 7, 7),
        ("D", 1100, 365, 365),
        ("B", 100, 5, 5),
        (None, 200, 9, 9),
        ("YS", 120, 11, 11),
        ("MS", 20, 12, None),
    ],
)
def test_periods_by_the_dates_or_the_data(frequency, rows, wave, period, read):
    noise = np.random.default_rng(0).normal(0, 0.3, rows)
    frame = pd.DataFrame({"y": np.sin(2 * np.pi * np.arange(rows) / wave) + noise})
    if frequency:
        frame.insert(0, "date", pd.date_range("1990-01-01", periods=rows, freq=frequency))
    data = read(frame, lags=1)
    assert period_of(data.history, data.schema) == period


@pytest.mark.parametrize("walks", [False, True])
def test_noise_has_no_period_unless_one_is_given(walks, read):
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=150)
        frame = pd.DataFrame({"y": noise.cumsum() if walks else noise})
        data = read(frame, lags=1)
        assert period_of(data.history, data.schema) is None
    data = read(frame, lags=1, period=6)
    assert period_of(data.history, data.schema) == 6


def test_factors_are_lags_changes_and_sums(slope, read):
    found, rain = dict(factors(read(slope, lags=2))), slope.rain
    expected = {
        "rain(t)": rain,
        "Δrain(t)": rain.diff(),
        "Σrain(t−1…t)": rain.rolling(2).sum(),
        "Σrain(t−2…t)": rain.rolling(3).sum(),
        "rain(t−1)": rain.shift(),
        "Δrain(t−1)": rain.diff().shift(),
    }
    assert list(found) == list(expected)
    assert_allclose([*found.values()], [each[1:-1] for each in expected.values()])


def test_grey_grades_worked_by_hand():
    table = pd.DataFrame({"same": [1, 2, 3], "inverse": [9, 5, 1], "bent": [0, 0, 4]})
    expected = [1, (1 / 3 + 1 + 1 / 3) / 3, (1 + 1 / 2 + 1) / 3]
    assert list(grey_grades(table, pd.Series([10, 20, 30]))) == pytest.approx(expected)


def test_every_measure_puts_the_true_driver_first(slope, read):
    data = read(slope, lags=2, known="rain")
    found = screen(data, change := slope.y.diff()[2:].to_numpy())
    found = found.rename(dict(enumerate(dict(factors(data)))))
    assert set(found.abs().idxmax()) == {"rain(t+1)"}
    assert found.r["rain(t)"] == pytest.approx(np.corrcoef(slope.rain[1:-1], change)[0, 1])


@pytest.mark.parametrize("rows", [T, T[::-1], np.delete(T, [9, 30, 31])])
def test_a_change_or_a_rate_is_refused_in_any_order_and_across_gaps(rows, slope, read):
    change = slope.y.diff()
    frame = slope.assign(change=change, rate=change / slope.date.diff().dt.days).iloc[rows]
    for name in ("change", "rate"):
        with pytest.raises(UserError, match="`known`"):
            read(frame, lags=2, target="y", known=name)


def test_a_driver_has_a_season_only_if_it_follows_it(slope, read):
    data = read(slope.assign(price=100 + 20 * (T > 63)), lags=1, target="y")
    found = [period_of(data.history, data.schema, name, proven=True) for name in ("rain", "price")]
    assert found == [12, None]


def test_a_cycle_of_its_own_outranks_the_week(read):
    days = np.arange(300)
    y = 10 * np.sin(2 * np.pi * days / 30) + np.random.default_rng(0).normal(0, 0.3, 300)
    data = read(pd.DataFrame({"date": pd.date_range("2020-01-01", periods=300), "y": y}), lags=2)
    assert period_of(data.history, data.schema) == 30
