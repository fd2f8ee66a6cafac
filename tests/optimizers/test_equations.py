"""Steps worked by hand, or one agent at a time, from the published equations."""

import math
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench import Task
from mhbench.optimizers import CMAES, DBO, DE, GA, GWO, HHO, LSHADE, PSO, SSA, WOA
from mhbench.optimizers.lshade import History
from mhbench.optimizers.operators import crossed, levy, others
from mhbench.task import SearchOver


def scripted(**draws):
    """A generator whose methods give these values, one per call."""

    def method(values):
        return lambda size=None, *_, out=None: _filled(values.pop(0), size, out)

    return SimpleNamespace(**{name: method(list(values)) for name, values in draws.items()})


def _filled(value, size, out):
    return np.broadcast_to(value, out.shape if size is None and out is not None else size or ())


def points_after(optimizer, start, rng, budget):
    """What is evaluated after `start`, when minimizing |x| within ±10."""
    seen = []
    task = Task(lambda x: seen.extend(x[:, 0]) or np.abs(x[:, 0]), -10, 10, budget=budget)
    task.rng, task.sample = rng, lambda n: np.array(start, dtype=float)[:, None]
    with suppress(SearchOver, IndexError):  # the script has run out
        optimizer.search(task)
    return seen[len(start) :]


def test_woa_encircles_explores_and_spirals():
    x, best = np.array([[1.0, 2], [3, -1], [0, 4]]), np.array([1.0, 1])
    # A = 0.5, 1.5, unused; C = 1, 0.5, unused; the third spirals with l = 0.5.
    draws = [[0.625, 0.875, 0], [0.5, 0.25, 0], [0, 0, 0.25], [0.1, 0.1, 0.9], [0, 0.7, 0]]
    moved = WOA().move(x, best, 0, scripted(random=[draws]))
    root_e = math.exp(0.5)
    assert np.allclose(moved, [[1, 0.5], [-4.5, -0.5], [1 - root_e, 1 - 3 * root_e]])


def test_woa_authors_spiral_widens():
    rng = scripted(random=[[[0], [0], [0.8], [0.9], [0]]])
    rng.integers = np.random.default_rng(0).integers
    moved = WOA(variant="authors").move(np.array([[3.0]]), np.array([1.0]), 0.5, rng)
    assert np.allclose(moved, 1 + 2 / math.e)  # l = 1 − 2.5·0.8 = −1


def test_ssa_producers():
    memory = np.array([[2.0, 4], [1, 1]])
    safe = SSA().produce(memory, 10, scripted(random=[0.1, 0.5]))
    assert np.allclose(safe, memory * np.exp([[-0.2], [-0.4]]))
    alarmed = SSA().produce(memory, 10, scripted(random=[0.8], standard_normal=[[[1], [-2]]]))
    assert alarmed.tolist() == [[3, 5], [-1, -1]]


def test_ssa_followers():
    ranked = np.array([[0.0, 0], [4, -1], [1, 10], [10, 26]])
    rng = scripted(random=[[0.9, 0.1]], standard_normal=[[[2], [-1]]])
    joining, starving = SSA.follow(ranked, 1, np.array([0.0, 1]), np.array([10.0, 10]), rng)
    assert joining.tolist() == [[1, 2]]  # (+4 − 2) / 2 on every coordinate
    assert np.allclose(starving, [[2 * math.e, 2], [-1, -1 / math.e]])


def test_ssa_scouts():
    memory, fitness = np.array([[1.0], [4], [7]]), np.array([2.0, 5, 6])
    rng = scripted(standard_normal=[0.5], random=[0.75])
    moved = SSA.scout(memory, fitness, np.array([0, 1]), np.array([9.0]), rng)
    assert moved.tolist() == [[1 + 0.5 * 8 / (2 - 6)], [1 + 0.5 * 3]]


def test_pso_two_steps():
    # The second particle wants −6, may move −4, and then keeps 0.9 − 0.5·0.5 = 0.65 of that.
    points = points_after(PSO(2), [1, 7], scripted(random=[0.5, 0.5, 0.5, 0.25]), budget=8)
    assert np.allclose(points, [1, 3, 1, 3 - 0.65 * 4 - 2 * 0.25 * 2])


def test_gwo_does_not_demote_a_leader():
    # 1 displaces 2, which is dropped: the leaders are 1, 3 and 4. With A = 1 and C = 1:
    rng = scripted(random=[np.reshape([0.75, 0.5], (2, 1, 1, 1))])
    points = points_after(GWO(4), [2, 3, 4, 1], rng, budget=99)
    assert np.allclose(points, [(8 - 4) / 3, (8 - 3) / 3, (8 - 4) / 3, (8 - 5) / 3])


def test_hho_has_six_moves():
    x = np.array([[1.0], [2], [3], [4], [5], [9]])  # the mean is 4
    escape, coin = [0.9, 0.9, 0.7, 0.6, 0.7, 0.6], [0, 1, 0, 0, 1, 1]  # E = 1.6, 0.8 or 0.4
    draws = np.array([escape, [0.25] * 6, coin, [0.5] * 6, [0.75] * 6])[:, :, None]
    rng = scripted(random=[draws])
    rng.integers = lambda n, size: np.full(size, 5)
    task = SimpleNamespace(rng=rng, best_x=np.array([1.0]), progress=0, lower=-10, upper=10)
    aims, dives = HHO.move(x, task)
    expected = [9 - 3.75, 1 - 4 - 2.5, 1 - 3 - 0.8 * 1.5, 1 - 0.4 * 3, 1 - 0.8 * 3.5, 1 - 0.4 * 2.5]
    assert np.allclose(aims.ravel(), expected)
    assert dives.tolist() == [False] * 4 + [True] * 2


