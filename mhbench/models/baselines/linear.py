"""The simplest models, which any other has to beat."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.splitters import Split
from mhbench.models.base import ALL, Fit, Model, OnSums, Predictor
from mhbench.models.common.standardized import Standardized
from mhbench.models.training import Training

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Plane(OnSums):
    weights: Floats
    intercept: Floats

    kind: ClassVar[str] = "plane"
    matlab: ClassVar[str] = "out = X * weights + intercept;"

    def predict(self, x: Floats) -> Floats:
        return self.of_sums(self.sums(x))

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        return x[:, features] @ self.weights[features]

    def of_sums(self, sums: Floats) -> Floats:
        return sums + self.intercept


class Linear(Model):
    """Least squares on standard scores, with as much of a ridge penalty as the folds ask for."""

    name = "linear"
    label = "Linear"
    citations = ("hoerl1970",)
    saved_as = Plane
    weighs = True

    @property
    def is_linear(self) -> bool:
        return True

    def fit(self, training: Training) -> Fit:
        x, penalties = Standardized.of(training.x), np.logspace(-6, 4, 21)

        def planes(rows: Ints) -> list[Plane]:
            # One SVD serves every penalty, and spares each worker the import of scikit-learn.
            part = training.take(rows)
            centre, level = (np.average(v, axis=0, weights=part.weights) for v in (part.x, part.y))
            u, s, vt = np.linalg.svd((part.x - centre) / x.spread * part.roots, full_matrices=False)
            along = u.T @ ((part.y - level) * part.roots)
            shrunk = s / (s**2 + penalties[:, None])
            slopes = (vt / x.spread).T @ (shrunk[..., None] * along)
            return [Plane(weights, level - centre @ weights) for weights in slopes]

        best = best_of(training, training.folds(), planes)
        return Fit(planes(np.arange(len(x.values)))[best], {"alpha": float(penalties[best])})

    def effort(self, rows: int, evaluations: int) -> float:
        return 30 * rows


def best_of(
    training: Training, folds: list[Split], candidates: Callable[[Ints], Sequence[Predictor]]
) -> int:
    """Which of the candidates, fitted on each fold in turn, has the best fitness."""
    outputs = [
        np.array([each.predict(training.x[scored]) for each in candidates(fitted)])
        for fitted, scored in folds
    ]
    return int(training.fitnesses(outputs, [scored for _, scored in folds]).argmin())


def best_setting(
    training: Training,
    build: Callable[[T, Ints], Predictor],
    settings: Sequence[T],
    most_rows: int = 5000,
) -> T:
    """The best setting, on as many folds as it takes to score about 300 rows."""
    folds = training.folds()[-int(np.ceil(1400 / len(training.y))) :]
    sampled = [(training.sample(fitted, most_rows), scored) for fitted, scored in folds]
    return settings[best_of(training, sampled, lambda rows: [build(s, rows) for s in settings])]
