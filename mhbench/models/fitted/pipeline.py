"""A trained method: the way from a file's rows to predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import History, Past
from mhbench.data.preparation import NONE, Preparation
from mhbench.errors import UserError
from mhbench.models.base import Fit, Forecaster
from mhbench.models.fitted.calibration import Calibration
from mhbench.models.fitted.intervals import Intervals
from mhbench.models.fitted.said import Said, signs_of
from mhbench.models.fitted.samples import Samples
from mhbench.models.forecasting.limits import Limits


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Everything needed to turn rows into predictions."""

    schema: Schema
    preparation: Preparation
    fit: Fit
    calibration: Calibration | None = None
    intervals: Intervals | None = None
    limits: Limits | None = None
    history: History | None = None
    """A kept model's own series, which goes before any file that continues it."""
    onward: tuple["Pipeline", ...] = ()
    """A kept model's models for the steps that it was not trained for. Any second one is for
    files that give later values of the drivers."""
    samples: Samples | None = None
    """A kept model's, unless it is of a series or of a format up to 3."""

    def predict(self, x: Floats, past: Past | None = None) -> Floats:
        """Targets in their own units, or class indices, for rows like `Dataset.x` and `.past`."""
        said = self.preparation.targets(x, self.outputs(x, past))
        if self.limits and past:
            return said.clip(*self.limits.ranges(past, self.schema.target_places))
        return said.clip(self.limits.least) if self.limits else said

    def predict_proba(self, x: Floats, past: Past | None = None) -> Floats:
        """A column for each class of `schema.classes`."""
        if not self.calibration:
            raise UserError.of("modelling.no_probabilities")
        return self.calibration.probabilities(self.outputs(x, past))

    def outputs(self, x: Floats, past: Past | None = None) -> Floats:
        predictor = self.fit.predictor
        if isinstance(predictor, Forecaster):
            assert past
            return predictor.outputs(self.schema, x, past, self.preparation)
        features = self.preparation.inputs(x)
        return self.preparation.shaped(predictor.predict(features), len(features))

    @property
    def models_changes(self) -> bool:
        return bool((self.preparation.anchors != NONE).any())

    def said(self, x: Floats, past: Past | None = None) -> Said:
        predicted, never = self.predict(x, past), np.zeros(len(x), int)
        is_free = np.ones(predicted.shape, bool)
        if self.limits and past:
            is_free = np.isinf(self.limits.ranges(past, self.schema.target_places)[1])
        when = (past.origins, past.ahead) if past else (never, never)
        signs = signs_of(self.schema, x, predicted, past)
        return Said(predicted, np.full(predicted.shape, np.nan), signs, is_free, *when)

    def said_of(self, data: Dataset) -> Said:
        """With its errors."""
        said = self.said(data.x, data.past)
        if data.steps is not None:
            said = replace(said, origins=data.origins, ahead=data.steps - data.origins)
        return replace(said, errors=data.y - said.predicted)

    def bounds(
        self, said: Said, levels: Sequence[float], past: Past | None, seen: Said | None = None
    ) -> Floats:
        """(rows, targets, levels, 2). Each row's width follows the errors known at its origin,
        among these rows and those that were `seen`."""
        assert self.intervals
        rows = Said.joined([said, seen]) if seen else said
        halves = self.intervals.half_widths(rows, levels, self.schema.horizon)
        middle = said.predicted[..., None, None]
        bounds = middle + np.moveaxis(halves, 0, -1)[: len(middle), ..., None] * [-1, 1]
        if self.limits and past:
            least, most = self.limits.ranges(past, self.schema.target_places)
            return bounds.clip(least[..., None, None], most[..., None, None])
        floor = np.where(self.intervals.never_negative, np.minimum(said.predicted, 0), -np.inf)
        return np.maximum(bounds, floor[..., None, None])
