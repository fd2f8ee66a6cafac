"""A slope whose law is known: each step adds 1 + rain / 2, and noise."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mhbench
from mhbench.models.fitted.explanation import Explanation

QUICK = {"out": "m", "runs": 1, "jobs": 1}


@pytest.fixture
def slope():
    rng = np.random.default_rng(0)
    rain = rng.normal(20, 3, 400)
    slip = np.cumsum(rng.normal(1 + rain / 2, 0.5))
    dates = pd.date_range("2020-01-01", periods=400)
    return pd.DataFrame({"date": dates, "rain": rain, "slip": slip})


def explained(done):
    return Explanation.of(done.model, done.data, done.train, done.test, seed=0)


def test_each_forecast_is_explained_at_its_own_step(slope, evaluated):
    done = evaluated(slope, "linear", steps=6, lags=2, known="rain")
    found = explained(done)
    steps = done.data.ahead[found.rows]
    assert_allclose(found.dependence[0, :, 0], steps.mean() * (1 + found.grids[0] / 2), atol=1)
    assert_allclose(found.base + found.values.sum(axis=1), done.predicted[found.rows])
    rain, past = np.abs(found.values).mean(axis=0)[:, 0]
    assert past < rain / 10
    # Two totals over h steps differ by 3√(2h), and the model's own error is 0.5√h.
    own, shuffled = np.sqrt(3.5 * np.array([0.25, 0.25 + 2 * 1.5**2]))
    assert_allclose(done.importance(), [shuffled - own, 0], atol=0.7)


@pytest.mark.parametrize("settings", [{"lags": "auto"}, {"steps": 6}], ids=str)
def test_a_driver_matters_as_much_when_it_is_given_as_a_running_total(slope, evaluated, settings):
    plain, total = (
        evaluated(frame, "linear", known="rain", **settings)
        for frame in (slope, slope.assign(rain=slope.rain.cumsum()))
    )
    assert_allclose(total.importance(), plain.importance(), atol=0.2)
    assert_allclose(explained(total).values, explained(plain).values, atol=0.6)


def test_the_base_forecasts_driver_is_credited_whatever_was_selected(slope, evaluated):
    done = evaluated(slope, "pso-kelm+select", {"budget": 20}, lags="auto", known="rain")
    done.model.fit.selected[:] = False, True
    rain, past = np.abs(explained(done).values).mean(axis=0)[:, 0]
    assert past < rain / 5


def test_several_targets_have_one_past_and_their_order_does_not_matter(slope, evaluated):
    frame = slope.assign(flow=2 * slope.rain + np.random.default_rng(1).normal(0, 1, 400))
    first, second = (
        evaluated(frame, "linear", steps=6, lags=2, known="rain", target=targets)
        for targets in ("flow,slip", "slip,flow")
    )
    for name in "flow", "slip":
        errors = [each.scores()[f"test_rmse[{name}]"] for each in (first, second)]
        assert errors[0] == pytest.approx(errors[1], rel=0.01) and errors[0] < 1.2
    assert explained(first).tied.tolist() == [False, True, True]


def test_intervals_allow_for_a_driver_that_is_assumed(slope, here):
    mhbench.fit(slope[:280], "linear", steps=4, lags=2, known="rain", interval=0.9, **QUICK)
    found, steps = mhbench.predict("m", slope[:388], steps=4), np.arange(1, 5)
    # Rain is held at its latest value, whose own departure is repeated at each step.
    spread = np.sqrt(1.5**2 * (steps + steps**2) + 0.25 * steps)
    assert np.mean((found.upper - found.prediction) / spread) == pytest.approx(1.645, rel=0.25)
    planned = slope[:392].assign(slip=slope.slip[:388])
    given = mhbench.predict("m", planned, steps=4)
    assert ((given.upper - given.lower) < (found.upper - found.lower) / 3).all()


def test_a_plan_counts_at_every_step_even_if_no_driver_was_known(slope, here):
    mhbench.fit(slope[:300], "linear", lags=2, **QUICK)
    dry, wet = (
        mhbench.predict("m", slope[300:303].assign(rain=rain, slip=np.nan), steps=3).prediction
        for rain in (18, 22)
    )
    assert_allclose(wet - dry, [2, 4, 6], rtol=0.1)
