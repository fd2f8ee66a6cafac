"""A kept model's forecast: stable, honest about its errors, and the same from a short file."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mhbench

QUICK = {"out": "m", "runs": 1, "jobs": 1}


@pytest.mark.parametrize(
    "settings",
    [
        pytest.param({"lags": 6}, marks=pytest.mark.slow),
        pytest.param({"lags": 1, "horizon": 4}, marks=pytest.mark.slow),
        {"steps": 3},
    ],
    ids=str,
)
def test_sunshine_is_never_negative_and_dark_at_night(settings, cases, here):
    sunshine = pd.read_csv(cases / "sunshine_hourly.csv")
    mhbench.fit(sunshine, "woa", budget=60, **settings, **QUICK)
    rows = mhbench.predict("m", sunshine, steps=24 * 30, interval=0.9)
    hours = rows.time.dt.hour
    assert rows.lower.min() == 0
    assert rows.upper[(hours < 6) | (hours > 18)].max() == 0
    assert rows.prediction[hours == 12].between(200, sunshine.irradiance.max()).all()


@pytest.mark.parametrize("seed", range(6))
def test_no_forecast_runs_away_however_far_it_goes(seed, here):
    rng, steps = np.random.default_rng(seed), np.arange(60)
    noise = rng.standard_t(3, size=60)
    y = [noise, noise.cumsum(), 100 * 1.03**steps + 5 * noise][seed % 3]
    mhbench.fit(pd.DataFrame({"y": y}), ["elm", "linear"][seed % 2], lags=3, **QUICK)
    rows = mhbench.predict("m", pd.DataFrame({"y": y}), steps=5000)
    assert (np.abs(rows.prediction - y[-1]) <= np.ptp(y) * (1.5 + np.arange(5000) / 15)).all()


def test_the_errors_that_fit_gives_are_those_of_forecasts_from_past_origins(load_curve, here):
    frame = load_curve[["time", "load"]]
    table = mhbench.fit(frame, "persistence", lags=2, test_size=100, period=24, **QUICK).forecasts
    load, table = frame.load.to_numpy(), table.set_index("step")
    for step in 1, 7, 24:
        targets = np.arange(739 + step, 840)
        assert table["count"][step] == len(targets)
        assert table.mae[step] == pytest.approx(np.abs(load[targets] - load[targets - step]).mean())
        repeated = np.abs(load[targets] - load[targets - 24]).mean()
        assert table.baseline_mae[step] == pytest.approx(repeated)
    assert set(table.baseline) == {"Seasonal naive"}


def test_fit_prints_them_and_says_when_the_baseline_is_better(load_curve, here, cli):
    load_curve.to_csv("load.csv", index=False)
    said = cli("fit load.csv --lags 2 --method mean --runs 1 --out m")[1]
    assert "beside the best baseline, Seasonal naive" in said
    assert "Mean does not beat it" in said


@pytest.mark.parametrize(
    "clock",
    [
        "dates",
        pytest.param("numbers", marks=pytest.mark.slow),
        pytest.param("none", marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize("settings", [{"lags": 3}, {"steps": 6, "known": "heat"}], ids=str)
def test_the_forecast_does_not_depend_on_how_much_history_is_given(
    clock, settings, load_curve, here
):
    frame = {
        "dates": load_curve,
        "numbers": load_curve.assign(time=np.arange(840) / 4),
        "none": load_curve.drop(columns="time"),
    }[clock][:430]
    mhbench.fit(frame[:400], "linear", interval=0.8, **settings, **QUICK)
    for first, end in (394, 400), (395, 430), (200, 210):
        whole, short = (mhbench.predict("m", frame[a:end], steps=30) for a in (0, first))
        columns = whole.filter(regex=r"^(assumed\[|lower|upper|prediction)").columns
        assert_allclose(short[columns], whole[columns])
        assert any("continues the series" in note for note in short.attrs["notes"])


def test_a_file_of_planned_values_alone_continues_the_models_series(load_curve, here):
    mhbench.fit(load_curve[:200], "linear", steps=6, lags=2, known="heat", **QUICK)
    planned = load_curve[:206].assign(load=load_curve.load[:200])
    whole, alone = (mhbench.predict("m", planned[first:], steps=6) for first in (0, 200))
    pd.testing.assert_frame_equal(alone, whole)
    assert "assumed_inputs" not in alone


def test_steps_that_are_missing_before_a_file_are_counted(load_curve, here):
    mhbench.fit(load_curve[:200], "linear", steps=6, lags=2, **QUICK)
    notes = [mhbench.predict("m", load_curve[a:230], steps=6).attrs["notes"] for a in (200, 203)]
    assert ["3 steps are missing" in " ".join(each) for each in notes] == [False, True]
    assert "missing" not in " ".join(notes[0])


def test_another_series_is_not_mixed_with_the_models_own(load_curve, here):
    mhbench.fit(load_curve, "linear", steps=24, **QUICK)
    other = load_curve[-300:].assign(load=load_curve.load + 1000)
    rows = mhbench.predict("m", other, steps=24)
    assert any("does not continue" in note for note in rows.attrs["notes"])
    assert rows.prediction.between(other.load.min() - 30, other.load.max() + 30).all()


def test_blank_rows_after_the_end_get_the_whole_forecast(load_curve, here):
    mhbench.fit(load_curve[:-30], "linear", steps=24, known="heat", **QUICK)
    planned = load_curve.assign(load=load_curve.load[:-30])
    rows, ahead = mhbench.predict("m", planned), mhbench.predict("m", planned, steps=24)
    assert_allclose(rows.prediction[-30:-6], ahead.prediction)
    assert rows.prediction[-6:].isna().all()
    assert any("'sky'" in note and "does not read" in note for note in ahead.attrs["notes"])


@pytest.mark.parametrize("method", ["linear", "trend-linear"])
def test_a_forecast_from_another_hour_is_not_outside_the_training_range(method, load_curve, here):
    frame = load_curve[["time", "load"]].assign(load=load_curve.load - 2 * load_curve.heat)
    mhbench.fit(frame, method, steps=24, **QUICK)
    noon = frame[: frame.index[frame.time == "2023-05-24 12:00"][0]]
    assert set(mhbench.predict("m", noon, steps=24).outside_training_range) == {""}
