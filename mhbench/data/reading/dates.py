"""Dates that one cell does not spell out: coded as numbers, in parts, or in an open order."""

import re
from collections.abc import Iterable
from itertools import takewhile

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats
from mhbench.data.notes import quoted
from mhbench.data.parsing.cells import Cells, as_seconds
from mhbench.data.parsing.spelling import DAY, MONTHS, NUMBER, fold
from mhbench.errors import UserError

_NAME = re.compile(r"date|time|(month|year)(?!ly)|日期|时间|年月|[年月]份|^年$")
_HOUR = re.compile(r"hour(ofday|ending)?|h[hr]|time|小?时|时[间刻次]|(hour|time|小时|时间)\(.*")
_PARTS = {
    "year": ("year", "yr", "yyyy", "年", "年份"),
    "month": ("month", "mon", "mo", "月", "月份"),
    "quarter": ("quarter", "qtr", "季", "季度"),
    "day": ("day", "dy", "dd", "日"),
    "yearday": ("doy", "dayofyear", "yday", "julianday", "jday", "年积日", "日序", "日序数"),
    "hour": ("hour", "hr", "hh", "时", "小时"),
    "minute": ("minute", "分", "分钟"),
}
_UNITS = {word: unit for unit, spellings in _PARTS.items() for word in spellings}
_CALENDARS = ("month", "day"), ("yearday",), ("month",), ("quarter",)
"""The ways to go on from the year, the finest first."""
_MONTHS = MONTHS | {w: i for i, w in enumerate([*"一二三四五六七八九十", "十一", "十二"], 1)}


def are_numbered_dates(name: str, cells: Cells, expected: bool) -> bool:
    """Whether a column holds dates as numbers. Its name must say so, except for 20210305."""
    name, top = fold(name), cells[:1].rough_numbers()
    is_spelt = ((top > 19e6) & (top < 21e6)).all()
    if not _NAME.search(name) and not is_spelt:
        return False
    numbers = cells.rough_numbers()[cells.kinds == NUMBER]
    if not len(numbers) or np.isnan(from_numbers(numbers)).any():
        return False
    steps = np.diff(numbers)
    if numbers.max() < 3000 and not (numbers % 1).any():  # A year that recurs is an input.
        return in_sequence(steps) and bool(re.search("year|年", name))
    if re.search("date|日期", name):
        return True
    is_count = (numbers > 3000) & (numbers < 180_000) | (numbers > 700_000) & (numbers < 750_000)
    if is_count.all() and not expected and not _is_calendar(name, numbers):
        return False  # A time of 44256 may be in seconds, rather than Excel's count of days.
    return in_sequence(steps[steps != 0] if is_spelt and steps.any() else steps)


def _is_calendar(name: str, numbers: Floats) -> bool:
    """Whether the steps are months or years; or, since 1990, weeks, days or less."""
    days = np.abs(np.diff(numbers))
    if re.search(r"(time|时间)\W?(m?s|sec|min|h|秒|分|小时)", name) or not len(days):
        return False
    is_monthly = np.ptp(days) and np.isin(days, (28, 29, 30, 31, 365, 366)).mean() > 0.8
    is_recent = from_numbers(numbers).min() > pd.Timestamp("1990").timestamp()
    return bool(is_monthly or (is_recent and (np.median(days) <= 1 or np.median(days) == 7)))


def refuse_half_converted(name: str, cells: Cells, seconds: Floats) -> None:
    """A spreadsheet turns the dates that fit its own order, wrongly, and leaves the others."""
    rows = np.flatnonzero(~np.isnan(seconds))
    is_short = cells[rows].map(lambda word: bool(re.match(r"\d\d?[-/.]\d", word)))
    if len(rows) < 3 or not 0.1 < is_short.mean() < 0.9:
        return
    steps = np.sign(np.diff(seconds[rows]))
    jumps = np.flatnonzero(np.diff(is_short) & (steps == (1 if steps.sum() < 0 else -1)))
    if len(jumps):
        pair = cells[rows[jumps[0] :][:2]].as_written().astype(str)
        raise UserError.of("reading.half_converted", about="drop", name=name, dates=quoted(pair))


def part_number(word: str) -> float:
    """The number in a part of a date that is spelt out, as March, 三月, Q1 or 2021年; or NaN."""
    word = fold(word).rstrip(".年月份日号时点季度q").lstrip("q第")
    return float(word) if word.isdecimal() else _MONTHS.get(word, np.nan)


