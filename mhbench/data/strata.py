"""Kinds of rows whose errors are told apart: by the calendar, or by a column's values."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.parsing.spelling import DAY, fold
from mhbench.errors import unknown

CALENDAR = ("season", "month", "weekday")
MOST_KINDS = 8
"""A numeric column with more values is cut into thirds."""


@dataclass(frozen=True, eq=False)
class Strata:
    by: str
    """One of `CALENDAR`, or a column's name."""
    kinds: Ints
    """Each row's, from 0; −1 where its value is missing."""
    names: tuple[str, ...] = ()
    """A column's kinds. The calendar's are counted from December, January and Monday."""


def choices(data: Dataset) -> list[str]:
    return [*data.schema.inputs, *(() if data.times is None else CALENDAR)]


def check(datasets: list[Dataset], by: str) -> None:
    if not any(strata(data, by) for data in datasets):
        names = dict.fromkeys(name for data in datasets for name in choices(data))
        raise unknown("options.a_stratum", by, names, about="by")


def strata(data: Dataset, by: str) -> Strata | None:
    """None if the dataset has no such column."""
    names = choices(data)
    name = by if by in names else next((each for each in names if fold(each) == fold(by)), None)
    if name in data.schema.inputs:
        return _of_column(data, name)
    if name is None or data.times is None:
        return None
    dates = pd.DatetimeIndex(data.times)
    kinds = {
        "season": dates.month % 12 // 3,
        "month": dates.month - 1,
        "weekday": dates.day_of_week,
    }
    return Strata(name, kinds[name].to_numpy(int))


def usual(data: Dataset, test: Ints) -> Strata | None:
    """The coarsest part of the calendar that tells these rows of a series apart."""
    for by, longest_step in zip(CALENDAR, (32 * DAY, DAY, DAY), strict=True):
        found = strata(data, by) if data.schema.step <= longest_step else None
        if found and np.ptp(found.kinds[test]):
            return found
    return None


def _of_column(data: Dataset, name: str) -> Strata:
    """In a series, by its value at the step that is forecast."""
    place, column = next((i, c) for i, c in enumerate(data.schema.columns) if c.name == name)
    values: Floats = data.x[:, place]
    if data.history and data.steps is not None:
        values = data.history.at(data.steps)[:, data.schema.inputs.index(name)]
    if column.levels:
        return Strata(name, np.nan_to_num(values, nan=-1).astype(int), (*column.levels, "?"))
    kinds, seen = pd.factorize(values, sort=True)
    if len(seen) <= MOST_KINDS:
        return Strata(name, kinds, tuple(f"{value:g}" for value in seen))
    low, high = np.nanquantile(values, [1 / 3, 2 / 3])
    kinds = np.where(np.isnan(values), -1, np.searchsorted([low, high], values))
    return Strata(name, kinds, (f"≤ {low:.4g}", f"{low:.4g}–{high:.4g}", f"> {high:.4g}"))
