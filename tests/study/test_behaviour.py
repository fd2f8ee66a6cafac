"""What a run on a function keeps of its search, and how little."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench import minimize
from mhbench.functions import FunctionOptions, resolve
from mhbench.methods.parsing import parse
from mhbench.report.sections.functions.behaviour import exploration
from mhbench.study.record import Record, evenly, geometrically, thinned
from mhbench.study.store.encoding import pack
from mhbench.study.worker.behaviour import Observer
from mhbench.study.worker.on_function import FunctionProblem


@given(st.integers(2, 9), st.lists(st.integers(1, 25), min_size=9, max_size=20))
def test_populations_are_measured_whatever_the_batches(size, batches):
    x = np.random.default_rng(0).normal(size=(sum(batches), 3))
    observer = Observer(lambda rows: rows.sum(axis=1), size, len(x), np.inf)
    for batch in np.split(x, np.cumsum(batches)[:-1]):
        assert observer(batch).tolist() == batch.sum(axis=1).tolist()
    found = observer.arrays(in_full=True)
    ends, spread = found["diversity"]
    populations = np.array([x[end - size : end] for end in ends.astype(int)])
    assert (ends[0], ends[-1], len(ends)) == (size, len(x) // size * size, min(len(x) // size, 100))
    away = np.abs(populations - np.median(populations, axis=1, keepdims=True))
    assert spread == pytest.approx(away.mean(axis=(1, 2)), rel=1e-6)
    assert found["trajectory"].tolist() == populations[:, 0, 0].tolist()
    assert found["mean_fitness"] == pytest.approx(populations.sum(axis=2).mean(axis=1))
    assert found["history"][:size].tolist() == x[:size, :2].tolist()


def test_exploration_is_a_share_of_each_runs_highest():
    assert exploration(np.array([[4, 8, 2], [0, 0, 0]])).tolist() == [[50, 100, 25], [0, 0, 0]]


def test_a_long_run_is_small_and_exact_where_it_is_drawn():
    (sphere,), budget = resolve("sphere", FunctionOptions(shift="no")), 60_000
    method = parse("woa", {"budget": budget}, on_functions=True)
    record = FunctionProblem(sphere).run(method, 2, 0)
    box, seed = (sphere.lower, sphere.upper), record.scores["seed"]
    whole = minimize(method.optimizer, sphere.formula, *box, budget=budget, seed=seed)
    assert whole.descent.shape[1] > 3000
    assert len(pack(record.arrays)) < 10_000
    drawn = np.r_[1:31, evenly(budget)[1:], geometrically(budget)]
    assert record.curve_at(drawn).tolist() == whole.curve[drawn - 1].tolist()


def test_a_short_curve_is_kept_whole():
    curve = np.array([[1, 7, 5001, 5002], [4, 3, 2, 1.0]])
    assert Record({}, {"curve": thinned(curve, 10**6)}).curve_at([5001]).tolist() == [2]
