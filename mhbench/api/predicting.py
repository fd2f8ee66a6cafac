"""Apply a kept model to a file."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.api.fitting import FitResult
from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Note
from mhbench.data.notes import quoted
from mhbench.data.options import PredictOptions
from mhbench.data.reading.matching import Matched, match
from mhbench.data.series import ahead
from mhbench.errors import UserError
from mhbench.models.fitted import saved
from mhbench.models.fitted.intervals import widening
from mhbench.models.fitted.pipeline import Pipeline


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
    level = options.interval or (loaded.intervals.level if loaded.intervals else 0)
    if level and not loaded.intervals:
        mend = "are for numbers" if schema.classes else "need errors that this model did not keep"
        raise UserError(f"Intervals {mend}. Fit a regression again, with --interval {level:g}.")
    halves = loaded.intervals.half_widths(level) if loaded.intervals and level else None
    matched = match(data, schema, options)
    if not (options.steps and matched.series):
        rows = _with_predictions(matched, loaded, {}, halves, options.lang)
        return rows.set_axis(data.index) if isinstance(data, pd.DataFrame) else rows, None
    found = ahead.forecast(matched.series, loaded.predict, options.steps, options.drivers)
    table = pd.DataFrame({schema.time or "step": found.zoned_times})
    usable = np.ones(options.steps, bool)
    notes = matched.notes + found.notes
    if halves is not None:
        wider = partial(
            widening, matched.series.history, horizon=schema.horizon, count=options.steps
        )
        halves = halves * np.transpose([wider(place) for place in schema.target_places])
        found = replace(found, half_widths=halves)
        notes += (Note.of("commands.widened", horizon=schema.horizon),) * (
            options.steps > schema.horizon
        )
    assumed = _named(found.assumed, np.array(schema.inputs), usable)
    marks = {"assumed_inputs": assumed} if assumed.any() else {}
    coming = Matched(table, found.x, usable, notes, past=found.past)
    return _with_predictions(coming, loaded, marks, halves, options.lang), found


def _with_predictions(
    matched: Matched, model: Pipeline, marks: dict[str, Any], halves: Floats | None, lang: str
) -> pd.DataFrame:
    rows, x, notes, past = matched.table, matched.x, list(matched.notes), matched.past
    schema, predicted = model.schema, model.predict(x, past)
    usable = matched.usable & ~np.isnan(x).all(axis=1)
    names = np.array([column.name for column in schema.columns])
    added = {"outside_training_range": _named(model.preparation.outside(x), names, usable)}
    filled = _named(np.isnan(x), names, usable)
    if count := int((filled != "").sum()):
        added["filled_inputs"] = filled
        lacking = quoted(dict.fromkeys(names[np.isnan(x[usable]).any(axis=0)]))
        notes.append(Note.of("commands.filled", count=count, names=lacking))
    if count := int(np.sum(~usable)):
        notes.append(
            Note.of(f"commands.{'no_history' if schema.lags else 'no_inputs'}", count=count)
        )
    added |= marks
    if model.calibration:
        for label, shares in zip(schema.classes, model.predict_proba(x, past).T, strict=True):
            added[f"probability[{label}]"] = pd.Series(shares).where(usable)
    said: dict[str, Any] = {}
    if halves is not None:
        said = {"lower": predicted - halves, "upper": predicted + halves}
    said["prediction"] = (
        np.array(schema.classes)[predicted.astype(int)] if schema.classes else predicted
    )
    outputs, constants = schema.outputs, dict(schema.constants)
    by_target = {
        name: dict(zip(schema.targets, values.T, strict=True)) | constants
        for name, values in said.items()
    }
    for target in outputs:
        for name, own in by_target.items():
            name += f"[{target}]" * (len(outputs) > 1)
            name += " (model)" * (name in (*schema.inputs, *outputs))
            added[name] = pd.Series(own[target], range(len(x))).where(usable)
    # The file may be an earlier output, whose columns are kept.
    earlier = [name for name in rows if name.replace(" (earlier)", "") in {*added, "filled_inputs"}]
    frame = rows.rename(columns={name: f"{name} (earlier)" for name in earlier}).assign(**added)
    frame.attrs["notes"] = [getattr(note, lang) for note in notes]
    return frame


def _named(cells: Bools, names: np.ndarray, usable: Bools) -> pd.Series:
    """For each row, the inputs whose cells are marked."""
    marks = np.full(len(cells), "", dtype=object)
    for row in np.flatnonzero(cells.any(axis=1) & usable):
        marks[row] = "; ".join(dict.fromkeys(names[cells[row]]))
    return pd.Series(marks)
