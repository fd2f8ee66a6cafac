"""The ELM in plain NumPy (Huang, Zhu and Siew 2006): the definition that the kernel must match."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.base import ALL, OnSums
from mhbench.models.common.ridge import sigmoid
from mhbench.models.common.standardized import Standardized
from mhbench.models.training import Training

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "sigmoid": sigmoid,
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "sine": np.sin,
    "hardlim": lambda z: (z >= 0).astype(float),
}


@dataclass(frozen=True, eq=False)
class Network(OnSums):
    """One hidden layer and its output weights."""

    weights: Floats
    biases: Floats
    beta: Floats
    activation: str
    intercept: Floats | float = 0.0

    kind: ClassVar[str] = "network"
    matlab: ClassVar[str] = (
        "g = struct('sigmoid', @(z) 1 ./ (1 + exp(-z)), 'relu', @(z) max(z, 0), ...\n"
        "           'tanh', @tanh, 'sine', @sin, 'hardlim', @(z) double(z >= 0));\n"
        "out = feval(g.(activation), X * weights + biases) * beta + intercept;"
    )

    def predict(self, x: Floats) -> Floats:
        return np.concatenate([self.of_sums(self.sums(block)) for block in blocks(x)])

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        return x[:, features] @ self.weights[features]

    def of_sums(self, sums: Floats) -> Floats:
        return ACTIVATIONS[self.activation](sums + self.biases) @ self.beta + self.intercept


def blocks(rows: Floats, size: int = 4096) -> Iterator[Floats]:
    """Rows a block at a time, so that memory does not grow with rows × nodes."""
    return (rows[start : start + size] for start in range(0, max(len(rows), 1), size))


def decode(vector: Floats, inputs: int) -> tuple[Floats, Floats]:
    """W, as (inputs, nodes), and b. The vector holds W node by node, and then b."""
    nodes = len(vector) // (inputs + 1)
    return vector[:-nodes].reshape(nodes, inputs).T, vector[-nodes:]


def hidden_layer(x: Floats, weights: Floats, biases: Floats, activation: str) -> Floats:
    """H = g(XW + b)."""
    return ACTIVATIONS[activation](x @ weights + biases)


def output_weights(h: Floats, y: Floats, ridge: float, rows: int | None = None) -> Floats:
    """β = (HᵀH + λI)⁻¹HᵀY, by singular values, so that λ = 0 gives the pseudo-inverse."""
    r, nodes = _reduced(np.hstack([h, y])), h.shape[1]
    u, s, vt = _decompose(r[:, :nodes], rows or len(h))
    return vt.T * (s / (s**2 + ridge)) @ (u.T @ r[:, nodes:])


def fitness(h: Floats, training: Training, folds: list[tuple[Ints, Ints]], ridge: float) -> float:
    """Fit each fold's output weights, and score them on the rows that the fold leaves out."""
    weighted, y = h * training.roots, training.y * training.roots
    outputs = [h[scored] @ output_weights(weighted[fit], y[fit], ridge) for fit, scored in folds]
    return training.fitness(outputs, [scored for _, scored in folds])


def loo_fitness(h: Floats, training: Training, groups: Ints, ridge: float) -> float:
    """Leave each row out, together with its repeats, in closed form."""
    y = training.y
    u, s, _ = _decompose(h, len(h))
    leverage = (u**2 @ (s**2 / (s**2 + ridge)))[:, None]
    repeats, totals = group_totals(y, groups)
    slack = 1 - repeats * leverage
    outputs = (h @ output_weights(h, y, ridge) - leverage * totals) / np.maximum(slack, 1e-9)
    # These rows are fitted exactly, so the closed form is 0/0.
    for row in np.flatnonzero(slack < 1e-6):
        others = groups != groups[row]
        outputs[row] = h[row] @ output_weights(h[others], y[others], ridge)
    return training.fitness([outputs], [np.arange(len(y))])


def group_totals(y: Floats, groups: Ints) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the size of its group and the sum of the group's targets."""
    totals = np.column_stack([np.bincount(groups, column) for column in y.T])
    return np.bincount(groups)[groups, None], totals[groups]


def refit(vector: Floats, training: Training, activation: str, ridge: float) -> Network:
    """The vector's network, with β fitted on all training rows."""
    weights, biases = decode(vector, training.x.shape[1])
    nodes = len(biases)
    r = np.empty((0, nodes + training.y.shape[1]))
    for x, y, roots in zip(*map(blocks, (training.x, training.y, training.roots)), strict=True):
        h = hidden_layer(x, weights, biases, activation)
        r = _reduced(np.vstack([r, np.hstack([h, y]) * roots]))
    beta = output_weights(r[:, :nodes], r[:, nodes:], ridge, len(training.y))
    return Network(weights, biases, beta, activation)


def _reduced(rows: Floats) -> Floats:
    """The R of [H Y], which has few rows and the same least-squares solution."""
    return np.asarray(np.linalg.qr(rows, mode="r")) if len(rows) > rows.shape[1] else rows


def _decompose(h: Floats, rows: int) -> tuple[Floats, Floats, Floats]:
    """The SVD, without the singular values that rounding cannot tell from zero."""
    u, s, vt = np.linalg.svd(h, full_matrices=False)
    kept = s > max(s[0], 1) * max(rows, h.shape[1]) * np.finfo(float).eps
    return u[:, kept], s[kept], vt[kept]


def unstandardized(network: Network, x: Standardized, y: Standardized) -> Network:
    """The network for the original columns, from one that was trained on their scores."""
    weights = network.weights / x.spread[:, None]
    return Network(
        weights,
        network.biases - x.mean @ weights,
        network.beta * y.spread,
        network.activation,
        y.restore(np.asarray(network.intercept)),
    )
