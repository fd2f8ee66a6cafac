"""The problems that speed is measured on, and a plain NumPy ELM to measure against."""

from collections.abc import Callable
from timeit import repeat

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM
from mhbench.models.elm.objective import CompiledObjective
from mhbench.models.training import Training
from mhbench.task import Objective

Row = tuple[str, str]
"""A measure and its value."""

RIDGE = 1e-6
SIZES = {
    "small": (280, 7, 20),
    "usual": (721, 8, 30),
    "default": (721, 8, 100),
    "large": (6700, 4, 100),
}
"""Training rows, inputs and hidden nodes."""


def dataset(rows: int, inputs: int) -> Dataset:
    rng = np.random.default_rng(0)
    x = rng.random((rows, inputs))
    y = (
        np.sin(3 * x).sum(axis=1, keepdims=True)
        + x[:, :1] * x[:, 1:2]
        + rng.normal(0, 0.1, (rows, 1))
    )
    schema = Schema(tuple(Column(f"x{i}") for i in range(inputs)), ("y",))
    return Dataset("generated", schema, x, y, np.arange(rows))


def training(rows: int, inputs: int) -> Training:
    return ELM().prepare(dataset(rows, inputs), RandomSplit(), seed=0)


def compiled(training: Training, nodes: int) -> Objective:
    return CompiledObjective(training, nodes, "cv", "sigmoid", RIDGE)


def numpy_loop(training: Training, nodes: int) -> Callable[[Floats], Floats]:
    """The 5-fold fitness as a script would have it: each candidate is fitted on each fold."""
    x, y, penalty = training.x, training.y, RIDGE * np.eye(nodes)
    folds = [(x[fit], y[fit], x[held], y[held]) for fit, held in training.folds()]

    def fitness(vector: Floats) -> float:
        w, b = vector[:-nodes].reshape(nodes, -1).T, vector[-nodes:]
        errors = []
        for x_fit, y_fit, x_held, y_held in folds:
            h = 1 / (1 + np.exp(-(x_fit @ w + b)))
            beta = np.linalg.solve(h.T @ h + penalty, h.T @ y_fit)
            predicted = 1 / (1 + np.exp(-(x_held @ w + b))) @ beta
            errors.append(np.sqrt(np.mean((predicted - y_held) ** 2)))
        return training.unit * np.mean(errors)

    return lambda population: np.array([fitness(vector) for vector in population])


def seconds(call: Callable[..., object], *arguments: object, times: int = 5) -> float:
    """The quickest of a few calls."""
    return min(repeat(lambda: call(*arguments), number=1, repeat=times))


def friedman(rows: int, inputs: int) -> pd.DataFrame:
    """Friedman's first function, of five of the inputs."""
    rng = np.random.default_rng(rows)
    a, b, c, d, e, *_ = x = rng.random((inputs, rows))
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e + rng.normal(size=rows)
    return pd.DataFrame(x.T).add_prefix("x").assign(y=y)


def hourly_load(rows: int) -> pd.DataFrame:
    daily = 100 + 20 * np.sin(2 * np.pi * np.arange(rows) / 24)
    load = daily + friedman(rows, 8).y.rolling(5, min_periods=1).mean()
    return pd.DataFrame({"time": pd.date_range("2020", periods=rows, freq="h"), "load": load})
