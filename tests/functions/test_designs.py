"""Constraints and stepped variables, in the built-in problems and in a user's own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import mhbench
from mhbench import UserError, functions
from mhbench.functions import FunctionOptions

BEST = {
    "spring": (0.01266523, [0.051689, 0.356718, 11.288969]),
    "pressure_vessel": (6059.714335, [0.8125, 0.4375, 42.098446, 176.636596]),
    "welded_beam": (1.724852, [0.20573, 3.470489, 9.036624, 0.20573]),
    "speed_reducer": (2994.471066, [3.5, 0.7, 17, 7.3, 7.71532, 3.350215, 5.286654]),
    "three_bar_truss": (263.895843, [0.788675, 0.408248]),
    "cantilever": (1.339956, [6.016016, 5.309174, 4.49433, 3.501475, 2.152665]),
    "gear_train": (2.700857e-12, [16, 19, 43, 49]),
}
PLATE = """
def cost(x): return x[0] + 2 * x[1]
cost.bounds = [[0.12, 1], [5, 9]]
cost.steps = [0.1, 1]
"""


def one(name):
    (function,) = functions.resolve(name, FunctionOptions())
    return function


def own(extra):
    Path("my.py").write_text(PLATE + extra, encoding="utf-8")
    return "my.py:cost"


@pytest.mark.parametrize("name", BEST)
def test_the_published_design_has_the_published_cost(name):
    function, (value, x) = one(name), BEST[name]
    assert function.optimum == value
    assert function.formula(np.array([x], float)) == pytest.approx([value], rel=2e-5, abs=0)
    assert function.snapped(np.array(x, float)).tolist() == x


@pytest.mark.parametrize("name", [name for name in BEST if name != "gear_train"])
def test_scipy_finds_the_best_known_value_and_nothing_below_it(name):
    function, (value, x) = one(name), BEST[name]
    held = np.zeros(len(x)) if function.steps is None else function.steps
    box = np.where(held, x, [function.lower, function.upper]) / x
    found = minimize(
        lambda share: function.formula(share[None] * x)[0] / value,
        (0.9 + 0.1 * box.mean(axis=0)).clip(0.9, 1.1),
        method="SLSQP",
        bounds=box.T,
        constraints={"type": "ineq", "fun": lambda s: -function.constraints(s[None] * x)[0]},
        tol=1e-12,
    )
    assert found.fun == pytest.approx(1, rel=1e-6)


@given(st.sampled_from([name for name in BEST if name != "gear_train"]), st.integers(0, 99))
def test_feasible_points_come_first_by_cost_and_the_rest_by_violation(name, seed):
    function, rng = one(name), np.random.default_rng(seed)
    near = BEST[name][1] * rng.uniform(0.95, 1.2, (60, function.dim))
    x = function.snapped(near.clip(function.lower, function.upper))
    violation = np.maximum(function.constraints(x), 0).sum(axis=1)
    order = np.lexsort([np.where(violation, 0, function.formula(x)), violation])
    assert (np.diff(function.objective(rng)(x)[order]) >= 0).all()
    assert (function.objective(rng)(x) == function.formula(x)).tolist() == list(violation == 0)


def test_a_truss_without_bars_is_infeasible():
    assert not one("three_bar_truss").objective(None)(np.zeros((1, 2)))[0] < 1e50


@pytest.mark.parametrize(
    "constraints",
    [
        "lambda x: [4 - x[0] * x[1], x[0] - 3.05]",
        "[lambda x: 4 - x[0] * x[1], lambda x: x[0] - 3.05]",
        "lambda x: [4 - x[:, 0] * x[:, 1], x[:, 0] - 3.05]",
    ],
)
def test_constraints_in_each_form_and_steps(here, constraints):
    function = one(own(f"cost.constraints = {constraints}"))
    x = np.array([[2.04, 2.4], [0.12, 1.0]])
    assert function.snapped(x).tolist() == [[2, 2], [0.2, 1]]
    assert function.snapped(np.array([0.29, 8.6])).tolist() == [0.3, 9]
    assert function.constraints(function.snapped(x)) == pytest.approx(
        np.array([[0, -1.05], [3.8, -2.85]])
    )
    assert function.objective(None)(x)[0] == 6


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("cost.constraints = lambda x: x[0] <= 3", "where you mean"),
        ("cost.constraints = lambda x: x[7]", "IndexError.*line 5"),
        ("cost.constraints = 3", "must be a function"),
        ("cost.steps = [1, 1, 1]", "must be 2 numbers"),
        ("cost.steps = [-1, 1]", "must be 2 numbers"),
        ("cost.steps = [7, 0]", "No multiple of the step of x1"),
    ],
)
def test_a_wrong_declaration_is_explained(here, extra, message):
    with pytest.raises(UserError, match=message):
        one(own(extra))


def test_an_edited_constraint_is_another_problem(here):
    first, second = (one(own(f"cost.constraints = lambda x: x[0] - {n}")) for n in (1, 2))
    assert first.fingerprint != second.fingerprint


def study(spec, **settings):
    small = {"methods": "de,random", "runs": 6, "budget": 600, "figures": "none", "out": "out"}
    return mhbench.compare(spec, **small | settings)


def test_the_best_design_is_tabled_and_every_runs_is_exported(here):
    runs = study(
        own("cost.constraints = lambda x: [4 - x[0] * x[1], x[0] - 3.05]\ncost.optimum = 6")
    )
    best = pd.read_csv("out/exports/best-cost.csv")
    assert list(best) == ["method", "run", "value", "feasible", "x1", "x2", "g1", "g2"]
    assert best.feasible.all()
    assert best.value.tolist() == runs.fitness.tolist()
    assert best.value.tolist() == pytest.approx(list(best.x1 + 2 * best.x2))
    table = pd.read_csv("out/tables/design-cost.csv", index_col=0)
    assert table.loc["DE"].tolist() == pytest.approx([6, 0, 100, 2, 2, 0, -1.05])


def test_an_infeasible_point_is_no_result(here):
    runs = study(own("cost.constraints = lambda x: 60 - x[0] * x[1]"), figures="all")
    assert np.isinf(runs.fitness).all()
    assert "no feasible design was found in some runs of DE (6 of 6)" in " ".join(
        runs.attrs["findings"]
    )
    best = pd.read_csv("out/exports/best-cost.csv")
    assert not best.feasible.any()
    assert best.value.isna().all()
    assert best.query("method == 'de'").g1.tolist() == [15] * 6  # the least violation
    table = pd.read_csv("out/tables/design-cost.csv", index_col=0)
    assert table.loc["DE"].tolist() == ["none found", 0]
    assert pd.read_csv("out/exports/curves-cost.csv")["DE median"].isna().all()


def test_statistics_of_values_cover_the_feasible_runs_alone(here):
    runs = study("speed_reducer", methods="random", runs=12)
    assert 0 < runs.feasible.sum() < 12
    table = pd.read_csv("out/tables/values.csv", index_col="Statistic").Random
    kept = runs.fitness[runs.feasible == 1]
    expected = [kept.min(), kept.mean(), kept.std(), kept.max(), 100 * len(kept) / 12]
    assert table.tolist() == pytest.approx(expected)
    assert "x5 from 7.3" in Path("out/tables/design-speed_reducer.md").read_text(encoding="utf-8")


def test_fewer_infeasible_runs_rank_better(here):
    runs = study("speed_reducer", methods="random,woa,ssa", budget=120, runs=20)
    shares = runs.groupby("method", sort=False).feasible.mean()
    assert shares.max() < 1 < shares.nunique()
    finals = pd.read_csv("out/tables/finals-speed_reducer.csv")
    assert finals.Rank.tolist() == shares.rank(ascending=False).tolist()
    said = " ".join(runs.attrs["findings"])
    assert "had the fewest" in said
    assert "never falls" not in said
