"""The gradient ELM: the same network, with its input weights trained instead of searched."""

from dataclasses import dataclass, replace
from math import ceil
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Split, Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit, Model
from mhbench.models.common.standardized import Standardized
from mhbench.models.elm import ELM, HiddenLayer
from mhbench.models.elm.network import Network, unstandardized
from mhbench.models.training import Training


@dataclass(frozen=True)
class GradientELM(HiddenLayer):
    """An average of networks whose input weights are trained by gradients."""

    name = "gradient"
    role = "gradient"
    citations = ("golub1973",)

    networks: Annotated[int, Ge(1)] = 12
    """How many networks are averaged; a large table gets fewer."""
    steps: Annotated[int, Ge(1)] = 80
    """Evaluations of the gradient at each strength of the penalty."""

    @property
    def label(self) -> str:  # type: ignore[override]
        return "Gradient ELM (average)" if self.networks > 1 else "Gradient ELM"

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if self.activation == "hardlim":
            raise UserError.of("modelling.no_gradient", about="activation")

    def warm_up(self) -> None:
        Model.warm_up(GradientELM(hidden=2, networks=1, steps=1))

    @staticmethod
    def folds(training: Training) -> list[Split]:
        """More rows make each network dearer and steadier, so fewer folds and networks will do."""
        return training.folds()[-max(1, round(3600 / len(training.y))) :]

    def fit(self, training: Training, start: Any = None) -> Fit:
        """`start` is a network to begin from, instead of random ones."""
        from mhbench.models.gradient.ensemble import Ensemble

        activation, rows = self.activation, len(training.y)
        x, y = Standardized.of(training.x), Standardized.of(training.y)
        nodes = int(ELM(hidden=self.hidden, activation=activation).settled(training).hidden)
        folds = self.folds(training)
        count = min(self.networks, max(3, ceil(self.networks * 1500 / rows)))
        ensemble = Ensemble(
            x.values,
            y.values,
            folds,
            nodes,
            "tanh" if activation == "sigmoid" else activation,
            self.steps,
            training.rng("gradient"),
            None if start is None else _on_scores(start, x),
        )
        members, errors = ensemble.members(count)
        network = unstandardized(_average(members), x, y)
        predictor = _as_sigmoid(network) if activation == "sigmoid" else network
        scored = np.concatenate([rows for _, rows in folds])
        held_out = scored, y.restore(y.values[scored] + errors)
        return Fit(predictor, {"hidden": nodes, "networks": count}, held_out=held_out)


@dataclass(frozen=True)
class RefinedELM(ELM):
    """The gradient ELM, started from a search's best network."""

    label = "ELM+refine (average)"
    role = "gradient"
    weighs = False
    citations = (*ELM.citations, *GradientELM.citations)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        super().check(data, splitter)
        GradientELM(activation=self.activation).check(data, splitter)

    def warm_up(self) -> None:
        super().warm_up()
        GradientELM().warm_up()

    def effort(self, rows: int, evaluations: int) -> float:
        return super().effort(rows, evaluations) + GradientELM().effort(rows, 0)

    def fit_with(self, training: Training, weights: Floats) -> Fit:
        gradient = GradientELM(hidden=self.hidden, activation=self.activation)
        start = super().fit_with(training, weights)
        fit = gradient.fit(training, start.predictor)
        return replace(fit, chosen=start.chosen | fit.chosen)


def refine(model: Model) -> Model:
    """Follow gradients from the search's best network."""
    if type(model) is not ELM:
        raise UserError.of("modelling.refine_needs_elm", about="methods")
    return RefinedELM(**vars(model))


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


def _on_scores(start: Network, x: Standardized) -> Floats:
    """The input weights that give the same nodes on standard scores, with the biases last."""
    weights = np.c_[start.weights.T * x.spread, start.biases + x.mean @ start.weights]
    return weights / 2 if start.activation == "sigmoid" else weights
