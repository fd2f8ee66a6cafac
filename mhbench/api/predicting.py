"""Apply a kept model to a file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.api.fitting import FitResult
from mhbench.api.types import Data
from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Note
from mhbench.data.notes import quoted
from mhbench.data.options import PredictOptions
from mhbench.data.parsing.spelling import PLAIN
from mhbench.data.reading.matching import Matched, match
from mhbench.data.series import ahead
from mhbench.errors import UserError, speaking
from mhbench.models.fitted import saved
from mhbench.models.fitted.intervals import widening
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.options import Language
from mhbench.report.render.excel import frame_to_xlsx
from mhbench.report.render.text import frame_to_csv
from mhbench.words import Message, Wording
from mhbench.words.message import as_keyword


@dataclass(frozen=True, eq=False)
class Prediction:
    frame: pd.DataFrame
    """The file's own columns, and after them those that were added."""
    own_columns: int
    notes: list[Message]
    outside: int
    """How many rows lie outside the training range."""
    typed: dict[str, pd.Series]
    """Columns whose text stands for dates or numbers, as those; missing where it does not."""
    forecast: ahead.Forecast | None = None
    """With `steps`, as it is drawn."""

    def as_csv(self) -> bytes:
        return frame_to_csv(self.frame)

    def as_xlsx(self) -> bytes:
        """A workbook has types, so its dates and numeric classes can be sorted and summed."""
        frame = self.frame.copy()
        for name, values in self.typed.items():
            frame[name] = values.astype(object).where(values.notna(), frame[name])
        return frame_to_xlsx(frame)


WRITERS = {"xlsx": Prediction.as_xlsx, "csv": Prediction.as_csv}
"""By the suffix of a file."""


def predict(model: str | Path | FitResult, data: Data, **settings: Any) -> pd.DataFrame:
    """The file's rows and a last column `prediction`; with `steps`, a series' next values.

    The frame's `attrs["notes"]` say how the file was read. With `lang="zh"`, the added columns have
    Chinese headings.
    """
    lang = Language.among(settings)
    with speaking(lang):
        made = prediction_of(model, data, settings)
    made.frame.attrs["notes"] = [note.text(lang, as_keyword) for note in made.notes]
    return made.frame


def prediction_of(model: str | Path | FitResult, data: Any, settings: dict[str, Any]) -> Prediction:
    loaded = model.model if isinstance(model, FitResult) else saved.load(Path(model))
    options, schema = PredictOptions.parse(settings), loaded.schema
    if options.steps and not schema.lags:
        raise UserError.of("running.steps_without_lags", about="steps")
    level = options.interval or (loaded.intervals.level if loaded.intervals else 0)
    if level and not loaded.intervals:
        key = "running.intervals_of_classes" if schema.classes else "running.intervals_not_kept"
        raise UserError.of(key, about="interval", level=level)
    halves = loaded.intervals.half_widths(level) if loaded.intervals and level else None
    matched, words = match(data, schema, options), Wording(options.lang)
    if not (options.steps and matched.series):
        made = _with_predictions(matched, loaded, None, (level, halves), words)
        if isinstance(data, pd.DataFrame):
            made = replace(made, frame=made.frame.set_axis(data.index))
        return made
    found = ahead.forecast(matched.series, loaded.predict, options.steps, options.drivers)
    table = pd.DataFrame({schema.time or words("commands.step"): found.zoned_times})
    notes = matched.notes + found.notes
    if halves is not None:
        wider = partial(
            widening, matched.series.history, horizon=schema.horizon, count=options.steps
        )
        halves = halves * np.transpose([wider(place) for place in schema.target_places])
        found = replace(found, half_widths=halves, level=level)
        if options.steps > schema.horizon:
            notes += (Note.of("commands.widened", horizon=schema.horizon),)
    coming = Matched(table, found.x, np.ones(options.steps, bool), notes, past=found.past)
    return replace(
        _with_predictions(coming, loaded, found.assumed, (level, halves), words), forecast=found
    )


def _with_predictions(
    matched: Matched,
    model: Pipeline,
    assumed: Bools | None,
    interval: tuple[float, Floats | None],
    words: Wording,
) -> Prediction:
    """`interval` is its level and its half widths."""
    level, halves = interval
    x, schema, notes = matched.x, model.schema, [note.message for note in matched.notes]
    usable = matched.usable & ~np.isnan(x).all(axis=1)
    names = np.array([column.name for column in schema.columns])
    outside = _named(model.preparation.outside(x), names, usable)
    added = {words("commands.added_outside"): outside}
    filled = _named(np.isnan(x), names, usable)
    if count := int((filled != "").sum()):
        added[words("commands.added_filled")] = filled
        lacking = quoted(dict.fromkeys(names[np.isnan(x[usable]).any(axis=0)]))
        notes.append(Message("commands.filled", count=count, names=lacking))
    if count := int(np.sum(~usable)):
        key = "commands.no_history" if schema.lags else "commands.no_inputs"
        notes.append(Message(key, count=count))
    if assumed is not None and assumed.any():
        added[words("commands.added_assumed")] = _named(
            assumed, np.array(schema.inputs), matched.usable
        )
    if level:
        added[words("commands.added_level")] = pd.Series(level, range(len(x))).where(usable)
    for name, values in _predicted(matched, model, halves, words):
        added[name] = pd.Series(values, range(len(x))).where(usable)
    typed = dict(matched.dates)
    if schema.classes:
        classes = next(reversed(added))
        numbers = {label: float(label) for label in schema.classes if PLAIN.fullmatch(label)}
        typed[classes] = added[classes].map(numbers)
    # The file may be an earlier output, whose columns are kept.
    ending, taken = words("commands.earlier"), {*added, words("commands.added_filled")}
    earlier = {name: name + ending for name in matched.table if name.replace(ending, "") in taken}
    frame = matched.table.rename(columns=earlier).assign(**added)
    return Prediction(frame, matched.table.shape[1], notes, int((outside != "").sum()), typed)


def _predicted(
    matched: Matched, model: Pipeline, halves: Floats | None, words: Wording
) -> Iterator[tuple[str, Any]]:
    """The heading and the values of each column that the model gives."""
    schema, predicted = model.schema, model.predict(matched.x, matched.past)
    if model.calibration:
        heading, shares = (
            words("commands.added_probability"),
            model.predict_proba(matched.x, matched.past),
        )
        for label, column in zip(schema.classes, shares.T, strict=True):
            yield f"{heading}[{label}]", column
    kinds: dict[str, Any] = {}
    if halves is not None:
        kinds["commands.added_lower"] = predicted - halves
        kinds["commands.added_upper"] = predicted + halves
    if schema.classes:
        predicted = np.array(schema.classes)[predicted.astype(int)]
    kinds["commands.added_prediction"] = predicted
    for target in schema.outputs:
        for key, values in kinds.items():
            heading = f"{words(key)}[{target}]" if len(schema.outputs) > 1 else words(key)
            if heading in (*schema.inputs, *schema.outputs):
                heading += words("commands.of_the_model")
            by_target = dict(zip(schema.targets, values.T, strict=True)) | dict(schema.constants)
            yield heading, by_target[target]


def _named(cells: Bools, names: np.ndarray, usable: Bools) -> pd.Series:
    """For each row, the inputs whose cells are marked."""
    marks = np.full(len(cells), "", dtype=object)
    for row in np.flatnonzero(cells.any(axis=1) & usable):
        marks[row] = "; ".join(dict.fromkeys(names[cells[row]]))
    return pd.Series(marks)
