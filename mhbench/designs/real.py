"""The real samples that could have been designs, with their measured outputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Ints
from mhbench.designs.problem import Problem, Values
from mhbench.designs.surrogate import Surrogate

TOLERANCE = 0.005
"""Measured parts are rounded, so they may miss an equation by this share."""


@dataclass(frozen=True, eq=False)
class Real:
    values: Values
    rows: Ints
    """As the user's spreadsheet numbers them."""

    @classmethod
    def of(cls, problem: Problem) -> Self | None:
        """Those within the ranges and the rules; None if no sample has every input and output."""
        models = sorted(problem.surrogates, key=lambda each: -len(each.places))
        if len(models[0].places) < len(problem.inputs):
            return None
        table = _frame(models[0]).assign(row=models[0].kept.samples.rows)
        for other in models[1:]:
            # The nth repeat of a mix in one table goes with its nth repeat in another.
            own, keys = _frame(other), [f"x{place}" for place in other.places]
            pair = (t.assign(nth=t.groupby(keys, dropna=False).cumcount()) for t in (table, own))
            table = pd.merge(*pair, on=[*keys, "nth"])
        if table.empty:
            return None
        values, (low, high) = _measured(problem, table), problem.ends
        is_inside = ((values.x >= low) & (values.x <= high)).all(axis=1)
        holds = is_inside & (values.broken(TOLERANCE) == 0)
        return cls(_measured(problem, table[holds]), table.row[holds].to_numpy())


def _frame(surrogate: Surrogate) -> pd.DataFrame:
    """Its headings cannot clash: x and an input's place, or = and an output's name."""
    inputs = pd.DataFrame(surrogate.samples, columns=[f"x{place}" for place in surrogate.places])
    return inputs.join(pd.DataFrame(surrogate.kept.measured()).add_prefix("="))


def _measured(problem: Problem, table: pd.DataFrame) -> Values:
    values = problem.at(table[[f"x{place}" for place in range(len(problem.inputs))]].to_numpy())
    values.update({name[1:]: np.asarray(table[name]) for name in table if name[0] == "="})
    return values
