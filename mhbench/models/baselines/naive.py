"""The forecasts that take no learning, and that any other has to beat."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import Past
from mhbench.data.preparation import latest, leaves_range, trending
from mhbench.data.series import pairs
from mhbench.data.series.seasons import period_of, periods_of
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit, Forecaster, Model
from mhbench.models.baselines.linear import Plane
from mhbench.models.training import Training
from mhbench.words import in_both


@dataclass(frozen=True, eq=False)
class Repeating(Forecaster):
    """What the series did a whole number of periods earlier; where that is unknown, its latest."""

    period: int
    of_changes: np.ndarray
    """For each target, whether its change is repeated instead of its level."""

    kind: ClassVar[str] = "repeating"

    def forecast(self, schema: Schema, x: Floats, past: Past) -> Floats:
        now = x[:, [latest(schema, name) for name in schema.targets]]
        cycles = (past.ahead + self.period - 1) // self.period
        origins = past.origins - cycles * self.period
        start, end = (
            past.history.at(steps)[:, schema.target_places]
            for steps in (origins, origins + past.ahead)
        )
        repeated = np.where(self.of_changes, now + end - start, end)
        return np.where(np.isnan(repeated), now, repeated)


@dataclass(frozen=True)
class Persistence(Model):
    """The latest known value of a series: a change of zero."""

    name = "persistence"
    label = "Persistence"
    naive = weighs = True
    saved_as = Plane

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes", "yes")

    def fit(self, training: Training) -> Fit:
        if training.classifies:
            return Fit(Repeating(1, np.zeros(1, bool)), probabilistic=True)
        weights = np.zeros((training.x.shape[1], training.y.shape[1]))
        return Fit(Plane(weights, -training.preparation.y_offset / training.preparation.y_span))

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if not data.schema.lags:
            raise UserError.of("modelling.persistence_needs_lags", about="lags")

    def joins(self, train: Dataset) -> bool:
        return bool(train.history)

    def effort(self, rows: int, evaluations: int) -> float:
        return rows


@dataclass(frozen=True)
class Mean(Model):
    """The mean of a series' training rows."""

    name = "mean"
    label = "Mean"
    naive = weighs = True
    saved_as = Plane

    def __post_init__(self) -> None:
        object.__setattr__(self, "changes", "no")

    def fit(self, training: Training) -> Fit:
        weights = np.zeros((training.x.shape[1], training.y.shape[1]))
        return Fit(Plane(weights, training.y.mean(axis=0)), probabilistic=True)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        require_series(self.name, data)

    def joins(self, train: Dataset) -> bool:
        """A series that climbs or wanders has no mean to return to."""
        is_steady = trending(train, "auto").isdisjoint(train.schema.targets)
        return bool(train.history and is_steady and not train.schema.classes)

    def effort(self, rows: int, evaluations: int) -> float:
        return rows


class Seasonal(Model):
    """The value one season earlier; for a series that climbs, that season's change."""

    name = "seasonal"
    label = "Seasonal naive"
    naive = weighs = True
    saved_as = Repeating
    description = in_both("models.seasonal")

    def fit(self, training: Training) -> Fit:
        data = training.data
        assert data.history
        climbs = map(leaves_range, data.history.values[:, data.schema.target_places].T)
        of_changes = np.array([*climbs]) & (not training.classifies)
        best = Repeating(period_of(data.history, data.schema) or 1, of_changes)
        periods = periods_of(data.history, data.schema)
        # Where a model is given both the day and the week, so is the baseline that it must beat.
        if data.schema.is_framed and len(periods) > 1 and not data.schema.period:
            rows = pairs.of(data.history, data.schema, data.history.steps[0] + periods[1])
            rivals = (Repeating(period, of_changes) for period in periods)
            best = min(rivals, key=lambda rival: _error(rival, rows))
        return Fit(best, {"period": best.period}, probabilistic=True)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        require_period("seasonal", data, splitter)

    def joins(self, train: Dataset) -> bool:
        return bool(train.history and period_of(train.history, train.schema))

    def warm_up(self) -> None:
        """It needs nothing."""

    def effort(self, rows: int, evaluations: int) -> float:
        return rows


def _error(repeating: Repeating, rows: Dataset) -> float:
    assert rows.past
    errors = np.abs(repeating.forecast(rows.schema, rows.x, rows.past) - rows.y)
    return float(np.sum(errors > 0 if rows.schema.classes else errors / (rows.y.std(0) + 1e-300)))


def require_series(name: str, data: Dataset) -> None:
    if not data.history:
        raise UserError.of("modelling.needs_lags", about="lags", method=name)


def require_period(name: str, data: Dataset, splitter: Splitter) -> None:
    require_series(name, data)
    history = splitter.trainings(data)[0].history
    if not (history and period_of(history, data.schema)):
        raise UserError.of(
            "modelling.needs_season",
            about="period",
            method=name,
            name=data.name,
            horizon=data.schema.horizon,
        )
