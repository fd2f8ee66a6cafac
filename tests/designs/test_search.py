from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import mhbench
from mhbench import UserError
from mhbench.optimizers import PSO

CEMENT = "水泥(kg/m³)"
STORED = Path(__file__).parents[1] / "stored"
BOX = {"region": "box", "range": {"水泥": (0, 10), "b": (0, 10)}}


def test_the_cheapest_that_is_good_enough_is_that_of_linear_programming(model, design):
    rules, fix = ["y >= 30", "b >= 0.5*水泥"], {"days": 4, "kind": "A"}
    chosen = design(model, minimize="cost=2*水泥+b", where=rules, fix=fix, **BOX).chosen
    best = linprog([2, 1], [[-3, -1], [0.5, -1]], [-26, 0], bounds=(0, 10))
    assert_allclose([chosen[CEMENT], chosen.b, chosen.cost], [*best.x, best.fun], rtol=0.02)
    assert chosen.y >= 30 - 1e-9 and (chosen.days, chosen.kind) == (4, "A")


def test_a_front_holds_the_rules_and_agrees_with_predict(model, mixes, design):
    found = design(
        model,
        maximize="y",
        minimize="cost=水泥^2+b+days+3*kind[B]",
        where=["水泥+b+days=14", "days<7"],
        range={"kind": "a,b"},
        runs=4,
    )
    designs = found.designs
    assert len(designs) > 20 and designs.chosen.sum() == 1
    assert designs.y.is_monotonic_decreasing and designs.cost.is_monotonic_decreasing
    assert_allclose(designs[CEMENT] + designs.b + designs.days, 14, rtol=1e-8)
    assert designs.days.dtype.kind == "i" and designs.days.max() <= 6
    assert set(designs.kind) <= {"A", "B"} and designs["distance[y]"].max() <= 1
    is_b = designs.kind == "B"
    assert_allclose(designs.cost, designs[CEMENT] ** 2 + designs.b + designs.days + 3 * is_b)
    said = mhbench.predict(model, designs[mixes.columns[:-1]], interval=0.9)
    assert_allclose(designs[["y", "lower[y]", "upper[y]"]], said[["prediction", "lower", "upper"]])
    first = designs["nearest_rows[y]"].str.split(";").str[0].astype(int)
    assert_allclose(designs["nearest[y]"], mixes.y[first - 2])
    assert list(found.runs.evaluations) == [1500] * 8


def test_nsga2_finds_a_better_front_than_random_search(model, design):
    """It has no equality, which would leave so few designs that random search finds the best."""
    found = design(model, maximize="y", minimize="cost=水泥^2+b+days+3*kind[B]", runs=4)
    volumes = found.runs.groupby("method").hypervolume.median()
    assert volumes["NSGA-II"] > 1.005 * volumes["random"]


def test_weights_move_the_compromise_and_seeds_repeat(model, design):
    def run(**more):
        return design(model, maximize="y", minimize="水泥", budget=400, **more)

    assert run(weight="y=9").chosen.y > run(weight="水泥=9").chosen.y + 10
    assert run().designs.equals(run().designs) and not run().designs.equals(run(seed=1).designs)


def test_it_stays_with_inputs_that_move_together(keep, design):
    """The truth falls away from the line of the data, which a linear model cannot know."""
    rng = np.random.default_rng(0)
    a = rng.uniform(0, 10, 200)
    b = a + rng.normal(0, 0.2, 200)

    def truth(a, b):
        return 2 * a - b - 0.5 * (a - b) ** 2

    model = keep(pd.DataFrame({"a": a, "b": b, "y": truth(a, b) + rng.normal(0, 0.2, 200)}))
    near, far = (design(model, maximize="y", region=each) for each in ("data", "box"))
    assert near.chosen["lower[y]"] < truth(near.chosen.a, near.chosen.b) < near.chosen["upper[y]"]
    assert far.chosen.y - truth(far.chosen.a, far.chosen.b) > 40
    assert "away from the data" in far.summary.answer[0]
    assert "outside the range of all measured" in " ".join(far.summary.findings)
    assert "away from the data" not in near.summary.answer[0]
    with pytest.raises(UserError, match=r"near the real samples .* “a-b>3”\."):
        design(model, maximize="y", where=["a>1", "a-b>3"])
    with pytest.raises(UserError, match="No real sample lies near what is asked of a and b"):
        design(model, maximize="y", range={"a": (1, 2), "b": (8, 9)})


