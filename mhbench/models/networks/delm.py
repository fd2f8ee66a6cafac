"""The deep ELM (Kasun et al. 2013): stacked ELM autoencoders, and output weights on the last.

An autoencoder solves H β ≈ X for H = g(XW + b). Its layer then passes on g(X βᵀ).
"""

from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import ALL, Fit, OnSums
from mhbench.models.elm import HiddenLayer, check_weights, network
from mhbench.models.elm.network import ACTIVATIONS, Network
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective
from mhbench.words import in_both

NODES = 30
ENCODING_RIDGE = 1e-3
RIDGES = tuple(10.0 ** np.arange(-9, 1))
DRAWS = 3


@dataclass(frozen=True, eq=False)
class Encoders(OnSums):
    first: Floats
    """(inputs, nodes)."""
    later: Floats
    """The other layers' (nodes, nodes), side by side."""
    beta: Floats
    activation: str

    kind: ClassVar[str] = "stack"
    matlab: ClassVar[str] = (
        Network.matlab.rpartition("\n")[0]
        + """
H = feval(g.(activation), X * first);
for k = 1:size(H, 2):size(later, 2)
  H = feval(g.(activation), H * later(:, k:k + size(H, 2) - 1));
end
out = H * beta;"""
    )

    def predict(self, x: Floats) -> Floats:
        return np.concatenate([self.of_sums(self.sums(block)) for block in network.blocks(x)])

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        return x[:, features] @ self.first[features]

    def of_sums(self, sums: Floats) -> Floats:
        activate, nodes = ACTIVATIONS[self.activation], len(self.beta)
        h = activate(sums)
        for start in range(0, self.later.shape[1], nodes):
            h = activate(h @ self.later[:, start : start + nodes])
        return h @ self.beta


@dataclass(frozen=True)
class DeepELM(HiddenLayer, TunableModel):
    """Stacked ELM autoencoders, whose input weights a search chooses."""

    name = "delm"
    label = "DELM"
    budget = 3000
    saved_as = Encoders
    weighs = True
    citations = ("kasun2013",)
    description = in_both("models.delm")

    layers: Annotated[int, Interval(ge=1, le=10)] = 2
    penalty: Annotated[float, Interval(gt=0)] | None = None
    """On the output weights. Default: the best of `RIDGES` for a few random stacks."""

    def settled(self, training: Training) -> Self:
        model = replace(self, hidden=self.given_nodes(len(training.y)) or NODES)
        if self.penalty:
            return model
        space = model.space(training)
        draws = training.rng("penalty").uniform(-1, 1, (DRAWS, len(space.lower)))
        rivals = [replace(model, penalty=float(ridge)) for ridge in RIDGES]
        return min(rivals, key=lambda each: np.sum(each.objective(training, space)(draws)))

    def space(self, training: Training) -> Space:
        nodes = int(self.hidden)
        count = nodes * (training.x.shape[1] + 1) + (self.layers - 1) * nodes * (nodes + 1)
        return Space(weights=Real(-1, 1, size=count))

    def objective(self, training: Training, space: Space) -> Objective:
        """The autoencoders read no target, so like the scaling they serve all folds."""
        folds, roots, y = training.folds(self.fitness), training.roots, training.y

        def fitness(vector: Floats) -> float:
            h = self._encoded(training.x, vector)[1]
            outputs = [
                h[rows] @ _ridge(h[fit] * roots[fit], y[fit] * roots[fit], self.penalty or 0)
                for fit, rows in folds
            ]
            return training.fitness(outputs, [rows for _, rows in folds])

        return lambda population: [fitness(vector) for vector in population]

    def fit_with(self, training: Training, weights: Floats) -> Fit:
        (first, *later), h = self._encoded(training.x, weights)
        beta = _ridge(h * training.roots, training.y * training.roots, self.penalty or 0)
        side_by_side = np.hstack([np.empty((len(beta), 0)), *later])
        encoders = Encoders(first, side_by_side, beta, self.activation)
        return Fit(encoders, {"hidden": self.hidden, "penalty": self.penalty})

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if self.fitness == "loo":
            raise UserError.of("modelling.no_quick_loo", about="fitness")
        nodes = self.given_nodes(len(data)) or NODES
        check_weights(nodes, data.schema.features + (self.layers - 1) * (nodes + 1))

    def memory(self, rows: int, features: int, population: int) -> int:
        nodes = self.given_nodes(rows) or NODES
        return 8 * nodes * (6 * rows + 10 * population * (features + self.layers * nodes))

    def effort(self, rows: int, evaluations: int) -> float:
        return (30 + evaluations) * (200 + rows * self.layers / 2)

    def _encoded(self, x: Floats, vector: Floats) -> tuple[list[Floats], Floats]:
        """Each layer's βᵀ, and the last one's outputs."""
        layers = []
        for _ in range(self.layers):
            own, vector = np.split(vector, [int(self.hidden) * (x.shape[1] + 1)])
            h = network.hidden_layer(x, *network.decode(own, x.shape[1]), self.activation)
            layers.append(_ridge(h, x, ENCODING_RIDGE).T)
            x = ACTIVATIONS[self.activation](x @ layers[-1])
        return layers, x


def _ridge(h: Floats, y: Floats, ridge: float) -> Floats:
    return np.linalg.solve(h.T @ h + ridge * np.eye(h.shape[1]), h.T @ y)