def test_dbo_roles():
    P, Q, leader, best = np.array([[2.0]]), np.array([[4.0]]), np.array([2.0]), np.array([4.0])
    task = SimpleNamespace(
        lower=-10, upper=10, rng=scripted(random=[0.25, 0.5], standard_normal=[1])
    )
    assert np.allclose(DBO.roll(P, Q, np.array([7.0]), scripted(random=[0, 0.95])), 2 + 1.5 - 0.4)
    assert np.allclose(DBO.breed(P + 1, leader, 0.5, task), 2 + 0.25 * 2 + 0)
    assert np.allclose(DBO.forage(P + 1, best, 0.5, task), 3 + 1 - 0.5 * 3)
    assert np.allclose(DBO.steal(P + 1, leader, best, scripted(standard_normal=[-1])), 4 - 1)


def test_de_mutates_three_other_individuals(trace):
    x, trials = np.split(trace(DE(4, scale=0.1, crossover_rate=1), budget=8)[0], 2)
    for i, trial in enumerate(trials):
        rest = set(range(4)) - {i}
        triples = [(a, b, c) for a in rest for b in rest - {a} for c in rest - {a, b}]
        assert any(
            np.allclose(trial, (x[a] + 0.1 * (x[b] - x[c])).clip(-3, 3)) for a, b, c in triples
        )


def test_lshade_learns_weighted_lehmer_means_and_keeps_the_terminal_value():
    history = History(2)
    history.learn(np.array([0.5, 1]), np.array([0.2, 0.6]), np.array([2.0, 1]))
    history.learn(np.array([0.4]), np.array([0.0]), np.array([1.0]))
    assert np.allclose([*history.F, history.CR[0]], [1.5 / 2, 0.4, 0.44 / 1])
    for _ in range(2):
        history.learn(np.array([0.4]), np.array([0.9]), np.array([np.inf]))
    F, CR = history.draw(np.random.default_rng(0), 1000)
    assert 0.45 < np.mean(CR == 0) < 0.55
    assert 0 < F.min() < F.max() == 1


def test_lshade_shrinks_to_four():
    sizes = []
    task = Task(lambda x: sizes.append(len(x)) or x[:, 0], [0, 0], 1, budget=2000)
    with suppress(SearchOver):
        LSHADE().search(task)
    assert sizes == sorted(sizes, reverse=True)
    assert (sizes[0], sizes[-2]) == (30, 4)


@pytest.mark.parametrize("optimizer", [CMAES(), CMAES(full_covariance_up_to=0), LSHADE()])
def test_the_adaptive_optimizers_converge(optimizer, trace):
    assert trace(optimizer, budget=3000)[1].fitness < 1e-9


def test_ga_searches_as_well_as_pymoos_own():
    from pymoo.algorithms.soo.nonconvex.ga import GA as Stock
    from pymoo.optimize import minimize as run_stock
    from pymoo.problems import get_problem
    from scipy.stats import mannwhitneyu

    problem = get_problem("rastrigin", n_var=6)

    def ours(seed, **changes):
        task = Task(
            lambda x: problem.evaluate(x)[:, 0], problem.xl, problem.xu, budget=500, seed=seed
        )
        with suppress(SearchOver):
            GA(25, **changes).search(task)
        return task.best_fitness

    theirs = [run_stock(problem, Stock(25), ("n_eval", 500), seed=s).F[0] for s in range(30)]
    assert mannwhitneyu([ours(seed) for seed in range(30)], theirs).pvalue > 0.05
    uncrossed = [ours(seed, crossover_rate=0) for seed in range(30)]
    assert mannwhitneyu(uncrossed, theirs).pvalue < 0.01


def test_ga_keeps_distinct_points_however_small_the_box():
    sizes = []
    task = Task(lambda x: sizes.append(len(x)) or x[:, 0], [0, 0], 1e-20, budget=90)
    with suppress(SearchOver):
        GA().search(task)
    assert sizes == [30, 30, 30]


@given(n=st.integers(4, 40), seed=st.integers(0, 99))
def test_others_are_distinct(n, seed):
    rng, chosen = np.random.default_rng(seed), [np.arange(n)]
    for _ in range(3):
        chosen.append(others(rng, n, *chosen))
    assert all(len(set(column)) == 4 and max(column) < n for column in np.transpose(chosen))


def test_crossover_always_takes_a_coordinate():
    taken = crossed(np.random.default_rng(0), np.zeros((50, 9)), np.ones((50, 9)), 0)
    assert taken.sum(axis=1).tolist() == [1] * 50


def test_levy_has_mantegnas_scale():
    steps = levy(scripted(standard_normal=[[[1], [-8]]]), (1,))
    assert steps == pytest.approx(0.696575 / 4, rel=1e-6)
