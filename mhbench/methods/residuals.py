"""Errors to calibrate prediction intervals on, from training rows that a search never saw.

The errors on the folds that a search was tuned on are too small. So the whole method, its search
included, is run again without each fold. The model that predicts is left as it is.
"""

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Split, Splitter
from mhbench.methods.method import Method
from mhbench.models.fitted import intervals
from mhbench.seeds import stream

ENOUGH = 200
"""Rows. A larger table needs fewer folds for them, and a series takes its latest."""


def folds(train: Dataset, splitter: Splitter, seed: int, level: float) -> list[Split]:
    wanted, found = max(ENOUGH, 10 / (1 - level)), list[Split]()
    for fold in reversed(splitter.inner(train, stream(seed, "calibration"))):
        if sum(len(rows) for _, rows in found) < wanted:
            found.append(fold)
    return found


def check(data: Dataset, splitter: Splitter, level: float) -> None:
    for train in splitter.trainings(data):
        parts = folds(train, splitter, 0, level)
        intervals.require(sum(len(rows) for _, rows in parts), level)
        splitter.check_folds(train.take(min((rest for rest, _ in parts), key=len)))


def held_out(method: Method, train: Dataset, splitter: Splitter, seed: int, threads: int) -> Floats:
    """(rows, targets)."""
    errors = []
    for rest, rows in folds(train, splitter, seed, method.interval or 0):
        model, held = method.fit(train.take(rest), splitter, seed, threads), train.take(rows)
        errors.append(held.y - model.predict(held.x, held.past))
    return np.concatenate(errors)
