"""What is diagnosed, and that its advice applies to the methods that it names."""

import re
from dataclasses import replace

import numpy as np
import pytest

from mhbench.report.analysis import skill
from mhbench.report.kinds import kind_of
from mhbench.report.sections.diagnoses.remedies import FOR
from mhbench.study.record import TEST
from mhbench.words import Wording

NETWORK = {"hidden": 40, "ridge": 0.0, "bound": 1.0, "activation": "sigmoid", "clip": "none"}
NETWORK |= {"fitness": "train", "changes": "no", "budget": 300}
CHOSEN = NETWORK | {"hidden": "auto", "ridge": "auto", "clip": 0.5, "fitness": "cv"}
KERNEL = {"kernel": "rbf", "degree": 2, "fitness": "holdout", "changes": "auto", "budget": 300}
WALK = np.random.default_rng(0).normal(1, 1, 100).cumsum()


def diagnoses(results):
    return kind_of(results).diagnoses()


def diagnosed(results):
    return {each.name: "; ".join(each.places) for each in diagnoses(results)}


def advice(results, name):
    """The flags on each line of one diagnosis, by its places."""
    found = [each for each in diagnoses(results) if each.name == name]
    return {
        re.split(": |：", d.places[0])[1]: set(re.findall("--([a-z]+)", d.remedy)) for d in found
    }


def off_by(train, test):
    """Predictions whose errors have exactly these sizes."""
    return lambda y, sides: y + np.where(sides == TEST, test, train)


def reading(**options):
    return {name: {"options": own} for name, own in options.items()}


def test_a_healthy_study_has_no_diagnosis(on_data):
    assert diagnosed(on_data({"woa": 1, "random": 2, "elm": 3})) == {}


@pytest.mark.parametrize(
    ("name", "noises", "options", "place"),
    [
        ("overfit", {"woa": off_by(1, 15), "ga": 1}, {}, "d: WOA"),
        ("drift", {"woa": off_by(1, 15), "ga": 1}, {"split": "ordered"}, "d: WOA"),
        ("constant", {"woa": lambda y, _: 0 * y + 50, "ga": 1}, {}, "d: WOA"),
        ("constant", {"woa": lambda y, _: 0 * y, "ga": 0}, {"classes": ("a", "b")}, "d: WOA"),
        ("unlearned", {"woa": 12}, {}, "d: WOA"),
        ("identical", {"woa": off_by(1, 1), "ga": off_by(1, 1), "de": 1}, {}, "d: WOA = GA"),
        ("flat", {"woa": 1, "random": 1}, {"curve": np.array([[1, 20], [2, 1]])}, "d: WOA"),
        ("falling", {"woa": 1}, {"curve": np.array([[1, 290], [2, 1]])}, "d: WOA"),
        ("failed", {"woa": 1}, {"failures": [("d", "woa", 2, "Boom")]}, "d: WOA, 1 run: Boom"),
    ],
)
def test_each_usual_failure_is_diagnosed(on_data, name, noises, options, place):
    assert diagnosed(on_data(noises, **options)) == {name: place}


def test_a_search_that_stops_early_is_named_unless_it_met_the_target(on_data):
    for target, expected in [(None, {"stopped": "d: WOA"}), (1.0, {})]:
        results = on_data({"woa": 1, "ga": 1}, target_fitness=target)
        results.runs.loc[0, "evaluations"] = 150
        assert diagnosed(results) == expected


def test_an_interrupted_study_says_so(on_data):
    results = on_data({"woa": 1, "ga": 1})
    assert diagnosed(replace(results, runs=results.runs[:-5])) == {"unfinished": "d: GA (7/12)"}


def test_methods_that_both_solve_a_function_are_not_twins(on_functions):
    assert diagnosed(on_functions({"f": {"woa": 0, "de": 0}})) == {}


def test_a_tuned_model_that_is_worse_is_named_with_its_verdict(on_data):
    results = on_data({"woa": 3, "elm": 1}, fields=reading(woa=KERNEL))
    assert diagnosed(results) == {"worse": "d: WOA (−−)"}
    assert advice(results, "worse") == {"WOA (−−)": {"fitness", "budget"}}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_each_method_is_told_only_of_its_own_settings(on_data, lang):
    untuned = {key: value for key, value in NETWORK.items() if key != "budget"}
    fields = reading(a=NETWORK, b=CHOSEN, c=KERNEL, d=untuned, e={})
    noises = {name: off_by(1, 15 + i) for i, name in enumerate(fields)}
    assert advice(on_data(noises, fields=fields, lang=lang), "overfit") == {
        "A": {"fitness", "hidden", "ridge", "clip"},
        "B": {"ridge"},
        "C": {"fitness"},
        "D": {"hidden", "ridge", "clip"},
        "E": set(),
    }


