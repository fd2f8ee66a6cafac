import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import make_friedman1

from mhbench.errors import UserError
from mhbench.methods.parsing import parse
from mhbench.models import Boosting, Linear
from mhbench.models.elm.network import ACTIVATIONS, Network
from mhbench.models.gradient import GradientELM
from mhbench.models.gradient.ensemble import pick
from mhbench.models.gradient.projection import CORNER, Penalty, Projection
from mhbench.optimizers import parameters
from mhbench.words import Wording

pytestmark = pytest.mark.filterwarnings("error")


def rmse(learner, training, x, truth):
    return np.sqrt(np.mean((learner.fit(training).predictor.predict(x).ravel() - truth) ** 2))


@pytest.mark.parametrize("activation", ["tanh", "relu", "sine"])
@pytest.mark.parametrize("sparse", [False, True])
def test_loss_and_gradient_match_the_definition(activation, sparse):
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(30, 3)), rng.normal(size=(30, 2)), rng.normal(size=(5, 4))
    factors, ridge = np.array([0.5, 1, 2, 0.1]), 0.3

    def definition(flat):
        w = flat.reshape(weights.shape)
        h = ACTIVATIONS[activation](x @ w[:, :-1].T + w[:, -1])
        h, centred = h - h.mean(axis=0), y - y.mean(axis=0)
        beta = np.linalg.solve(h.T @ h + ridge * np.eye(5), h.T @ centred)
        cost = 2 * np.hypot(w, CORNER) if sparse else w**2
        return (
            np.sum((h @ beta - centred) ** 2) + ridge * np.sum(beta**2) + sum(cost @ factors)
        ) / 2

    penalty = Penalty(factors.astype(np.float32), ridge, sparse)
    value, gradient = Projection(x, y, 5, activation).loss(weights.astype(np.float32), penalty)
    assert value == pytest.approx(definition(weights), rel=1e-5)
    assert gradient.ravel() == pytest.approx(approx_fprime(weights.ravel(), definition), abs=1e-3)


def test_picking_prefers_errors_that_cancel_to_the_second_best():
    assert pick(np.array([[1.0, 0], [1.1, 0], [-1.2, 0]]), 3) == [0, 2, 0]


@pytest.mark.parametrize("activation", ["sigmoid", "relu", "tanh", "sine"])
def test_size_and_activation_are_the_ones_asked_for(activation, training_of, wave):
    (x, y), (new, truth) = wave(120), wave(200, seed=1)
    fit = GradientELM(3, 30, hidden=7, activation=activation).fit(training_of(x, y))
    assert fit.chosen == {"hidden": 7, "networks": 3}
    assert (fit.predictor.weights.shape, fit.predictor.activation) == ((3, 21), activation)
    assert np.sqrt(np.mean((fit.predictor.predict(new) - truth) ** 2)) < 0.2 * truth.std()


def test_an_activation_with_no_gradient_is_refused(cli, here):
    status, _, message = cli("compare data.csv --methods gradient --activation hardlim")
    assert status == 2
    assert "hardlim has no gradient" in message


@pytest.mark.parametrize(
    ("learner", "name"), [("gradient", "networks"), ("boosting", "most_trees")]
)
def test_a_count_of_zero_is_refused(learner, name):
    with pytest.raises(UserError, match=name):
        parse({"use": learner, name: 0}, {})


def test_refining_finds_a_ripple_that_only_its_start_knows_of(training_of):
    x = np.random.default_rng(0).random((300, 2))
    y = np.sin(x @ [[40.0], [-30.0]])
    training, model = training_of(x[:200], y[:200]), GradientELM(hidden=1, activation="sine")
    start = Network(np.array([[39.0], [-29.0]]), np.zeros(1), np.ones((1, 1)), "sine")
    refined, fresh = model.fit(training, start).predictor, model.fit(training).predictor
    assert (
        np.std(refined.predict(x[200:]) - y[200:]) < 0.2 < np.std(fresh.predict(x[200:]) - y[200:])
    )


@pytest.mark.slow
@pytest.mark.parametrize(("inputs", "noise"), [(10, 1), (100, 1), (10, 5)])
def test_friedmans_function_is_fitted_better_than_by_boosting(inputs, noise, training_of):
    training = training_of(*make_friedman1(500, inputs, noise=noise, random_state=0))
    test = make_friedman1(1000, inputs, random_state=1)
    assert rmse(GradientELM(hidden=30), training, *test) < rmse(Boosting(), training, *test)


@pytest.mark.slow
@pytest.mark.parametrize("slope", [0, 1])
def test_noise_and_planes_are_not_overfitted(slope, training_of):
    rng = np.random.default_rng(0)
    x = rng.random((1200, 8))
    y = slope * x @ np.arange(8) + rng.normal(size=1200)
    training, test = training_of(x[:200], y[:200]), (x[200:], y[200:])
    assert rmse(GradientELM(), training, *test) < 1.04 * rmse(Linear(), training, *test)


def test_only_several_networks_are_called_an_average():
    labels = [parameters.label(GradientELM(networks=count)) for count in (1, 12)]
    assert labels == ["Gradient ELM", "Gradient ELM (average)"]
    assert [Wording("zh").label(each) for each in labels] == [
        "梯度ELM",
        "梯度ELM（集成）",
    ]
