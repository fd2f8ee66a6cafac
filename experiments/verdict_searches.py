"""How often the test for new data misses the truth between real methods, and how wide it is.

    verdict_searches.py FOLDER [TABLES]    the searches are kept in FOLDER, and are not run twice

Each design draws 200 fresh tables from one population, and runs five methods thirty times on each.
The truth about two methods is their mean difference over all tables. The ideal width is that of a
95% interval which knows how much this difference varies from table to table.
"""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.splitters import KFoldSplit, RandomSplit, Splitter
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models.common import choices
from mhbench.report.analysis.names import METRICS
from mhbench.report.analysis.resampled import CorrectedTest, SplitTest
from mhbench.report.parts.best import as_loss
from mhbench.study.datasets import problems
from mhbench.study.options import Study
from mhbench.study.record import TEST, TRAIN, Record, sides_of

ROWS, RUNS, FIRST_SEED = 240, 30, 1000
QUICK = {"budget": 600, "hidden": 30, "ridge": 1e-4}
"""A default search takes thirty times as long."""
METHODS = {name: parse(name, QUICK) for name in ("pso", "woa", "elm", "kelm", "linear")}
Generator = np.random.Generator


def table(x: np.ndarray, y: np.ndarray, classes: str = "", **more: np.ndarray) -> Dataset:
    y = y.reshape(ROWS, -1).astype(float)
    columns = tuple(Column(f"x{i}") for i in range(x.shape[1]))
    schema = Schema(columns, tuple(f"y{i}" for i in range(y.shape[1])), tuple(classes))
    return Dataset("simulated", schema, x, y, np.arange(ROWS), **more)


def surface(x: np.ndarray) -> np.ndarray:
    """Friedman's first problem, without its noise."""
    a, b, c, d, e = x.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def friedman(rng: Generator) -> Dataset:
    x = rng.random((ROWS, 8))
    return table(x, surface(x) + rng.normal(size=ROWS))


def heavy_tailed(rng: Generator) -> Dataset:
    """The inputs are log-normal, and the noise is Student's with three degrees of freedom."""
    x = rng.lognormal(0, 0.6, (ROWS, 5))
    signal = 3 * np.sqrt(x[:, 0] * x[:, 1]) + 2 * np.sin(2 * x[:, 2]) + x[:, 3]
    return table(x, signal + 0.7 * rng.standard_t(3, ROWS))


@cache
def bundled(name: str) -> Dataset:
    return problems(Study.parse({"datasets": name}))[0].data


def power_plant(rng: Generator) -> Dataset:
    data = bundled("power_plant")
    rows = rng.choice(len(data), ROWS, replace=False)
    return table(data.x[rows], data.y[rows])


def grouped(rng: Generator) -> Dataset:
    """Sets of five rows share most of their inputs and of their noise."""
    groups = np.arange(ROWS) // 5
    x = 0.7 * rng.random((ROWS, 5))[groups] + 0.3 * rng.random((ROWS, 5))
    noise = 0.8 * rng.normal(size=ROWS)[groups] + 0.6 * rng.normal(size=ROWS)
    return table(x, surface(x) + noise, groups=groups)


def three_classes(rng: Generator) -> Dataset:
    x = rng.random((ROWS, 5))
    return table(x, np.digitize(surface(x) + rng.normal(size=ROWS), [13, 19]), "abc")


def two_targets(rng: Generator) -> Dataset:
    x = rng.random((ROWS, 6))
    return table(x, np.c_[surface(x), surface(x[:, ::-1])] + rng.normal(size=(ROWS, 2)))


@dataclass(frozen=True)
class Design:
    population: Callable[[Generator], Dataset]
    splitter: Splitter
    metrics: tuple[str, ...] = ("rmse",)

    @property
    def runs(self) -> tuple[int, ...]:
        """Fewer runs are the first of the thirty."""
        return tuple(count for count in (RUNS, 10, 5) if count % self.splitter.folds == 0)


RANDOM, FIVE, TEN = RandomSplit(), KFoldSplit(0.2, folds=5), KFoldSplit(0.1, folds=10)
DESIGNS = {
    "Friedman": Design(friedman, RANDOM, ("rmse", "mae", "mape", "r2", "kge", "a20")),
    "Heavy-tailed": Design(heavy_tailed, RANDOM, ("rmse", "mse", "mae", "r2")),
    "Power plant": Design(power_plant, RANDOM),
    "Grouped": Design(grouped, RANDOM),
    "Three classes": Design(three_classes, RANDOM, ("accuracy", "f1", "mcc", "auc")),
    "Two targets": Design(two_targets, RANDOM, ("nrmse",)),
    "Friedman, 10-fold": Design(friedman, TEN),
    "Heavy-tailed, 5-fold": Design(heavy_tailed, FIVE),
    "Grouped, 5-fold": Design(grouped, FIVE),
}


