from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import minimize

import mhbench
from mhbench.data.splitters import RandomSplit
from mhbench.models.stack import boosted, model
from mhbench.models.stack.average import SHRINKAGE, weights_for
from mhbench.models.stack.model import Stack


@given(st.integers(0, 10**6))
def test_the_weights_are_those_of_a_constrained_solver(seed):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(50, 3)) @ rng.uniform(0, 1, (3, 3))
    least = (errors**2).sum(axis=0).min()
    best = minimize(
        lambda w: ((errors @ w) ** 2).sum() / least + SHRINKAGE * w @ w,
        np.ones(3) / 3,
        bounds=[(0, 1)] * 3,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    assert_allclose(weights_for(errors * 10.0 ** rng.integers(-9, 9)), best.x, atol=1e-4)


@pytest.mark.slow
def test_the_weight_goes_to_the_member_that_suits_the_function(dataset):
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (150, 2))

    def trees(y):
        training = Stack().prepare(dataset(x, y), RandomSplit(), seed=0)
        return Stack().fit(training).chosen["weight_trees"]

    assert trees(np.sin(x[:, 0]) * x[:, 1]) < 0.1 < 0.4 < trees((x > 0).all(axis=1))


def test_held_out_outputs_know_nothing_of_their_rows(dataset):
    rng = np.random.default_rng(0)
    data = dataset(rng.normal(size=(120, 4)), rng.normal(size=120))
    training = Stack().prepare(data, RandomSplit(), seed=0)
    chosen = Stack().fit(training).chosen
    assert min(chosen[f"validation_{name}"] for name in model.MEMBERS) > 0.9 * data.y.std()


def test_the_trees_as_arrays_are_the_boosters_that_were_grown(dataset, monkeypatch):
    """With one split of one input at a full rate, each booster is a hand-worked step."""
    monkeypatch.setattr(boosted, "STYLES", ({"rate": 1, "share": 1, "max_depth": 1},))
    x = np.r_[np.linspace(0, 1, 20), np.linspace(3, 4, 20)]
    training = Stack().prepare(dataset(x, np.c_[x > 2, x < 2]), RandomSplit(), seed=0)
    trees, held_out = boosted.boosted(training, folds := training.folds())
    assert_allclose(trees.predict(training.x), training.y, atol=1e-12)
    assert_allclose(held_out, training.y[np.concatenate([s for _, s in folds])], atol=1e-12)


@pytest.mark.parametrize(
    "settings",
    [{"target": ["y", "b"]}, {"target": "size", "drop": "y"}, {"target": "y", "lags": 2}],
    ids=["several targets", "classes", "series"],
)
@pytest.mark.slow
def test_it_is_reported_and_kept(settings, table, here):
    table["size"] = pd.qcut(table.y, 3, labels=["small", "medium", "large"]).astype(str)
    table.to_csv("data.csv", index=False)
    once = {"runs": 1, "jobs": 1, "figures": "none", "explain": "none", "out": "out"}
    mhbench.compare("data.csv", methods="stack", **once, **settings)
    run = pd.read_csv("out/runs.csv").query("method == 'stack'").iloc[0]
    shown = pd.read_csv(next(Path("out/tables").glob("members-*.csv")))
    assert_allclose(shown.Weight[:3], run.filter(like="weight_").astype(float))
    assert shown.Weight.sum() == pytest.approx(1)
    assert "Stacked regressions" in Path("out/paper.bib").read_text("utf-8")
    if "lags" not in settings:
        assert run.get("test_auc", run.get("test_r2[y]")) > 0.95
        kept = mhbench.fit("out", "stack", out="model")
        assert mhbench.predict("model", "data.csv").equals(mhbench.predict(kept, "data.csv"))
