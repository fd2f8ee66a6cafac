import re
from dataclasses import replace

import numpy as np

from mhbench.report.build import report_of
from mhbench.report.kinds import kind_of
from mhbench.report.parts.section import Finding
from mhbench.report.parts.shown import PAGE
from mhbench.report.render.references import References, worded
from mhbench.study.record import TEST
from mhbench.words import Wording


def said(results):
    return " ".join(
        finding.text for finding in report_of(results).results.within(PAGE).every(Finding)
    )


def off_by(train, test):
    """Predictions whose errors have exactly these sizes."""
    return lambda y, sides: y + np.where(sides == TEST, test, train)


def test_a_clear_winner(on_data):
    text = said(on_data({"woa": 3, "pso": 1, "random": 3, "elm": 6}))
    assert text.startswith("On d, PSO had the best mean test RMSE")
    assert "PSO was significantly better than WOA, RANDOM and ELM, and this advantage" in text
    assert "PSO was significantly better than RANDOM," in text
    assert "WOA could not be distinguished from RANDOM." in text
    assert "a better test score, and that advantage is expected to hold on new data." in text


def test_equal_methods_beat_nobody(on_data):
    text = said(on_data({"woa": 2, "pso": 2, "random": 2}))
    assert "significantly" not in text
    assert "WOA and PSO could not be distinguished from RANDOM" in text


def test_a_training_metric_claims_nothing_about_new_data(on_data):
    text = said(on_data({"woa": 1, "random": 6}, metric="train_rmse"))
    assert "WOA was better than RANDOM on these samples" in text
    assert "significantly" not in text


def test_too_few_runs_are_not_called_a_tie(on_data):
    text = said(on_data({"woa": 1, "random": 3, "elm": 6}, runs=5))
    assert "too few runs" in text
    assert "at least 7" in text
    assert "could not be distinguished" not in text


def test_a_gain_in_fitness_that_misses_the_test_rows(on_data):
    results = on_data({"woa": off_by(1, 4), "elm": off_by(2, 2)})
    assert "the test score became worse" in said(results)
    assert "add random to --methods" in report_of(results).advice[0]


def test_beside_a_winner_outside_the_budget_the_best_search_is_named(on_data):
    text = said(on_data({"woa": 2, "random": 5, "gradient": 1}))
    assert "Among the methods that used a search, WOA had the best mean" in text
    assert text.startswith("On d, GRADIENT had the best")


def test_a_forecast_is_held_against_persistence(on_data):
    text = said(on_data({"woa": 1, "elm": 6, "persistence": 3}, split="ordered"))
    assert "WOA was significantly better than PERSISTENCE," in text
    assert "ELM was significantly worse than PERSISTENCE," in text


def test_five_datasets_are_too_few_and_eight_are_enough(on_data):
    noises = {"woa": 1, "random": 3, "elm": 6}
    few, enough = (said(on_data(noises, names, runs=7)) for names in ("abcde", "abcdefgh"))
    assert "With only 5 datasets, no pairwise test" in few
    assert "Over all datasets" not in few
    assert "Over all datasets, WOA was better than RANDOM and ELM" in enough
    assert "8 of 8 for WOA" in enough


def test_centre_bias_names_only_the_biased(on_functions):
    text = said(on_functions({"f": {"woa": 0, "de": 1}, "f+": {"woa": 100, "de": 1}}))
    assert re.search(r"multiplied the error by \S+ for WOA \(geometric mean", text)


def test_an_ablation_is_tallied_over_the_functions(on_functions):
    errors = {name: {"w+a": 2, "w": size} for name, size in {"f": 1, "g": 3, "h": 3}.items()}
    results = on_functions(errors, fields={"w+a": {"ablations": {"w": ["a"]}}})
    assert "W+A was better than W on 2 of 3 problems, and worse on 1." in said(results)


def test_rounding_noise_around_an_optimum_is_no_win(on_functions):
    results = on_functions({"f": {"woa": 1e-16, "de": 4e-16}})
    assert "WOA was better than DE" in said(results)
    offset = replace(results, problems=(replace(results.problems[0], optimum=-1.03),))
    assert "WOA and DE shared the best mean" in said(offset)


def test_a_metric_that_cannot_be_tested_is_replaced_openly(on_data):
    text = said(on_data({"woa": 1, "elm": 2}, y=np.arange(100), metric="mape"))
    assert "The test MAPE (%) was not defined here, so the test RMSE was tested instead." in text


def test_the_methods_paragraph_follows_the_settings(on_data):
    fields = {"woa": {"citations": ("Whale", "Net")}, "elm": {"citations": ("Net",)}}
    options = {"fitness": "loo", "wilcoxon": "rank-sum", "alpha": 0.01, "split": "fixed"}
    cover, references = (
        kind_of(on_data({"woa": 1, "elm": 2}, fields=fields, **options)).cover(),
        References(),
    )
    text = " ".join(worded(each, Wording("en"), references.cite) for each in cover.methods)
    for part in ("WOA [1, 2] and ELM [2]", "leave-one-out", "rank-sum test [3]", "α = 0.01", "30%"):
        assert part in text
    assert "resampled" not in text
    assert [str(entry)[:5] for entry in references] == ["Whale", "Net", "Wilco", "Holm,"]
