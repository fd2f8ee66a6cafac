"""What a model is given to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import Preparation
from mhbench.data.splitters import Split, Splitter
from mhbench.seeds import stream


@dataclass(frozen=True, eq=False)
class Training:
    """Prepared training rows. Test rows never get this far."""

    data: Dataset
    x: Floats
    """Filled, one-hot encoded and scaled."""
    y: Floats
    """Scaled targets, or a column of ±1 per class."""
    preparation: Preparation
    splitter: Splitter
    seed: int
    threads: int = 1
    """How many threads may be used. No result may depend on it."""
    weights: Floats | None = None
    """How much each row counts, if not all alike."""

    @property
    def classifies(self) -> bool:
        return bool(self.data.schema.classes)

    @property
    def unit(self) -> float:
        """Turns a scaled error into the target's units; 1 for classes and for several targets."""
        return float(self.preparation.y_span[0]) if self.y.shape[1] == 1 else 1.0

    @property
    def flat_y(self) -> Floats:
        """scikit-learn wants a single target as a vector."""
        return self.y[:, 0] if self.y.shape[1] == 1 else self.y

    @property
    def roots(self) -> Floats:
        """A column to multiply rows by, which turns least squares into weighted least squares."""
        return np.sqrt(np.ones(len(self.y)) if self.weights is None else self.weights)[:, None]

    @property
    def feature_names(self) -> list[str]:
        """A name for each column of `x`."""
        return self.preparation.names(self.data.schema)

    def rng(self, purpose: str) -> np.random.Generator:
        return stream(self.seed, purpose)

    @property
    def random_state(self) -> int:
        """The seed for a library's estimator."""
        return int(self.rng("reference").integers(2**32))

    def sample(self, rows: Ints, most: int) -> Ints:
        """At most so many of these rows, in their order."""
        return np.sort(self.rng("sample").permutation(rows)[:most])

    def at_most(self, count: int) -> Self:
        """These rows, or of more a sample, which is the same for every method of a run."""
        rows = np.arange(len(self.y))
        return self.take(self.sample(rows, count)) if len(rows) > count else self

    def take(self, rows: Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        data = self.data.take(rows)
        return replace(self, data=data, x=self.x[rows], y=self.y[rows], weights=weights)

    def features_of(self, inputs: Bools) -> Bools:
        """Which columns of `x` come from these of `Schema.inputs`: all their levels and lags."""
        return inputs[self.preparation.input_places(self.data.schema)]

    def only(self, inputs: Bools) -> Self:
        """With the other inputs muted, for these rows and for any that are predicted later."""
        kept, preparation = self.features_of(inputs), self.preparation
        muting = replace(preparation, x_factor=preparation.x_factor * kept)
        return replace(self, x=self.x * kept, preparation=muting)

    def outputs(self, predictor: Any, rows: Ints) -> Floats:
        return self.preparation.shaped(predictor.predict(self.x[rows]), len(rows))

    def folds(self, fitness: str = "cv") -> list[Split]:
        """Pairs of rows to fit and rows to score; the same for every method of a run."""
        if fitness == "train":
            return [(np.arange(len(self.y)),) * 2]
        if fitness == "holdout":
            return [self.splitter.hold_out(self.data, 0.2, self.rng("folds"))]
        if fitness == "loo":
            group = self.splitter.groups(self.data)
            return [(np.flatnonzero(group != g), np.flatnonzero(group == g)) for g in set(group)]
        return self.splitter.inner(self.data, self.rng("folds"))

    def fitness(self, outputs: Sequence[Floats], scored: Sequence[Ints]) -> float:
        """The fitness of each fold's outputs for its scored rows."""
        return float(self.fitnesses([each[np.newaxis] for each in outputs], scored)[0])

    def fitnesses(self, outputs: Sequence[Floats], scored: Sequence[Ints]) -> Floats:
        """The same of several candidates. A fold's outputs are (candidates, rows, outputs)."""
        errors = [out - self.y[rows] for out, rows in zip(outputs, scored, strict=True)]
        if not self.classifies:
            by_fold = np.hstack([np.sqrt((each**2).mean(axis=1)) for each in errors])
            return self.unit * by_fold.mean(axis=1)
        rows = np.concatenate(scored)
        weights = self.roots[rows, 0] ** 2
        wrong = (np.hstack(outputs).argmax(axis=2) != self.y[rows].argmax(axis=1)) @ weights
        mse = np.mean(weights[:, None] * np.hstack(errors) ** 2, axis=(1, 2)) / weights.mean()
        return error_rate(wrong, mse, weights.sum())


def balancing(data: Dataset) -> Floats | None:
    """Weights with a mean of 1, and the same total for every class."""
    if not data.schema.classes:
        return None
    _, label, counts = np.unique(data.y[:, 0], return_inverse=True, return_counts=True)
    return len(data) / (len(counts) * counts[label])


def error_rate(wrong: Any, mse: Any, rows: float) -> Any:
    """The share of wrong rows, with ties broken by a term worth under a hundredth of one row."""
    return (wrong + 0.01 * mse / (1 + mse)) / rows
