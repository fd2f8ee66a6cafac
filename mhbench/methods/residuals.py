"""Errors to calibrate prediction intervals on, from training rows that a search never saw.

The errors on the folds that a search was tuned on are too small. So the whole method, its search
included, is run again without each fold. The model that predicts is left as it is.
"""

from mhbench.data.dataset import Dataset
from mhbench.data.series import pairs
from mhbench.data.splitters import Split, Splitter
from mhbench.methods.method import Method
from mhbench.models.fitted import intervals
from mhbench.models.fitted.said import Said
from mhbench.models.forecasting import choosing
from mhbench.seeds import stream

ENOUGH = 200
"""Rows. A larger table needs fewer folds for them, and a series takes its latest."""


def folds(train: Dataset, splitter: Splitter, seed: int, level: float) -> list[Split]:
    wanted, found = max(ENOUGH, 10 / (1 - level), 10 * len(train.schema.steps_ahead)), list[Split]()
    for fold in reversed(splitter.inner(train, stream(seed, "calibration"))):
        if sum(len(rows) for _, rows in found) < wanted:
            found.append(fold)
    return found


def check(data: Dataset, splitter: Splitter, level: float) -> None:
    for train in splitter.trainings(data):
        parts = folds(train, splitter, 0, level)
        intervals.require(sum(len(rows) for _, rows in parts), level)
        least = train.take(min((rest for rest, _ in parts), key=len))
        splitter.check_folds(choosing.rows_of(least) if data.schema.is_framed else least)


def held_out(method: Method, train: Dataset, splitter: Splitter, seed: int, threads: int) -> Said:
    found = []
    for rest, rows in folds(train, splitter, seed, max(method.interval)):
        fitted, held = train.take(rest), train.take(rows)
        model = method.fit(fitted, splitter, seed, threads)
        if train.schema.every_step:
            # Successive forecasts alone would give each step only a few errors.
            held = pairs.between(fitted, held, model.schema)
        found.append(model.said_of(held))
    return Said.joined(found)
