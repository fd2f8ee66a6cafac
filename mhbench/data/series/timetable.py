"""When a series has its rows: its usual step, and the hours and days that it always skips."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mhbench.arrays import Floats
from mhbench.data.dataset import Schema
from mhbench.data.parsing.cells import as_dates
from mhbench.data.parsing.spelling import DAY
from mhbench.data.records import Records
from mhbench.errors import UserError

MONTH, YEAR, EVERY_DAY = 30.44 * DAY, 365.2425 * DAY, "1111111"
LONGEST_HOLIDAY, MOST_HOLIDAYS = 7, 0.15
"""In working days, and as a share of them. China's markets close for up to seven in a row."""
A_DAY, A_MONTH = np.timedelta64(1, "D"), np.timedelta64(1, "M")
LAST_SECOND = np.datetime64("9999-01-01", "s").astype(float)


def with_timetable(schema: Schema, records: Records) -> Schema:
    """The schema, with what these rows show of when the series is measured."""
    moments = np.unique(records.clock[~np.isnan(records.clock)])
    if not schema.time or len(moments) < 2:
        return schema
    step = float(np.median(np.diff(moments)))
    if not records.dated:
        return replace(schema, step=step)
    local = np.unique(records.local[~np.isnan(records.clock)])
    days, times = np.unique(_days(local)), _times_of_day(local, step)
    is_daily = round(step / DAY, 1) == 1
    week = _week(days) if is_daily or (len(times) and len(days) > 5) else EVERY_DAY
    weekdays = week != EVERY_DAY
    absent = 1 - len(days) / np.busday_count(days[0], days[-1] + A_DAY, week)
    skips_hours = len(times) and np.diff(times, append=times[0] + DAY).max() >= 1.5 * step
    return replace(
        schema,
        step=step,
        weekdays=weekdays,
        week=week if weekdays else schema.week,
        holidays=weekdays and bool(absent <= MOST_HOLIDAYS),
        times_of_day=tuple(times.tolist()) if weekdays or skips_hours else (),
        days_of_month=_days_of_month(days, step),
    )


def _week(days: NDArray[np.datetime64]) -> str:
    """The working days. It takes three weeks to show other ones than Monday to Friday."""
    if np.is_busday(days).all():
        return "1111100"
    seen = np.isin(range(7), pd.DatetimeIndex(days).day_of_week)
    is_shown = seen.sum() >= 4 and len(days) > 3 * seen.sum()
    return "".join(map(str, seen.astype(int))) if is_shown else EVERY_DAY


def _times_of_day(local: Floats, step: float) -> Floats:
    """In seconds, if the series is finer than a day and keeps to them for three days or more."""
    grain = min(step, 60)
    times = np.unique(np.round(local / grain) * grain % DAY)
    is_kept = 2 <= len(times) <= min(DAY / step + 0.5, len(local) / 3)
    return times if is_kept else times[:0]


def _days_of_month(days: NDArray[np.datetime64], step: float) -> tuple[int, ...]:
    """Such as the 1st, 11th and 21st. 31 stands for a month's last day."""
    dates, count = pd.DatetimeIndex(days), round(MONTH / step)
    if not 2 <= count <= min(6, len(days) / 2):
        return ()
    found = set(dates.day[~dates.is_month_end].tolist())
    if (dates.day[dates.is_month_end] > max(found, default=0)).any():
        found.add(31)
    return tuple(sorted(found)) if len(found) == count else ()


def elapsed(rows: Records, measured: Records, schema: Schema) -> Floats:
    """The rows' times on a clock that stands still while the series is never measured."""
    if not (schema.weekdays or schema.times_of_day):
        return rows.clock
    local = np.nan_to_num(rows.local)
    day = _day_numbers(local, schema)
    if schema.holidays:
        worked = np.unique(_day_numbers(measured.local, schema))
        absent = np.diff(worked, prepend=worked[0] - 1) - 1
        holidays = np.where(absent <= LONGEST_HOLIDAY, absent, 0)
        day = day - np.interp(day, worked, np.cumsum(holidays))
    if not (times := schema.times_of_day):
        return day * schema.step
    around = [times[-1] - DAY, *times, times[0] + DAY]
    place = np.interp(local % DAY, around, np.arange(-1, len(times) + 1))
    return (day * len(times) + place) * schema.step


