"""Apply a kept model to a file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.api.fitting import FitResult
from mhbench.arrays import Bools
from mhbench.data import ahead
from mhbench.data.matching import Matched, match
from mhbench.data.notes import quoted
from mhbench.data.options import PredictOptions
from mhbench.errors import UserError
from mhbench.models import saved
from mhbench.models.pipeline import Pipeline


def predict(model: str | Path | FitResult, data: Any, **settings: Any) -> pd.DataFrame:
    """The file's rows and a last column `prediction`; with `steps`, a series' next values.

    The frame's `attrs["notes"]` say how the file was read.
    """
    return predict_after(model, data, settings)[0]


def predict_after(
    model: str | Path | FitResult, data: Any, settings: dict[str, Any]
) -> tuple[pd.DataFrame, ahead.Forecast | None]:
    """With `steps`, also the forecast as it is drawn."""
    loaded = model.model if isinstance(model, FitResult) else saved.load(Path(model))
    options, schema = PredictOptions.parse(settings), loaded.schema
    if options.steps and not schema.lags:
        raise UserError("--steps continues a series, and this model was fitted without --lags.")
    matched = match(data, schema, options)
    if not (options.steps and matched.series):
        rows = _with_predictions(matched, loaded, {})
        return rows.set_axis(data.index) if isinstance(data, pd.DataFrame) else rows, None
    found = ahead.forecast(matched.series, loaded.predict, options.steps, options.drivers)
    table, usable = pd.DataFrame({schema.time or "step": found.times}), np.ones(options.steps, bool)
    coming = Matched(table, found.x, usable, matched.notes + found.notes, past=found.past)
    assumed = _named(found.assumed, np.array(schema.inputs), usable)
    rows = _with_predictions(coming, loaded, {"assumed_inputs": assumed} if assumed.any() else {})
    return rows, found


def _with_predictions(matched: Matched, model: Pipeline, marks: dict[str, Any]) -> pd.DataFrame:
    rows, x, notes, past = matched.table, matched.x, matched.notes, matched.past
    schema, predicted = model.schema, model.predict(x, past)
    usable = matched.usable & ~np.isnan(x).all(axis=1)
    names = np.array([column.name for column in schema.columns])
    added = {"outside_training_range": _named(model.preparation.outside(x), names, usable)}
    filled = _named(np.isnan(x), names, usable)
    if count := (filled != "").sum():
        added["filled_inputs"] = filled
    added |= marks
    if model.calibration:
        for label, shares in zip(schema.classes, model.predict_proba(x, past).T, strict=True):
            added[f"probability[{label}]"] = pd.Series(shares).where(usable)
    for target, values in zip(schema.targets, predicted.T, strict=True):
        shown = np.array(schema.classes)[values.astype(int)] if schema.classes else values
        name = "prediction" if len(schema.targets) == 1 else f"prediction[{target}]"
        name += " (model)" * (name in (*schema.inputs, *schema.targets))
        added[name] = pd.Series(shown).where(usable)
    # The file may be an earlier output, whose columns are kept.
    earlier = [name for name in rows if name.replace(" (earlier)", "") in {*added, "filled_inputs"}]
    frame = rows.rename(columns={name: f"{name} (earlier)" for name in earlier}).assign(**added)
    frame.attrs["notes"] = [note.en for note in notes]
    if count:
        lacking = quoted(dict.fromkeys(names[np.isnan(x[usable]).any(axis=0)]))
        frame.attrs["notes"].append(
            f"{count} row(s) lack a value of {lacking}, so a typical one from training stands in. "
            "The column filled_inputs marks them."
        )
    if not usable.all():
        why = "too little history before them" if schema.lags else "no inputs"
        frame.attrs["notes"].append(f"{np.sum(~usable)} row(s) have {why}, and so no prediction.")
    return frame


def _named(cells: Bools, names: np.ndarray, usable: Bools) -> pd.Series:
    """For each row, the inputs whose cells are marked."""
    marks = np.full(len(cells), "", dtype=object)
    for row in np.flatnonzero(cells.any(axis=1) & usable):
        marks[row] = "; ".join(dict.fromkeys(names[cells[row]]))
    return pd.Series(marks)
