"""A series continued past its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Note, Schema
from mhbench.data.history import History, Past
from mhbench.data.notes import quoted
from mhbench.data.series import pairs
from mhbench.data.series.ahead import Assumptions
from mhbench.data.series.windows import windows
from mhbench.models.fitted.answer import Answer
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.fitted.said import Said
from mhbench.models.forecasting import assuming


@dataclass(frozen=True, eq=False)
class Forecast:
    schema: Schema
    history: History
    assumptions: Assumptions
    answer: Answer
    levels: Sequence[float]
    notes: tuple[Note, ...] = ()


def forecast(
    model: Pipeline,
    history: History,
    coming: History,
    levels: Sequence[float],
    last_trained: float,
    drivers: str = "season",
) -> Forecast:
    """Every step is forecast directly from the history's last one."""
    schema, count = model.schema, len(coming.steps)
    ahead = np.arange(1, count + 1)
    past = Past(history, np.full(count, history.steps[-1]), ahead, coming.times)
    has_value = ~np.isnan(coming.values).all(axis=0)
    given = [name for name in np.array(schema.inputs)[has_value] if name not in schema.targets]
    parts = _parts(model, ahead, bool({*given} - {*schema.known}), drivers == "hold")
    read = {name: 0 for part in parts for name in part.schema.known}
    assumed = Assumptions.of(history, coming, schema, read, drivers).possible(history)
    whole, answers = history.then(assumed.coming), []
    for part, rows in parts.items():
        own = past.take(rows)
        x = windows(replace(own, history=whole), part.schema)
        seen = errors_since(part, history, last_trained) if levels else None
        answers.append(Answer.of(part, x, own, levels, seen))
        assumed.are_read[rows] &= np.isin(schema.inputs, part.schema.known)
    notes = list(assumed.notes)
    if unread := [name for name in given if name not in read and schema.every_step]:
        notes.append(Note.of("notes.unread_drivers", warning=True, names=quoted(unread)))
    if count > (trained := max(part.schema.horizon for part in (model, *model.onward))):
        notes.append(Note.of("notes.beyond_training", steps=trained))
    answer = Answer.joined(answers, [*parts.values()])
    if levels and assumed.are_read.any():
        margins = assuming.margins(parts, history, assumed, levels, drivers)
        answer = replace(answer, bounds=_widened(model, answer, margins, past))
    return Forecast(schema, history, assumed, answer, levels, tuple(notes))


def _widened(model: Pipeline, answer: Answer, margins: Floats, past: Past) -> Floats:
    """The model's own errors and those of the assumptions are taken to be independent."""
    middle = answer.predicted[..., None, None]
    halves = np.hypot(np.abs(answer.bounds - middle).max(axis=-1), margins)
    bounds = middle + halves[..., None] * [-1, 1]
    if not model.limits:
        return bounds
    least, most = model.limits.ranges(past, model.schema.target_places)
    return bounds.clip(least[..., None, None], most[..., None, None])


def errors_since(model: Pipeline, history: History, last_trained: float) -> Said | None:
    """What it would have said of the values that came after its own, to which its widths adapt."""
    assert history.clock is not None
    if not len(new := history.steps[history.clock > last_trained]):
        return None
    rows = pairs.of(history, model.schema, new[0] - model.schema.horizon)
    rows = rows.take(np.flatnonzero(np.isin(np.asarray(rows.steps), new)))
    return model.said_of(rows) if len(rows) else None


def _parts(model: Pipeline, ahead: Ints, has_plan: bool, holds: bool) -> dict[Pipeline, Bools]:
    """Which model forecasts which of these steps. The first would not read a plan's drivers."""
    if not model.onward:
        return {model: ahead > 0}
    is_own = np.isin(ahead, model.schema.steps_ahead) & (model.schema.every_step or not has_plan)
    parts = {model: is_own, model.onward[-1 if has_plan or holds else 0]: ~is_own}
    return {part: rows for part, rows in parts.items() if rows.any()}