def from_numbers(numbers: Floats) -> Floats:
    """Seconds from 2021, 2021.03, 20210305 and the like, Unix time, or Excel and MATLAB days."""
    seconds = np.where((numbers > 5e8) & (numbers < 3e9), numbers, np.nan)
    for epoch in (25_569, 719_529):
        days = numbers - epoch
        seconds = np.where((days > -7_400) & (days < 30_000), np.round(days * DAY), seconds)
    digits = np.where((numbers < 2200) & (numbers % 1 > 0), np.round(numbers * 100, 6), numbers)
    for parts in range(6):
        fit = (digits >= 1800 * 100**parts) & (digits < 2200 * 100**parts) & (digits % 1 == 0)
        spelt, form = digits[fit].astype(np.int64).astype(str), "%Y%m%d%H%M%S"[: 2 * parts + 2]
        dates = pd.to_datetime(spelt, format=form, errors="coerce")
        if dates.notna().sum() > 0.9 * len(dates):  # Unix time may pass for a date here and there.
            seconds[fit] = as_seconds(dates)
    return seconds


def parts_among(names: Iterable[str]) -> list[str]:
    """The columns named for the year, the month and so on, as far as none is left out."""
    folded = {fold(name): name for name in names}
    named = {unit: folded[word] for word, unit in reversed(_UNITS.items()) if word in folded}
    calendar = next((units for units in _CALENDARS if {*units} <= {*named}), ())
    clock = ("hour", "minute") if {"day", "yearday"} & {*calendar} else ()
    return [named[unit] for unit in takewhile(named.get, ("year", *calendar, *clock))]


def unit_of(name: str) -> str | None:
    """Which part of a date a column is named for."""
    return _UNITS.get(fold(name))


def elapsed(times_of_day: Floats) -> Floats:
    """Seconds since the first midnight. A jump of over half a day crosses another."""
    seconds, known = times_of_day.copy(), ~np.isnan(times_of_day)
    seconds[known] = np.unwrap(seconds[known], period=DAY)
    return seconds


def hours_among(names: list[str]) -> list[str]:
    """The columns named for the hour, and the minute."""
    hours = [name for name in names if _HOUR.fullmatch(fold(name))]
    minutes = [name for name in names if fold(name) in _PARTS["minute"]]
    return hours[:1] + minutes[:1] if hours else []


def joined(parts: dict[str, Floats]) -> Floats:
    """Seconds from the columns of the year, the month and so on; NaN where they make no date."""
    frame = pd.DataFrame(parts).rename(columns=unit_of)
    # A year or month is often written once, in a cell merged over its rows.
    frame.iloc[:, :-1] = frame.iloc[:, :-1].ffill()
    if "hour" in frame and frame.hour.median() > 100:  # A logger writes 13:30 as 1330.
        frame["hour"] = frame.hour // 100 + frame.hour % 100 / 60
    frame = frame.where(frame.year.between(1700, 2200) & (frame.abs() < 2200).all(axis=1))
    first = {"month": 3 * frame.get("quarter", 1) - 2, "day": 1}
    dates = pd.DataFrame(first | dict(frame)).drop(columns=["quarter", "yearday"], errors="ignore")
    days = np.asarray(frame.get("yearday", 1)) - 1
    return as_seconds(pd.to_datetime(dates, errors="coerce")) + np.round(days * DAY)


def closing_midnights(seconds: Floats) -> Bools:
    """The rows at 00:00 that end the day which they name, as the order of all rows shows."""
    rows, closing = np.flatnonzero(~np.isnan(seconds)), np.zeros(len(seconds), bool)
    rows = rows[::-1] if np.sign(np.diff(seconds[rows])).sum() < 0 else rows
    steps = np.diff(seconds[rows])
    closing[rows[1:]] = (seconds[rows[1:]] % DAY == 0) & (steps > -DAY) & (steps < 0)
    if closing.any() and np.mean(np.diff((seconds + DAY * closing)[rows]) < 0) > 0.02:
        closing[:] = False
    return closing


def likeliest(readings: dict[str, Floats]) -> list[str]:
    """The orders that read the most dates; of those, the ones in sequence; then evenly spaced."""

    def merit(order: str) -> tuple[int, bool, bool]:
        dates = readings[order][~np.isnan(readings[order])]
        gaps = np.diff(dates)
        gaps = gaps[gaps != 0]
        is_ordered = len(gaps) > 1 and in_sequence(gaps)
        return len(dates), is_ordered, is_ordered and np.abs(gaps).max() < 5 * np.abs(gaps).min()

    merits = {order: merit(order) for order in readings}
    return [order for order in merits if merits[order] == max(merits.values())]


def in_sequence(steps: Floats) -> bool:
    return bool((steps > 0).all() or (steps < 0).all())
