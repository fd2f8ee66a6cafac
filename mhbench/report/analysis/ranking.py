"""The tests between methods across several problems."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats
from mhbench.report.analysis.comparison import Comparison, labels_of
from mhbench.stats import ranks, significance
from mhbench.stats.ranks import Friedman
from mhbench.stats.verdicts import SYMBOLS, TOO_FEW
from mhbench.study.options import ComparisonOptions


class Scope(NamedTuple):
    """Which problems are ranked together."""

    noun: str
    """`datasets` or `functions`."""
    dim: int | None = None
    """The functions' dimension, where a study has several."""
    suffix: str = ""
    """Of its files' names, if it is not the study's first."""
    has_designs: bool = False
    """Whether some of them are design problems, which are no test functions."""
    has_fixed: bool = False
    """Whether some of them have a size of their own, whatever `dim` is."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Ranking:
    """Two or more methods, each with one value on each of two or more problems."""

    scope: Scope
    losses: pd.DataFrame
    """A row per problem's title, a column per method's name."""
    relative: Bools
    """The problems whose losses have units, and so are compared as ratios."""
    labels: dict[str, str]
    reference: str
    options: ComparisonOptions
    left_out: tuple[str, ...] = ()
    """The labels of methods that lack results on some problem."""
    incomplete: tuple[str, ...] = ()
    """The titles of problems that are left out, because a method has no result there."""

    @property
    def slug(self) -> str:
        return self.scope.noun + self.scope.suffix

    @cached_property
    def ranks(self) -> pd.DataFrame:
        ranked = ranks.ranks(self.losses.to_numpy(float))
        return pd.DataFrame(ranked, self.losses.index, self.losses.columns)

    @cached_property
    def mean_ranks(self) -> pd.Series:
        """By method's name, best first."""
        return self.ranks.mean().sort_values(kind="stable")

    @cached_property
    def friedman(self) -> Friedman:
        return ranks.friedman(self.ranks.to_numpy())

    @cached_property
    def critical_difference(self) -> float:
        """Nemenyi's; it decides verdicts only if `options.posthoc` says so."""
        return ranks.critical_difference(self.ranks.to_numpy(), self.options.alpha)

    @property
    def p(self) -> pd.DataFrame:
        """The adjusted p-value of each pair, by the chosen post-hoc test."""
        return pd.DataFrame(self._posthoc[0], self.losses.columns, self.losses.columns)

    def needed(self, *pair: str) -> int:
        """The fewest problems with which a pair's Wilcoxon test can show anything."""
        family = significance.family_size(self.losses.shape[1], self.reference in pair)
        return significance.pairs_needed(family, self.options.alpha)

    def too_few(self, *pair: str) -> bool:
        return self.options.posthoc == "wilcoxon" and len(self.losses) < self.needed(*pair)

    def allowed(self, first: str, second: str) -> tuple[float, float]:
        """The interval of the first method's median gain, on the scale of the pairwise tests."""
        a, b = (self.losses[name].to_numpy(float) for name in (first, second))
        gains = ranks.scale_free_gains(a, b, self.relative)
        return significance.median_interval(gains, self.options.alpha)

    def verdict(self, first: str, second: str) -> str:
        """`+` if the first is better. A pair differs only if Friedman's test finds any that do."""
        if self.too_few(first, second):
            return TOO_FEW
        pair = self.losses.columns.get_loc(first), self.losses.columns.get_loc(second)
        p, effect = (table[pair] for table in self._posthoc)
        return SYMBOLS[int(np.sign(effect)) if max(p, self.friedman.p) < self.options.alpha else 0]

    def differ(self, first: str, second: str) -> bool:
        return self.verdict(first, second) in ("+", "−")

    @property
    def cliques(self) -> list[tuple[int, int]]:
        """The bars of a critical-difference diagram: first and last places in `mean_ranks`."""
        names = self.mean_ranks.index
        differs = [[self.differ(a, b) for b in names] for a in names]
        return ranks.cliques(np.array(differs))

    @property
    def unjoined(self) -> list[tuple[str, str]]:
        """The pairs that do not differ, yet share no bar: a method between them does differ."""
        names, bars = self.mean_ranks.index, self.cliques
        return [
            (names[i], names[j])
            for i, j in combinations(range(len(names)), 2)
            if not self.differ(names[i], names[j])
            and not any(first <= i and j <= last for first, last in bars)
        ]

    @cached_property
    def _posthoc(self) -> tuple[Floats, Floats]:
        if self.options.posthoc == "wilcoxon":
            reference = self.losses.columns.get_loc(self.reference)
            return ranks.pairwise_wilcoxon(self.losses.to_numpy(float), self.relative, reference)
        means = self.ranks.mean().to_numpy()
        return ranks.nemenyi(self.ranks.to_numpy()), means - means[:, None]


def means_of(comparisons: Sequence[Comparison], names: Sequence[str]) -> pd.DataFrame:
    """These methods' mean losses, with a row for each problem on which all have results."""
    means = pd.DataFrame({each.title: each.mean_losses for each in comparisons})
    return means.reindex(names).T.dropna()


def mean_ranks(comparisons: Sequence[Comparison], names: Sequence[str]) -> pd.Series:
    """Of these methods among themselves."""
    means = means_of(comparisons, names)
    return pd.DataFrame(ranks.ranks(means.to_numpy(float)), columns=list(names)).mean()


def ranking_of(
    scope: Scope, comparisons: Sequence[Comparison], reference: str, optional: Sequence[str] = ()
) -> Ranking | None:
    """The ranking by mean, on the problems where every method but the `optional` has a result.

    If there are fewer than two such problems, the methods with the fewest results are left out.
    """
    labels = labels_of(comparisons)
    means = pd.DataFrame({comparison.title: comparison.mean_losses for comparison in comparisons}).T
    counts = means.reindex(columns=list(labels)).count()
    required = [n for n in labels if counts[n] > 1 and (n == reference or n not in optional)]
    required.sort(key=lambda name: (name != reference, -counts[name]))
    while len(means.dropna(subset=required)) < 2 and required:
        required.pop()
    complete = means.reindex(columns=list(labels)).dropna(subset=required).dropna(axis="columns")
    if min(complete.shape) < 2:
        return None
    return Ranking(
        scope=scope,
        losses=complete,
        relative=np.array([c.best != "highest" for c in comparisons if c.title in complete.index]),
        labels=labels,
        reference=reference if reference in complete else complete.columns[0],
        options=comparisons[0].options,
        left_out=tuple(label for name, label in labels.items() if name not in complete),
        incomplete=tuple(means.index.difference(complete.index, sort=False)),
    )
