"""Series, classes, several targets, sweeps, ablations and functions, through the one runner."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mhbench.errors import UserError
from mhbench.optimizers import PSO, Improved
from mhbench.study.events import Planned
from mhbench.study.record import TEST


@pytest.fixture
def slope():
    speed = 5 + 3 * np.sin(np.arange(120) * np.pi / 6)
    dates = pd.date_range("2010-01-01", periods=120, freq="MS")
    return pd.DataFrame({"date": dates, "slip": np.cumsum(speed)})


def test_a_climbing_series_is_forecast_by_its_changes(study, slope):
    results = study(slope[::-1], methods="kelm", lags=4, runs=1)
    levels = study(slope, methods="kelm", lags=4, runs=1, changes="no").runs.iloc[0]
    kelm, persistence, _ = results.runs.itertuples()
    assert levels.train_r2 > 0.99 > 0 > levels.test_r2
    assert kelm.test_rmse < persistence.test_rmse / 10
    record = results.record("data", "persistence", 1)
    assert_allclose(record["predicted"][:, 0], slope.slip[3:-1])
    assert (record["sides"][-30:] == TEST).all()


def test_methods_that_do_not_suit_the_data_are_refused(study, slope):
    with pytest.raises(UserError, match="add `lags`"):
        study(methods="persistence")
    with pytest.raises(UserError, match="fit on the future"):
        study(slope, lags=2, fitness="loo")


def test_classes(study):
    runs = study("penguins", methods="woa,woa-kelm", runs=1, budget=40).runs
    assert (
        runs[["test_accuracy", "test_balanced_accuracy", "test_f1", "test_mcc"]].min().min() > 0.9
    )
    assert (runs.fitness < 0.1).all()


def test_several_targets_keep_their_own_units_and_count_alike(study, table):
    runs = study(table.assign(z=table.y / 1000 + 1), target="y,z", methods="woa").runs
    assert_allclose(runs["test_rmse[y]"], runs["test_rmse[z]"] * 1000, rtol=1e-6)
    alone = study(table, methods="woa")
    ranges = [
        np.ptp(table.y[alone.record("data", "woa", run)["sides"] != TEST]) for run in (1, 2, 3)
    ]
    assert_allclose(runs.fitness, alone.runs.fitness / ranges, rtol=1e-6)


def test_a_sweep_multiplies_only_the_methods_that_it_affects(study):
    runs = study(methods="woa,elm,linear", hidden="4,8", population="10,20", runs=1).runs
    assert list(runs.method) == [
        *(f"woa[hidden={h}, population={p}]" for h in (4, 8) for p in (10, 20)),
        *("elm[hidden=4]", "elm[hidden=8]", "linear"),
    ]
    assert list(runs.hidden[:6]) == [4, 4, 8, 8, 4, 8]


def test_the_automatic_size_is_the_same_for_a_runs_methods(study):
    runs = study(methods=["woa", "pso", "elm", {"use": "gradient", "steps": 1}], budget=30).runs
    assert (runs.groupby("run")[["hidden", "ridge"]].nunique() == 1).all(axis=None)


def test_k_fold_makes_whole_repeats_and_numbers_the_folds(study):
    results = study(methods="linear", split="kfold", folds=4, runs=7)
    assert list(results.runs.fold) == [1, 2, 3, 4] * 2
    tested = sum(results.record("data", "linear", run)["sides"] == TEST for run in range(1, 9))
    assert set(tested) == {2}


def test_rolling_origins_forecast_each_block_from_its_past(study, slope):
    runs = study(slope, methods="persistence", lags=4, split="rolling", test_size=12, folds=3).runs[
        :3
    ]
    assert (list(runs.train_rows), list(runs.test_rows)) == ([104, 108, 112], [4] * 3)
    assert_allclose(runs.test_mae, np.diff(slope.slip)[-12:].reshape(3, 4).mean(axis=1))


def test_an_ablation_adds_the_base_and_each_variant_once(study):
    full, base, *others = study(methods="woa+tent+levy,woa", ablate=True, runs=1).methods
    assert [each.name for each in others] == ["woa+levy", "woa+tent"]
    assert full.ablations == {
        base.name: ["tent", "levy"],
        "woa+levy": ["tent"],
        "woa+tent": ["levy"],
    }


def test_an_ablation_of_an_object_from_python(study):
    methods = study(methods=[Improved(PSO(), ("tent", "levy"))], ablate=True, runs=1).methods
    assert [each.name for each in methods] == ["PSO+tent+levy", "PSO", "PSO+levy", "PSO+tent"]


def test_functions_run_as_published_and_shifted(study):
    results = study("sphere", methods="woa", dim=10, budget=3000)
    errors = results.runs.groupby("dataset").error.median()
    assert errors["sphere"] < 1e-6 < errors["shifted_sphere"]
    assert results.problems[0].shifted_as == "shifted_sphere"


def test_too_many_rows_for_a_kernel_are_refused_before_any_run(study):
    with pytest.raises(UserError, match="GB of memory"):
        study(np.random.default_rng(0).random((200_000, 2)), methods="kelm")


def test_fewer_workers_run_where_memory_is_short(study, monkeypatch):
    free = type("Memory", (), {"available": 500 * 2**20})
    monkeypatch.setattr("psutil.virtual_memory", lambda: free)
    assert len(study(methods="kelm").runs) == 3
    assert Planned(runs=3, missing=3, workers=1) in study.events


def test_too_many_weights_are_refused(study):
    with pytest.raises(UserError, match="limit is 200,000"):
        study(np.random.default_rng(0).random((30, 300)), hidden=1000)
