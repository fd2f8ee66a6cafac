"""Whether the rows of a table without a time follow one another, as a record in time does."""

import numpy as np
import pandas as pd

from mhbench.arrays import Floats

FEWEST_ROWS, MOST_PAIRS, FEW_LEVELS = 30, 2000, 50
OF_TARGET, OF_INPUTS, BEYOND_SORTING = 0.9, 0.8, 0.5
"""The least rank correlations from one row to the next: of the target, of the median input, and of
what is left of that input once the columns that the table is sorted by are allowed for."""
OF_CLASSES = 0.7
"""A class changes by a whole step where the quantity behind it hardly moves."""


def correlations(x: Floats, y: Floats, classes: bool) -> tuple[float, float] | None:
    """Those of the target and of the median input, if the rows plainly follow one another."""
    if len(y) < FEWEST_ROWS:
        return None
    starts = np.arange(0, len(y) - 1, 1 + len(y) // MOST_PAIRS)
    rows = np.r_[starts, starts + 1]
    of_target = _of_neighbours(pd.DataFrame(y[rows]))
    if not of_target >= (OF_CLASSES if classes else OF_TARGET):
        return None
    is_key = np.array([_is_sorted(column) for column in x.T], bool)
    # A designed experiment holds most of its factors from one row to the next.
    moves = ~is_key & (np.mean(x[starts] == x[starts + 1], axis=0) <= 0.5)
    if 2 * moves.sum() <= np.sum(~is_key):
        return None
    ranks = pd.DataFrame(x[rows][:, moves]).rank()
    of_inputs = _of_neighbours(ranks)
    for key in (*x[rows][:, is_key].T[:5], *(own[rows] for own in y.T[:5] if _is_sorted(own))):
        ranks = _without(ranks, pd.Series(key))
    is_record = of_inputs >= OF_INPUTS and _of_neighbours(ranks) >= BEYOND_SORTING
    return (of_target, of_inputs) if is_record else None


def _of_neighbours(pairs: pd.DataFrame) -> float:
    """The median over the columns of Spearman's correlation between the upper and lower half."""
    first, second = (pd.DataFrame(half).rank() for half in np.split(pairs.to_numpy(), 2))
    with np.errstate(all="ignore"):
        return float(first.corrwith(second).median())


def _is_sorted(values: Floats) -> bool:
    """Also within blocks, as by batch or in a grid; or by labels in any order."""
    steps = np.diff(values[~np.isnan(values)])
    rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(min(rises, falls) <= 3 + len(steps) / 25)


def _without(columns: pd.DataFrame, key: pd.Series) -> pd.DataFrame:
    """Less their mean at each of the key's levels, or else a smooth function of its rank."""
    if key.nunique() <= min(FEW_LEVELS, len(key) / 10):
        return columns - columns.groupby(key).transform("mean")
    powers = np.vander(key.rank(pct=True).fillna(0.5), 6)
    return columns - powers @ np.linalg.lstsq(powers, columns.fillna(columns.mean()))[0]
