"""Decomposition: right, and causal."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import PyEMD
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from vmdpy import VMD as theirs

import mhbench
from mhbench.data import splitters
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods import decomposing
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models.decomposition import CEEMDAN, VMD, Trend, summed
from mhbench.models.decomposition.vmd import vmd
from mhbench.seeds import stream
from mhbench.study import store

QUICK = {"window": 24, "trials": 2, "budget": 20}
KINDS = ["trend", "vmd", "ceemdan"]


def slope(months=60, seed=0):
    rng, t = np.random.default_rng(seed), np.arange(months)
    rain = 80 + 60 * np.sin(2 * np.pi * t / 12) + rng.normal(0, 10, months)
    dates = pd.date_range("2010-01-01", periods=months, freq="MS")
    return pd.DataFrame({"date": dates, "rain": rain, "y": np.cumsum(np.roll(rain, 1) / 5)})


def run(method, frame, **data):
    options = DataOptions.parse({"lags": 2, "test_size": 15} | data)
    data = load(frame, options)
    return Evaluation.of(parse(method, QUICK), data, splitters.choose(data, options), 1, 0)


@given(seed=st.integers(0, 99), half=st.integers(8, 60), modes=st.integers(2, 6))
def test_vmd_agrees_with_vmdpy_on_even_lengths(seed, half, modes):
    rng, t = np.random.default_rng(seed), np.arange(2 * half)
    signal = np.sin(t / 3) + 0.5 * np.sin(1.3 * t) + 0.3 * rng.normal(size=2 * half)
    expected, _, centres = theirs(signal, 500, 0, modes, 0, 1, 1e-7)
    assert_allclose(vmd(signal, modes, 500), expected[centres[-1].argsort()], atol=1e-6)


def test_vmd_keeps_the_newest_sample_of_an_odd_length():
    t = np.arange(101)
    parts = np.array([np.cos(np.pi * 4 * (t + 0.5) / 101), np.cos(np.pi * 50 * (t + 0.5) / 101)])
    assert_allclose(vmd(parts.sum(axis=0), 2, 500), parts, atol=0.01)
    spiked = vmd(parts.sum(axis=0) + 5 * (t == 100), 2, 50).sum(axis=0)
    assert spiked[-1] - parts[:, -1].sum() > 1


def test_ceemdan_is_the_librarys_with_the_slow_modes_merged():
    window = 7 + 3 * np.random.default_rng(0).normal(size=64)
    seed = stream(5, "ceemdan").integers(2**32)
    expected = PyEMD.CEEMDAN(4, 0.2, parallel=False, seed=seed)(window - window.mean())
    ours = CEEMDAN(modes=3, trials=4, seed=5).split(window)
    assert_allclose(ours[:0:-1], expected[:2], atol=1e-9)
    assert_allclose(ours[0], window.mean() + expected[2:].sum(axis=0))
    assert not np.allclose(ours, CEEMDAN(modes=3, trials=4, seed=6).split(window))


@given(seed=st.integers(0, 999), length=st.integers(8, 120), drift=st.floats(0, 5))
def test_ceemdan_is_the_librarys_on_any_window(seed, length, drift):
    noise, t = np.random.default_rng(seed).normal(size=length), np.arange(length)
    window = noise + drift * noise.cumsum() + np.sin(t / 2)
    sifter = PyEMD.CEEMDAN(2, 0.2, parallel=False, seed=stream(seed, "ceemdan").integers(2**32))
    *fast, _ = sifter(window - window.mean(), max_imf=3)
    ours = CEEMDAN(modes=4, trials=2, seed=seed).split(window)
    assert_allclose(ours[::-1][: len(fast)], fast, atol=1e-7)
    assert_allclose(ours.sum(axis=0), window)


def test_the_trend_is_a_trailing_mean_over_one_period():
    data = load(slope(), DataOptions(lags=1))
    trend, periodic = summed.datasets(Trend().settled(data), data)
    expected = slope().y.rolling(12, min_periods=1).mean().to_numpy()
    assert_allclose(trend.y[:, 0], expected[1:])
    assert_allclose(periodic.x, np.c_[slope().rain, slope().y - expected][:-1], atol=1e-9)


@pytest.mark.parametrize("kind", [Trend(), VMD(window=16), CEEMDAN(window=16, trials=1)], ids=KINDS)
def test_components_add_up_across_gaps_and_a_constant_stretch(kind):
    frame = slope().drop([20, 21, 40])
    frame.loc[:12, "y"] = 3.0
    data = load(frame, DataOptions(lags=3, horizon=2))
    parts = list(summed.datasets(kind.settled(data), data))
    assert_allclose(sum(part.y for part in parts), data.y)
    assert_allclose(sum(part.x[:, 3:] for part in parts), data.x[:, 3:])


@pytest.mark.parametrize("method", [*(f"{kind}-pso-kelm" for kind in KINDS), "seasonal"])
@pytest.mark.parametrize("horizon", [1, 3])
def test_altering_the_future_changes_no_earlier_forecast(method, horizon):
    frame = slope()
    before = run(method, frame, horizon=horizon)
    for last_kept in 44, 51:  # the last training month, and one inside the test period
        altered = frame.copy()
        altered.loc[last_kept + 1 :, ["rain", "y"]] *= np.random.default_rng(1).uniform(2, 9, 2)
        after = run(method, altered, horizon=horizon)
        unaware = before.data.steps - horizon <= last_kept
        assert_array_equal(after.predicted[unaware], before.predicted[unaware])
        assert (after.predicted != before.predicted)[~unaware].all()
        assert after.model.fit.chosen == before.model.fit.chosen


def test_training_rows_come_with_no_later_history():
    data = load(slope(), DataOptions(lags=2))
    assert_array_equal(data.take(np.arange(10)).history.values[:, 1], slope().y[:12])


def test_on_white_noise_it_shows_no_skill():
    noise = pd.DataFrame({"y": np.random.default_rng(0).normal(size=400)})
    assert run("vmd-linear", noise, lags=4, test_size=120).scores()["test_r2"] < 0.05


def test_a_series_is_decomposed_once_and_a_slow_one_is_announced(monkeypatch):
    data, told = load(slope(), DataOptions(lags=2)), []
    method, splitter = parse("vmd-linear", {"modes": 3}), splitters.OrderedSplit()
    monkeypatch.setattr(decomposing, "WORTH_A_WORD", 0)
    decomposing.ahead_of_runs(method.decomposition, data, splitter.trainings(data), 1, told.append)
    assert len(told) == 1
    primed = Evaluation.of(method, data, splitter, 1, 0).predicted
    fresh = replace(data, history=replace(data.history, computed={}))
    assert_array_equal(Evaluation.of(method, fresh, splitter, 1, 0).predicted, primed)
    monkeypatch.setattr("mhbench.models.decomposition.vmd.vmd", None)
    assert_array_equal(Evaluation.of(method, data, splitter, 2, 0).predicted, primed)


def test_a_study_shares_rows_and_budget_and_scores_each_component(here):
    methods = ["pso-kelm", *(f"{kind}-pso-kelm" for kind in KINDS)]
    settings = QUICK | {"budget": 23, "modes": 3, "vmd_alpha": 300, "lags": 2, "runs": 2}
    runs = mhbench.compare(slope(), methods=methods, figures="trend,vmd", out="out", **settings)
    assert list(runs.evaluations[::2]) == [23] * 4 + [0, 0]
    assert (runs.test_rows == 17).all()
    assert set(runs.vmd_alpha.dropna()) == {300}
    record = store.read(Path("out")).record("data", "vmd-pso-kelm", 1)
    y = slope().y.to_numpy()
    least = y[-18:-1] - (np.maximum.accumulate(y[:-17]) - y[:-17]).max()  # It is a running total.
    summed = record["component_forecasts"].sum(axis=0)[:, 0]
    assert_allclose(np.maximum(summed, least), record["predicted"][-17:, 0], rtol=1e-6)
    shown = pd.read_csv("out/tables/components-data.csv").query("Method == 'VMD-PSO-KELM'")
    assert list(shown.Component) == ["Mode 1", "Mode 2", "Mode 3", "Residual", "Sum"]
    assert shown.RMSE.iloc[-1] == pytest.approx(
        runs.test_rmse[runs.method == "vmd-pso-kelm"].mean()
    )
    errors = (record["component_forecasts"] - record["components"][:, -17:])[..., 0]
    assert_allclose(record["component_scores"][:, 0, 1], abs(errors).mean(axis=1), rtol=1e-3)
    assert re.search("VMD-PSO-KELM[^.]* against PSO-KELM", str(runs.attrs["findings"]))

    for method in methods[1:]:
        mhbench.fit("out", method, out="m")
        expected = store.read(Path("out")).record("data", method, 1)["predicted"][:, 0]
        assert_allclose(mhbench.predict("m", slope()).prediction[2:], expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_saved_model_forecasts_without_decomposing_its_history_again(kind, here, monkeypatch):
    frame = slope().drop(columns="rain")
    method = {"use": f"{kind}-linear", "window": 16, "trials": 1}
    kept = mhbench.fit(frame[:-3], method, out="m", lags=2, runs=1, jobs=1)
    first = mhbench.predict("m", frame).prediction.iloc[-3]
    monkeypatch.setattr(type(kept.model.fit.predictor.decomposition), "split", None)
    ahead = mhbench.predict("m", frame[-6:-3], steps=3).prediction
    assert ahead[0] == pytest.approx(first)
    assert_allclose(ahead, frame.y[-3:], rtol=0.06)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("data.csv --methods vmd-woa", "it needs --lags"),
        ("data.csv --methods trend-woa --lags 2", "--period"),
        ("data.csv --methods vmd-persistence --lags 2", "nothing to learn"),
        ("sphere --methods vmd-woa", "a test function has none"),
    ],
)
def test_refusals(line, message, here, cli):
    status, _, errors = cli(f"compare {line}")
    assert (status, message in errors) == (2, True), errors