def test_what_is_in_force_is_not_advised_and_equal_advice_is_given_once(on_data):
    noises = {"a": off_by(1, 15), "b": off_by(1, 16)}
    [only] = diagnoses(on_data(noises, fields=reading(a=CHOSEN, b=CHOSEN)))
    assert only.places == ["d: A and B"]
    assert "auto" not in only.remedy


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_advice_on_constant_predictions(on_data, lang):
    noises = {name: lambda y, _, i=i: 0 * y + 50 + i for i, name in enumerate("abc")}
    results = on_data(noises, fields=reading(a=NETWORK, b=CHOSEN, c=KERNEL), lang=lang)
    assert advice(results, "constant") == {
        "A": {"bound", "activation"},
        "B": {"ridge", "bound", "activation", "clip"},
        "C": {"kernel"},
    }


def test_only_a_small_budget_is_blamed(on_data):
    fields = reading(a={"budget": 60}, b={"budget": 3000})
    results = on_data({"a": 1, "b": 2}, fields=fields, curve=np.array([[1, 20], [2, 1]]))
    assert advice(results, "flat") == {"A": {"budget"}, "B": set()}
    twins = dict.fromkeys("ab", off_by(1, 1))
    assert advice(on_data(twins, fields=reading(a={"budget": 60})), "identical") == {"A = B": set()}


def test_every_remedy_has_its_words():
    for lang in "en", "zh":
        for name, keys in FOR.items():
            said = [f"symptom_{name}", f"advice_{name}", *(f"remedy_{key}" for key in keys)]
            assert all(Wording(lang)(f"diagnoses.{key}") for key in said)


def forecast(on_data, noises, **options):
    return on_data(noises | {"persistence": off_by(1, 1)}, y=WALK, split="ordered", **options)


def test_skill_is_the_share_of_the_naive_squared_error_that_is_removed(on_data):
    [outcome] = kind_of(
        forecast(on_data, {"woa": off_by(0.1, 0.5), "ga": off_by(1, 2)})
    ).analysis.outcomes
    assert skill.of_means(outcome).tolist() == pytest.approx([0.75, -3, 0])
    assert skill.of_runs(outcome, "train").loc[1].tolist() == pytest.approx([0.99, 0, 0])


def test_a_high_r2_does_not_hide_a_forecast_without_skill(on_data):
    results = forecast(on_data, {"woa": off_by(1, 1.2), "ga": off_by(0.5, 0.5)})
    assert results.runs.test_r2.min() > 0.95
    assert diagnosed(results) == {"unskilled": "d: WOA (−0.44)"}


def test_a_low_r2_is_not_held_against_a_skilful_forecast(on_data):
    noises = {"woa": off_by(12, 27), "persistence": off_by(30, 60)}
    results = on_data(noises, y=WALK, split="ordered")
    assert results.runs.query("method == 'woa'").test_r2.mean() < 0.5
    assert diagnosed(results) == {}


def test_skill_that_does_not_last(on_data):
    assert diagnosed(forecast(on_data, {"woa": off_by(0.1, 0.9)})) == {"lapse": "d: WOA"}


def test_changes_are_advised_only_where_levels_were_modelled(on_data):
    noises = {name: off_by(1, 2 + i) for i, name in enumerate("abc")}
    auto = {"changes": "auto"}
    results = forecast(on_data, noises, fields=reading(a=auto, b=auto, c={"changes": "yes"}))
    results.runs["changes"] = (results.runs.method != "a").astype(int)
    assert advice(results, "unskilled") == {
        "A (−3.00)": {"changes"},
        "B (−8.00) and C (−15.00)": set(),
    }


def test_a_series_whose_naive_forecast_is_missing_or_perfect_is_not_judged(on_data):
    results = on_data({"woa": off_by(1, 50)}, y=WALK, split="ordered")
    [problem] = results.problems
    data = replace(problem.data, schema=replace(problem.data.schema, lags=1))
    assert diagnosed(replace(results, problems=(replace(problem, data=data),))) == {}
    assert diagnosed(on_data({"woa": 1, "persistence": 0}, y=WALK, split="ordered")) == {}