def test_a_mixture_in_whole_per_cents_adds_up(keep, design):
    rng = np.random.default_rng(1)
    parts = pd.DataFrame(rng.multinomial(100, rng.dirichlet([4] * 4, 120)), columns=[*"abcd"])
    model = keep(parts.assign(y=parts @ [1, 2, 3, 1] + rng.normal(0, 1, 120)))
    designs = design(model, maximize="y", minimize="c", where="a+b+c+d=100").designs
    assert len(designs) > 10 and set(designs[[*"abcd"]].sum(axis=1)) == {100}


def test_a_rule_on_the_interval_leaves_a_margin(model, design):
    plain, safe = (design(model, minimize="水泥", where=f"{y}>=40") for y in ("y", "lower(y)"))
    assert plain.chosen["lower[y]"] < 40 <= safe.chosen["lower[y]"] + 1e-9
    assert "may fail" in " ".join(plain.summary.findings)
    assert "may fail" not in " ".join(safe.summary.findings)


def test_several_models_and_classes(model, keep, mixes, design):
    others = mixes.iloc[:100, :2].assign(grade=np.where(mixes.b[:100] > 5, "good", "bad"))
    found = design([model, keep(others)], maximize="y", where="grade[bad]>=0.8")
    assert found.chosen["grade[bad]"] >= 0.8 - 1e-9 and found.chosen.b < 5
    allowed = mixes[:100].query("b <= 5")
    said = f"Of the {len(allowed)} real samples within the ranges and constraints, the best "
    assert f"{said}(row {allowed.y.idxmax() + 2})" in " ".join(found.summary.findings)


@pytest.mark.parametrize("method", ["woa+tent", "ga", "random", PSO])
def test_any_optimizer_serves_one_objective(method, model, design):
    found = design(model, maximize="y", method=method, budget=600, fix={"b": 5}, region="box")
    assert set(found.runs.evaluations) == {600} and found.runs.best.min() > 42


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"where": ["b>1", "y>=50", "水泥<=2", "days>2"]},
            "satisfies “y>=50” and “水泥<=2” together",
        ),
        ({"where": "水泥+b=30"}, "satisfies “水泥+b=30”. Relax it"),
        ({"where": "y=30"}, "exact prediction"),
        ({"where": "b"}, "is no rule"),
        ({"where": "kind>1"}, "Write kind[A]"),
        ({"where": "dais>1"}, "Did you mean 'days'"),
        ({"maximize": []}, "from 1 to 6 objectives"),
        ({"maximize": "z=log(-1-b)"}, "at which z has a value"),
        ({"maximize": "b=2*y"}, "'b' would stand for two things"),
        ({"minimize": "y"}, "'y' would stand for two things"),
        ({"maximize": "z=z+b"}, "defined by itself"),
        ({"maximize": "z=3"}, "names nothing"),
        ({"minimize": "b", "method": "woa"}, "NSGA-II"),
        ({"minimize": "b", "weight": "b=-1"}, "negative"),
        ({"fix": "days=28"}, "only from 1 to 8"),
        ({"fix": "days"}, "a name and a value"),
        ({"fix": "b=much"}, "needs a number"),
        ({"fix": "kind=D"}, "Unknown value 'D'"),
        ({"fix": "y=3"}, "Unknown input 'y'"),
        ({"fix": ["b=1", "b=2"]}, "given twice"),
        ({"fix": {"b": 1, "水泥": 1, "days": 1, "kind": "A"}}, "here 0 are"),
        ({"range": "b=5"}, "its lowest and its highest"),
        ({"range": "b=5,2"}, "No value of 'b'"),
        ({"range": "days=2.2,2.8"}, "stays whole"),
        ({"interval": 0.999}, "0.999"),
    ],
    ids=str,
)
def test_refusals(settings, message, model, design):
    with pytest.raises(UserError) as refused:
        design(model, **{"maximize": "y"} | settings)
    assert message in str(refused.value)


def test_models_that_cannot_serve_say_what_they_lack(keep, mixes, design):
    old = [file for file in STORED.glob("format-[123]/*") if file.suffix == ".model"]
    for file in old:
        with pytest.raises(UserError, match="lacks the samples"):
            design(file, maximize="y")
    assert len(old) >= 2
    with pytest.raises(UserError, match="forecasts a series"):
        design(keep(mixes[["y"]], lags=2), maximize="y")
    with pytest.raises(UserError, match="holds no errors"):
        design(keep(mixes[:100], test=mixes[100:]), maximize="y")


def test_test_rows_are_no_samples(keep, mixes, design):
    found = design(keep(mixes[:100], test=mixes[100:], interval=0.8), maximize="y")
    assert "Of the 100 real samples" in " ".join(found.summary.findings)
    assert "80% interval" in found.summary.answer[0]
