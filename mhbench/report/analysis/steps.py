"""Errors by step ahead or by any other kind of row, and the baseline that is hardest to beat."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mhbench.arrays import Ints
from mhbench.data import strata
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.study.record import TEST
from mhbench.study.results import MethodInfo

ALL = -2
"""The kind that stands for all test rows together."""


def best_baseline(outcome: Outcome) -> MethodInfo | None:
    baselines = {method.name: method for method in outcome.methods if method.naive}
    return next((baselines[name] for name in outcome.order if name in baselines), None)


@dataclass(frozen=True, eq=False)
class ByKind:
    scores: dict[str, pd.DataFrame]
    """By metric, the mean over the runs: a row per kind of test row, and a column per method."""
    counts: pd.Series
    """How many rows of each kind some run tested."""

    @classmethod
    def of(cls, outcome: DatasetOutcome, kinds: Ints) -> "ByKind":
        data, column = outcome.data, outcome.column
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

    def main(self, outcome: DatasetOutcome) -> str:
        """The tested metric if it is among them, or else the first."""
        tested = outcome.metric.removeprefix("test_")
        return tested if tested in self.scores else next(iter(self.scores))


def by_step(outcome: DatasetOutcome) -> ByKind | None:
    ahead = outcome.data.ahead
    return None if ahead is None or outcome.column is None else ByKind.of(outcome, ahead)


def strata_of(outcome: DatasetOutcome) -> strata.Strata | None:
    data, by = outcome.data, outcome.results.study.by
    if outcome.column is None:
        return None
    if by:
        strata.check([problem.data for problem in outcome.results.datasets], by)
        return strata.strata(data, by)
    first = outcome.splitter.outer(data, 1, 0)[1][0] if data.schema.every_step else None
    return None if first is None else strata.usual(data, np.arange(first, len(data)))


def periods(run: TypicalRun) -> dict[str, Ints]:
    """The rows of the lead method's `typical`, `best` and `worst` forecasts, of the longest."""
    record, data = run.record(run.lead), run.data
    test = np.flatnonzero(record["sides"] == TEST)
    squares = pd.Series((record["predicted"] - data.y)[test, run.outcome.column] ** 2)
    forecasts = squares.groupby(data.origins[test]).agg(["mean", "size"])
    ranked = forecasts["mean"][forecasts["size"] == forecasts["size"].max()].sort_values(
        kind="stable"
    )
    places = {"typical": len(ranked) // 2, "best": 0, "worst": len(ranked) - 1}
    if len(ranked) < 3:
        places = {"only": 0} if len(ranked) == 1 else {"best": 0, "worst": 1}
    return {name: test[data.origins[test] == ranked.index[k]] for name, k in places.items()}
