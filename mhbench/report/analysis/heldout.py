"""The test over test rows, for runs that share them: which loss it takes, and in what units."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mhbench import metrics
from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import latest
from mhbench.data.splitters import Splitter
from mhbench.report.analysis.names import METRICS
from mhbench.report.parts.best import as_loss
from mhbench.stats.rows import FEWEST_STRETCHES, Rows
from mhbench.stats.significance import DIGITS, Estimate
from mhbench.study.pooling import Runs, scored_rows
from mhbench.study.record import TEST, TRAIN

LOSSES: dict[str, Callable[[Floats, Floats], Floats]] = {
    **dict.fromkeys(("mse", "rmse", "nrmse", "r2", "nse"), lambda y, p: (p - y) ** 2),
    "mae": lambda y, p: np.abs(p - y),
    "mape": lambda y, p: 100 * np.abs(p / y - 1),
    "smape": lambda y, p: 200 * np.abs(p - y) / np.where(y == p, 1, np.abs(y) + np.abs(p)),
    "accuracy": lambda y, p: 1.0 * (p != y),
}
"""The loss at a row, for each metric that follows from the mean of one. Others get a jackknife."""
ROOTS = ("rmse", "nrmse")


@dataclass(frozen=True, eq=False)
class Losses:
    """A method's runs, reduced so that memory does not grow with runs times rows."""

    by_row: Floats
    """(rows, targets): the mean over the runs that tested the row; NaN if none did."""
    errors: Floats
    """The same of its errors, with their signs; for classes, of its mistakes."""
    by_run: pd.DataFrame
    """A row per run's number, a column per target: the sum over its test rows."""
    weights: Floats
    """For each target, one over its variance for R², one over its range for NRMSE, or else 1."""
    units: Ints
    """As `Rows` takes them; for a jackknife they are its blocks."""


@dataclass(frozen=True, eq=False)
class RowTest:
    data: Dataset
    splitter: Splitter
    metric: str
    """Without its side, such as `rmse`."""
    column: int | None = 0
    """The target; None for several together."""

    @property
    def name(self) -> str:
        if self.metric not in LOSSES:
            return "jackknife"
        return "diebold" if self.splitter.ordered else "paired"

    def of_pairs(self, methods: Iterable[Runs]) -> Callable[[int, int], Estimate]:
        """What gives one method's gain over another, by their places, in the metric's units."""
        losses = [self._losses(runs) for runs in methods]
        return lambda first, second: self._gain(losses[first], losses[second])

    def _losses(self, records: Runs) -> Losses:
        columns = slice(None) if self.column is None else [self.column]
        y, (labels, horizon) = self.data.y[:, columns], _dependence(self.data, self.splitter)
        total, count, by_run, weights = np.zeros_like(y), np.zeros((len(y), 1)), {}, []
        errors, units = np.zeros_like(y), labels.copy()
        rmse, mse = np.zeros((2, *y.shape))
        for run, record in records:
            test = np.flatnonzero(record["sides"] == TEST)
            predicted = record["predicted"][test][:, columns]
            errors[test] += _errors(self.data, y[test], predicted)
            if self.metric in LOSSES:
                loss = LOSSES[self.metric](y[test], predicted)
            else:
                scored = scored_rows(record)
                blocks = Rows.of(labels[scored], horizon).blocks()
                said = METRICS[self.metric].read(record.arrays, self.column or 0)
                loss = _jackknife(self.metric, blocks, y[scored, 0], said[scored])
                loss = loss[np.isin(scored, test), None]
                units[scored] = scored[0] + blocks.units
            total[test] += loss
            count[test] += 1
            if self.metric in ROOTS:
                rmse[test] += np.sqrt(loss.mean(axis=0))
                mse[test] += loss.mean(axis=0)
            by_run[run] = loss.sum(axis=0)
            weights.append(1 / self._scale(y[test], y[record["sides"] == TRAIN]))
        # Tables give the mean of the runs' RMSEs, which is below the root of their mean MSE.
        total *= np.divide(rmse**2, count * mse, out=np.ones_like(mse), where=mse > 0)
        by_row, errors = np.array([total, errors]) / np.where(count, count, np.nan)
        sums = pd.DataFrame(list(by_run.values()), list(by_run))
        return Losses(by_row, errors, sums, np.mean(weights, axis=0), units)

    def _gain(self, first: Losses, second: Losses) -> Estimate:
        test = np.flatnonzero(~np.isnan(first.by_row + second.by_row).any(axis=1))
        if not len(test):
            return Estimate(np.nan)
        a, b, weights = first.by_row[test], second.by_row[test], first.weights
        if self.metric in ROOTS:
            roots = np.sqrt(a.mean(axis=0)) + np.sqrt(b.mean(axis=0))  # b − a = (√b − √a)(√a + √b)
            weights = weights / np.where(roots, roots, 1) / len(roots)
        gain = np.where(np.isclose(a, b, 10.0**-DIGITS, 0), 0, b - a) @ weights
        runs = (second.by_run - first.by_run).dropna() @ weights / len(test)
        # A fold's runs differ by their seeds alone; between folds, the rows differ too.
        seeds = (runs.groupby(self.splitter.fold).sem() ** 2).sum()
        labels, horizon = _dependence(self.data, self.splitter)
        rows, moments = (Rows.of(each[test], horizon) for each in (first.units, labels))
        if not horizon:
            return rows.mean(gain, seeds)
        stretches = min(map(moments.stretches, first.errors[test].T, second.errors[test].T))
        found = rows.mean(gain, seeds, stretches)
        if self.metric not in LOSSES or self.data.schema.classes or np.isnan(found.error):
            return found
        return found._replace(p_of_sign=rows.p_of_ratio(a @ weights, b @ weights, found.df))

    def _scale(self, tested: Floats, trained: Floats) -> Floats:
        scale = np.ones(tested.shape[1])
        if self.metric in ("r2", "nse", "nrmse"):
            scale = np.ptp(trained, axis=0) if self.metric == "nrmse" else tested.var(axis=0)
        return np.where(scale, scale, 1)


