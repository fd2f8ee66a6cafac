"""The test samples of the typical run: each actual value, and each method's prediction of it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.report import exports
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table
from mhbench.report.typical import TypicalRun, relative_error
from mhbench.report.wording import Wording

MOST_ROWS = 100
"""Two printed pages. A larger test set gets one page, and the export has every row."""


def table(outcome: Outcome) -> Iterator[Table]:
    if outcome.column is None:
        return
    run, words = TypicalRun.of(outcome), Wording("typical", outcome.options.lang)
    whole, classes = run.samples(run.lead), run.data.schema.classes
    count = len(whole) if len(whole) <= MOST_ROWS else MOST_ROWS // 2
    shown = np.linspace(0, len(whole) - 1, count).round().astype(int)
    test, digits = whole[shown], _digits(whole["actual"])

    def cells(values: Floats) -> Sequence[Cell]:
        return [classes[int(v)] if classes else Number(float(v), digits=digits) for v in values]

    places = pd.Index(test["x"]).astype(str) if run.axis == "date" else test["x"]
    header = words.each(run.axis, "row", "actual_class" if classes else "actual")
    columns = [places.tolist(), test["row"].tolist(), cells(test["actual"])]
    predicted = {name: run.samples(name)["predicted"][shown] for name in run.labels}
    header += run.labels.values()
    columns += map(cells, predicted.values())
    # After all predictions, so that a table cut into two blocks is cut between the two.
    for name, label in () if classes else run.labels.items():
        header.append(words("error_of", method=label))
        errors = relative_error(test["actual"], predicted[name])
        columns.append([Number(float(error), digits=3) for error in errors])
    file = exports.files(outcome)["predictions"]
    notes = [
        run.caption,
        "" if classes else words("error_note"),
        "" if classes or test["actual"].all() else words("zero_note"),
        words("part", shown=count, count=len(whole), file=file) if count < len(whole) else "",
    ]
    yield Table(
        f"predictions-{outcome.slug}",
        words("classes" if classes else "predictions", problem=outcome.title),
        header,
        list(zip(*columns, strict=True)),
        words.join(notes),
        keys=3,
        outcome=outcome.title,
    )


def _digits(actual: Floats) -> int:
    """Four, and more where the values lie far from zero, as a reservoir's levels do."""
    offset = np.abs(actual).max() / (np.ptp(actual) or np.inf)
    return 4 + int(np.log10(np.clip(offset, 1, 1e8)))
