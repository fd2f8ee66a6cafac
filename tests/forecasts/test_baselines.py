"""The forecasts to beat, and the verdict against the best of them."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from statsmodels.tsa.statespace.sarimax import SARIMAX

import mhbench
from mhbench.models.baselines import arima, ets

QUIET = {"jobs": 1, "figures": "none", "explain": "none"}
SEASON = np.array([5, 9, -2, -12.0])


def test_no_forecast_of_white_noise_is_shown_to_beat_the_mean(cases, here, cli):
    line = f'compare "{cases / "white_noise.csv"}" --lags 3 --methods elm,linear --runs 12'
    said = cli(f"{line} --figures none --explain none --jobs 1 --out o")[1]
    for text in said, Path("o/paper.tex").read_text(encoding="utf-8"):
        assert "he best baseline was Mean" in text
        assert not re.search("significantly better than[^.]*Mean", text)
    actual = pd.read_csv(cases / "white_noise.csv").y[3:]
    rows = pd.read_csv("o/exports/predictions-white_noise.csv")
    assert_allclose(rows.filter(like="Mean predicted"), actual[:698].mean())


def test_the_mean_joins_no_series_that_wanders(here):
    walk = pd.DataFrame({"y": np.random.default_rng(0).normal(size=200).cumsum()})
    runs = mhbench.compare(walk, lags=2, methods="linear", runs=1, **QUIET)
    assert list(runs.method) == ["linear", "persistence"]


def test_the_opening_verdict_covers_every_horizon(here):
    steps, rng = np.arange(150), np.random.default_rng(0)
    y = rng.normal(0, 9, 12)[steps % 12] + rng.normal(0, 0.3, 150)
    mhbench.compare(
        pd.DataFrame({"y": y}), lags=1, horizon="1,3", methods="linear", runs=1, out="o", **QUIET
    )
    page = Path("o/report.html").read_text(encoding="utf-8")
    top = page[: page.index("<table")]
    assert re.findall(r"\(h=(\d)\), the best baseline was Seasonal naive", top)[:2] == ["1", "3"]


@pytest.mark.parametrize("form", ["A,N,N", "A,Ad,A", "M,A,M"])
def test_ets_forecasts_from_each_origin_as_statsmodels_does(form):
    steps = np.arange(80)
    values = 60 + 0.5 * steps + SEASON[steps % 4] + np.random.default_rng(0).normal(size=80)
    rates = {"A,N,N": [0.4], "A,Ad,A": [0.4, 0.1, 0.2, 0.9], "M,A,M": [0.4, 0.1, 0.2]}[form]
    spec, ahead = {"form": form, "rates": rates, "start": 20}, np.arange(1, 10)
    for origin in 30, 57:
        found = ets.States("", 4).continued(spec, values, np.full(9, origin), ahead)
        assert_allclose(
            found, ets._model(values[: origin + 1], form, 4, 20).smooth(rates).forecast(9)
        )


def test_arima_forecasts_from_each_origin_as_statsmodels_does():
    values, ahead = np.random.default_rng(0).normal(size=300).cumsum(), np.arange(1, 10)
    ar = np.convolve(np.convolve([1, -0.5], [1, -1]), [1, 0, 0, 0, -1])
    spec = {"ar": ar, "ma": np.convolve([1, 0.3], [1, 0, 0, 0, -0.6]), "constant": 0.2}
    for origin in 200, 277:
        model = SARIMAX(values[: origin + 1], None, (1, 1, 1), (0, 1, 1, 4), trend="c")
        found = arima.Polynomials("", 4).continued(spec, values, np.full(9, origin), ahead)
        assert_allclose(found, model.smooth([0.2, 0.5, 0.3, -0.6, 1]).forecast(9), atol=1e-5)


def test_arima_recovers_an_autoregression_and_its_mean(evaluated):
    y = 50 + lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=600))
    done = evaluated(pd.DataFrame({"y": y}), "arima", lags=1)
    (spec,) = json.loads(done.model.fit.predictor.specs)
    assert spec["constant"] / sum(spec["ar"]) == pytest.approx(50, abs=0.3)
    assert done.scores()["test_rmse"] == pytest.approx(
        np.std((y[1:] - 0.6 * y[:-1])[-180:]), rel=0.03
    )


@pytest.mark.parametrize("method", ["ets", "arima"])
def test_a_kept_one_continues_a_season_and_a_trend(method, here):
    steps, dates = np.arange(70), pd.date_range("2000", periods=70, freq="QS")
    truth = 40 + 2 * steps + SEASON[steps % 4]
    frame = pd.DataFrame({"date": dates, "y": truth + np.random.default_rng(0).normal(0, 0.5, 70)})
    mhbench.fit(frame[:62], method, out="m", steps=12, runs=1, jobs=1)
    assert_allclose(mhbench.predict("m", frame[60:62], steps=8).prediction, truth[62:], atol=2)


@pytest.mark.parametrize(("weekend", "period"), [(0, 24), (25, 168)])
def test_the_seasonal_baseline_repeats_the_day_or_the_week_whichever_is_better(
    weekend, period, evaluated
):
    times = pd.date_range("2023-05-01", periods=1200, freq="h")
    drifting = np.random.default_rng(0).normal(0, 0.5, 1200).cumsum()
    y = 30 * np.sin(times.hour * np.pi / 12) - weekend * (times.day_of_week > 4) + drifting
    done = evaluated(pd.DataFrame({"time": times, "y": y}), "seasonal", steps=24)
    assert done.model.fit.chosen["period"] == period
