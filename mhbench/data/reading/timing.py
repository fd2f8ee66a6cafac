"""Which column tells the time."""

import re

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.limits import LEVELS
from mhbench.data.options import DataOptions
from mhbench.data.parsing.spelling import MISSING, fold
from mhbench.data.reading.dates import unit_of
from mhbench.data.reading.variables import Reader

FEWEST_MOMENTS = 10
"""A table with fewer different dates is of a few batches."""
_CLOCK = re.compile(
    r"(t|(elapsed|test|run|total)?(time|second|minute|hour|day|week|month|year|step|period|cycle)s?"
    r"(stamp|step|index|no|num|number|count|m?s|sec|min|hr?|d)?"
    r"|(运行|测试|监测)?时[间刻]|[天期]数|年份?|(循环|周期)(次数|数)?)(\W.*)?"
)


def choose_time(reader: Reader, names: list[str], options: DataOptions) -> str | None:
    """The first column of dates that places the rows; else a date's parts, or a numeric clock."""
    fewest = 0 if options.lags else min(len(reader.table), FEWEST_MOMENTS)
    dated = {name: reader.table.columns[name] for name in names if reader.kind(name) == "date"}
    for name, cells in dated.items():
        is_varied = cells.count_distinct() >= fewest or len(reader.clock_columns(name)) > 1
        if is_varied and (np.mean(cells.kinds > MISSING) >= 0.8 or reader.is_written_once(name)):
            return name
    if options.split in ("random", "kfold"):  # Numbers are then inputs like any others.
        return None
    for name in names:
        parts = reader.date_parts(name)
        if not parts or (options.lags and _steps_within_quarters(reader, parts)):
            continue
        if len(np.unique(reader.joined(parts))) >= fewest:
            return name
    if options.lags and dated:  # Ignoring poor dates could reverse the series or hide its gaps.
        return next(iter(dated))
    # In a table that is sorted by it, T is the temperature.
    clocks = (name for name in names if options.lags or not re.match(r"T\b", name))
    if clock := next((name for name in clocks if is_numeric_clock(reader, name)), None):
        return clock
    # A series keeps the file's order anyway, and times alone cannot place it after another file.
    return next((name for name in names if not options.lags and _tells_time(reader, name)), None)


def _steps_within_quarters(reader: Reader, parts: list[str]) -> bool:
    """A series of weeks or months may have its quarter as a driver."""
    has_quarters = unit_of(parts[1]) == "quarter"
    return has_quarters and bool(np.mean(np.diff(reader.joined(parts)) == 0) > 0.5)


def _tells_time(reader: Reader, name: str) -> bool:
    """Whether it holds times of day that run one way. A few that recur are an input's levels."""
    cells = reader.table.columns[name]
    if cells.count_distinct() <= min(LEVELS, len(reader.table) / 2) or reader.kind(name) != "text":
        return False
    if ":" not in cells.word(int(np.argmax(cells.kinds))):
        return False
    seconds, is_named = reader.elapsed(name), re.search("time|clock|时[间刻]", fold(name))
    return _runs_one_way(seconds) and bool(is_named or is_even(seconds))


def is_numeric_clock(reader: Reader, name: str) -> bool:
    """Whether it is named as a time, and runs one way with hardly a repeat or a blank."""
    if not _CLOCK.fullmatch(fold(name)) or reader.kind(name) != "number":
        return False
    return _runs_one_way(reader.table.columns[name].rough_numbers())


def is_even(numbers: Floats) -> bool:
    """A clock mostly moves by one step. A table may also be sorted by a measured duration."""
    steps = np.diff(numbers)
    return bool(np.isclose(steps, np.nanmedian(steps), rtol=0.01, atol=0).mean() > 0.5)


def _runs_one_way(numbers: Floats) -> bool:
    steps = np.diff(numbers[~np.isnan(numbers)])
    is_one_way = (steps >= 0).all() or (steps <= 0).all()
    return bool(is_one_way and np.count_nonzero(steps) > 0.9 * (len(numbers) - 1))


def without_time(
    reader: Reader, names: list[str], time: str | None, options: DataOptions
) -> list[str]:
    """Those of the columns that may be inputs. In a table, the hour is one like any other."""
    chosen, own = reader.table.select(options.inputs), reader.clock_columns(time) if time else []
    may_be_input = time and not options.lags and reader.kind(time) == "number"
    if chosen:
        return [name for name in names if name in chosen and (name != time or may_be_input)]
    if time and not options.lags:
        parts = reader.date_parts(time)
        days = time, *(name for name in parts if unit_of(name) not in ("hour", "minute"))
        own = [name for name in own if name in days or reader.kind(name) != "number"]
    return [name for name in names if name not in own]
