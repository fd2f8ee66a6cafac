"""Train on one split's training rows, then score: the only place that test rows reach."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mhbench import metrics
from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.series import pairs
from mhbench.data.splitters import Splitter
from mhbench.methods import forecasts, residuals
from mhbench.methods.method import Method
from mhbench.models.base import Forecaster
from mhbench.models.fitted import shuffling
from mhbench.models.fitted.exchanging import continuing, origins_for
from mhbench.models.fitted.intervals import Intervals
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.seeds import run_seed, stream

PREDICTIONS, FEWEST_SHUFFLED, MOST_SHUFFLED = 30_000, 30, 2000
"""Between those limits, as many test rows are shuffled as take so many predictions."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    data: Dataset
    train: Ints
    test: Ints
    model: Pipeline
    predicted: Floats
    """For every row of the dataset."""
    seconds: float
    seed: int
    probabilities: Floats | None = None

    @classmethod
    def of(
        cls, method: Method, data: Dataset, splitter: Splitter, run: int, seed: int, cores: int = 1
    ) -> "Evaluation":
        """One run of the study with this seed."""
        (train, test), own_seed = splitter.outer(data, run, seed), run_seed(seed, run)
        start = time.perf_counter()
        model = method.fit(data.take(train), splitter, own_seed, cores)
        seconds = time.perf_counter() - start
        predicted = model.predict(data.x, data.past)
        if not np.isfinite(predicted).all():
            raise FloatingPointError("The model predicts values that are not finite numbers.")
        if method.interval and not data.schema.classes:
            held = residuals.held_out(method, data.take(train), splitter, own_seed, cores)
            model = replace(model, intervals=Intervals.of(held, data.take(train), method.interval))
        probabilities = model.predict_proba(data.x, data.past) if data.schema.classes else None
        return cls(data, train, test, model, predicted, seconds, own_seed, probabilities)

    @cached_property
    def arrays(self) -> dict[str, Floats]:
        """What it says of the rows, by the names in a run's record."""
        found = {"predicted": self.predicted, "probabilities": self.probabilities}
        if intervals := self.model.intervals:
            test = self.data.take(self.test)
            found["bounds"] = self.model.bounds(
                self.model.said_of(test), intervals.levels, test.past
            )
        return {name: array for name, array in found.items() if array is not None}

    def scores(self) -> dict[str, float]:
        """Train and test metrics, the usual ones first. Several targets get a set each."""
        schema, y = self.data.schema, self.data.y
        table = metrics.CLASSIFICATION if schema.classes else metrics.REGRESSION
        sides = {"train": self.train, "test": self.test}
        suffixes = [f"[{name}]" for name in schema.targets] if y.shape[1] > 1 else [""]
        scores = {
            f"{side}_{name}{suffix}": metric.score(y[rows, i], metric.read(self.arrays, i)[rows])
            for extra in (False, True)
            for i, suffix in enumerate(suffixes)
            for side, rows in sides.items()
            for name, metric in table.items()
            if metric.extra == extra
        }
        if schema.lags and not schema.classes:
            scores |= forecasts.scores(self.data, self.predicted, sides, suffixes)
        scores |= self._interval_scores(suffixes)
        if y.shape[1] > 1:
            errors = {side: self._error(rows, self.predicted[rows]) for side, rows in sides.items()}
            return {f"{side}_nrmse": float(error) for side, error in errors.items()} | scores
        return scores

    def _interval_scores(self, suffixes: list[str]) -> dict[str, float]:
        if not (intervals := self.model.intervals):
            return {}
        actual, bounds, found = self.data.y[self.test], self.arrays["bounds"], dict[str, float]()
        for k, level in enumerate(intervals.levels):
            for i, suffix in enumerate(suffixes):
                lower, upper = bounds[:, i, k].T
                own = metrics.of_interval(actual[:, i], lower, upper, level)
                ending = metrics.at_level(level, intervals.levels) + suffix
                found |= {f"test_{name}{ending}": value for name, value in own.items()}
        return found

    def importance(self) -> Floats:
        """How much the test error grows when an input is shuffled, all its columns together."""
        rng = stream(self.seed, "importance")
        most = np.clip(PREDICTIONS // len(self.data.schema.inputs), FEWEST_SHUFFLED, MOST_SHUFFLED)
        rows = rng.permutation(self.test)[:most]
        x, shuffled = self.data.x[rows], self._shuffled_outputs(rows, self._others(rows, rng))
        # A change is added to the true latest value: only what the model sees is shuffled.
        predicted = np.array([self.model.preparation.targets(x, each) for each in shuffled])
        return self._error(rows, predicted) - self._error(rows, self.predicted[rows])

    def _others(self, rows: Ints, rng: np.random.Generator) -> Dataset:
        """These rows shuffled; of whole forecasts, the same steps from any origins."""
        data = self.data
        if data.ahead is None:
            return data.take(rng.permutation(rows))
        assert data.history
        ahead, origins, offered = data.ahead[rows], np.empty_like(rows), np.unique(data.origins)
        for step, count in zip(*np.unique(ahead, return_counts=True), strict=True):
            origins[ahead == step] = origins_for(data, rng.permutation(offered), step, count)
        return pairs.at(data.history, data.schema, origins, ahead)

    def _shuffled_outputs(self, rows: Ints, others: Dataset) -> Iterator[Floats]:
        """The outputs for these rows, with each input in turn taken from the other rows."""
        model, schema, past = self.model, self.data.schema, self.data.past
        own, other = self.data.x[rows], others.x
        if past and others.past and isinstance(model.fit.predictor, Forecaster):
            for place, name in enumerate(schema.inputs):
                # Several targets have one past between them.
                together = schema.target_places if name in schema.targets else [place]
                its = others.past if name in schema.targets else past.take(rows)
                mixed = np.where(np.isin(schema.input_places, together), other, own)
                yield model.outputs(continuing(model, mixed, its), its)
            return
        # Each feature comes from one input, so the rows need to be prepared only once.
        own, other = model.preparation.inputs(own), model.preparation.inputs(other)
        # An input's features are adjacent.
        edges = model.preparation.input_places(schema).searchsorted(range(len(schema.inputs) + 1))
        for outputs in shuffling.outputs(model.fit.predictor, own, other, edges):
            yield model.preparation.shaped(outputs, len(rows))

    def _error(self, rows: Ints, predicted: Floats) -> Any:
        """The error rate, the RMSE, or the mean of several targets' RMSEs over their ranges.

        A stack of predictions gets an error each.
        """
        y = self.data.y
        if self.data.schema.classes:
            return 1 - np.mean(predicted == y[rows], axis=(-2, -1))
        rmse = np.sqrt(np.mean((predicted - y[rows]) ** 2, axis=-2))
        ranges = np.ptp(y[self.train], axis=0) if y.shape[1] > 1 else np.ones(1)
        return np.mean(rmse / np.where(ranges > 0, ranges, 1), axis=-1)


def main_metric(data: Dataset) -> str:
    """The score that is tested and quoted unless the user names another."""
    if data.schema.classes:
        return "test_accuracy"
    return "test_nrmse" if len(data.schema.targets) > 1 else "test_rmse"
