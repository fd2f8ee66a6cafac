"""The BP network: a search finds the starting weights, and gradients then train them."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

import numpy as np
import scipy  # SciPy loads its parts on first use.
from annotated_types import Gt

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit
from mhbench.models.baselines.linear import best_setting
from mhbench.models.common.standardized import Standardized
from mhbench.models.elm import HiddenLayer, check_weights, network
from mhbench.models.elm.network import ACTIVATIONS, Network, unstandardized
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective
from mhbench.words import in_both

DECAYS = (0.001, 0.01, 0.1, 1.0, 10.0)
SLOPES = {
    "sigmoid": lambda z, h: h * (1 - h),
    "relu": lambda z, h: z > 0,
    "tanh": lambda z, h: 1 - h**2,
    "sine": lambda z, h: np.cos(z),
}


@dataclass(frozen=True)
class BP(HiddenLayer, TunableModel):
    """A one-layer network trained by gradients, whose starting weights a search chooses."""

    name = "bp"
    label = "BP"
    budget = 3000
    weighs = True
    citations = ("rumelhart1986",)
    description = in_both("models.bp")

    iterations: Annotated[int, Gt(0)] = 300

    def settled(self, training: Training) -> Self:
        return replace(self, hidden=self._nodes(*training.x.shape))

    def criterion(self, data: Dataset) -> str:
        """Weights are scored as they stand, so folds would leave nothing out."""
        return "start"

    def space(self, training: Training) -> Space:
        inputs, outputs, nodes = training.x.shape[1], training.y.shape[1], int(self.hidden)
        return Space(weights=Real(-1, 1, size=nodes * (inputs + 1) + (nodes + 1) * outputs))

    def objective(self, training: Training, space: Space) -> Objective:
        x, y = Standardized.of(training.x), Standardized.of(training.y)
        rows = [np.arange(len(training.y))]

        def fitness(vector: Floats) -> float:
            outputs = self.network(vector, x.values.shape[1]).predict(x.values)
            return training.fitness([y.restore(outputs)], rows)

        return lambda population: [fitness(vector) for vector in population]

    def fit_with(self, training: Training, weights: Floats) -> Fit:
        x, y = Standardized.of(training.x), Standardized.of(training.y)

        def trained(decay: float, rows: Ints) -> Network:
            given = x.values[rows], y.values[rows], training.roots[rows] ** 2, decay
            limits = {"maxiter": self.iterations}
            found = scipy.optimize.minimize(
                self.loss, weights, given, "L-BFGS-B", jac=True, options=limits
            )
            return unstandardized(self.network(found.x, x.values.shape[1]), x, y)

        decay = best_setting(training, trained, DECAYS)
        chosen = {"hidden": self.hidden, "decay": decay}
        return Fit(trained(decay, np.arange(len(training.y))), chosen)

    def network(self, vector: Floats, inputs: int) -> Network:
        """The vector is an ELM's, then the output weights node by node, then their biases."""
        nodes = int(self.hidden)
        first, second = np.split(vector, [nodes * (inputs + 1)])
        second = second.reshape(nodes + 1, -1)
        return Network(*network.decode(first, inputs), second[:-1], self.activation, second[-1])

    def loss(
        self, vector: Floats, x: Floats, y: Floats, weights: Floats, decay: float
    ) -> tuple[float, Floats]:
        """Half of the squared error plus the decay on all but the biases, and its gradient."""
        net = self.network(vector, x.shape[1])
        z = x @ net.weights + net.biases
        h = ACTIVATIONS[self.activation](z)
        errors = h @ net.beta + net.intercept - y
        pull = weights * errors
        back = pull @ net.beta.T * SLOPES[self.activation](z, h)
        value = np.vdot(pull, errors) + decay * (np.sum(net.weights**2) + np.sum(net.beta**2))
        first = back.T @ x + decay * net.weights.T, back.sum(axis=0)
        second = h.T @ pull + decay * net.beta, pull.sum(axis=0)
        return value / 2, np.concatenate([*first, *second], axis=None)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if self.activation not in SLOPES:
            raise UserError.of("modelling.no_gradient", about="activation")
        check_weights(self._nodes(len(data), data.schema.features), data.schema.features)

    def memory(self, rows: int, features: int, population: int) -> int:
        return 8 * self._nodes(rows, features) * (8 * rows + (40 + 10 * population) * features)

    def effort(self, rows: int, evaluations: int) -> float:
        return (evaluations + 30 * self.iterations) * (30 + rows / 10)

    def _nodes(self, rows: int, inputs: int) -> int:
        """By default Kolmogorov's 2d + 1, the scripts' usual rule, up to 30."""
        return self.given_nodes(rows) or min(2 * inputs + 1, 30)
