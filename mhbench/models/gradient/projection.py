"""One network trained by variable projection (Golub and Pereyra 1973).

The output weights are solved exactly at every step, so the gradient needs no derivative of them.
Here a network's input weights are one array, (nodes, inputs + 1), with the biases last.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import sgesv
from scipy.optimize import minimize

from mhbench.arrays import Floats
from mhbench.models.elm.network import Network

SINGLE = np.float32
CORNER = 0.05
"""Within this of zero, |w| is rounded off so that it has a gradient."""


def _tanh(z: Floats, slope: Floats) -> None:
    np.subtract(1, np.square(np.tanh(z, out=z), out=slope), out=slope)


def _relu(z: Floats, slope: Floats) -> None:
    np.greater(np.maximum(z, 0, out=z), 0, out=slope)


def _sine(z: Floats, slope: Floats) -> None:
    np.cos(z, out=slope)
    np.sin(z, out=z)


LAYERS = {"tanh": _tanh, "relu": _relu, "sine": _sine}
"""Each overwrites the nodes' sums with their outputs, and its second array with their slopes."""


@dataclass(frozen=True, eq=False)
class Penalty:
    """What is added to the squared error."""

    inputs: Floats
    """The factor on each column of the input weights."""
    outputs: float
    """The factor on ‖β‖²."""
    sparse: bool
    """Whether input weights count by their size instead of their square."""

    def of(self, weights: Floats) -> tuple[float, Floats]:
        """Half of the input weights' part, and its gradient."""
        pull = weights * self.inputs
        if not self.sparse:
            return float(np.vdot(pull, weights)) / 2, pull
        size = np.sqrt(weights * weights + CORNER**2)
        return float((size @ self.inputs).sum()), pull / size


class Projection:
    """The penalised squared error on some rows, as a function of the input weights alone."""

    def __init__(self, x: Floats, y: Floats, nodes: int, activation: str) -> None:
        self.x = np.ascontiguousarray(np.c_[x, np.ones(len(x))].T, SINGLE)
        # Rows for H, for the intercept and for Y: one product gives the normal equations.
        self.table = np.vstack([np.ones((nodes + 1, len(x))), y.T], dtype=SINGLE)
        self.slope = np.empty_like(self.table[:nodes])
        self.activation = activation
        # This is the least ridge that single precision does not round away.
        self.jitter = 5e-7 * len(x)
        _, spreads, self.axes = np.linalg.svd(self.x.T, full_matrices=False)
        self.variances = spreads**2 / len(x)

    def solve(self, weights: Floats, ridge: float) -> tuple[Floats, Floats]:
        """The output weights, with the intercept last, and the residuals as (outputs, rows)."""
        nodes = len(weights)
        h, y = self.table[: nodes + 1], self.table[nodes + 1 :]
        LAYERS[self.activation](np.dot(weights, self.x, out=h[:-1]), self.slope)
        normal = h @ self.table.T
        normal.ravel()[:: len(self.table) + 1][:nodes] += ridge + self.jitter
        beta = sgesv(normal[:, : nodes + 1], normal[:, nodes + 1 :])[2]
        return beta, np.dot(beta.T, h) - y

    def network(self, weights: Floats, penalty: Penalty) -> Network:
        beta, weights = self.solve(weights, penalty.outputs)[0].astype(float), weights.astype(float)
        return Network(weights[:, :-1].T, weights[:, -1], beta[:-1], self.activation, beta[-1])

    def loss(self, weights: Floats, penalty: Penalty) -> tuple[float, Floats]:
        """Half of the penalised squared error, and its gradient."""
        beta, residuals = self.solve(weights, penalty.outputs)
        value, gradient = penalty.of(weights)
        ridge = penalty.outputs + self.jitter
        for column, residual in zip(beta[:-1].T, residuals, strict=True):
            gradient += column[:, None] * (self.slope @ (self.x * residual).T)
            value += float(residual @ residual + ridge * (column @ column)) / 2
        return value, gradient

    def train(self, weights: Floats, penalty: Penalty, evaluations: int) -> Floats:
        """Better input weights. Steps are whitened, or correlated inputs would need many more."""
        floor = 0.1 * float(penalty.inputs.mean()) + 1e-5
        damped = (1 - np.sqrt(floor / (self.variances + floor)))[:, None] * self.axes
        start = weights.astype(SINGLE)

        def whiten(move: Floats) -> Floats:
            move = move.reshape(start.shape).astype(SINGLE)
            return move - move @ self.axes.T @ damped

        def loss(move: Floats) -> tuple[float, Floats]:
            value, gradient = self.loss(start + whiten(move), penalty)
            return value, whiten(gradient).ravel()

        limits = {"maxfun": evaluations, "ftol": 0, "gtol": 0}
        found = minimize(loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options=limits)
        return start + whiten(found.x)
