"""Which series of a forecast are better modelled by their changes, judged on training rows."""

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset

DICKEY_FULLER_5_PERCENT = -2.86


def trending(train: Dataset, changes: str) -> set[str]:
    """The names of the series whose levels a model should not be trusted to extrapolate."""
    if changes == "no":
        return set()
    names = set()
    for column, values in zip(train.schema.columns, train.x.T, strict=True):
        if column.lag == 0 and not column.levels:
            known = values[~np.isnan(values)]
            is_target = column.name in train.schema.targets
            if (is_target and (changes == "yes" or _wanders(known))) or _leaves_range(known):
                names.add(column.name)
    return names


def _leaves_range(series: Floats) -> bool:
    """Whether a quarter of the last third lies outside the range of what came before."""
    if len(series) < 6:
        return False
    early, late = np.split(series, [2 * len(series) // 3])
    return bool(np.mean((late < early.min()) | (late > early.max())) > 0.25)


def _wanders(series: Floats) -> bool:
    """Whether the Dickey–Fuller test fails to show a pull back towards a mean."""
    if len(series) < 6 or not np.ptp(series[:-1]):
        return False
    level, change = series[:-1] - series[:-1].mean(), np.diff(series)
    pull = level @ change / (level @ level)
    noise = np.std(change - pull * level, ddof=2)
    return bool(pull * np.linalg.norm(level) >= DICKEY_FULLER_5_PERCENT * noise)
