"""The coordinates in which the ARD kernel measures distance, fitted on training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.standardized import Standardized

KNOTS = 65


@dataclass(frozen=True, eq=False)
class Scores:
    """Standard scores, or principal components; and for one-input kernels, the same half ranked.

    Ranks spread out a skewed input, and the other half keeps what lies beyond the training range.
    """

    centre: Floats
    slope: Floats
    axes: Floats
    """(inputs, components); with no column, each input stays itself."""
    knots: Floats
    ranks: Floats
    """The standard score of the rank at each input's `knots`, as (knots, inputs)."""

    @classmethod
    def by_ranks(cls, x: Floats) -> Self:
        plain = Standardized.of(x)
        knots = np.quantile(x, np.linspace(0, 1, KNOTS), axis=0, method="nearest")
        ranks = np.transpose([_midranks(*pair) for pair in zip(x.T, knots.T, strict=True)])
        spread = Standardized.of(_interpolated(x, knots, ranks))
        ranks = (ranks - spread.mean) / spread.spread
        return cls(plain.mean, 1 / plain.spread, np.empty((x.shape[1], 0)), knots, ranks)

    @classmethod
    def by_components(cls, x: Floats, count: int) -> tuple[Self, Floats]:
        """With unit variance; and each one's spread before, against the first's."""
        plain = Standardized.of(x)
        _, s, vt = np.linalg.svd(plain.values, full_matrices=False)
        real = np.flatnonzero(s[:count] > 1e-9 * s[0])
        axes, spreads = np.zeros((x.shape[1], count)), np.ones(count)
        axes[:, real], spreads[real] = vt[real].T * len(x) ** 0.5 / s[real], s[real] / s[0]
        return cls(plain.mean, 1 / plain.spread, axes, np.empty(0), np.empty(0)), spreads

    def of(self, x: Floats) -> Floats:
        z = (x - self.centre) * self.slope
        return z @ self.axes if self.axes.size else z

    def half_ranked(self, x: Floats) -> Floats:
        z = self.of(x)
        return z if self.axes.size else (z + _interpolated(x, self.knots, self.ranks)) / 2


def is_collinear(x: Floats) -> bool:
    """Whether half of the principal components hold 99% of the variance, as in a spectrum."""
    variances = np.linalg.svd(Standardized.of(x).values, compute_uv=False) ** 2
    return bool(variances[: len(variances) // 2].sum() >= 0.99 * variances.sum())


def relevance(z: Floats, y: Floats) -> Floats:
    """How much of the targets each column explains alone, by a cubic; with a mean of 1."""
    y, shares = Standardized.of(y).values, []
    for column in z.T:
        powers = np.vander(column, 4)
        shares.append(np.mean((powers @ np.linalg.lstsq(powers, y)[0]) ** 2) + 0.1 / len(y))
    return np.array(shares) / np.mean(shares)


def _midranks(values: Floats, knots: Floats) -> Floats:
    ordered = np.sort(values)
    return (ordered.searchsorted(knots) + ordered.searchsorted(knots, "right")) / 2


def _interpolated(x: Floats, knots: Floats, ranks: Floats) -> Floats:
    return np.transpose([np.interp(*each) for each in zip(x.T, knots.T, ranks.T, strict=True)])
