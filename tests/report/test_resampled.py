"""The tests for new data where every run has its own split."""

from itertools import permutations
from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import mhbench
from mhbench.report import build
from mhbench.report.kinds import kind_of
from mhbench.stats.rows import Rows
from mhbench.study.record import TEST

SCORES = {
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": lambda *both: -metrics.r2_score(*both),
    "accuracy": metrics.zero_one_loss,
    "mcc": lambda *both: -metrics.matthews_corrcoef(*both),
}
HARD = np.random.default_rng(3).normal(size=(2, 100, 1))
"""Errors that belong to the rows, and so come back in every run."""


def pair(results, place=0):
    return kind_of(results).analysis.outcomes[place].compare("woa", "elm")


def with_seeds(errors, noise, seed):
    rng = np.random.default_rng(seed)
    return lambda y, _: y + errors + rng.normal(0, noise, y.shape)


@pytest.mark.parametrize("metric", SCORES)
@pytest.mark.parametrize(("split", "group"), [("random", None), ("kfold", "site")])
def test_it_follows_its_definition_with_scikit_learns_scores(on_data, metric, split, group):
    noises = {"woa": with_seeds(HARD[0], 0.5, 0), "elm": with_seeds(HARD[1], 0.5, 1)}
    classes = ("a", "b") * (metric in ("accuracy", "mcc"))
    if classes:
        noises = {k: lambda y, s, f=f: (y + (f(0 * y, s) > 1)) % 2 for k, f in noises.items()}
    results = on_data(noises, split=split, group=group, metric=metric, classes=classes, runs=8)
    y, folds = results.problems[0].data.y, results.problems[0].splitter.folds
    blocks = Rows.of(np.arange(100) // (5 if group else 1)).blocks().units

    def gain(run, without=-1):
        woa, elm = (results.record("d", name, run + 1) for name in noises)
        rows = (woa["sides"] == TEST) & (blocks != without)
        first, second = (SCORES[metric](y[rows], each["predicted"][rows]) for each in (woa, elm))
        return second - first

    d = np.array([gain(run) for run in range(8)])
    falls = d[:, None] - [[gain(run, block) for block in np.unique(blocks)] for run in range(8)]
    pairs = [(j, k) for j, k in permutations(range(8), 2) if j // folds != k // folds]
    c = np.mean([falls[j] @ falls[k] for j, k in pairs])
    assert c > 0
    ratio = results.runs.test_rows.sum() / results.runs.train_rows.sum()
    u = c + min(c, max(0, d.var(ddof=1) - c / ratio))
    expected = d.mean(), np.sqrt(stats.sem(d) ** 2 + c + u), 7
    assert pair(results).expected[:3] == pytest.approx(expected)


def test_the_seeds_noise_averages_out_and_the_rows_does_not(on_data):
    def error(noises, runs):
        return pair(on_data(noises, runs=runs)).expected.error

    of_rows = {"woa": with_seeds(HARD[0], 0, 0), "elm": with_seeds(HARD[1], 0, 1)}
    assert error({"woa": 1, "elm": 1}, 200) < 0.4 * error({"woa": 1, "elm": 1}, 12)
    assert error(of_rows, 200) > 0.7 * error(of_rows, 12)
    # The RMSEs of n standard normal errors differ with a variance of 1/n.
    assert error(of_rows, 200) == pytest.approx(np.sqrt(2 / 100), rel=0.25)


def test_several_targets_are_tested_together_and_one_by_one(on_data):
    errors = np.hstack(HARD)
    noises = {"woa": with_seeds(errors, 0, 0), "elm": with_seeds(errors * [3, 1], 0, 0)}
    results = on_data(noises, targets=("a", "b"))
    assert [pair(results, place).verdict for place in range(3)] == ["++", "++", "="]


def test_a_pair_is_tested_on_the_runs_that_both_finished(on_data):
    failures = [("d", "elm", run, "failed") for run in (2, 5)]
    found = pair(on_data({"woa": 1, "elm": 2}, split="kfold", failures=failures))
    assert (found.verdict, found.expected.df) == ("++", 9)


@pytest.mark.parametrize(
    ("test", "verdict", "said"),
    [("variance-components", "++", r"\sqrt{s^2/J+c+u}"), ("nadeau-bengio", "+", r"t-test \cite")],
)
def test_the_manuscript_states_the_test_that_was_chosen(on_data, tmp_path, test, verdict, said):
    results = on_data({"woa": 1, "elm": 1.15}, runs=30, new_data_test=test)
    assert pair(results).verdict == verdict
    build.write(results, tmp_path)
    paper = (tmp_path / "paper.tex").read_text("utf-8")
    assert said in paper
    assert ("variance-component" in paper) != ("corrected resampled" in paper)


def test_a_stored_study_gets_either_test_without_a_search(here, cli):
    runs = mhbench.compare("yacht", methods="elm,linear", runs=8, figures="none", out="out", jobs=1)
    store = Path("out/study.sqlite").read_bytes()
    assert cli("report out --new-data-test nadeau-bengio --figures none")[0] == 0
    gain = np.diff(runs.pivot(index="run", columns="method", values="test_rmse"))[:, 0]
    ratio = runs.test_rows.sum() / runs.train_rows.sum()
    t = gain.mean() / np.sqrt((1 / 8 + ratio) * gain.var(ddof=1))
    shown = pd.read_csv("out/tables/gains-yacht.csv")["Unadjusted p"].item()
    assert shown == pytest.approx(2 * stats.t.sf(abs(t), 7), rel=0.01)
    assert Path("out/study.sqlite").read_bytes() == store


@pytest.mark.slow
def test_between_real_searches_it_is_honest_and_far_narrower(tmp_path):
    """A short form of the simulation in the manual."""
    script = run_path(str(Path(__file__).parents[2] / "experiments" / "verdict_searches.py"))
    tables = (script["estimates"]("Power plant", tmp_path, seed) for seed in range(15))
    found = script["summary"](pd.DataFrame(row for table in tables for row in table))
    new, old = (found.loc["rmse", 30, test] for test in ("variance-components", "nadeau-bengio"))
    assert new.misses < 0.1
    assert new.width < 0.7 * old.width
