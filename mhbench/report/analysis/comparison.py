"""The tests between methods on one problem.

Results from a study and results made elsewhere both pass through here. Every table, sentence and
figure reads its verdicts from these objects, so that they cannot disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from mhbench.report.parts.best import Best, as_loss
from mhbench.stats import significance
from mhbench.stats.verdicts import PairTest, compare_all
from mhbench.study.options import ComparisonOptions

Compared = TypeVar("Compared", bound="Comparison")
UNBOUNDED = 1e305


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    """Repeated runs of some methods on one problem."""

    title: str
    slug: str
    """Safe as part of a file name, and unique within a report."""
    label: str
    """The tested metric as shown, such as Test RMSE."""
    best: Best
    matrix: pd.DataFrame
    """The tested metric: a row per run, a column per method's name, NaN for a missing run."""
    labels: dict[str, str]
    """How each method's name is shown."""
    reference: str
    options: ComparisonOptions
    on_rows: bool = False
    """Whether the runs score rows of data, beyond which the first level says nothing."""

    @property
    def unit(self) -> str:
        """Of the tested metric, if it has one and that is known."""
        return ""

    @property
    def second_level(self) -> str | None:
        """The name of the test behind a double sign, if there can be one."""
        return None

    @property
    def drifting(self) -> list[tuple[str, str]]:
        """The pairs for which a test period holds too few independent stretches."""
        return []

    @cached_property
    def losses(self) -> pd.DataFrame:
        return as_loss(self.matrix, self.best)

    @cached_property
    def mean_losses(self) -> pd.Series:
        """Among infinite means, a smaller share of infinite runs is better."""
        share = np.isposinf(self.losses).sum() / self.losses.count()
        return as_loss(self.matrix.mean(), self.best).mask(share > 0, UNBOUNDED * (1 + share))

    @cached_property
    def order(self) -> list[str]:
        """The methods' names, best mean first."""
        return list(self.mean_losses.sort_values(kind="stable").index)

    @property
    def pairs(self) -> int:
        return comb(self.matrix.shape[1], 2)

    @cached_property
    def repeats_itself(self) -> bool:
        """Whether two methods differ, yet each gives one result in all of its runs."""
        constant = self.matrix.loc[:, self.matrix.max() == self.matrix.min()]
        return len(self.matrix) > 1 and constant.max().nunique() > 1

    @property
    def lacks_p(self) -> bool:
        """Whether two of the methods draw no random numbers, and so have no p over seeds."""
        return any(np.isnan(test.p) for test in self._pair_tests.values())

    def compare(self, first: str, second: str) -> PairTest:
        """Two different methods; `+` means that the first is better."""
        place = self.matrix.columns.get_loc
        return self._pair_tests[place(first), place(second)]

    def needed(self, *pair: str) -> int:
        """The fewest runs with which a pair's Wilcoxon test can show anything."""
        family = significance.family_size(self.matrix.shape[1], self.reference in pair)
        return significance.pairs_needed(family, self.options.alpha, self.options.is_paired)

    def verdict(self, name: str) -> str:
        """A method against the reference; nothing for the reference itself."""
        return "" if name == self.reference else self.compare(name, self.reference).verdict

    @cached_property
    def _pair_tests(self) -> dict[tuple[int, int], PairTest]:
        return self._compare_all(self.losses)

    def _compare_all(self, losses: pd.DataFrame, **design: Any) -> dict[tuple[int, int], PairTest]:
        paired, alpha = self.options.is_paired, self.options.alpha
        place = self.matrix.columns.get_loc(self.reference)
        return compare_all(losses.to_numpy(float), alpha, paired=paired, reference=place, **design)


class Tally(NamedTuple):
    wins: int
    ties: int
    losses: int


def tally(comparisons: Sequence[Comparison], one: str, other: str) -> Tally:
    """The first method's verdicts, on the problems that have enough runs for one.

    Where a double sign is possible, a single one counts as a tie.
    """
    tests = [c.compare(one, other) for c in comparisons if {one, other} <= c.labels.keys()]
    judged = [test for test in tests if not test.too_few]
    decided = [test.level for test in judged if abs(test.level) == 2 or not test.expected]
    wins, losses = sum(level > 0 for level in decided), sum(level < 0 for level in decided)
    return Tally(wins, len(judged) - wins - losses, losses)


def countable(comparisons: Sequence[Compared]) -> tuple[list[Compared], bool]:
    """Those to tally, and whether by double signs. If some can have one, only those count."""
    doubled = [each for each in comparisons if each.second_level]
    return (doubled, True) if doubled else (list(comparisons), False)


def labels_of(comparisons: Sequence[Comparison]) -> dict[str, str]:
    return {name: label for each in comparisons for name, label in each.labels.items()}


def second_levels(comparisons: Sequence[Comparison]) -> list[str]:
    return list(dict.fromkeys(c.second_level for c in comparisons if c.second_level))
