"""The coordinates in which the ARD kernel measures distance, fitted on training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.data import skew
from mhbench.models.base import ALL
from mhbench.models.common.standardized import Standardized

KNOTS = 65
STRAIGHT = 1e-100
"""A bend that changes nothing."""
LEAST_SHIFT = 10**-2.5
"""Of the logarithms that `ardkelm` takes by itself, as a share of the range."""


@dataclass(frozen=True, eq=False)
class Scores:
    """Standard scores, or else principal components."""

    edge: Floats
    span: Floats
    """Each input's end that lies nearer to most rows, and the signed distance to its other end."""
    bend: Floats
    centre: Floats
    spread: Floats
    axes: Floats
    """(inputs, components); with no column, each input stays itself."""
    knots: Floats
    ranks: Floats
    """The standard score of the rank at each input's `knots`, as (knots, inputs)."""

    @classmethod
    def by_inputs(cls, x: Floats, straighten: bool) -> Self:
        signed = skew.bends(x, LEAST_SHIFT) if straighten else np.zeros(x.shape[1])
        edge, span = skew.ends(x.min(axis=0), x.max(axis=0), signed)
        span, bend = np.where(span, span, 1), np.where(signed, np.abs(signed), STRAIGHT)
        bent = Standardized.of(skew.bent((x - edge) / span, bend))
        knots = np.quantile(x, np.linspace(0, 1, KNOTS), axis=0, method="nearest")
        ranks = np.transpose([_midranks(*pair) for pair in zip(x.T, knots.T, strict=True)])
        ranked, sign = Standardized.of(_interpolated(x, knots, ranks)), np.sign(span)
        ranks, axes = (ranks - ranked.mean) / ranked.spread, np.empty((x.shape[1], 0))
        return cls(edge, span, bend, bent.mean, sign * bent.spread, axes, knots, ranks)

    @classmethod
    def by_components(cls, x: Floats, count: int) -> tuple[Self, Floats]:
        """With unit variance; and each one's spread before, against the first's."""
        plain, ones, none = Standardized.of(x), np.ones(x.shape[1]), np.empty(0)
        _, s, vt = np.linalg.svd(plain.values, full_matrices=False)
        real = np.flatnonzero(s[:count] > 1e-9 * s[0])
        axes, spreads = np.zeros((x.shape[1], count)), np.ones(count)
        axes[:, real], spreads[real] = vt[real].T * len(x) ** 0.5 / s[real], s[real] / s[0]
        unbent = plain.mean, plain.spread, STRAIGHT * ones
        return cls(*unbent, 0 * ones, ones, axes, none, none), spreads

    def of(self, x: Floats, inputs: slice = ALL) -> Floats:
        """Those of these inputs, or what these add to the components."""
        bent = skew.bent((x[:, inputs] - self.edge[inputs]) / self.span[inputs], self.bend[inputs])
        z = (bent - self.centre[inputs]) / self.spread[inputs]
        return z @ self.axes[inputs] if self.axes.size else z

    def half_ranked(self, x: Floats, inputs: slice = ALL) -> Floats:
        """Ranks spread the rows evenly, and the other half keeps what lies beyond their range."""
        z = self.of(x, inputs)
        if self.axes.size:
            return z
        return (z + _interpolated(x[:, inputs], self.knots[:, inputs], self.ranks[:, inputs])) / 2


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
