"""A model whose inputs are components."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset
from mhbench.data.splitters import distinct
from mhbench.models.base import ALL, OnSums
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.kernels.sums import KernelSum
from mhbench.models.reduction.kinds import Reduction
from mhbench.models.training import Training


@dataclass(frozen=True, eq=False)
class Reduced(OnSums):
    projection: KernelSum
    model: Pipeline

    kind: ClassVar[str] = "reduced"

    def predict(self, x: Floats) -> Floats:
        return self._of_scores(self.projection.predict(x))

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        return self.projection.sums(x, features)

    def of_sums(self, sums: Floats) -> Floats:
        return self._of_scores(self.projection.of_sums(sums))

    def _of_scores(self, scores: Floats) -> Floats:
        return (self.model.outputs if self.model.schema.classes else self.model.predict)(scores)


def fit(
    reduction: Reduction, training: Training, fit_table: Callable[[Dataset], Pipeline]
) -> Pipeline:
    data, (projection, shares) = training.data, reduction.fit(training)
    # Equal rows must stay equal to the last digit, or the validation folds would part them.
    _, first, same = np.unique(distinct(training.x), return_index=True, return_inverse=True)
    scores = projection.predict(training.x[first])[same]
    # The inner model scales the targets, so that its fitness is in their own units.
    count = data.y.shape[1]
    preparation = replace(training.preparation, y_offset=np.zeros(count), y_span=np.ones(count))
    y = data.y if training.classifies else preparation.outputs(data.x, data.y)
    columns = tuple(Column(f"PC{number + 1}") for number in range(scores.shape[1]))
    schema = replace(data.schema, columns=columns)
    model = fit_table(replace(data, schema=schema, x=scores, y=y, history=None))
    whole = replace(
        model.fit,
        predictor=Reduced(projection, model),
        chosen=model.fit.chosen | {"components_kept": len(columns)},
        arrays=model.fit.arrays | {"variance_shares": shares},
        refit=None,
        selected=None,
    )
    return Pipeline(data.schema, preparation, whole, model.calibration)
