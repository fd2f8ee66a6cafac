"""Errors by step ahead, or by any other kind of test row."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Ints
from mhbench.data.dataset import Dataset
from mhbench.report.analysis.outcome import Outcome
from mhbench.study.record import TEST

ALL = -2
"""The kind that stands for all test rows together."""


@dataclass(frozen=True, eq=False)
class ByKind:
    scores: dict[str, pd.DataFrame]
    """By metric, the mean over the runs: a row per kind of test row, and a column per method."""
    counts: pd.Series
    """How many rows of each kind some run tested."""

    @classmethod
    def of(cls, outcome: Outcome, data: Dataset, column: int, kinds: Ints) -> Self:
        found: dict[str, dict[str, pd.Series]] = {}
        is_tested = np.zeros(len(data), bool)
        for method in outcome.labels:
            runs = []
            for record in outcome.records(method):
                is_tested |= (test := record["sides"] == TEST)
                errors = np.tile((record["predicted"] - data.y)[test, column], 2)
                losses = {"rmse": errors**2, "mae": np.abs(errors)}
                table = pd.DataFrame({"accuracy": errors == 0} if data.schema.classes else losses)
                means = table.groupby(np.r_[kinds[test], np.full(test.sum(), ALL)]).mean()
                runs.append(means if data.schema.classes else means.assign(rmse=means.rmse**0.5))
            for metric, values in pd.concat(runs).groupby(level=0).mean().items():
                found.setdefault(metric, {})[method] = values
        counts = pd.Series(kinds[is_tested]).value_counts()
        counts[ALL] = is_tested.sum()
        return cls({metric: pd.DataFrame(each) for metric, each in found.items()}, counts)

    def main(self, outcome: Outcome) -> str:
        """The tested metric if it is among them, or else the first."""
        tested = outcome.metric.removeprefix("test_")
        return tested if tested in self.scores else next(iter(self.scores))
