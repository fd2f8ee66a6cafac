"""The gradient ELM: the same network, with its input weights trained instead of searched."""

from dataclasses import dataclass
from math import ceil
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.models.learner import Fit, Training
from mhbench.models.network import Network
from mhbench.models.scores import Scores, unscored
from mhbench.models.size import hidden_size


@dataclass(frozen=True)
class Gradient:
    """An average of networks whose input weights are trained by gradients."""

    networks: int = 12
    """How many networks are averaged; a large table gets fewer."""
    steps: int = 80
    """Evaluations of the gradient at each strength of the penalty."""

    label: ClassVar[str] = "Gradient ELM (average)"
    citations: ClassVar[tuple[str, ...]] = (
        "Golub, G. H. and Pereyra, V. (1973). The differentiation of pseudo-inverses and nonlinear "
        "least squares problems whose variables separate. SIAM Journal on Numerical Analysis 10, "
        "413–432.",
    )
    settings: ClassVar[tuple[str, ...]] = ("hidden", "activation")

    def __post_init__(self) -> None:
        if min(self.networks, self.steps) < 1:
            raise UserError("The gradient ELM's 'networks' and 'steps' must be at least 1.")

    def fit(self, training: Training, start: Network | None = None) -> Fit:
        from mhbench.models.committee import Committee

        activation = training.options.activation
        rows, x, y = len(training.y), Scores.of(training.x), Scores.of(training.y)
        nodes = hidden_size(training) if start is None else len(start.biases)
        # More rows make each network dearer and steadier, so fewer folds and networks will do.
        folds = training.folds()[-max(1, round(3600 / rows)) :]
        count = min(self.networks, max(3, ceil(self.networks * 1500 / rows)))
        committee = Committee(
            x.values,
            y.values,
            folds,
            nodes,
            "tanh" if activation == "sigmoid" else activation,
            self.steps,
            training.rng("gradient"),
            None if start is None else _on_scores(start, x),
        )
        network = unscored(_average(list(committee.members(count))), x, y)
        predictor = _as_sigmoid(network) if activation == "sigmoid" else network
        return Fit(predictor, chosen={"hidden": nodes, "networks": count})


def refine(training: Training, start: Network) -> Fit:
    """The gradient ELM, started from a search's best network instead of from random ones."""
    return Gradient().fit(training, start)


def _average(members: list[Network]) -> Network:
    """The members side by side, as one wider network."""
    return Network(
        np.hstack([each.weights for each in members]),
        np.hstack([each.biases for each in members]),
        np.vstack([each.beta for each in members]) / len(members),
        members[0].activation,
        np.array([each.intercept for each in members]).mean(axis=0),
    )


def _as_sigmoid(tanh: Network) -> Network:
    """Sigmoids are trained as tanh z = 2·sigmoid(2z) − 1, which is centred and quicker."""
    intercept = tanh.intercept - tanh.beta.sum(axis=0)
    return Network(2 * tanh.weights, 2 * tanh.biases, 2 * tanh.beta, "sigmoid", intercept)


def _on_scores(start: Network, x: Scores) -> Floats:
    """The input weights that give the same nodes on standard scores, with the biases last."""
    weights = np.c_[start.weights.T * x.spread, start.biases + x.mean @ start.weights]
    return weights / 2 if start.activation == "sigmoid" else weights
