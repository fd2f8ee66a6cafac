"""Apply a kept model to a file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta, timezone
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.api.fitting import FitResult
from mhbench.api.types import Data
from mhbench.arrays import Bools
from mhbench.data import limits
from mhbench.data.dataset import Note, Schema
from mhbench.data.history import History
from mhbench.data.notes import quoted
from mhbench.data.options import PredictOptions
from mhbench.data.parsing.spelling import PLAIN
from mhbench.data.reading.matching import Matched, match
from mhbench.data.series import joining
from mhbench.data.series.windows import Series, has_window
from mhbench.errors import UserError, speaking
from mhbench.models.fitted import saved
from mhbench.models.fitted.answer import Answer
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.forecasting import feeding, onward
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
    forecast: onward.Forecast | None = None
    """With `steps`, as it is drawn."""

    def as_csv(self) -> bytes:
        return frame_to_csv(self.frame)

    def as_xlsx(self) -> bytes:
        """A workbook has types, so its dates and numeric classes can be sorted and summed."""
        return frame_to_xlsx(self.with_types(self.typed))

    def with_types(self, names: Iterable[str]) -> pd.DataFrame:
        """The frame, with those of these columns that are `typed` as their dates or numbers."""
        frame = self.frame.copy()
        for name in self.typed.keys() & names:
            values = self.typed[name].set_axis(frame.index)
            frame[name] = values.astype(object).where(values.notna(), frame[name]).infer_objects()
        return frame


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
    frame = made.with_types(made.frame.columns[-1:])
    frame.attrs["notes"] = [note.text(lang, as_keyword) for note in made.notes]
    return frame


def prediction_of(model: str | Path | FitResult, data: Any, settings: dict[str, Any]) -> Prediction:
    loaded = model.model if isinstance(model, FitResult) else saved.load(Path(model))
    options, schema = PredictOptions.parse(settings), loaded.schema
    if options.steps and not schema.lags:
        raise UserError.of("running.steps_without_lags", about="steps")
    levels = options.interval or (loaded.intervals.levels if loaded.intervals else ())
    if levels and not all(each.intervals for each in (loaded, *loaded.onward)):
        key = "running.intervals_of_classes" if schema.classes else "running.intervals_not_kept"
        raise UserError.of(key, about="interval", level=levels[0])
    matched, words = match(data, schema, options, loaded.history), Wording(options.lang)
    if options.steps and matched.series:
        return _past_the_end(loaded, matched, matched.series, levels, options, words)
    seen = None
    if matched.series and levels and loaded.history:
        seen = onward.errors_since(loaded, matched.series.history, matched.last_trained)
    answer = Answer.of(loaded, matched.x, matched.past, levels, seen)
    usable = matched.usable & ~np.isnan(matched.x).all(axis=1)
    notes = matched.notes + ((Note.of("notes.row_by_row"),) if schema.every_step else ())
    made = _with_answer(
        replace(matched, usable=usable, notes=notes), schema, answer, levels, {}, words
    )
    if isinstance(data, pd.DataFrame):
        made = replace(made, frame=made.frame.set_axis(data.index))
    return made


def _past_the_end(
    model: Pipeline,
    matched: Matched,
    series: Series,
    levels: Sequence[float],
    options: PredictOptions,
    words: Wording,
) -> Prediction:
    schema, history, count = model.schema, series.history, options.steps or 1
    limits.check_cells(count, len(schema.columns))
    # A model that feeds its forecasts back reads from as many origins as its horizon has steps.
    origins = 1 if model.history else schema.horizon
    if not has_window(history, history.steps[-1] - np.arange(origins), schema).all():
        needed = (schema.lags or 1) + origins - 1
        names = quoted(schema.targets)
        raise UserError.of("reading.end_has_gap", about="steps", count=needed, names=names)
    coming = series.coming(count)
    if model.history:
        history, last = history.take(slice(-joining.KEPT, None)), matched.last_trained
        found = onward.forecast(model, history, coming, levels, last, options.drivers)
    else:
        found = feeding.forecast(model, history, coming, levels, options.drivers)
    table = pd.DataFrame({schema.time or words("commands.step"): _moments(coming, series)})
    assumed, heading = found.assumptions, words("commands.added_assumption")
    added = {f"{heading}[{name}]": values for name, values in assumed.written(schema).items()}
    if added:
        added[words("commands.added_assumed")] = _named(
            assumed.are_read, schema, np.ones(count, bool)
        )
    rows = Matched(table, np.empty((count, 0)), np.ones(count, bool), matched.notes + found.notes)
    return replace(_with_answer(rows, schema, found.answer, levels, added, words), forecast=found)


def _moments(coming: History, series: Series) -> Any:
    """Dates have the offset of the file's last row, if it has one."""
    if coming.times is None:
        return coming.clock
    if np.isnan(offset := series.records.offsets[-1]):
        return coming.times
    return pd.DatetimeIndex(coming.times).tz_localize(timezone(timedelta(seconds=offset)))