def _errors(data: Dataset, actual: Floats, predicted: Floats) -> Floats:
    return 1.0 * (predicted != actual) if data.schema.classes else predicted - actual


def _dependence(data: Dataset, splitter: Splitter) -> tuple[Ints, int | None]:
    """A label that dependent rows share, and the horizon if they are in time order."""
    if not splitter.ordered:
        return splitter.groups(data), None
    # In time, rows with equal inputs are no repeats of one sample.
    labels = data.steps if data.groups is None else data.groups
    assert labels is not None
    return labels, data.schema.horizon


def standard_errors(
    data: Dataset, splitter: Splitter, test: Ints, arrays: Mapping[str, Floats]
) -> dict[str, float]:
    """How far a run's usual test scores could be off by the luck of these test rows."""
    known = metrics.CLASSIFICATION if data.schema.classes else metrics.REGRESSION
    labels, horizon = _dependence(data, splitter)
    rows, found = Rows.of(labels[test], horizon), {}
    blocks = rows.blocks()
    for i, target in enumerate(data.schema.targets):
        suffix = f"[{target}]" if data.y.shape[1] > 1 else ""
        actual, predicted = data.y[test, i], arrays["predicted"][test, i]
        values = {
            name: _jackknife(name, blocks, actual, metric.read(arrays, i)[test])
            for name, metric in known.items()
            if not metric.extra and (not metric.of_probabilities or "probabilities" in arrays)
        }
        if data.schema.lags and not data.schema.classes:
            three = np.array([actual, predicted, data.x[test, latest(data.schema, target)]])
            values["skill"] = _skill_jackknife(blocks, three)
        # A rough error is better than none here, since no verdict rests on it.
        stretches = rows.stretches(_errors(data, actual, predicted), 0 * actual)
        for name, each in values.items():
            mean = blocks.mean(each, stretches=max(stretches, FEWEST_STRETCHES))
            found[f"se_test_{name}{suffix}"] = mean.error
    return found


def _skill_jackknife(blocks: Rows, columns: Floats) -> Floats:
    return blocks.jackknife(lambda kept: metrics.skill(*columns[:, kept]))


def _jackknife(name: str, blocks: Rows, actual: Floats, predicted: Floats) -> Floats:
    score, best = METRICS[name].score, METRICS[name].best
    return blocks.jackknife(lambda kept: as_loss(score(actual[kept], predicted[kept]), best))
