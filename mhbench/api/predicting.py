"""Apply a kept model to a file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.api.fitting import FitResult
from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Note
from mhbench.data.matching import match
from mhbench.data.notes import quoted
from mhbench.data.options import FileOptions
from mhbench.errors import UserError
from mhbench.models import saved
from mhbench.models.pipeline import Pipeline

MOST_STEPS = 100_000


def predict(
    model: str | Path | FitResult, data: Any, *, steps: int | None = None, **settings: Any
) -> pd.DataFrame:
    """The file's rows and a last column `prediction`; with `steps`, a series' next values.

    The frame's `attrs["notes"]` say how the file was read.
    """
    loaded = model.model if isinstance(model, FitResult) else saved.load(Path(model))
    if steps is not None and not loaded.schema.lags:
        raise UserError("--steps continues a series, and this model was fitted without --lags.")
    if steps is not None and not 1 <= steps <= MOST_STEPS:
        raise UserError(f"--steps must be from 1 to {MOST_STEPS:,}.")
    matched = match(data, loaded.schema, FileOptions.parse(settings))
    if steps is None:
        rows = _with_predictions(matched.table, loaded, matched.x, matched.usable, matched.notes)
        if isinstance(data, pd.DataFrame):
            rows.index = data.index
        return rows
    ahead = matched.forecast(loaded.predict, steps)
    rows = pd.DataFrame({loaded.schema.time or "step": ahead.times})
    return _with_predictions(
        rows, loaded, ahead.x, np.ones(steps, bool), matched.notes + ahead.notes
    )


def _with_predictions(
    rows: pd.DataFrame, model: Pipeline, x: Floats, usable: Bools, notes: tuple[Note, ...]
) -> pd.DataFrame:
    schema, predicted = model.schema, model.predict(x)
    usable = usable & ~np.isnan(x).all(axis=1)
    names = np.array([column.name for column in schema.columns])
    added = {"outside_training_range": _named(model.preparation.outside(x), names, usable)}
    filled = _named(np.isnan(x), names, usable)
    if count := (filled != "").sum():
        added["filled_inputs"] = filled
    if model.calibration:
        for label, shares in zip(schema.classes, model.predict_proba(x).T, strict=True):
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
