"""The test samples of the typical run: each actual value, and each method's prediction of it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun, relative_error
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Column, Table, headed, per_method
from mhbench.report.sections.common.typical import caption_of
from mhbench.report.sections.predictions import exports
from mhbench.words import Wording

MOST_ROWS = 100
"""Two printed pages. A larger test set gets one page, and the export has every row."""


def predictions(outcome: DatasetOutcome, words: Wording) -> Table:
    run = TypicalRun.of(outcome)
    whole, classes = run.samples(run.lead), run.data.schema.classes
    count = len(whole) if len(whole) <= MOST_ROWS else MOST_ROWS // 2
    shown = np.linspace(0, len(whole) - 1, count).round().astype(int)
    test, digits = whole[shown], _digits(whole["actual"])

    def cells(values: Floats) -> Sequence[Cell]:
        return [classes[int(v)] if classes else Number(float(v), digits=digits) for v in values]

    places = pd.Index(test["x"]).astype(str) if run.axis == "date" else test["x"]
    actual = "predictions.actual_class" if classes else "predictions.actual_value"
    header = headed(words, f"predictions.head_{run.axis}", "predictions.row", actual)
    columns = [places.tolist(), test["row"].tolist(), cells(test["actual"])]
    predicted = {name: run.samples(name)["predicted"][shown] for name in run.labels}
    header += per_method(run.labels)
    columns += map(cells, predicted.values())
    # The errors come after all predictions, so that a wide table is cut between the two groups.
    for name, label in () if classes else run.labels.items():
        header.append(Column(words("predictions.relative_error_of", method=label)))
        errors = relative_error(test["actual"], predicted[name])
        columns.append([Number(float(error), digits=3) for error in errors])
    file = exports.path_of(outcome)
    notes = [
        caption_of(run, words),
        "" if classes else words("predictions.error_note"),
        "" if classes or test["actual"].all() else words("predictions.zero_note"),
        words("predictions.part_of_rows", shown=count, count=len(whole), file=file)
        if count < len(whole)
        else "",
    ]
    return Table(
        f"predictions-{outcome.slug}",
        words(
            "predictions.classes_table" if classes else "predictions.predictions_table",
            problem=outcome.title,
        ),
        header,
        list(zip(*columns, strict=True)),
        words.join(notes),
        label_columns=3,
    )


def _digits(actual: Floats) -> int:
    """Four, and more where the values lie far from zero, as a reservoir's levels do."""
    offset = np.abs(actual).max() / (np.ptp(actual) or np.inf)
    return 4 + int(np.log10(np.clip(offset, 1, 1e8)))
