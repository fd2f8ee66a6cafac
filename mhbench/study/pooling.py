"""Scores of classes over all folds of a repeat, since a rare class is missing from some folds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from mhbench import metrics
from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.study.record import TEST, Record
from mhbench.study.results import Results

Runs = Iterable[tuple[int, Record]]
"""The number and the record of each of a method's runs, in order."""
POOLED = {f"test_{name}": each for name, each in metrics.CLASSIFICATION.items() if each.pooled}


def repeats(runs: Runs, folds: int) -> Iterator[dict[int, Record]]:
    """Each repeat's runs, with every row predicted by the run that tested it.

    A record keeps its own `sides`, and its array `pooled` marks the rows that the repeat tested.
    """
    for _, numbered in groupby(runs, lambda each: (each[0] - 1) // folds):
        records = dict(numbered)
        tested = np.array([record["sides"] == TEST for record in records.values()])
        shared, rows = {"pooled": tested.any(axis=0)}, np.arange(tested.shape[1])
        for name in "predicted", "probabilities":
            said = np.array([record[name] for record in records.values()])
            shared[name] = said[tested.argmax(axis=0), rows]
        yield {n: Record(r.scores, shared | {"sides": r["sides"]}) for n, r in records.items()}


def scored_rows(record: Record) -> Ints:
    """Those that a run's score rests on: its test rows, or its repeat's if it is pooled."""
    is_pooled = "pooled" in record.arrays
    return np.flatnonzero(record["pooled"] if is_pooled else record["sides"] == TEST)


def scores(data: Dataset, runs: Runs, folds: int) -> dict[int, dict[str, float]]:
    """For each run, the pooled scores of its repeat."""
    found: dict[int, dict[str, float]] = {}
    for repeat in repeats(runs, folds):
        record = next(iter(repeat.values()))
        pooled = {name: _score(data, record, name, record["pooled"]) for name in POOLED}
        found |= dict.fromkeys(repeat, pooled)
    return found


def pseudo_values(data: Dataset, runs: Runs, folds: int, column: str) -> pd.Series:
    """Each fold's jackknife value of a pooled score. Those of a repeat have it as their mean."""
    found: dict[int, float] = {}
    for repeat in repeats(runs, folds):
        record = next(iter(repeat.values()))
        whole = _score(data, record, column, record["pooled"])
        others = (each["pooled"] & (each["sides"] != TEST) for each in repeat.values())
        without: Floats = np.array([_score(data, record, column, rows) for rows in others])
        pulls = np.nan_to_num((len(repeat) - 1) * (whole - without))
        found |= dict(zip(repeat, whole + pulls - pulls.mean(), strict=True))
    return pd.Series(found, dtype=float)


def pooled(results: Results) -> Results:
    """With the pooled scores in place of each fold's own, wherever the splitter pools."""
    runs = results.runs.copy()
    for problem in results.datasets:
        if problem.splitter.pools:
            for method, rows in results.scores(problem.name).groupby("method"):
                records = ((run, results.record(problem.name, method, run)) for run in rows.run)
                found = scores(problem.data, records, problem.splitter.folds)
                runs.loc[rows.index, list(POOLED)] = [[*found[run].values()] for run in rows.run]
    return replace(results, runs=runs)


def _score(data: Dataset, record: Record, column: str, rows: Bools) -> float:
    metric = POOLED[column]
    if not rows.any():
        return np.nan
    return metric.score(data.y[rows, 0], metric.read(record.arrays, 0)[rows])
