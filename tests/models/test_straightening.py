"""Skewed inputs: the logarithm itself, when it is taken, and all that must follow it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mhbench
from mhbench.data import skew
from mhbench.data.dataset import Column
from mhbench.data.preparation import Preparation
from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM, KernelELM, Linear

GASES = Path(__file__).parents[1] / "data" / "cases" / "skewed_gases.csv"
QUICK = {"runs": 3, "budget": 60, "figures": "none", "explain": "none", "jobs": 1}


def amounts(seed=0, rows=200):
    return np.random.default_rng(seed).lognormal(0, 1.3, (rows, 3))


def noisy(signal):
    return signal + np.random.default_rng(9).normal(0, 0.1, len(signal))


@pytest.fixture
def logarithmic():
    x = amounts()
    frame = pd.DataFrame({"age": x[:, 0], "purity": 100 - x[:, 1], "even": np.log(x[:, 2])})
    return frame.assign(y=noisy(np.log(x).sum(axis=1)))


@pytest.mark.parametrize("side", [1, -1])
def test_it_is_the_shifted_logarithm_that_is_least_skewed(dataset, side):
    distance = (values := amounts()[:, 0]) - values.min()
    shifts = distance.max() / skew.BENDS
    logarithms = [np.log(distance + shift) for shift in shifts[shifts >= np.sort(distance)[1]]]
    best = side * min(logarithms, key=lambda each: abs(stats.skew(each)))
    data = dataset(side * values, values)
    found = Preparation.fit(data, "standard", straighten=True).inputs(data.x)
    assert found[:, 0] == pytest.approx(stats.zscore(best))


@given(st.integers(0, 99), st.floats(1e-6, 1e6), st.floats(-1e3, 1e3))
def test_it_keeps_order_everywhere_and_ignores_units(dataset, seed, unit, origin):
    x, new = amounts(seed, 40) * [1, -1, 1], np.linspace(-99, 99, 41)[:, None] * [1, 1, 1]
    plain, moved = (
        Preparation.fit(dataset(a * (x + b), x[:, 0]), straighten=True).inputs(a * (new + b))
        for a, b in ((1, 0), (unit, origin))
    )
    assert (np.diff(plain, axis=0) > 0).all()
    assert moved == pytest.approx(plain, rel=1e-6, abs=1e-6)


def test_an_input_that_is_mostly_zero_does_not_become_a_switch():
    doses = np.r_[np.zeros(90), np.arange(1, 11)][:, None]
    assert skew.bends(doses) == pytest.approx([10])


def test_texts_switches_and_even_inputs_stay_as_they_are(dataset):
    x = amounts()
    x = np.c_[x[:, 0], x[:, 1] > 9, np.log(x[:, 2]), x[:, 2] > 9, np.ones(200)]
    x[::7, [0, 3]] = np.nan
    columns = [*map(Column, "abc"), Column("d", ("usual", "rare")), Column("e")]
    data = dataset(x, x[:, 2], columns=columns)
    plain, straight = (Preparation.fit(data, straighten=each) for each in (False, True))
    assert straight.straightened(data.schema).tolist() == [True, False, False, False, False]
    assert (straight.inputs(x)[:, 1:] == plain.inputs(x)[:, 1:]).all()
    assert np.isfinite(straight.inputs(x)).all()


@pytest.mark.parametrize("model", [ELM, Linear, KernelELM])
@pytest.mark.parametrize("seed", range(3))
def test_by_default_it_is_taken_only_where_it_helps(dataset, model, seed):
    def is_taken(signal, **settings):
        training = model(**settings).prepare(dataset(x, noisy(signal)), RandomSplit(), seed)
        return bool(training.preparation.bend.any())

    x = amounts(seed)
    assert is_taken(np.log(x).sum(axis=1))
    assert not is_taken(x.sum(axis=1))
    assert is_taken(x.sum(axis=1), skew="always")
    assert not is_taken(np.log(x).sum(axis=1), skew="keep")


def test_a_spectrum_stays_as_it_is(dataset):
    heights = amounts()
    spectra = heights @ np.random.default_rng(0).random((3, 40))
    data = dataset(spectra, noisy(np.log(heights.sum(axis=1))))
    assert ELM(skew="always").prepare(data, RandomSplit(), 0).preparation.bend.any()
    assert not ELM().prepare(data, RandomSplit(), 0).preparation.bend.any()


def test_a_series_stays_as_it_is(here):
    rain = amounts()[:, 0]
    series = pd.DataFrame({"rain": rain, "flow": noisy(np.log(np.roll(rain, 1)))})
    for setting, count in ("auto", 0), ("always", 1):
        runs = mhbench.compare(series, lags=2, methods="linear", skew=setting, out="out", **QUICK)
        assert set(runs.query("method == 'linear'").straightened) == {count}


def test_dissolved_gases_are_diagnosed_as_on_their_logarithms(here):
    methods = ["woa", {"use": "woa", "name": "plain", "skew": "keep"}]
    runs = mhbench.compare(GASES, methods=methods, **QUICK | {"budget": 300, "runs": 5})
    accuracy = runs.groupby("method").test_accuracy.mean()
    assert accuracy["woa"] > 0.8 > 0.7 > accuracy["plain"]


def test_test_rows_do_not_reach_it(here, logarithmic):
    train, test = logarithmic[:150], logarithmic[150:]
    usual, wild = (
        mhbench.compare(train, test=rows, methods="woa", out=out, **QUICK)
        for out, rows in (("usual", test), ("wild", test * 1000))
    )
    columns = ["fitness", "train_rmse", "straightened"]
    pd.testing.assert_frame_equal(usual[columns], wild[columns])


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", "in all 3 runs, and affected age and purity."),
        ("zh", "3次运行均采用了该变换，涉及age和purity。"),
    ],
)
def test_the_methods_text_says_what_was_done(here, logarithmic, lang, said):
    for setting in "auto", "keep":
        mhbench.compare(logarithmic, methods="woa", skew=setting, lang=lang, out="out", **QUICK)
        for file in "report.html", "paper.tex":
            assert (said in Path("out", file).read_text("utf-8")) == (setting == "auto")


def test_a_kept_run_and_its_file_predict_as_the_run_did(here, logarithmic):
    runs = mhbench.compare(logarithmic, methods="woa", out="out", **QUICK)
    mhbench.fit("out", "woa", out="kept.model")
    errors = mhbench.predict("kept.model", logarithmic).prediction - logarithmic.y
    first = runs.iloc[0]
    squares = first.train_mse * first.train_rows + first.test_mse * first.test_rows
    assert (first.straightened, np.sum(errors**2)) == (2, pytest.approx(squares))


@pytest.mark.parametrize("kind", ["ELMRegressor", "KernelELMRegressor", "GradientELMRegressor"])
def test_the_estimators_take_the_preparations_settings(logarithmic, kind):
    x, y = logarithmic.iloc[:, :3].to_numpy(), logarithmic.y
    quick = {"hidden": 5} if kind.startswith("Gradient") else {"budget": 30}
    usual, script = (
        getattr(mhbench, kind)(**quick, **given).fit(x, y).model_.preparation
        for given in ({}, {"skew": "keep", "scaling": "symmetric"})
    )
    assert np.count_nonzero(usual.bend) == 2
    assert script.inputs(x) == pytest.approx(2 * (x - x.min(axis=0)) / np.ptp(x, axis=0) - 1)


def test_an_estimator_takes_the_bound(logarithmic):
    model = mhbench.ELMRegressor(None, bound=4, hidden=20, random_state=0)
    weights = model.fit(logarithmic.iloc[:, :3], logarithmic.y).model_.fit.predictor.weights
    assert 3 < np.abs(weights).max() <= 4
