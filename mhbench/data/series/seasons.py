"""A series' period, and what it usually does at each point of it."""

import numpy as np
from scipy.special import fdtri

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Schema
from mhbench.data.history import History
from mhbench.data.series import timetable

LONGEST = 400
"""Of the periods that are looked for in a series without dates."""
CYCLES = 5
"""How many of the latest cycles say what is usual."""


def period_of(
    history: History, schema: Schema, name: str | None = None, proven: bool = False
) -> int | None:
    """In steps, for this column or the first target: as given, by the dates, or by the data.

    With `proven`, a period of the calendar counts only if the values follow it.
    """
    if schema.period:
        return schema.period if schema.period > 1 else None
    steps = history.steps
    values = history.values[:, schema.inputs.index(name or schema.targets[0])]
    span, known = steps[-1] - steps[0] + 1, ~np.isnan(values)
    if known.sum() < 6:
        return None
    steps, values = steps[known], values[known]
    follows = np.diff(steps) == 1
    changes = steps[1:][follows], np.diff(values)[follows]
    varies = follows.sum() >= 6 and changes[1].std() > 1e-9 * np.abs(values).max()
    own = _of_changes(*changes) if varies else None
    levels = steps, values - np.polyval(np.polyfit(steps, values, 1), steps)
    by_dates = [] if history.times is None else timetable.periods(schema)
    periods = [each for each in by_dates if 2 <= each <= span / 2]
    if proven:
        periods = [p for p in periods if _shows(*levels, p) or (varies and _shows(*changes, p))]
    dated = min(periods, key=lambda period: _unexplained(*levels, period), default=None)
    if dated and own and _unexplained(*changes, own) < 0.8 * _unexplained(*changes, dated):
        return own
    return dated or own


def _of_changes(steps: Ints, changes: Floats) -> int | None:
    """In the changes, since a level that wanders looks periodic by chance. BIC prefers it short."""
    rows = len(changes)
    costs = {
        period: rows * np.log(_unexplained(steps, changes, period) + 1e-12 * changes.var())
        + period * (np.log(rows) - 1)
        + 12 * (period > 1)
        for period in range(1, min(rows // 3, LONGEST) + 1)
    }
    return best if (best := min(costs, key=costs.__getitem__)) > 1 else None


def _shows(steps: Ints, values: Floats, period: int) -> bool:
    """Whether the phases' means differ, by an F test at the 1% level."""
    free, left = len(values) - period, _unexplained(steps, values, period)
    between = (len(values) * values.var() - left * free) / (period - 1)
    return bool(free > 0 and between > left * fdtri(period - 1, free, 0.99))


def usual(steps: Ints, values: Floats, period: int, is_text: bool = False) -> Floats:
    """For each step modulo the period, the latest cycles' mean or commonest level; else NaN."""
    found = np.full(period, np.nan)
    for phase in np.unique(steps[~np.isnan(values)] % period):
        seen = values[(steps % period == phase) & ~np.isnan(values)][-CYCLES:]
        found[phase] = np.bincount(seen.astype(int)).argmax() if is_text else seen.mean()
    return found


def _unexplained(steps: Ints, values: Floats, period: int) -> float:
    """The variance that is left around each phase's mean."""
    phase = steps % period
    means = np.bincount(phase, values) / np.maximum(np.bincount(phase), 1)
    return float(np.sum((values - means[phase]) ** 2) / max(len(values) - period, 1))
