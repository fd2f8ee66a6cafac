"""A user's scikit-learn estimator, with ranges or bare."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVR

import mhbench
from mhbench import Choice, Integer, Real, Tunable, UserError
from mhbench.data.splitters import RandomSplit
from mhbench.methods.parsing import parse
from mhbench.optimizers import PSO
from mhbench.study import store
from mhbench.study.record import TRAIN

QUICK = {"runs": 2, "budget": 12, "figures": "none", "out": "out"}
FILE = """
from sklearn.neighbors import KNeighborsRegressor
from mhbench import Choice, Integer, Tunable

knn = Tunable(KNeighborsRegressor(), n_neighbors=Integer(1, {most}), p=Choice(1, 2))
"""


def refitted(estimator, method, frame):
    """The record of run 1, and what the estimator itself predicts from the same rows."""
    results = store.read(Path("out"))
    record = results.record(results.problems[0].name, method, 1)
    x, y, train = frame.iloc[:, :-1], frame.iloc[:, -1], record["sides"] == TRAIN
    return record, make_pipeline(MinMaxScaler(), estimator).fit(x[train], y[train]), x


def test_from_a_file_it_is_tuned_in_workers_and_reported(here, cli, table, numbers):
    Path("mine.py").write_text(FILE.format(most=20), encoding="utf-8")
    assert (
        cli("compare data.csv --model mine.py:knn --runs 2 --budget 12 --figures none --out out")[0]
        == 0
    )
    runs = pd.read_csv("out/runs.csv")
    assert list(runs.evaluations[::2]) == [12] * 5 + [0, 0]
    best = runs[runs.method == "pso"].iloc[0]
    tuned = KNeighborsRegressor(int(best.n_neighbors), p=best.p)
    for method, estimator in ("pso", tuned), ("mine.py:knn", KNeighborsRegressor()):
        record, theirs, x = refitted(estimator, method, table)
        assert_allclose(record["predicted"][:, 0], theirs.predict(x))
    rows = pd.read_csv("out/tables/tuned-data.csv").set_index(["Method", "Parameter"])
    row = rows.loc["PSO-KNeighborsRegressor", "n_neighbors"]
    assert (row.Range, float(row.Median)) == (
        "[1, 20]",
        runs.n_neighbors[runs.method == "pso"].median(),
    )
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "was n_neighbors ∈ [1, 20] and p ∈ {1, 2}." in page
    assert "Improvement over the untuned model" in page
    assert numbers(mhbench.run("out", out="again")) == numbers(runs)
    assert "without pickle" in cli("fit data.csv --model mine.py:knn --out m")[2]
    assert "Did you mean 'knn'" in cli("compare data.csv --model mine.py:knm")[2]


def test_a_candidate_that_fails_is_counted_and_never_wins(here):
    knn = Tunable(KNeighborsRegressor(), n_neighbors=Integer(1, 120))  # a fold has 45 rows
    runs = mhbench.compare("data.csv", methods=["random"], model=knn, **QUICK)
    assert runs.n_neighbors.max() <= 45
    assert (runs.failed_candidates.between(3, 11) & (runs.evaluations == 12)).all()
    assert f"({runs.failed_candidates.sum()}/24; ValueError: Expected n_neigh" in str(
        runs.attrs["findings"]
    )
    hopeless = Tunable(KNeighborsRegressor(), n_neighbors=Integer(100, 120))
    with pytest.warns(RuntimeWarning, match="failed in . run.*Expected n_neighbors"):
        mhbench.compare("data.csv", methods=["random"], model=hopeless, **QUICK)


def test_settings_that_were_scored_are_counted_but_not_fitted_again(dataset, monkeypatch):
    fits, fit = [], KNeighborsRegressor.fit
    monkeypatch.setattr(KNeighborsRegressor, "fit", lambda *given: fits.append(1) or fit(*given))
    method = parse(PSO, {"model": Tunable(KNeighborsRegressor(), p=Choice(1, 2)), "budget": 50})
    model = method.fit(dataset(np.arange(30), np.arange(30) ** 2), RandomSplit(), seed=0)
    assert (model.fit.search.evaluations, len(fits)) == (50, 2 * 5 + 1)


def test_bare_estimators_run_untuned_and_seeded_on_several_targets(here, numbers):
    methods = [ExtraTreesRegressor(5), make_pipeline(StandardScaler(), SVR()), KNeighborsRegressor]
    first, again = (
        mhbench.compare("data.csv", methods=methods, target="y,b", runs=2, figures="none", out=out)
        for out in "ab"
    )
    assert list(first.method[::2]) == ["ExtraTreesRegressor", "SVR", "KNeighborsRegressor"]
    assert numbers(first) == numbers(again)
    assert (first["test_r2[y]"] > 0.3).all()


def test_a_classifier_keeps_its_answers_its_probabilities_and_takes_weights(here, table):
    frame = table.assign(y=np.where(table.y > table.y.quantile(0.75), "high", "low"))
    methods = [LogisticRegression(), RidgeClassifier()]
    mhbench.compare(
        frame, methods=methods, class_weight="balanced", runs=1, figures="none", out="out"
    )
    for estimator in methods:
        name = type(estimator).__name__
        record, theirs, x = refitted(estimator.set_params(class_weight="balanced"), name, frame)
        assert list(theirs.classes_[record["predicted"][:, 0].astype(int)]) == list(
            theirs.predict(x)
        )
        if name == "LogisticRegression":
            assert_allclose(record["probabilities"], theirs.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Tunable(SVR(), c=Real(1, 9)), "Unknown SVR parameter 'c'. Did you mean 'C'"),
        (lambda: Tunable(SVR(), C=(1, 9)), "needs a range"),
        (lambda: Tunable(np.mean), "takes a scikit-learn estimator"),
        (lambda: mhbench.compare("yacht", model=SVR()), "no space for an optimizer"),
        (lambda: mhbench.compare("iris", methods=[SVR()]), "SVR is no classifier"),
        (lambda: mhbench.compare("yacht", methods=[RidgeClassifier()]), "is a classifier"),
        (
            lambda: mhbench.compare(
                "iris", methods=[KNeighborsClassifier()], class_weight="balanced"
            ),
            "takes no sample_weight",
        ),
    ],
)
def test_mistakes_are_refused_before_the_study(attempt, message, here):
    with pytest.raises(UserError, match=message):
        attempt()
    assert not Path("results").exists()


def test_a_class_weight_of_no_label_is_refused_before_the_runs(here, table):
    frame = table[["a", "b"]].assign(y=np.where(table.a > table.a.median(), "yes", "no"))
    with pytest.raises(mhbench.UserError, match="class_weight names '0'"):
        mhbench.compare(frame, methods=[LogisticRegression(class_weight={0: 1, 1: 5})], **QUICK)


@pytest.mark.parametrize(("common", "rare"), [(2, 1), ("ok", "fault"), (False, True)])
def test_class_weights_are_those_of_the_files_labels(here, table, common, rare):
    frame = table[["a", "b"]].assign(y=np.where(table.a > table.a.quantile(0.8), rare, common))
    weighted = LogisticRegression(class_weight={common or 0: 1, rare: 50})
    small = QUICK | {"runs": 1, "jobs": 1, "kind": "classification", "skew": "keep"}
    runs = mhbench.compare(frame, methods=[weighted], **small)
    record, direct, x = refitted(weighted, runs.method[0], frame)
    assert_allclose(record["predicted"][:, 0], direct.predict_proba(x).argmax(axis=1))
