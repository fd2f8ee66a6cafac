"""A series that is written with a row for each day, and a column for each time of day."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.notes import quoted
from mhbench.data.parsing import spelling
from mhbench.data.parsing.cells import Cells, as_dates
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.parsing.spelling import DAY
from mhbench.data.reading.variables import Reader
from mhbench.errors import UserError

TIME, VALUE = "time", "value"
"""The names of the stacked table's columns."""
COUNTS = (24, 48, 96, 144, 288)
"""So many numbered columns divide a day into hours, or into usual parts of one."""
_NUMBERED = re.compile(r"(\D*)(\d+)(\D*)")


def stacked(reader: Reader) -> RawTable | None:
    """The table with a row for each moment, if it has one for each day.

    Its other columns are left out: a day's total or its weather is not known until the day ends.
    """
    table = reader.table
    if VALUE in table.columns or not (times := _times_of_day(list(table.columns))):
        return None
    others = [name for name in table.columns if name not in times]
    date = next((n for n in others if reader.kind(n) == "date" or reader.date_parts(n)), None)
    if date is None:
        if any(":" in name for name in times):
            raise UserError.of("reading.times_without_dates", about="target", name=list(times)[-1])
        return None
    clock = reader.clock(date)
    moments = (clock.local // DAY * DAY)[:, None] + list(times.values())
    values = np.column_stack([reader.numbers(name) for name in times])
    first, *_, last = times
    reader.notes.add("notes.stacked", first=first, last=last, name=VALUE)
    if unused := [name for name in others if name not in reader.clock_columns(date)]:
        reader.notes.add("notes.left_out_daily", names=quoted(unused))
    parts = {TIME: pd.Series(as_dates(moments.ravel())), VALUE: pd.Series(values.ravel())}
    columns = {name: Cells.of([part]) for name, part in parts.items()}
    rows = table.rows.repeat(len(times))
    return replace(table, columns=columns, rows=rows, aliases={}, targets=(), unfilled=None)


def _times_of_day(names: list[str]) -> dict[str, float]:
    """The columns named as 0:15, T0015, H1 or 1时 are, with their seconds since midnight."""
    spelt = {n: spelling.time_of_day(re.sub(r"^\D*(\d\d?):?(\d\d)$", r"\1:\2", n)) for n in names}
    times = {name: seconds for name, seconds in spelt.items() if not np.isnan(seconds)}
    if _are_even(seconds := _closed(np.array([*times.values()]))):
        return dict(zip(times, seconds.tolist(), strict=True))
    families: dict[tuple[str, str], dict[str, int]] = {}
    for name in names:
        if found := _NUMBERED.fullmatch(name):
            families.setdefault((found[1], found[3]), {})[name] = int(found[2])
    for (prefix, _), family in families.items():
        numbers, count = list(family.values()), len(family)
        is_input = spelling.fold(prefix) in ("x", "column", "input", "feature")
        is_whole_day = count in COUNTS and numbers in ([*range(count)], [*range(1, count + 1)])
        if is_whole_day and not is_input:
            return {name: number * DAY / count for name, number in family.items()}
    return {}


def _closed(seconds: Floats) -> Floats:
    """A last 0:00 ends the day."""
    return np.where((seconds == 0) & (np.arange(len(seconds)) > 0), DAY, seconds)


def _are_even(seconds: Floats) -> bool:
    """Whether they rise by one step, over a quarter of a day or more."""
    steps = np.diff(seconds)
    return len(steps) >= 3 and not np.ptp(steps) and DAY / 4 <= steps.sum() < DAY
