"""A table's rows as numbers, before they are ordered or cut into windows."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mhbench.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Records:
    values: Floats
    """(rows, inputs), in the order of `Schema.inputs`."""
    y: Floats
    rows: Ints
    clock: Floats
    """Each row's date in seconds, or its value in a numeric time column, or its position."""
    dated: bool

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, index: Ints | Bools) -> Self:
        arrays = self.values[index], self.y[index], self.rows[index], self.clock[index]
        return type(self)(*arrays, self.dated)

    def with_targets(self) -> Self:
        return self.take(np.flatnonzero(~np.isnan(self.y).any(axis=1)))

    def in_order(self) -> Self:
        """Oldest first. A newest-first file is turned over, rows of equal date included."""
        order = np.flatnonzero(~np.isnan(self.clock))
        if np.sign(np.diff(self.clock[order])).sum() < 0:
            order = order[::-1]
        return self.take(order[np.argsort(self.clock[order], kind="stable")])

    def then(self, later: Self) -> Self:
        names = "values", "y", "rows", "clock"
        joined = {n: np.concatenate([getattr(self, n), getattr(later, n)]) for n in names}
        return replace(self, **joined, dated=self.dated and later.dated)
