"""The results on test functions and design problems."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.functions.function import INFEASIBLE, About
from mhbench.report.analysis import optima
from mhbench.report.analysis.optima import SOLVED
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import Scope
from mhbench.report.analysis.study import Analysis, Group
from mhbench.stats.significance import DIGITS
from mhbench.study.results import FunctionInfo, MethodInfo, Results


@dataclass(frozen=True, eq=False, kw_only=True)
class FunctionOutcome(Outcome):
    problem: FunctionInfo

    @property
    def about(self) -> About:
        return self.problem.about

    @property
    def heading(self) -> str:
        """Its title as papers have it: F1 Sphere, or CEC 2017 F1."""
        about = self.about
        if not about.number:
            return self.title
        if about.suite == "classic":
            return f"F{about.number} {proper_name(self.title)}"
        numbered = f"{about.suite} F{about.number}"
        return f"{numbered} (D={self.problem.dim})" if about.family else numbered

    @property
    def minimized(self) -> str:
        return "value" if self.optimum is None else "error"

    @property
    def optimum(self) -> float | None:
        return self.problem.optimum

    @property
    def ceiling(self) -> float:
        return INFEASIBLE if self.about.is_constrained else np.inf

    @property
    def feasible_values(self) -> dict[str, Floats]:
        """The final values of each method's feasible runs, if it has any."""
        values = self.samples("fitness")
        if self.about.is_constrained:
            feasible = self.samples("feasible")
            values = {name: values[name][kept == 1] for name, kept in feasible.items()}
        return {name: each for name, each in values.items() if len(each)}


class FunctionAnalysis(Analysis[FunctionOutcome]):
    outcome_type = FunctionOutcome

    def __init__(
        self, results: Results, label: Callable[[str], str], metric_label: Callable[[str], str]
    ) -> None:
        self.wrong_optima = optima.wrong(results)
        super().__init__(optima.corrected(results), label, metric_label)

    @property
    def described(self) -> list[FunctionOutcome]:
        """Each function in its first dimension."""
        return next(iter(by_dimension(self.outcomes).values()))

    @cached_property
    def counted(self) -> list[FunctionOutcome]:
        """Those that count in a ranking: a shifted function takes the place of the original."""
        finished = {outcome.problem.name for outcome in self.outcomes}
        return [each for each in self.outcomes if each.problem.shifted_as not in finished]

    @cached_property
    def groups(self) -> list[Group[FunctionOutcome]]:
        """Each dimension has its own ranking."""
        groups: list[Group[FunctionOutcome]] = []
        for dim, outcomes in by_dimension(self.counted).items():
            has_designs = any(each.about.is_design for each in outcomes)
            has_fixed = not all(each.about.family for each in outcomes)
            scope = Scope("functions", dim, f"-D{dim}" if groups else "", has_designs, has_fixed)
            groups.append(self.group(scope, outcomes))
        return groups

    @cached_property
    def shift_ratios(self) -> pd.DataFrame:
        """Mean error when shifted over mean error as published, as (functions, methods)."""
        errors = {
            outcome.problem.name: outcome.values("error").clip(lower=SOLVED).mean()
            for outcome in self.outcomes
            if outcome.optimum is not None
        }
        ratios = {
            problem.name: errors[problem.shifted_as] / errors[problem.name]
            for problem in self.results.functions
            if problem.name in errors and problem.shifted_as in errors
        }
        return pd.DataFrame(ratios, index=list(self.labels)).T.dropna(axis="columns", how="all")

    @property
    def centre_bias(self) -> pd.Series:
        """Each method's geometric mean of `shift_ratios`."""
        return np.exp(np.log(self.shift_ratios).mean())

    def tested(self, problem: FunctionInfo, metric: str, matrix: pd.DataFrame) -> pd.DataFrame:
        if metric == "error" and problem.optimum:
            # Subtracting the optimum leaves the values' rounding noise, which is no difference.
            return matrix.round(DIGITS - 1 - floor(log10(abs(problem.optimum))))
        return matrix

    def sized(self, problem: FunctionInfo, method: MethodInfo) -> MethodInfo:
        if method.per_dimension and method.budget:
            return replace(method, budget=method.budget * problem.dim, per_dimension=False)
        return method


def proper_name(name: str) -> str:
    """Of a classical function.

    >>> proper_name("shifted_schwefel_2_22"), proper_name("goldstein_price")
    ('Shifted Schwefel 2.22', 'Goldstein–Price')
    """
    name = re.sub(r"(?<=\d)_(?=\d)", ".", name).replace("six_hump", "six-hump")
    name = re.sub(r"(?<![\w-])[a-z]|(?<=_)[a-z]", lambda first: first[0].upper(), name)
    return name.replace("Goldstein_", "Goldstein–").replace("_", " ")


def by_dimension(outcomes: Sequence[FunctionOutcome]) -> dict[int | None, list[FunctionOutcome]]:
    """All under None, unless several dimensions are compared.

    A function that has only one size goes with the first dimension.
    """
    first = next((each.problem.dim for each in outcomes if each.about.family), None)
    found: dict[int | None, list[FunctionOutcome]] = {first: []}
    for each in outcomes:
        found.setdefault(each.problem.dim if each.about.family else first, []).append(each)
    return found
