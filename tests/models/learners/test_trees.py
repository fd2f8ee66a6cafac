"""The trees as arrays predict what their libraries do."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.stats import zscore
from sklearn import ensemble

from mhbench.models import LightGBM, TunedBoosting, TunedForest, XGBoost
from mhbench.models.trees import forest
from mhbench.models.trees.boosting import CompiledBoosting

VALUES = {"n_estimators": 15, "learning_rate": 0.2}


def boosters(model, seed):
    """The library's own regressor and classifier, by its scikit-learn interface."""
    if model is TunedBoosting:
        kinds = ensemble.GradientBoostingRegressor, ensemble.GradientBoostingClassifier
        return [kind(random_state=seed, **VALUES) for kind in kinds]
    library = pytest.importorskip(model.name)
    prefix, quiet = ("XGB", {}) if model is XGBoost else ("LGBM", {"verbosity": -1})
    kinds = (getattr(library, prefix + job) for job in ("Regressor", "Classifier"))
    return [kind(n_jobs=1, **VALUES | quiet) for kind in kinds]


@pytest.mark.parametrize("model", [TunedBoosting, XGBoost, LightGBM])
def test_a_booster_for_each_target(model, training_of, wave):
    (x, y), (new, _) = wave(150), wave(40, seed=1)
    x, y = x.round(2), np.c_[y, 5 + y**2]
    training, new = training_of(x, y), np.r_[new, x].astype(np.float32)
    regressor, _ = boosters(model, training.random_state)
    theirs = [regressor.fit(x.astype(np.float32), each).predict(new) for each in zscore(y).T]
    ours = model().fit_with(training, **VALUES).predictor.predict(new)
    assert ours == pytest.approx(np.transpose(theirs) * y.std(axis=0) + y.mean(axis=0), abs=1e-5)


@pytest.mark.parametrize("model", [TunedBoosting, XGBoost, LightGBM])
@pytest.mark.parametrize("edges", [[0.8], [-0.3, 0.8]])
def test_on_classes_a_booster_gives_weighted_probabilities(model, edges, training_of, wave):
    (x, y), (new, _) = wave(150, noise=0.3), wave(40, seed=1)
    labels, x, new = np.digitize(y[:, 0], edges), x.astype(np.float32), new.astype(np.float32)
    training = training_of(x, labels, classes=True, class_weight="balanced")
    _, classifier = boosters(model, training.random_state)
    theirs = classifier.fit(x, labels == 1, sample_weight=training.weights).predict_proba(new)
    ours = (1 + model().fit_with(training, **VALUES).predictor.predict(new)) / 2
    assert ours[:, 1] == pytest.approx(theirs[:, 1], abs=1e-5)
    assert len(edges) > 1 or ours.sum(axis=1) == pytest.approx(1)


def test_a_class_that_a_fold_lacks_is_never_predicted(training_of, wave):
    x, y = wave(60)
    labels = np.digitize(y[:, 0], [-0.3, 0.8])
    training = training_of(x, labels, classes=True).take(np.flatnonzero(labels != 1))
    outputs = TunedBoosting().fit_with(training, **VALUES).predictor.predict(x)
    assert set(outputs.argmax(axis=1)) == {0, 2}


def test_the_forest_is_scikit_learns(training_of, wave):
    (x, y), (new, _) = wave(80), wave(40, seed=1)
    values = {"n_estimators": 9, "max_depth": 4, "min_samples_leaf": 2, "max_features": 0.7}
    training = training_of(x, y)
    theirs = ensemble.RandomForestRegressor(
        random_state=training.random_state, max_samples=60, **values
    )
    ours = TunedForest().fit_with(training, max_samples=0.75, **values).predictor.predict(new)
    assert ours[:, 0] == pytest.approx(theirs.fit(x, y[:, 0]).predict(new))


def test_on_classes_it_is_the_gini_forest(training_of, wave):
    (x, y), (new, _) = wave(200, noise=0.4), wave(40, seed=1)
    labels, values = np.digitize(y[:, 0], [-0.3, 0.8]), {"n_estimators": 9, "max_depth": 2}
    training = training_of(x, labels, classes=True)
    theirs = ensemble.RandomForestClassifier(
        random_state=training.random_state, max_features=1.0, **values
    )
    ours = TunedForest().fit_with(training, **values).predictor.predict(new)
    assert (ours + 1) / 2 == pytest.approx(theirs.fit(x, labels).predict_proba(new))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(0, 99), depth=st.integers(1, 4), leaf=st.integers(8, 20), classes=st.booleans()
)
def test_without_sampling_compiled_boosting_is_scikit_learns(
    training_of, wave, seed, depth, leaf, classes
):
    x, y = wave(120, seed, noise=0.3)
    x, y = x.round(2), (y[:, 0] > 0.8).astype(int) if classes else y
    training = training_of(x, y, classes=classes, class_weight="balanced" if classes else "none")
    # On classes, splits tie until a few stumps have told the rows apart.
    sizes = {"max_depth": 1 if classes else depth, "min_samples_leaf": leaf, "max_features": 1.0}
    ours, theirs = (
        model().fit_with(training, **VALUES, **sizes, subsample=1.0).predictor.predict(x)
        for model in (CompiledBoosting, TunedBoosting)
    )
    assert ours == pytest.approx(theirs, abs=1e-6)


@pytest.mark.parametrize("classes", [False, True])
def test_with_sampling_compiled_trees_differ_from_scikit_learns_as_two_seeds_do(
    classes, training_of, wave
):
    (x, y), (new, _) = wave(150, noise=0.2), wave(200, seed=1)
    training = training_of(x, np.digitize(y[:, 0], [-0.3, 0.8]) if classes else y, classes=classes)
    shared = {"n_estimators": 200, "max_depth": 5, "min_samples_leaf": 3, "max_features": 0.7}
    boosted = {"learning_rate": 0.01, "subsample": 0.6}
    for ours, theirs, values in [
        (forest.compiled, TunedForest().fit_with, shared | {"max_samples": 0.6}),
        (CompiledBoosting().fit_with, TunedBoosting().fit_with, shared | boosted),
    ]:
        fits = [(ours, training), (theirs, training), (theirs, replace(training, seed=1))]
        own, first, second = (fit(rows, **values).predictor.predict(new) for fit, rows in fits)
        assert 0 < np.std(own - first) < 1.4 * np.std(second - first)
