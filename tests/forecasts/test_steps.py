"""Whole forecasts in a study: their rows, their honesty, and their report."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mhbench
from mhbench.data.series import pairs
from mhbench.data.splitters import OrderedSplit
from mhbench.errors import UserError
from mhbench.study import store

QUIET = {"jobs": 1, "figures": "none", "explain": "none"}


def test_day_ahead_forecasts_begin_at_midnight_after_the_last_training_row(load_curve, evaluated):
    done = evaluated(load_curve, "persistence", steps=24)
    test = done.data.take(done.test)
    assert_array_equal(test.ahead, pd.DatetimeIndex(test.times).hour + 1)
    assert test.ahead[0] == 1
    assert done.data.steps[done.train[-1]] == test.origins[0]
    assert_allclose(done.predicted[done.test, 0], load_curve.load[test.origins])


@pytest.mark.parametrize("way", ["count", "file"])
def test_the_first_forecast_begins_with_the_test_rows_that_were_named(way, load_curve, evaluated):
    if way == "count":
        done = evaluated(load_curve, "seasonal", steps=24, period=24, test_size=30)
    else:
        done = evaluated(load_curve[:-30], "seasonal", steps=24, period=24, test=load_curve[-30:])
    assert done.data.ahead[done.test].tolist() == [*range(1, 25), *range(1, 7)]
    assert_allclose(done.predicted[done.test, 0], load_curve.load[-54:-24])


def test_a_known_driver_is_read_at_each_forecasts_own_step(load_curve, evaluated):
    data = evaluated(load_curve, "persistence", steps=6, lags=2, known="heat", drop="sky").data
    labels = ["heat(t+h)", "heat(t+h−1)", "heat(t+1…t+h)", "heat(t)", "heat(t−1)"]
    assert [column.label for column in data.schema.columns][:5] == labels
    heat, origin, step = load_curve.heat.to_numpy(), data.origins[9], data.steps[9]
    total = heat[origin + 1 : step + 1].sum()
    assert_allclose(data.x[9, :5], [heat[step], heat[step - 1], total, *heat[[origin, origin - 1]]])


def test_no_validation_fold_is_fitted_on_what_follows_its_first_origin(load_curve, evaluated):
    data = evaluated(load_curve, "persistence", steps=24).data
    rows = pairs.within(data, data.schema)
    folds = OrderedSplit().inner(rows, np.random.default_rng(0))
    assert len(folds) == 5
    for fitted, scored in folds:
        assert rows.steps[fitted].max() <= rows.origins[scored].min()


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("woa", {"steps": 12}),
        pytest.param("woa", {"lags": "auto", "horizon": 3}, marks=pytest.mark.slow),
        pytest.param(
            "pso+select", {"steps": 12, "lags": 2, "known": "heat"}, marks=pytest.mark.slow
        ),
        ("trend-linear", {"steps": 12, "known": "heat"}),
        ("vmd-linear", {"steps": 12}),
        ("seasonal", {"steps": 30}),
        ("ets", {"steps": 12}),
        ("arima", {"steps": 12, "period": 1}),
    ],
)
def test_altering_the_future_alters_no_earlier_forecast(method, settings, load_curve, evaluated):
    frame = load_curve[:300].drop([100, 101, 245, 246])
    own = {"budget": 35, "modes": 2, "vmd_alpha": 500, "window": 16}
    own |= {"interval": 0.8} if method == "woa" else {}
    before = evaluated(frame, method, own, **settings)
    origins = before.data.origins
    for last_kept in origins[before.test[[0, 40]]]:
        later, altered = frame.index > last_kept, frame.copy()
        columns = ["load"] if "known" in settings else ["load", "heat"]
        altered.loc[later, columns] *= np.random.default_rng(1).uniform(-3, 3, (later.sum(), 1))
        after, unaware = evaluated(altered, method, own, **settings), origins <= last_kept
        assert_array_equal(after.predicted[unaware], before.predicted[unaware])
        assert (after.predicted != before.predicted)[~unaware].any()
        assert after.model.fit.chosen == before.model.fit.chosen
        if "interval" in own:
            ends = (each.arrays["bounds"][unaware[before.test]] for each in (before, after))
            assert_array_equal(*ends)


def test_the_model_learns_the_weekend_and_a_known_driver(load_curve, evaluated):
    yesterday = evaluated(load_curve, "seasonal", steps=24, period=24).scores()["test_mae"]
    blind, told = (
        evaluated(load_curve, "woa", {"budget": 60}, steps=24, known=known).scores()["test_mae"]
        for known in ((), "heat")
    )
    assert blind < 0.75 * yesterday
    assert told < 0.5 * blind


def test_classes_and_several_targets_are_forecast_too(load_curve, evaluated):
    frame = load_curve.assign(tariff=np.where(load_curve.time.dt.hour < 8, "night", "day"))
    scores = evaluated(frame, "elm", steps=24, target="tariff").scores()
    assert scores["test_accuracy"] > 0.95
    assert scores["test_auc"] > 0.95
    scores = evaluated(load_curve, "linear", steps=6, target="load,heat").scores()
    assert scores["test_skill[load]"] > 0.7


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"steps": 24, "horizon": 3}, "one of the two"),
        ({"steps": 500}, "too few to train"),
        ({"steps": 24, "by": "skye"}, "Did you mean 'sky'"),
    ],
)
def test_refusals(settings, cause, load_curve, here):
    with pytest.raises(UserError, match=cause):
        mhbench.compare(load_curve, methods="linear", **settings, **QUIET)


def test_a_study_shares_its_budget_and_reports_by_step_by_kind_and_past_the_end(
    load_curve, here, cli
):
    load_curve.to_csv("load.csv", index=False)
    line = "compare load.csv --steps 24 --by sky --methods pso,trend-pso --budget 40 --runs 1"
    assert cli(f"{line} --figures steps,periods,future --jobs 1 --explain none --out o")[0] == 0
    results = store.read(Path("o"))
    assert results.runs.evaluations.tolist()[:2] == [40, 40]
    rows = pd.read_csv("o/exports/predictions-load.csv").query("`PSO-ELM side` == 'test'")
    errors = rows["PSO-ELM predicted (run 1)"] - rows.actual
    by_step = pd.read_csv("o/exports/steps-load.csv").query("method == 'PSO-ELM'")
    assert_allclose(by_step.mae, errors.abs().groupby(pd.to_datetime(rows.time).dt.hour).mean())
    by_sky = pd.read_csv("o/tables/by-load.csv").query("Method == 'PSO-ELM' and Metric == 'MAE'")
    expected = errors.abs().groupby(load_curve.sky[rows.row - 2].to_numpy()).mean()
    assert_allclose(by_sky[["clear", "cloudy"]].iloc[0], expected, rtol=1e-3)
    future, kept = pd.read_csv("o/exports/future-load.csv"), mhbench.fit("o", "pso", out="m")
    assert_allclose(future.forecast, mhbench.predict(kept, "load.csv", steps=24).prediction)
    assert len(list(Path("o/figures").glob("*.png"))) == 3
    assert "Forecast beyond the data" in Path("o/paper.tex").read_text(encoding="utf-8")
