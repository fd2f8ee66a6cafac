"""The one run that stands for a table, wherever a report shows single predictions.

The methods of a run share its test rows. Runs of their own would score them on different rows.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.stats.significance import DIGITS
from mhbench.study.record import TEST, Record

Samples = np.ndarray
"""Records of `row` in the user's file, `x` (see `axis`), `actual`, `predicted` and `error`."""


@dataclass(frozen=True)
class TypicalRun:
    outcome: DatasetOutcome
    number: int
    among: int
    """How many runs it was chosen from."""

    @classmethod
    def of(cls, outcome: DatasetOutcome) -> Self:
        """The run that orders the methods most as their means do.

        It is one of those that the most methods finished. Among equals, it is the one whose scores
        are nearest to the means.
        """
        scores, ours = outcome.matrix, _order(outcome.mean_losses)
        finished = scores.count(axis="columns")
        runs = scores.index[finished == finished.max()]
        # Each method is measured in its own deviations, so that an erratic one does not decide.
        distance = (((scores - scores.mean()) / scores.std()) ** 2).sum(axis="columns")

        def unlikeness(run: int) -> tuple[bool, float, float]:
            disorder = np.nansum(np.abs(_order(outcome.losses.loc[run]) - ours))
            return np.isnan(scores[outcome.reference][run]), disorder, round(distance[run], 9)

        return cls(outcome, int(min(runs, key=unlikeness)), len(runs))

    @property
    def labels(self) -> dict[str, str]:
        """The methods that finished it."""
        scores = self.outcome.matrix.loc[self.number].dropna()
        return {name: self.outcome.labels[name] for name in scores.index}

    @property
    def lead(self) -> str:
        """The reference method, or another if that did not finish it."""
        reference = self.outcome.reference
        return reference if reference in self.labels else next(iter(self.labels))

    def number_for(self, method: str) -> int:
        """Its own number if the method finished it, and otherwise the method's first run."""
        finished = self.outcome.matrix[method].dropna().index
        return self.number if self.number in finished else int(finished[0])

    @property
    def data(self) -> Dataset:
        return self.outcome.data

    @property
    def target(self) -> str:
        assert self.outcome.column is not None
        return self.data.schema.targets[self.outcome.column]

    @property
    def axis(self) -> str:
        """What places a sample: its date, its step in time, or a count from 1."""
        data = self.data
        return "date" if data.times is not None else "sample" if data.steps is None else "step"

    def record(self, method: str) -> Record:
        return self.outcome.results.record(self.outcome.problem.name, method, self.number)

    def rows(self, method: str, side: int = TEST) -> Ints:
        """In the order of their dates, if they have any."""
        rows, times = np.flatnonzero(self.record(method)["sides"] == side), self.data.times
        return rows if times is None else rows[np.argsort(times[rows], kind="stable")]

    def samples(self, method: str, side: int = TEST) -> Samples:
        data, record, column = self.data, self.record(method), self.outcome.column
        rows = self.rows(method, side)
        x: Any = np.arange(1, len(rows) + 1)
        if data.times is not None:
            x = data.times[rows]
        elif data.steps is not None:
            x = data.steps[rows] + 1
        actual, predicted = data.y[rows, column], record["predicted"][rows, column]
        columns = [data.rows[rows], x, actual, predicted, predicted - actual]
        return np.rec.fromarrays(columns, formats=None, names="row,x,actual,predicted,error")

    @property
    def departures(self) -> dict[tuple[int, int], float]:
        """Its order of each pair that the means order otherwise, by the methods' places."""
        here, means = _order(self.outcome.losses.loc[self.number]), _order(self.outcome.mean_losses)
        pairs = combinations(range(len(here)), 2)
        return {pair: here[pair] for pair in pairs if abs(here[pair] - means[pair]) > 0}


def relative_error(actual: Floats, predicted: Floats) -> Floats:
    """In per cent, positive where a prediction is too high; NaN where the actual value is zero."""
    return 100 * (predicted - actual) / np.where(actual == 0, np.nan, np.abs(actual))


def _order(losses: pd.Series) -> Floats:
    """For each pair: −1 if the first is better, 1 if worse, 0 if level, NaN if one is missing."""
    ranks = losses.map(lambda loss: float(f"{loss:.{DIGITS}g}")).rank().to_numpy()
    return np.sign(ranks[:, None] - ranks)
