"""A series' drivers past its end: as the file gives them, and otherwise assumed."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Note, Schema
from mhbench.data.history import History
from mhbench.data.notes import Notes, quoted
from mhbench.data.preparation import leaves_range
from mhbench.data.series import seasons

STEADY = 0.8
"""A driver may leave its range only if this share of its changes go one way."""


@dataclass(frozen=True, eq=False)
class Assumptions:
    coming: History
    """With a value for each driver that a forecast reads."""
    are_read: Bools
    """(steps, inputs): the drivers whose assumed values a step rests on, however indirectly."""
    values: Floats
    """(steps, inputs): the assumed values, and NaN for all others."""
    notes: tuple[Note, ...]
    periods: dict[str, int | None]
    """Of the drivers whose season was looked for."""

    @classmethod
    def of(
        cls,
        history: History,
        coming: History,
        schema: Schema,
        delays: dict[str, int],
        drivers: str,
        periods: dict[str, int | None] | None = None,
    ) -> Self:
        """`delays` has each driver that is read, and after how many steps its value counts.

        Any `periods` that are known already save most of the time.
        """
        periods, by_season = dict(periods or {}), drivers == "season"
        count, filled = len(coming.steps), coming.values.copy()
        are_read, ways = np.zeros(filled.shape, bool), dict[str, list[str]]()
        for name, delay in delays.items():
            place = schema.inputs.index(name)
            first = np.argmax(np.r_[np.isnan(filled[:, place]), True])
            are_read[:, place] = np.arange(count) >= first + delay
            if are_read[-1, place]:
                if by_season and name not in periods:
                    periods[name] = seasons.period_of(history, schema, name, proven=True)
                own = coming.steps, filled[:, place], by_season, periods.get(name)
                way = _assume(history, schema, name, *own)
                ways.setdefault(way, []).append(name)
        notes = Notes()
        for way, names in ways.items():
            notes.add(way, warning=True, names=quoted(names))
        assumed = np.where(np.isnan(coming.values), filled, np.nan)
        return cls(replace(coming, values=filled), are_read, assumed, tuple(notes), periods)

    def written(self, schema: Schema) -> dict[str, pd.Series]:
        """The values of each driver that was assumed, with text as text."""
        levels, found = {column.name: column.levels for column in schema.columns}, {}
        for place in np.flatnonzero(self.are_read.any(axis=0)):
            name, values = schema.inputs[place], pd.Series(self.values[:, place])
            found[name] = values.map(dict(enumerate(levels[name]))) if levels[name] else values
        return found

    def possible(self, history: History) -> Self:
        """Within each driver's range, unless it moves steadily out of it; and never below zero."""
        low, high = np.fmin.reduce(history.values), np.fmax.reduce(history.values)
        rises, falls = (history.changes > 0).sum(axis=0), (history.changes < 0).sum(axis=0)
        is_steady = np.maximum(rises, falls) >= np.maximum(STEADY * (rises + falls), 6)
        # The file's own later values may have left the range, and be held.
        given = np.where(np.isnan(self.values), self.coming.values, np.nan)
        low, high = np.fmin(low, np.fmin.reduce(given)), np.fmax(high, np.fmax.reduce(given))
        least = np.where(is_steady, np.where(low >= 0, 0, -np.inf), low)
        values = self.values.clip(least, np.where(is_steady, np.inf, high))
        whole = np.where(np.isnan(values), given, values)
        return replace(self, values=values, coming=replace(self.coming, values=whole))


def _assume(
    history: History,
    schema: Schema,
    name: str,
    steps: Ints,
    coming: Floats,
    by_season: bool,
    period: int | None,
) -> str:
    """Fill the blanks among one driver's `coming` values, and name the way."""
    place = schema.inputs.index(name)
    values = history.values[:, place]
    is_text = any(column.levels for column in schema.columns if column.name == name)
    seen = values[~np.isnan(values)]
    cycle, changes = period or 1, history.changes[:, place]
    usual = seasons.usual(history.steps, values, cycle, is_text)
    # One that gains in a cycle half of its seasonal swing, as a running total does, goes on.
    climbs = by_season and not is_text and leaves_range(seen)
    climbs = climbs and 2 * cycle * abs(np.nanmean(changes)) > np.nanmax(usual) - np.nanmin(usual)
    usual = (seasons.usual(history.steps, changes, cycle) if climbs else usual)[steps % cycle]
    latest = seen[-1] if len(seen) else np.nan
    for row, step_usual in enumerate(usual):
        if np.isnan(coming[row]):
            if np.isnan(step_usual) or not (period or climbs):
                coming[row] = latest
            else:
                coming[row] = latest + step_usual if climbs else step_usual
        latest = coming[row]
    if climbs:
        return "notes.usual_changes"
    return "notes.usual_season" if period else "notes.held"