def _with_answer(
    matched: Matched,
    schema: Schema,
    answer: Answer,
    levels: Sequence[float],
    assumed: dict[str, pd.Series],
    words: Wording,
) -> Prediction:
    usable, notes = matched.usable, [note.message for note in matched.notes]
    outside, filled = (_named(cells, schema, usable) for cells in (answer.outside, answer.filled))
    added = {words("commands.added_outside"): outside}
    if count := int((filled != "").sum()):
        added[words("commands.added_filled")] = filled
        lacking = quoted(np.array(schema.inputs)[answer.filled[usable].any(axis=0)])
        notes.append(Message("commands.filled", count=count, names=lacking))
    if count := int(np.sum(~usable)):
        key = "commands.no_history" if schema.lags else "commands.no_inputs"
        notes.append(Message(key, count=count))
    added |= assumed
    if len(levels) == 1:
        added[words("commands.added_level")] = pd.Series(levels[0], range(len(usable))).where(
            usable
        )
    for name, values in _columns(schema, answer, levels, words):
        added[name] = pd.Series(values, range(len(usable))).where(usable)
    typed = dict(matched.dates)
    if schema.classes and all(map(PLAIN.fullmatch, schema.classes)):
        classes = next(reversed(added))
        typed[classes] = pd.to_numeric(added[classes])
    # The file may be an earlier output, whose columns are kept.
    ending, taken = words("commands.earlier"), {*added, words("commands.added_filled")}
    earlier = {name: name + ending for name in matched.table if name.replace(ending, "") in taken}
    frame = matched.table.rename(columns=earlier).assign(**added)
    return Prediction(frame, matched.table.shape[1], notes, int((outside != "").sum()), typed)


def _columns(
    schema: Schema, answer: Answer, levels: Sequence[float], words: Wording
) -> Iterator[tuple[str, Any]]:
    """The heading and the values of each column that the model gives."""
    for label, shares in zip(schema.classes, answer.probabilities.T, strict=False):
        yield f"{words('commands.added_probability')}[{label}]", shares
    kinds: dict[str, Any] = {}
    for k, level in enumerate(levels):
        ending = f"_{100 * level:g}" if len(levels) > 1 else ""
        kinds[words("commands.added_lower") + ending] = answer.bounds[:, :, k, 0]
        kinds[words("commands.added_upper") + ending] = answer.bounds[:, :, k, 1]
    said = answer.predicted
    labelled = np.array(schema.classes)[said.astype(int)] if schema.classes else said
    kinds[words("commands.added_prediction")] = labelled
    for target in schema.outputs:
        for name, values in kinds.items():
            heading = f"{name}[{target}]" if len(schema.outputs) > 1 else name
            if heading in (*schema.inputs, *schema.outputs):
                heading += words("commands.of_the_model")
            by_target = dict(zip(schema.targets, values.T, strict=True)) | dict(schema.constants)
            yield heading, by_target[target]


def _named(cells: Bools, schema: Schema, usable: Bools) -> pd.Series:
    """For each row, the inputs whose cells are marked."""
    marks, names = np.full(len(cells), "", dtype=object), np.array(schema.inputs)
    for row in np.flatnonzero(cells.any(axis=1) & usable):
        marks[row] = "; ".join(names[cells[row]])
    return pd.Series(marks)
