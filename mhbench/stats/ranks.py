"""Tests across problems, on a table of (problems, methods), after Demšar (2006)."""

from itertools import combinations, permutations
from math import factorial
from typing import Literal, NamedTuple

import numpy as np
from scipy import stats

from mhbench.arrays import Bools, Floats
from mhbench.stats import significance

SMALL_TABLE, PERMUTATIONS = 200, 49_999
"""Up to so many cells, Friedman's p is from permutations: all of them, or else so many."""


class Friedman(NamedTuple):
    chi2: float
    """Without a correction for ties, as Demšar prints it."""
    f: float
    """Iman and Davenport's statistic."""
    p: float
    source: Literal["exact", "permuted", "approximate"]
    """Of p. The approximation is by the distribution of F."""

    @property
    def is_bound(self) -> bool:
        return self.source == "permuted" and self.p < 1 / PERMUTATIONS


def ranks(losses: Floats) -> Floats:
    """1 for the lowest loss of each row; ties share their mean rank."""
    return stats.rankdata(significance.denoised(losses), axis=-1)


def friedman(ranked: Floats) -> Friedman:
    n, k = ranked.shape
    chi2 = float(12 * n / (k * (k + 1)) * np.sum((ranked.mean(axis=0) - (k + 1) / 2) ** 2))
    if np.isclose(chi2, n * (k - 1)):
        # Every row has the same order, so F is infinite; the chance of that is known exactly.
        return Friedman(chi2, np.inf, (1 / factorial(k)) ** (n - 1), "exact")
    f = (n - 1) * chi2 / (n * (k - 1) - chi2)
    if ranked.size > SMALL_TABLE:
        return Friedman(chi2, f, float(stats.f.sf(f, k - 1, (k - 1) * (n - 1))), "approximate")
    # Sorting keeps the order in which methods and problems were named from changing p.
    rows = np.array(sorted(np.sort(ranked).tolist()))
    is_exact, seen = factorial(k) ** (n - 1) <= PERMUTATIONS, ranked.sum(axis=0)
    sums = _all_sums(rows) if is_exact else np.vstack([seen, _drawn_sums(rows)])
    p = float(np.mean(np.sum(sums**2, axis=1) >= seen @ seen))
    return Friedman(chi2, f, p, "exact" if is_exact else "permuted")


def _all_sums(rows: Floats) -> Floats:
    """The methods' rank sums for every order within each row. The first row can stay as it is."""
    sums = rows[:1]
    for row in rows[1:]:
        sums = (sums[:, None] + list(permutations(row))).reshape(-1, len(row))
    return sums


def _drawn_sums(rows: Floats) -> Floats:
    rng, sums = np.random.default_rng(0), np.zeros((PERMUTATIONS, rows.shape[1]))
    for row in rows:
        sums += rng.permuted(np.tile(row, (PERMUTATIONS, 1)), axis=1)
    return sums


def critical_difference(ranked: Floats, alpha: float) -> float:
    """The least gap between two mean ranks that Nemenyi's test calls significant."""
    return float(stats.studentized_range.isf(alpha, ranked.shape[1], np.inf) * _error(ranked))


def nemenyi(ranked: Floats) -> Floats:
    """The p-value of each pair of methods, as a square table."""
    means = ranked.mean(axis=0)
    gaps = np.abs(means[:, None] - means) / _error(ranked)
    return stats.studentized_range.sf(gaps, len(means), np.inf)


def _error(ranked: Floats) -> float:
    n, k = ranked.shape
    return float(np.sqrt(k * (k + 1) / (12 * n)))


def scale_free_gains(first: Floats, second: Floats, relative: Bools) -> Floats:
    """How much lower the first loss is; on the `relative` problems, over the sum of the two.

    That orders differences as their ratios would, so units cancel, and it allows a loss of zero.
    """
    gain, size = significance.gains(first, second), np.abs(first) + np.abs(second)
    np.divide(gain, size, out=gain, where=relative & (size > 0) & np.isfinite(size))
    return significance.denoised(gain)


def pairwise_wilcoxon(
    losses: Floats, relative: Bools, reference: int | None = None
) -> tuple[Floats, Floats]:
    """Holm's p-values and the effects (positive: the row's method is better), as square tables."""
    k = losses.shape[1]
    tests = {
        (i, j): significance.signed_rank(scale_free_gains(losses[:, i], losses[:, j], relative))
        for i, j in combinations(range(k), 2)
    }
    adjusted = significance.holm_of_pairs({pair: test.p for pair, test in tests.items()}, reference)
    p, effect = np.ones((k, k)), np.zeros((k, k))
    for ((i, j), test), holm_p in zip(tests.items(), adjusted, strict=True):
        p[i, j] = p[j, i] = holm_p
        effect[i, j], effect[j, i] = test.effect, -test.effect
    return p, effect


def cliques(differs: Bools) -> list[tuple[int, int]]:
    """The first and last index of each longest stretch of methods in which no two differ."""
    found: list[tuple[int, int]] = []
    for first in range(len(differs)):
        last = first
        while last + 1 < len(differs) and not differs[first : last + 1, last + 1].any():
            last += 1
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found
