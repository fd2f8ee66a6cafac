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
    changes = _changes(steps, values)
    varies = len(changes[0]) >= 6 and changes[1].std() > 1e-9 * np.abs(values).max()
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


def periods_of(history: History, schema: Schema) -> tuple[int, ...]:
    """The first target's period, with another of the calendar that it follows too, as a week is
    beside a day. The shorter comes first, and (1,) stands for none."""
    span, main = history.steps[-1] - history.steps[0] + 1, period_of(history, schema)
    if not main or span < max(2 * main, main + 12):
        return (1,)
    steps, values = history.steps, history.values[:, schema.target_places[0]]
    by_dates = [] if history.times is None else timetable.periods(schema)
    if main not in by_dates:
        return (main,)
    for other in by_dates:
        # A week beside a day is too faint for the test, and costs little where it is not there.
        is_likely = {main, other} <= {*by_dates[:2]} and timetable.is_finer_than_daily(schema)
        if other != main and 2 <= other <= span / 3:
            left = values - _means(steps, values, main) if other > main else values
            if is_likely or _shows(steps, left, other) or _shows(*_changes(steps, left), other):
                return tuple(sorted((main, other)))
    return (main,)


def _changes(steps: Ints, values: Floats) -> tuple[Ints, Floats]:
    follows = np.diff(steps) == 1
    return steps[1:][follows], np.diff(values)[follows]


def _of_changes(steps: Ints, changes: Floats) -> int | None:
    """In the changes, since a level that wanders looks periodic by chance. BIC prefers it short."""
    rows = len(changes)
    periods = np.arange(1, min(rows // 3, LONGEST) + 1)
    left = np.array([_unexplained(steps, changes, period) for period in periods.tolist()])
    penalties = periods * (np.log(rows) - 1) + 12 * (periods > 1)
    best = int(periods[np.argmin(rows * np.log(left + 1e-12 * changes.var()) + penalties)])
    return best if best > 1 else None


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
    left = values - _means(steps, values, period)
    return float(left @ left / max(len(values) - period, 1))


def _means(steps: Ints, values: Floats, period: int) -> Floats:
    """For each value, the mean at its phase."""
    phase = steps % period
    return (np.bincount(phase, values) / np.maximum(np.bincount(phase), 1))[phase]
