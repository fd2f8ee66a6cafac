"""A user's own function, from a study file to its report."""

import re
from pathlib import Path

import numpy as np
import pytest

import mhbench
from mhbench.report.kinds import kind_of
from mhbench.study import store

BUILT_IN = "woa,ssa,gwo,hho,dbo,pso,ga,de,lshade,cmaes,random,ssa+tent+opposition+cauchy"


@pytest.fixture
def run(here):
    def of(body, optimum, bounds, methods="pso,random", **settings):
        code = f"def cost(x): return {body}\ncost.optimum = {optimum}\n"
        Path("my.py").write_text(code, encoding="utf-8")
        study = f'datasets = [{{ path = "my.py:cost", bounds = {bounds} }}]'
        Path("my.toml").write_text(study, encoding="utf-8")
        small = {"runs": 2, "budget": 1500, "figures": "none", "jobs": 2}
        return mhbench.run("my.toml", methods=methods, **small | settings)

    return of


@pytest.mark.filterwarnings("error:.* failed in .* run")
@pytest.mark.parametrize("bounds", [[[-1, 3], [1, 3]], [[-1, 3, -1], [1, 3, 1]]])
def test_equal_bounds_hold_a_coordinate_for_every_optimizer(run, bounds):
    runs = run("sum(x**2)", 9, bounds, BUILT_IN, runs=1, budget=300)
    assert len(runs) == 12
    assert runs.fitness.between(9, 9.05).all()


def test_a_function_of_one_point_with_as_many_agents_as_coordinates(run):
    runs = run("sum(x**2)", 0, [[1] * 4 + [10], [2] * 4 + [11]], population=5, budget=50)
    assert runs.fitness.between(4 + 100, 16 + 121).all()


@pytest.mark.parametrize(("optimum", "lang"), [(0, "en"), (-1, "zh"), (-1.0314, "en")])
def test_a_wrong_optimum_is_named_and_no_error_is_taken_from_it(run, optimum, lang):
    runs = run("sum(x**2) - 1.0316285", optimum, [[-1, -1], [1, 1]], lang=lang)
    named = {
        "en": f"declared for cost, {optimum}, is wrong, since a run reached -1.03162",
        "zh": "有误",
    }
    said = " ".join(runs.attrs["findings"])
    assert named[lang] in said
    assert re.search(r"(final value \(|均值最优，为)[-−]1.032", said)


def test_a_rounded_optimum_counts_as_reached(run):
    runs = run("sum(x**2) - 1.0316285", -1.0316, [[-1, -1], [1, 1]])
    assert runs.fitness.min() < -1.0316
    said = " ".join(runs.attrs["findings"])
    assert "wrong" not in said
    assert "PSO had the best mean final error (0). " in said


def test_a_file_that_the_function_reads_is_this_folders_and_as_it_is_now(here, monkeypatch):
    code = "import numpy as np\ndef loss(x): return np.loadtxt('level.txt') + np.random.rand()"
    (here / "mine.py").write_text(code, "utf-8")
    small = {"methods": "woa", "runs": 1, "budget": 30, "dim": 2, "jobs": 1, "figures": "none"}
    for folder, level in ("a", 0), ("a", 100), ("b", 200):
        (here / folder).mkdir(exist_ok=True)
        monkeypatch.chdir(here / folder)
        (here / folder / "level.txt").write_text(str(level), "utf-8")
        runs = mhbench.compare("../mine.py:loss", bounds=(-1, 1), out="out", **small)
        assert level < runs.fitness[0] < level + 1


def test_runs_that_are_all_the_same_are_diagnosed(here):
    def fixed(N, T, lb, ub, dim, fobj):
        for point in np.random.RandomState(0).uniform(lb, ub, (N * T, dim)):
            fobj(point)

    small = {"runs": 2, "budget": 300, "dim": 2, "figures": "none", "jobs": 1, "out": "out"}
    mhbench.compare("f9", methods=[fixed, "random", "pso"], **small)
    found = {each.name: each.places for each in kind_of(store.read(Path("out"))).diagnoses()}
    assert {place.split(": ")[1] for place in found["unseeded"]} == {"fixed"}
