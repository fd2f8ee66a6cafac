"""A trained method: the way from a file's rows to predictions."""

from dataclasses import dataclass

from mhbench.arrays import Floats
from mhbench.data.dataset import Schema
from mhbench.data.history import Past
from mhbench.data.preparation import NONE, Preparation
from mhbench.errors import UserError
from mhbench.models.base import Fit, Forecaster
from mhbench.models.fitted.calibration import Calibration
from mhbench.models.fitted.intervals import Intervals


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Everything needed to turn rows into predictions."""

    schema: Schema
    preparation: Preparation
    fit: Fit
    calibration: Calibration | None = None
    intervals: Intervals | None = None

    def predict(self, x: Floats, past: Past | None = None) -> Floats:
        """Targets in their own units, or class indices, for rows like `Dataset.x` and `.past`."""
        return self.preparation.targets(x, self.outputs(x, past))

    def predict_proba(self, x: Floats, past: Past | None = None) -> Floats:
        """A column for each class of `schema.classes`."""
        if not self.calibration:
            raise UserError.of("modelling.no_probabilities")
        return self.calibration.probabilities(self.outputs(x, past))

    def outputs(self, x: Floats, past: Past | None = None) -> Floats:
        predictor = self.fit.predictor
        if isinstance(predictor, Forecaster):
            assert past
            return self.preparation.outputs(x, predictor.forecast(self.schema, x, past))
        return self.preparation.shaped(predictor.predict(self.preparation.inputs(x)), len(x))

    @property
    def models_changes(self) -> bool:
        return bool((self.preparation.anchors != NONE).any())
