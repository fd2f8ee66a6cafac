"""What every kind of model is given, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data import splits
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import Preparation
from mhbench.options import ModelOptions
from mhbench.seeds import stream
from mhbench.task import Result

Role = Literal["search", "random", "untuned", "gradient", "reference"]
"""A method's part in a comparison. Only `search` and `random` are within the equal budget."""


@dataclass(frozen=True, eq=False)
class Training:
    """Prepared training rows. Test rows never get this far."""

    data: Dataset
    x: Floats
    """Filled, one-hot encoded and scaled."""
    y: Floats
    """Scaled targets, or a column of ±1 per class."""
    preparation: Preparation
    options: ModelOptions
    seed: int
    threads: int = 1
    """How many threads may be used. No result may depend on it."""

    @property
    def classifies(self) -> bool:
        return bool(self.data.schema.classes)

    @property
    def unit(self) -> float:
        """Turns a scaled error into the target's units; 1 for classes and for several targets."""
        return float(self.preparation.y_span[0]) if self.y.shape[1] == 1 else 1.0

    def rng(self, purpose: str) -> np.random.Generator:
        return stream(self.seed, purpose)

    def folds(self, fitness: str = "cv") -> list[tuple[Ints, Ints]]:
        """Pairs of rows to fit and rows to score; the same for every method of a run."""
        if fitness == "train":
            return [(np.arange(len(self.y)),) * 2]
        if fitness == "holdout":
            return [splits.hold_out(self.data, 0.2, self.rng("folds"))]
        return splits.folds(self.data, self.rng("folds"))

    def fitness(self, outputs: Sequence[Floats], scored: Sequence[Ints]) -> float:
        """The fitness of each fold's outputs for its scored rows."""
        errors = [out - self.y[rows] for out, rows in zip(outputs, scored, strict=True)]
        if not self.classifies:
            return self.unit * float(np.mean([np.sqrt((e**2).mean(axis=0)) for e in errors]))
        actual = self.y[np.concatenate(scored)].argmax(axis=1)
        wrong = np.sum(np.concatenate(outputs).argmax(axis=1) != actual)
        return float(error_rate(wrong, np.mean(np.concatenate(errors) ** 2), len(actual)))


def error_rate(wrong: Any, mse: Any, rows: int) -> Any:
    """The share of wrong rows, with ties broken by a term worth under a hundredth of one row."""
    return (wrong + 0.01 * mse / (1 + mse)) / rows


class Predictor(Protocol):
    """A frozen dataclass of arrays, numbers and strings, so that it is stored without pickle."""

    def predict(self, x: Floats) -> Floats:
        """Outputs shaped like `Training.y`, for inputs prepared like `Training.x`."""


@dataclass(frozen=True, eq=False)
class Fit:
    predictor: Predictor
    search: Result | None = None
    chosen: dict[str, Any] = field(default_factory=dict)
    """What was settled while fitting, such as `hidden`; each becomes a column of runs.csv."""


class Learner(Protocol):
    """A way of fitting a model, such as WOA on an ELM, or a random forest."""

    def fit(self, training: Training) -> Fit: ...


class Space(Protocol):
    """A model whose parameters any optimizer can search, built from a `Training`."""

    budget: ClassVar[int]
    """The default number of evaluations."""
    settings: ClassVar[tuple[str, ...]]
    """The options that only this model reads."""
    lower: Floats
    upper: Floats

    def __init__(self, training: Training) -> None: ...

    def __call__(self, population: Floats) -> Floats:
        """The fitness of each row."""

    def untuned(self) -> Floats | None:
        """The vector of the model without a search; None for one random draw."""

    def fit(self, vector: Floats) -> Fit:
        """This vector's model, refitted on all training rows."""

    @staticmethod
    def memory(rows: int, inputs: int, options: ModelOptions) -> int:
        """The bytes that one run needs at its peak."""
