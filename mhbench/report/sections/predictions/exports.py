"""Every prediction of the typical run."""

from functools import partial

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun, relative_error
from mhbench.report.parts.section import Export
from mhbench.study.record import TEST, TRAIN, UNUSED
from mhbench.words import Wording

SIDES = {TRAIN: "train", TEST: "test"}


def path_of(outcome: DatasetOutcome) -> str:
    return f"exports/predictions-{outcome.slug}.csv"


def predictions(outcome: DatasetOutcome, words: Wording) -> Export:
    return Export(path_of(outcome), partial(_frame, outcome), words("predictions.exported"))


def _frame(outcome: DatasetOutcome) -> pd.DataFrame:
    """A row per sample, training rows included, with each method's part in the typical run."""
    run = TypicalRun.of(outcome)
    data, classes = run.data, np.array(run.data.schema.classes)
    actual = data.y[:, outcome.column]

    def shown(values: Floats) -> pd.Series:
        return pd.Series(classes[np.nan_to_num(values).astype(int)] if len(classes) else values)

    columns, errors = {"row": data.rows, "time": data.times, "actual": shown(actual)}, {}
    columns["step ahead"], levels = data.ahead, outcome.results.study.interval
    for name, label in run.labels.items():
        record = run.record(name)
        predicted, used = record["predicted"][:, outcome.column], record["sides"] != UNUSED
        columns[f"{label} predicted (run {run.number})"] = shown(predicted).where(used)
        columns[f"{label} side"] = pd.Series(record["sides"]).map(SIDES)
        for k, level in enumerate(levels if record.bounds is not None else ()):
            ends = np.full((len(actual), 2), np.nan)
            ends[record["sides"] == TEST] = np.asarray(record.bounds)[:, outcome.column, k]
            ending = f" {100 * level:g}%" if len(levels) > 1 else ""
            errors[f"{label} lower{ending}"], errors[f"{label} upper{ending}"] = ends.T
        if not len(classes):
            error = relative_error(actual, predicted)
            errors[f"{label} relative error (%)"] = np.where(used, error, np.nan)
    return pd.DataFrame({k: v for k, v in (columns | errors).items() if v is not None})
