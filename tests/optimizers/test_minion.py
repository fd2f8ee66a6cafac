import numpy as np
import pytest

from mhbench import minimize
from mhbench.methods.parsing import parse
from mhbench.optimizers.adapters.minion import WINNERS

minionpy = pytest.importorskip("minionpy")


def batches(run):
    def bowl(x):
        sizes.append(len(x))
        return np.square(x).sum(axis=1).tolist()

    sizes = []
    run(bowl)
    return sizes


@pytest.mark.parametrize("name", WINNERS)
def test_budget_seed_and_first_points_hold(name, trace):
    points, _ = trace(f"minion:{name}", budget=777)
    assert len(points) == 777
    assert np.array_equal(points[:30], trace("random")[0][:30])
    assert np.array_equal(points, trace(f"minion:{name}", budget=777)[0])
    assert not np.array_equal(points[300:], trace(f"minion:{name}", budget=777, seed=2)[0][300:])


@pytest.mark.parametrize("dim", [2, 5, 10, 30])
@pytest.mark.parametrize("name", WINNERS)
def test_the_population_rules_are_minionpys_own(name, dim):
    box = [(-1.0, 1.0)] * dim
    own = batches(lambda f: minionpy.Minimizer(f, box, algo=name, maxevals=6000).optimize())
    assert WINNERS[name].size(dim) == own[0]


@pytest.mark.parametrize(
    ("table", "budget", "first"),
    [({}, 5000, 182), ({}, 500, 100), ({"population_size": 40}, 500, 40)],
)
def test_its_population_is_its_own_and_shrinks(table, budget, first):
    optimizer = parse({"use": "minion:jso"} | table, {"population": 30}, True).optimizer
    sizes = batches(lambda f: minimize(optimizer, f, [-1] * 10, 1, budget=budget))
    assert (sizes[0], sum(sizes)) == (first, budget)
    assert sizes[-2] < 10


def test_an_error_in_the_objective_comes_through():
    with pytest.raises(ZeroDivisionError):
        minimize(parse("minion:jSO", {}, True).optimizer, lambda x: 1 / 0, [0] * 5, 1)


def test_papers_spellings_are_known():
    assert parse("minion:L-SHADE-cnEpSin", {}, True).label == "minion:LSHADE_cnEpSin"
