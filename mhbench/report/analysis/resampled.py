"""The tests for new data where the runs draw their own splits of one table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.report.analysis.heldout import LOSSES
from mhbench.report.analysis.names import METRICS
from mhbench.report.parts.best import as_loss
from mhbench.stats import significance, splits
from mhbench.stats.rows import Rows
from mhbench.stats.significance import Estimate
from mhbench.study.pooling import Runs, scored_rows
from mhbench.study.record import TEST, TRAIN, Record

ROOTS = ("rmse", "nrmse")
MEANS = ("mse", "mae", "mape", "smape", "accuracy", *ROOTS)
"""These follow from a mean loss alone, so that no row is scored again for each block."""


@dataclass(frozen=True, eq=False)
class SplitTest:
    name: ClassVar[str] = "variance-components"

    losses: pd.DataFrame
    """A row per run's number, and a column per method."""
    test_ratio: float
    """Of test rows to training rows."""
    data: Dataset
    splitter: Splitter
    metric: str
    """Without its side, such as `rmse`."""
    column: int | None = 0
    """The target; None for several together."""

    def of_pairs(self, methods: Iterable[Runs]) -> Callable[[int, int], Estimate]:
        """What gives one method's gain over another, by their places, in the metric's units."""
        pulls = [{run: self._pulls(record) for run, record in runs} for runs in methods]

        def gain(first: int, second: int) -> Estimate:
            gains = _gains(self.losses, first, second)
            pulled = np.array([pulls[second][run] - pulls[first][run] for run in gains.index])
            draws = (gains.index.to_numpy() - 1) // self.splitter.folds
            return splits.by_variance_components(gains.to_numpy(), pulled, draws, self.test_ratio)

        return gain

    @cached_property
    def _blocks(self) -> Ints:
        """Each row's, which is the same in all runs."""
        return Rows.of(self.splitter.groups(self.data)).blocks().units

    def _pulls(self, record: Record) -> Floats:
        """By how much the run's loss falls without each block; 0 where that is not defined."""
        test = np.flatnonzero(record["sides"] == TEST)
        score = self._from_sums if self.metric in MEANS else self._scored_again
        with np.errstate(all="ignore"):
            *without, whole = score(record, test)
            return np.nan_to_num(whole - np.array(without), posinf=0, neginf=0)

    def _from_sums(self, record: Record, test: Ints) -> Floats:
        """The loss without each block in turn, and last with all of them."""
        columns = slice(None) if self.column is None else [self.column]
        y, blocks, count = self.data.y[:, columns], self._blocks[test], self._blocks.max() + 2
        by_row = LOSSES[self.metric](y[test], record["predicted"][test][:, columns])
        sums = np.array([np.bincount(blocks, each, count) for each in by_row.T]).T
        rows = len(test) - np.bincount(blocks, minlength=count)
        means = np.maximum(sums.sum(axis=0) - sums, 0) / rows[:, None]
        losses = np.sqrt(means) if self.metric in ROOTS else means
        ranges = np.ptp(y[record["sides"] == TRAIN], axis=0) if self.metric == "nrmse" else 1
        return np.mean(losses / np.where(ranges, ranges, 1), axis=1)

    def _scored_again(self, record: Record, test: Ints) -> Floats:
        """A pooled score is multiplied by its folds, each of which stands for all of them."""
        metric, column, scored = METRICS[self.metric], self.column or 0, scored_rows(record)
        actual, said = self.data.y[scored, column], metric.read(record.arrays, column)[scored]
        blocks = np.where(np.isin(scored, test), self._blocks[scored], -1)
        kept = (blocks != block for block in range(self._blocks.max() + 2))
        scores = [metric.score(actual[rows], said[rows]) if rows.any() else np.nan for rows in kept]
        folds = self.splitter.folds if "pooled" in record.arrays else 1
        return folds * as_loss(np.array(scores), metric.best)


@dataclass(frozen=True, eq=False)
class CorrectedTest:
    """The corrected resampled t-test, which reads no run's predictions."""

    name: ClassVar[str] = "nadeau-bengio"

    losses: pd.DataFrame
    test_ratio: float

    def of_pairs(self, methods: Iterable[Runs]) -> Callable[[int, int], Estimate]:
        return lambda first, second: splits.by_nadeau_and_bengio(
            _gains(self.losses, first, second).to_numpy(), self.test_ratio
        )


def _gains(losses: pd.DataFrame, first: int, second: int) -> pd.Series:
    """In each run that both methods finished."""
    both = losses.iloc[:, [first, second]].dropna()
    return pd.Series(significance.gains(*both.to_numpy(float).T), both.index, float)
