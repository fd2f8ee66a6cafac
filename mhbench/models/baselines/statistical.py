"""What ETS and ARIMA share: each is estimated once, and then follows the series from any origin."""

import json
import warnings
from abc import abstractmethod
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import Past
from mhbench.data.series.seasons import period_of, periods_of
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit, Forecaster, Model
from mhbench.models.baselines.naive import require_series
from mhbench.models.common import choices
from mhbench.models.forecasting.grid import Grid
from mhbench.models.training import Training

FEWEST_VALUES = 12


@dataclass(frozen=True, eq=False)
class OfOneSeries(Forecaster):
    """Each target is forecast from its own past alone."""

    specs: str
    """A JSON list, with each target's model as plain numbers."""
    period: int

    @abstractmethod
    def continued(self, spec: dict[str, Any], values: Floats, origins: Ints, ahead: Ints) -> Floats:
        """The origins are places among the values, which have no gaps."""

    def forecast(self, schema: Schema, x: Floats, past: Past) -> Floats:
        grids = (Grid.of(past.history, place, self.period) for place in schema.target_places)
        return np.transpose(
            [
                self.continued(spec, grid.values, grid.at(past.origins), past.ahead)
                for spec, grid in zip(json.loads(self.specs), grids, strict=True)
            ]
        )


class Statistical(Model):
    naive = True

    @abstractmethod
    def spec_of(self, values: Floats, period: int) -> dict[str, Any]:
        """One series' model as plain numbers, with its `form` as it is usually written."""

    def fit(self, training: Training) -> Fit:
        history, schema = training.data.history, training.data.schema
        assert history
        period = period_of(history, schema) or 1
        period = period if period in periods_of(history, schema) else 1
        specs = []
        for place in schema.target_places:
            values = Grid.of(history, place, period).values
            # Most of the candidates do not suit the series, and statsmodels says so of each.
            with warnings.catch_warnings(record=True, action="ignore"):
                estimate = partial(self.spec_of, values, period)
                specs.append(choices.once(estimate, values, period, self.name))
        forms = "; ".join(spec["form"] for spec in specs)
        return Fit(self.saved_as(json.dumps(specs), period), {"form": forms})

    def check(self, data: Dataset, splitter: Splitter) -> None:
        require_series(self.name, data)
        if data.schema.classes:
            raise UserError.of("modelling.needs_numbers", about="methods", method=self.name)
        history = splitter.trainings(data)[0].history
        if history and len(history.steps) < FEWEST_VALUES:
            raise UserError.of("modelling.short_history", method=self.label, needed=FEWEST_VALUES)

    def warm_up(self) -> None:
        import statsmodels.tsa.api  # noqa: F401

    def effort(self, rows: int, evaluations: int) -> float:
        return 2e6
