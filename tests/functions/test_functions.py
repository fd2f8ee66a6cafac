import pickle
from math import cos, e, exp, pi, sin, sqrt

import cloudpickle
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from mhbench import UserError, fingerprints, functions
from mhbench.functions import FunctionOptions


def resolve(name, **options):
    return functions.resolve(name, FunctionOptions.parse(options))


def one(name, **options):
    (function,) = resolve(name, **{"shift": "no"} | options)
    return function


BY_HAND = {  # at the point (1, −2)
    "f1": 5,
    "f2": 3 + 2,
    "f3": 1 + 1,
    "f4": 2,
    "f5": 900,
    "f6": 5,
    "f7": 1 + 2 * 16,
    "f8": -sin(1) + 2 * sin(sqrt(2)),
    "f9": 5,
    "f10": -20 * exp(-0.2 * sqrt(2.5)) - e + 20 + e,
    "f11": 5 / 4000 - cos(1) * cos(sqrt(2)) + 1,
    "f12": pi / 2 * (10 + 0.25 * 6 + 1 / 16),
    "f13": 0.9,
    "f16": 4 - 2.1 + 1 / 3 - 2 - 16 + 64,
    "f18": 30 + 64 * (18 - 32 + 12 - 96 + 72 + 108),
}
PUBLISHED_MINIMA = {
    **{f"f{number}": 0 for number in (1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13)},
    "f8": -12569.49,
    "f14": 0.998,
    "f15": 0.0003075,
    "f16": -1.0316285,
    "f17": 0.3979,
    "f18": 3,
    "f19": -3.8628,
    "f20": -3.322,
    "f21": -10.1532,
    "f22": -10.4029,
    "f23": -10.5364,
}


@pytest.mark.parametrize(("name", "value"), BY_HAND.items())
def test_values_worked_by_hand(name, value):
    assert one(name, dim=2).formula(np.array([[1.0, -2]])) == pytest.approx([value])


def test_steps_and_penalties():
    assert one("step").formula(np.array([[0.49, -0.5, 0.5, -1.6]])) == 0 + 0 + 1 + 4
    assert one("f13").formula(np.array([[1.0, -7]])) == pytest.approx(6.4 + 100 * 2**4)


@pytest.mark.parametrize(("name", "minimum"), PUBLISHED_MINIMA.items())
def test_optima_are_the_published_ones(name, minimum):
    assert one(name).optimum == pytest.approx(minimum, rel=1e-4, abs=0)


@pytest.mark.parametrize("function", resolve("classic", dim=2)[-11:], ids=lambda f: f.name)
def test_a_local_search_finds_the_optimum_and_nothing_lower(function):
    box = np.transpose([function.lower, function.upper])
    points = np.random.default_rng(0).uniform(*box.T, (20_000, function.dim))
    starts = points[function.formula(points).argsort()[:8]]
    found = [
        optimize.minimize(lambda x: function.formula(x[None])[0], x, bounds=box).fun for x in starts
    ]
    assert function.optimum - 1e-12 <= min(found) < function.optimum + 1e-4


@given(dim=st.integers(2, 40), seed=st.integers(0, 99))
def test_rows_are_independent_and_never_below_the_optimum(dim, seed):
    for function in resolve("classic", dim=dim):
        x = np.random.default_rng(seed).uniform(function.lower, function.upper, (3, function.dim))
        values = function.formula(x)
        assert np.allclose(values, [function.formula(point[None])[0] for point in x])
        assert (values >= function.optimum).all()


def test_central_functions_run_twice_with_the_optimum_moved_inside_the_box():
    everything = {function.name: function for function in resolve("classic")}
    central = [function for function in everything.values() if function.shifted_as]
    assert (len(everything), len(central)) == (36, 13)
    for function in central:
        twin = everything[function.shifted_as]
        best = np.array(functions.classic.NAMED[function.name][0].best)
        moved = best + 0.5 * function.upper * np.sin(np.arange(1, function.dim + 1))
        assert (np.abs(moved) < 0.6 * twin.upper).all()
        assert twin.formula(moved[None]) == pytest.approx(twin.optimum, abs=1e-12)
        assert twin.formula(best + np.zeros((1, twin.dim))) > twin.optimum + 0.1


def test_names_and_the_shift_setting():
    assert [f.name for f in resolve("F9")] == ["rastrigin", "shifted_rastrigin"]
    assert one("sphere", shift="yes").name == one("shifted_sphere").name == "shifted_sphere"
    assert one("sphere").shifted_as is None
    assert (one("f8", shift="yes").name, one("branin", dim=9).dim) == ("schwefel_2_26", 2)
    assert all(map(functions.is_function, [*functions.names(), "bbob:3", r"C:\a\my.py:f"]))
    assert not any(map(functions.is_function, ["concrete", "sphere.csv", r"C:\data.xlsx"]))


def test_fingerprints_tell_functions_and_dimensions_apart():
    prints = [f.fingerprint for f in (*resolve("classic"), one("sphere", dim=5))]
    assert len(set(prints)) == len(prints)
    assert pickle.loads(pickle.dumps(one("sphere"))).fingerprint == prints[0]


