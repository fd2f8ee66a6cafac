"""Standard scores, for learners whose penalties assume them whatever `--scaling` says."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mhbench.arrays import Floats, Ints

WIDE = 20
"""A table with more inputs than this may be a spectrum."""


@dataclass(frozen=True, eq=False)
class Standardized:
    """Columns as standard scores, and the way back."""

    values: Floats
    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        mean = columns.mean(axis=0)
        spread = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1.0)
        return cls((columns - mean) / spread, mean, spread)

    def take(self, rows: Ints) -> Self:
        return replace(self, values=self.values[rows])

    def restore(self, values: Floats) -> Floats:
        return values * self.spread + self.mean


def is_spectrum(x: Floats) -> bool:
    """Whether the columns are many, and half of their principal components hold 99% of them."""
    if x.shape[1] <= WIDE:
        return False
    variances = np.linalg.svd(Standardized.of(x).values, compute_uv=False) ** 2
    return bool(variances[: len(variances) // 2].sum() >= 0.99 * variances.sum())