def coming(records: Records, schema: Schema, count: int) -> NDArray[Any]:
    """The next so many moments, by the file's own clock. No holiday is foreseen."""
    last, ahead = records.local[-1], np.arange(1, count + 1)
    if not records.dated:
        return last + ahead * schema.step
    step = DAY / len(schema.times_of_day) if schema.times_of_day else schema.step
    # Rest days stretch the steps over whole weeks, and 2% is to spare.
    if last + count * step * 7.14 / _working(schema).count("1") > LAST_SECOND:
        raise UserError.of("reading.too_far", about="steps", count=count)
    if schema.weekdays or schema.times_of_day:
        times = np.array(schema.times_of_day or [last % DAY])
        days, places = np.divmod(np.abs(times - last % DAY).argmin() + ahead, len(times))
        week = _working(schema)
        dates = np.busday_offset(_days(records.local[-1:]), days, "backward", week)
        return dates + np.round(1000 * times[places]).astype("timedelta64[ms]")
    recent, months = pd.DatetimeIndex(as_dates(records.local[-3:])), round(step / MONTH)
    if schema.days_of_month:
        return _on_days_of_month(recent[-1], schema.days_of_month, count)
    if months and recent.is_month_end.all():
        offset = pd.offsets.MonthEnd(months)
    elif months and recent.day.nunique() == 1:
        offset = pd.DateOffset(months=months)
    else:
        return as_dates(last + ahead * step)
    return np.array([recent[-1] + int(n) * offset for n in ahead], "datetime64[ms]")


def _on_days_of_month(last: pd.Timestamp, days: tuple[int, ...], count: int) -> NDArray[Any]:
    months = np.datetime64(last, "M") + np.arange(count // len(days) + 2)[:, None] * A_MONTH
    first, following = months.astype("datetime64[D]"), (months + A_MONTH).astype("datetime64[D]")
    dates = np.minimum(first + (np.array(days) - 1) * A_DAY, following - A_DAY).ravel()
    times = (dates + np.timedelta64(last - last.normalize())).astype("datetime64[ms]")
    return times[times > np.datetime64(last)][:count]


def is_finer_than_daily(schema: Schema) -> bool:
    return schema.step < DAY / 1.5


def periods(schema: Schema) -> list[int]:
    """The steps in a day, a week and a year of a dated series."""
    if schema.days_of_month:
        return [12 * len(schema.days_of_month)]
    if schema.weekdays or schema.times_of_day:
        days = _working(schema).count("1")
        counts = 1, days, round(days * 365.25 / 7)
        return [each * (len(schema.times_of_day) or 1) for each in counts]
    day, week, year = (days * DAY / schema.step for days in (1, 7, 365.25))
    whole = [round(count) for count in (day, week) if abs(count - round(count)) < 0.02]
    return [*whole, round(year)]


def seconds_in(period: int, schema: Schema) -> float:
    """How long a period of a dated series lasts, with the hours and days that it skips."""
    if period not in periods(schema):
        months = schema.step / MONTH
        is_monthly = abs(months - round(months)) < 0.05 * months
        return period * (round(months) * YEAR / 12 if is_monthly else schema.step)
    measured = period * schema.step
    return next((whole for whole in (DAY, 7 * DAY) if measured < 1.1 * whole), YEAR)


def _working(schema: Schema) -> str:
    return schema.week if schema.weekdays else EVERY_DAY


def _day_numbers(local: Floats, schema: Schema) -> Floats:
    return np.busday_count("1970-01-01", _days(local), _working(schema)).astype(float)


def _days(seconds: Floats) -> NDArray[np.datetime64]:
    return as_dates(seconds).astype("datetime64[D]")
