"""How often each design gives a double sign, to equal methods and to unequal ones.

    verdict_rates.py [TABLES]        1000 tables of equal methods, and a quarter as many unequal
    verdict_rates.py walks FOLDER    real methods against persistence on 40 random walks

The target is the sum of two inputs and noise. Each stand-in method fits a line to one input, on a
share of the training rows that its seed picks, so the two are equally good unless the first input
counts for more. The splits and the tests are mhbench's own.
"""

import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

import mhbench
from mhbench.data import splitters
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.report.analysis.heldout import RowTest
from mhbench.report.analysis.names import METRICS
from mhbench.report.analysis.resampled import SplitTest
from mhbench.report.kinds import kind_of
from mhbench.report.parts.best import as_loss
from mhbench.stats.verdicts import PairTest, compare_all
from mhbench.study import store
from mhbench.study.record import TEST, TRAIN, Record

ROWS, RUNS, LEAD = 300, 30, 1.5
"""With this lead of the first input, the first method's RMSE is 22% lower."""


@dataclass(frozen=True)
class Design:
    splitter: splitters.Splitter
    metric: str = "rmse"
    group: int = 1
    """How many rows share most of their inputs and noise."""
    horizon: int = 1
    """Over so many steps the inputs and the noise add up, so that neighbours overlap."""
    memory: float = 0.0
    """The autocorrelation of the inputs, and so of each method's errors."""
    seeded: bool = True


RANDOM, KFOLD = splitters.RandomSplit(), splitters.KFoldSplit(0.2, folds=5)
FIXED, ORDERED = splitters.FixedSplit(), splitters.OrderedSplit()
ROLLING = splitters.RollingSplit(folds=5)
DESIGNS = {
    "random": Design(RANDOM),
    "K-fold": Design(KFOLD),
    "grouped": Design(RANDOM, group=5),
    "grouped K-fold": Design(KFOLD, group=5),
    "fixed file": Design(FIXED),
    "fixed file, grouped": Design(FIXED, group=5),
    "fixed file, accuracy": Design(FIXED, "accuracy"),
    "fixed file, macro F1": Design(FIXED, "f1"),
    "ordered": Design(ORDERED),
    "ordered, no random numbers": Design(ORDERED, seeded=False),
    "ordered, autocorrelated errors": Design(ORDERED, memory=0.8),
    "ordered, drifting errors": Design(ORDERED, memory=0.95),
    "ordered, horizon 3": Design(ORDERED, horizon=3),
    "ordered, horizon 6": Design(ORDERED, horizon=6),
    "ordered, horizon 3, RPD": Design(ORDERED, "rpd", horizon=3),
    "rolling": Design(ROLLING),
    "rolling, horizon 3": Design(ROLLING, horizon=3),
}


def table(design: Design, lead: float, rng: np.random.Generator) -> Dataset:
    draws, h = rng.normal(size=(ROWS + 50, 3)), design.horizon
    draws[:, :2] = lfilter([(1 - design.memory**2) ** 0.5], [1, -design.memory], draws[:, :2], 0)
    draws = lfilter(np.full(h, h**-0.5), [1], draws, 0)[50:]
    groups = np.arange(ROWS) // design.group
    if design.group > 1:
        draws = 0.6 * draws + 0.8 * rng.normal(size=(ROWS, 3))[groups]
    y, classes = draws @ [[lead], [1], [1]], ("no", "yes") * (design.metric in ("accuracy", "f1"))
    return Dataset(
        "simulated",
        Schema((Column("a"), Column("b")), ("y",), classes, horizon=h),
        draws[:, :2],
        1.0 * (y > 0) if classes else y,
        np.arange(ROWS),
        steps=np.arange(ROWS) if design.splitter.ordered else None,
        fixed_test=np.arange(ROWS) >= 0.7 * ROWS if design.splitter is FIXED else None,
        groups=groups if design.group > 1 else None,
    )


def line(data: Dataset, column: int, rows: np.ndarray) -> np.ndarray:
    x, y = data.x[:, [column]], data.y
    centred = x - x[rows].mean()
    fitted = y[rows].mean() + centred * np.sum(centred[rows] * y[rows]) / np.sum(centred[rows] ** 2)
    return 1.0 * (fitted > 0.5) if data.schema.classes else fitted


def verdict(design: Design, lead: float, seed: int) -> PairTest:
    """The first method against the second, on one table."""
    rng, splitter, metric = np.random.default_rng(seed), design.splitter, METRICS[design.metric]
    data, losses, records = table(design, lead, rng), np.empty((RUNS, 2)), ([], [])
    splits = [splitter.outer(data, run, seed) for run in range(1, RUNS + 1)]
    for run, (train, test) in enumerate(splits):
        sides = np.zeros(ROWS)
        sides[train], sides[test] = TRAIN, TEST
        for method in 0, 1:
            kept = train[rng.random(len(train)) < 0.7] if design.seeded else train
            predicted = line(data, method, kept)
            score = metric.score(data.y[test, 0], predicted[test, 0])
            losses[run, method] = as_loss(score, metric.best)
            records[method].append((run + 1, Record({}, {"sides": sides, "predicted": predicted})))
    if splitter.test == "resampled":
        by_run = pd.DataFrame(losses, range(1, RUNS + 1))
        ratio = len(test) / len(train)
        new = SplitTest(by_run, ratio, data, splitter, design.metric).of_pairs(records)
        return compare_all(losses, on_new_data=new)[0, 1]
    new = RowTest(data, splitter, design.metric).of_pairs(records)
    return compare_all(losses, on_new_data=new, folds=splitter.folds)[0, 1]


def rates(design: Design, tables: int) -> dict[str, float]:
    equal = [verdict(design, 1, seed) for seed in range(tables)]
    unequal = [verdict(design, LEAD, seed) for seed in range(tables, tables + tables // 4)]
    return {
        "equal: any sign": np.mean([each.level != 0 for each in equal]),
        "equal: double sign": np.mean([abs(each.level) == 2 for each in equal]),
        "unequal: ++": np.mean([each.level == 2 for each in unequal]),
        "too few stretches": np.mean([np.isnan(each.p_new) for each in equal]),
    }


def walks(folder: Path, count: int = 40) -> Counter[str]:
    """On how many walks some method has each verdict against persistence."""
    found: Counter[str] = Counter()
    for seed in range(count):
        walk = pd.DataFrame({"y": 100 + np.random.default_rng(seed).normal(size=200).cumsum()})
        out, methods = folder / f"walk-{seed}", ["woa", "elm", "linear"]
        mhbench.compare(walk, methods=methods, lags=3, figures="none", jobs=1, out=out)
        (outcome,) = kind_of(store.read(out)).analysis.outcomes
        found.update({outcome.compare(name, "persistence").verdict for name in methods})
    return found


if __name__ == "__main__":
    if sys.argv[1:2] == ["walks"]:
        print(walks(Path(sys.argv[2])))
    else:
        tables = int(sys.argv[1]) if sys.argv[1:] else 1000
        for name, design in DESIGNS.items():
            shown = (f"{key} {rate:6.1%}" for key, rate in rates(design, tables).items())
            print(f"{name:32}", *shown, sep="   ", flush=True)
