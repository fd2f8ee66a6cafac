"""The components that took the place of the inputs in one run."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.study.results import MethodInfo


@dataclass(frozen=True, eq=False)
class Components:
    method: MethodInfo
    run: int
    part: str
    """After a decomposition, the first component of the series."""
    shares: Floats
    """Of the variance, in per cent."""
    kept: int
    fewest: int
    most: int
    """These two are of the numbers kept in all runs."""

    @classmethod
    def all_of(cls, outcome: DatasetOutcome) -> list[Self]:
        """Once for methods that share them, in the typical run if the method finished that."""
        found: list[Self] = []
        for method in (m for m in outcome.methods if m.reduction and outcome.target is None):
            runs = outcome.scores[outcome.scores.method == method.name].set_index("run")
            counts = runs.filter(regex=r"^components_kept(\[|$)").dropna(axis="columns")
            if counts.empty:
                continue
            run = TypicalRun.of(outcome).number_for(method.name)
            ending = counts.columns[0].removeprefix("components_kept")
            record = outcome.results.record(outcome.problem.name, method.name, run)
            own = cls(
                method,
                run,
                part=ending[1:-1],
                shares=100 * record[f"variance_shares{ending}"],
                kept=int(counts.loc[run].iloc[0]),
                fewest=int(counts.min(axis=None)),
                most=int(counts.max(axis=None)),
            )
            if not any(
                each.kept == own.kept and np.array_equal(each.shares, own.shares) for each in found
            ):
                found.append(own)
        return found