def searched(name: str, folder: Path, seed: int) -> tuple[Dataset, list[list[Record]]]:
    """A fresh table, and each method's runs on it."""
    design, file = DESIGNS[name], folder / f"{name} {seed}.npz"
    data = design.population(np.random.default_rng(seed))
    if not file.exists():
        with threadpool_limits(1), choices.sharing({}):
            runs = [_run(design, data, m, j + 1, seed) for m in METHODS for j in range(RUNS)]
        np.savez(file, **{key: [run[key] for run in runs] for key in runs[0]})
    arrays = dict(np.load(file))
    places = np.arange(len(METHODS) * RUNS).reshape(-1, RUNS)
    return data, [[Record({}, {k: v[i] for k, v in arrays.items()}) for i in own] for own in places]


def _run(design: Design, data: Dataset, name: str, run: int, seed: int) -> dict[str, np.ndarray]:
    done = Evaluation.of(METHODS[name], data, design.splitter, run, seed)
    return done.arrays | {"sides": sides_of(ROWS, done.train, done.test)}


def estimates(name: str, folder: Path, seed: int) -> Iterator[dict[str, Any]]:
    """On one table, what each test says of each pair after so many runs."""
    design, (data, records) = DESIGNS[name], searched(name, folder, seed)
    share = np.mean([np.mean(each["sides"] == TEST) for each in records[0]])
    ratio = share / (1 - share)
    for metric, runs in product(design.metrics, design.runs):
        numbered = [list(enumerate(own[:runs], 1)) for own in records]
        losses = pd.DataFrame([{j: _loss(data, r, metric) for j, r in own} for own in numbered]).T
        column = None if metric == "nrmse" else 0
        new = SplitTest(losses, ratio, data, design.splitter, metric, column)
        for test in new, CorrectedTest(losses, ratio):
            of_pair = test.of_pairs(numbered)
            for pair in combinations(range(len(METHODS)), 2):
                found, case = of_pair(*pair), {"metric": metric, "runs": runs, "pair": pair}
                low, high = found.interval(0.05)
                yield case | {"test": test.name, "gain": found.gain, "low": low, "high": high}


def _loss(data: Dataset, record: Record, name: str) -> float:
    test, train = (record["sides"] == side for side in (TEST, TRAIN))
    if name == "nrmse":
        rmse = np.sqrt(np.mean((record["predicted"] - data.y)[test] ** 2, axis=0))
        return float(np.mean(rmse / np.ptp(data.y[train], axis=0)))
    metric = METRICS[name]
    return as_loss(metric.score(data.y[test, 0], metric.read(record.arrays, 0)[test]), metric.best)


def summary(found: pd.DataFrame) -> pd.DataFrame:
    """A row for each metric, number of runs and test. The pair (0, 1) is PSO against WOA."""
    most = found[found.runs == found.runs.max()]
    truths = most.groupby(["metric", "pair"]).gain.mean().rename("truth")
    found = found.join(truths, on=["metric", "pair"])
    found["missed"] = (found.truth < found.low) | (found.truth > found.high)
    found["shown"] = np.where(found.truth > 0, found.low > 0, found.high < 0)
    found["width"] = found.high - found.low
    pairs = found.groupby(["metric", "runs", "test", "pair"], sort=False)
    by_pair = pairs[["missed", "shown", "width"]].mean()
    by_pair["width"] /= 2 * 1.96 * pairs.gain.std()
    cases = by_pair.groupby(level=[0, 1, 2], sort=False)
    return pd.DataFrame(
        {
            "misses": cases.missed.mean(),
            "worst pair": cases.missed.max(),
            "median width": cases.width.median(),
            "PSO-WOA: misses": cases.missed.first(),
            "width": cases.width.first(),
            "found": cases.shown.first(),
        }
    )


def _listed(name: str, folder: Path, seed: int) -> list[dict[str, Any]]:
    return list(estimates(name, folder, seed))


if __name__ == "__main__":
    folder, tables = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 200
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        for name in DESIGNS:
            each = pool.map(partial(_listed, name, folder), range(FIRST_SEED, FIRST_SEED + tables))
            shown = summary(pd.DataFrame(chain(*each))).round(3).to_string()
            print(name, shown, "", sep="\n", flush=True)