@pytest.mark.parametrize(("name", "package"), [("bbob:1", "ioh"), ("cec2022:1", "minionpy")])
def test_a_suites_fingerprint_follows_its_own_librarys_version(name, package, monkeypatch):
    pytest.importorskip(package)
    version = fingerprints._version
    monkeypatch.setattr(fingerprints, "of_module", fingerprints.of_module.__wrapped__)

    def with_newer(library):
        monkeypatch.setattr(fingerprints, "_version", lambda m: "9" if m == library else version(m))
        return one(name).fingerprint

    before = with_newer(None)
    assert [each for each in ("ioh", "minionpy") if with_newer(each) != before] == [package]


def test_only_the_quartic_is_noisy_and_its_noise_is_seeded():
    def at_origin(name):
        return one(name).objective(np.random.default_rng(5))(np.zeros((4, 30)))

    assert np.array_equal(at_origin("f7"), np.random.default_rng(5).random(4))
    assert not at_origin("f1").any()


def test_landscapes():
    x, y, value = one("shifted_sphere").landscape()
    assert np.allclose(value, (x - 50 * sin(1)) ** 2 + (y - 50 * sin(2)) ** 2)
    x, y, value = one("shekel_5").landscape()
    assert (x.flat[value.argmin()], y.flat[value.argmin()]) == pytest.approx((4, 4))


def test_bbob_pickles_and_agrees_with_ioh():
    ioh = pytest.importorskip("ioh")
    found = pickle.loads(pickle.dumps(resolve("bbob")))
    assert found[2].name == one("bbob:3").name
    for function, number in zip(found, range(1, 25), strict=True):
        problem = ioh.get_problem(number, 1, 10)
        values = function.objective(None)(np.array([problem.optimum.x, np.ones(10)]))
        assert values == pytest.approx([function.optimum, problem(np.ones(10))])
    assert np.isfinite(found[-1].landscape()).all()


@pytest.mark.parametrize(
    ("name", "dim", "message"),
    [
        ("spheer", 2, "Did you mean 'sphere'"),
        ("bbob:25", 2, "bbob:1 to bbob:24"),
        ("bbob", 1, "2 to 640"),
        ("cec2022", 30, "10 or 20"),
        ("rosenbrock", 1, "two dimensions"),
        ("sphere", 10**9, "at most"),
    ],
)
def test_mistakes_are_explained(name, dim, message):
    with pytest.raises(UserError, match=message):
        resolve(name, dim=dim)


@pytest.fixture
def own(tmp_path):
    def function(body, more="", **options):
        path = tmp_path / "own.py"
        path.write_text(f"import numpy as np\ndef cost(x): return {body}\n{more}", encoding="utf-8")
        return one(f"{path}:cost", **{"bounds": "-5,5", "dim": 2} | options)

    return function


@pytest.mark.parametrize("dim", [2, 3, 4])
@pytest.mark.parametrize(
    "body",
    [
        "np.sum(x**2)",
        "sum(v**2 for v in x)",
        "float(x @ x)",
        "[x @ x]",
        "(x**2).sum(axis=1)",
        "(x**2).sum(axis=-1)",
        "(x**2).sum(axis=1, keepdims=True)",
        "x[..., 0] ** 2 + np.sum(x[..., 1:] ** 2)",
    ],
)
def test_own_functions_of_a_point_or_of_rows_give_the_same_values(own, body, dim):
    function = pickle.loads(cloudpickle.dumps(own(body, dim=dim)))
    x = np.arange(dim * dim, dtype=float).reshape(dim, dim)
    assert np.allclose(np.ravel(function.objective(None)(x)), (x**2).sum(axis=1))


@pytest.mark.parametrize("branch", ["np.any(x > 4.9)", "np.any(np.abs(x).max(axis=-1) < 0.05)"])
def test_a_rare_branch_of_one_point_does_not_reach_the_others(own, branch):
    function = own(f"np.sum(x**2, axis=-1) + (100 if {branch} else 0)")
    values = function.objective(None)(np.array([[5.0, 0], [0, 0], [1, 2]]))
    assert values[2] == 5 and values.sum() == 130


def test_an_edit_to_a_file_that_a_constraint_reads_changes_the_fingerprint(own, tmp_path):
    limit, prints = tmp_path / "limit.txt", []
    for text in "112":
        limit.write_text(text, encoding="utf-8")
        more = f"cost.constraints = lambda x: x[0] - np.loadtxt({str(limit)!r})"
        prints.append(own("x[1]", more).fingerprint)
    assert prints[0] == prints[1] != prints[2]


def test_own_box_optimum_and_fingerprint(own):
    function = own("x[0] * x[1]", "cost.optimum = -2", bounds=[[0, -1], [1, 9]], dim=None)
    assert (function.name, function.optimum, function.upper.tolist()) == ("cost", -2, [1, 9])
    x, y, value = function.landscape()
    assert np.array_equal(value, x * y)
    assert own("x[0]").fingerprint == own("x[0]").fingerprint != own("x[1]").fingerprint


@pytest.mark.parametrize(
    ("body", "bounds", "message"),
    [
        ("x[0]", (), "needs a box"),
        ("x[0]", "a,b", "needs a box"),
        ("x[0]", "5,-5", "below its upper"),
        ("x[0]", "5,5", "nothing to search"),
        ("x", "0,1", "one number for a point"),
        ("None", "0,1", "one number for a point"),
        ("y", "0,1", r"NameError.*own\.py, line 2"),
    ],
)
def test_own_mistakes_are_explained(own, body, bounds, message):
    with pytest.raises(UserError, match=message):
        own(body, bounds=bounds)
