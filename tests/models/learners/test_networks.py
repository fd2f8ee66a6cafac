"""The BP network and the deep ELM."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import zscore
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from mhbench.models import BP, DeepELM
from mhbench.optimizers import PSO


@pytest.mark.parametrize("activation", ["sigmoid", "relu", "tanh", "sine"])
def test_the_gradient_is_that_of_the_loss(activation, wave):
    (x, y), rng = wave(20), np.random.default_rng(0)
    given = x, np.c_[y, y**2], rng.random((20, 1)), 0.3
    model, vector = BP(hidden=4, activation=activation), rng.normal(size=4 * 4 + 5 * 2)
    slopes = approx_fprime(vector, lambda v: model.loss(v, *given)[0])
    assert model.loss(vector, *given)[1] == pytest.approx(slopes, abs=1e-4)


def test_scikit_learns_trained_network_is_a_minimum_of_the_same_loss(wave):
    x, y = wave(40)
    limits = {"max_iter": 5000, "tol": 1e-9, "random_state": 0}
    theirs = MLPRegressor(hidden_layer_sizes=(3,), activation="tanh", solver="lbfgs", alpha=0.5)
    theirs.set_params(**limits).fit(x, y[:, 0])
    (first, second), (biases, intercept) = theirs.coefs_, theirs.intercepts_
    vector = np.concatenate([first.T, biases, second, intercept], axis=None)
    model = BP(hidden=3, activation="tanh")
    value, gradient = model.loss(vector, x, y, np.ones((40, 1)), 0.5)
    assert model.network(vector, 3).predict(x)[:, 0] == pytest.approx(theirs.predict(x))
    assert value / 40 == pytest.approx(theirs.loss_)
    assert abs(gradient).max() < 0.01


def test_a_search_scores_weights_as_they_stand_and_gradients_improve_the_best(training_of, wave):
    x, y = wave(80)
    training = training_of(x, y)
    fit = BP(hidden=5).tune(training, PSO(), budget=120)
    first, second = np.split(fit.search.x, [20])
    hidden = expit(zscore(x) @ first[:15].reshape(5, 3).T + first[15:])
    error = y.std() * np.sqrt(np.mean((hidden @ second[:5] + second[5] - zscore(y[:, 0])) ** 2))
    assert fit.search.fitness == pytest.approx(training.unit * error)
    assert np.std(fit.predictor.predict(x) - y) < error / 3


@pytest.mark.parametrize("layers", [1, 3])
def test_the_deep_elm_stacks_autoencoders(layers, training_of, wave):
    (x, y), (new, _) = wave(50), wave(20, seed=1)
    training, model = training_of(x, y), DeepELM(hidden=4, layers=layers, penalty=1e-3)
    space = model.space(training)
    rest = vector = np.random.default_rng(0).uniform(space.lower, space.upper)
    h, coded = x, new
    for _ in range(layers):
        weights, biases, rest = np.split(rest, [4 * h.shape[1], 4 * h.shape[1] + 4])
        random = expit(h @ weights.reshape(4, -1).T + biases)
        decoder = Ridge(1e-3, fit_intercept=False).fit(random, h).coef_
        h, coded = expit(h @ decoder), expit(coded @ decoder)
    ridge, folds = Ridge(1e-3, fit_intercept=False), training.folds()
    predicted = model.fit_with(training, vector).predictor.predict(new)
    assert predicted[:, 0] == pytest.approx(ridge.fit(h, y[:, 0]).predict(coded))
    outputs = [ridge.fit(h[fit], y[fit, 0]).predict(h[rows])[:, None] for fit, rows in folds]
    expected = training.fitness(outputs, [rows for _, rows in folds])
    assert model.objective(training, space)(vector[None]) == pytest.approx([expected])
