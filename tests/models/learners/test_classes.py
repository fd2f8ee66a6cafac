"""Class weights and probabilities."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score, log_loss
from sklearn.preprocessing import StandardScaler
from sklearn.utils.class_weight import compute_sample_weight

import mhbench
from mhbench.models import ELM, KernelELM, Linear
from mhbench.models.elm import network


def rare(rows, seed=0):
    """One row in seven is of class 1, with these true probabilities."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 2))
    truth = expit(2 * x[:, 0] - 2.8)
    return x, (rng.random(rows) < truth).astype(int), truth


@pytest.fixture
def weighted(training_of):
    x, labels, _ = rare(120)
    training = training_of(x, labels, classes=True, class_weight="balanced")
    assert training.weights == pytest.approx(compute_sample_weight("balanced", labels))
    return training


def test_the_weighted_elm_is_weighted_least_squares(weighted):
    x, y, weights = weighted.x, weighted.y, weighted.weights
    model, vector = ELM(hidden=6, ridge=0.1), np.random.default_rng(0).uniform(-1, 1, 18)
    h, ridge = expit(x @ vector[:12].reshape(6, 2).T + vector[12:]), Ridge(0.1, fit_intercept=False)
    predicted = model.fit_with(weighted, vector).predictor.predict(x)
    assert predicted == pytest.approx(ridge.fit(h, y, weights).predict(h))

    said = np.empty(len(y))
    for fit, rows in weighted.folds():
        said[rows] = ridge.fit(h[fit], y[fit], weights[fit]).predict(h[rows]).argmax(axis=1)
    (fitness,) = model.objective(weighted, model.space(weighted))(vector[None])
    assert fitness == pytest.approx(1 - balanced_accuracy_score(y.argmax(axis=1), said), abs=1e-4)
    assert fitness == pytest.approx(network.fitness(h, weighted, weighted.folds(), 0.1), rel=1e-9)


def test_the_weighted_kernel_elm_and_plane(weighted):
    x, y, weights = weighted.x, weighted.y, weighted.weights
    ours = KernelELM().fit_with(weighted, C=4, gamma=0.5).predictor.predict(x)
    theirs = KernelRidge(alpha=0.25, kernel="rbf", gamma=0.5).fit(x, y, weights).predict(x)
    assert ours == pytest.approx(theirs)
    plane, scores = Linear().fit(weighted), StandardScaler().fit_transform(x)
    theirs = Ridge(plane.chosen["alpha"]).fit(scores, y, weights).predict(scores)
    assert plane.predictor.predict(x) == pytest.approx(theirs)


@pytest.mark.parametrize("kind", [mhbench.ELMClassifier, mhbench.KernelELMClassifier])
def test_balanced_weights_find_more_of_a_rare_class(kind):
    (x, labels, _), (new, actual, _) = rare(300), rare(2000, seed=1)
    plain, balanced = (
        kind(None, balanced=weights, random_state=0).fit(x, labels).predict(new)[actual == 1]
        for weights in (False, True)
    )
    assert balanced.mean() > plain.mean() + 0.2


def test_probabilities_come_near_the_true_ones_even_where_the_fit_memorises():
    (x, labels, _), (new, actual, truth) = rare(400), rare(4000, seed=1)
    model = mhbench.KernelELMClassifier("pso", budget=60, random_state=0).fit(x, labels)
    said = model.predict_proba(new)
    assert said.sum(axis=1) == pytest.approx(1)
    assert (said.argmax(axis=1) == model.predict(new)).all()
    assert log_loss(actual, said) < 1.15 * log_loss(actual, truth)

    noise = np.random.default_rng(0).integers(2, size=400)
    memorised = mhbench.KernelELMClassifier("pso", budget=60, fitness="train").fit(9 * x, noise)
    assert abs(memorised.predict_proba(9 * new) - 0.5).mean() < 0.05


def test_a_model_that_cannot_weight_classes_is_refused_and_numbers_ignore_them(here, cli):
    status, _, errors = cli("compare iris --methods elm,mlp --class-weight balanced")
    assert (status, "BP network cannot weight classes" in errors) == (2, True)
    errors = cli(
        "compare data.csv --methods linear --class-weight balanced --runs 1 --figures none"
    )[2]
    assert "--class-weight has no effect" in errors
