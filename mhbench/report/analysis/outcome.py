"""The results on one problem, whatever its kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.report.analysis.comparison import Comparison
from mhbench.study import pooling
from mhbench.study.record import Record, evenly
from mhbench.study.results import MethodInfo, ProblemInfo, Results, Role


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(Comparison):
    """The results on a problem as a whole, or on one of its several targets."""

    results: Results
    problem: ProblemInfo
    target: str | None
    """One of several targets; None for the problem as a whole."""
    scores: pd.DataFrame
    """Its rows of `Results.runs`, with a target's metrics under their plain names."""
    metric: str
    """The tested column of `scores`."""
    declined: str | None
    """The metric that was asked for, if some run lacks it, as MAPE with a zero target."""
    methods: tuple[MethodInfo, ...]
    """Those with a finished run, in the study's order: the columns of `matrix`."""
    explained: str
    """The method whose inputs are explained, or whose search is drawn."""

    @property
    def name(self) -> str:
        """What the methods text calls the problem."""
        return self.title

    @property
    def minimized(self) -> str:
        """The quantity that its searches minimise, such as `rmse`."""
        raise NotImplementedError

    @property
    def optimum(self) -> float | None:
        """The lowest fitness that is possible, if it is known."""
        return None

    @property
    def ceiling(self) -> float:
        """From this fitness on, a point is infeasible."""
        return np.inf

    @property
    def least_fall(self) -> float:
        """A fitness that falls by no more than this has not improved."""
        return 0

    def values(self, column: str) -> pd.DataFrame:
        """Any column of `scores`, laid out like `matrix`."""
        return self._wide[column].reindex(columns=self.matrix.columns).astype(float)

    def samples(self, column: str) -> dict[str, Floats]:
        """Each method's values of a column of `scores`; NaN here means not defined."""
        values = self.scores[column].to_numpy(float)
        return {name: values[self._rows[name]] for name in self.labels}

    def having(self, *roles: Role) -> list[MethodInfo]:
        return [method for method in self.methods if method.role in roles]

    @property
    def untuned(self) -> list[MethodInfo]:
        """Models without a search, and a conventional model where a search tunes it too."""
        searched = {method.model for method in self.having("search", "random")}
        return [
            m
            for m in self.having("untuned", "conventional")
            if m.role == "untuned" or m.model in searched
        ]

    def baseline(self, method: MethodInfo, role: Role) -> MethodInfo | None:
        """The `random` or `untuned` method with this one's model and swept settings."""
        alike = [m for m in self.having(role) if m.refinements == method.refinements]
        others = self.untuned if role == "untuned" else alike
        steps = method.decomposition, method.reduction
        for other in (each for each in others if (each.decomposition, each.reduction) == steps):
            shared = other.swept.keys() & method.swept.keys()
            if other.model == method.model and all(
                other.swept[key] == method.swept[key] for key in shared
            ):
                return other
        return None

    def runs(self, method: str, most: int | None = None) -> pooling.Runs:
        """A method's finished runs, or its first few."""
        for run in self.matrix[method].dropna().index[:most]:
            yield run, self.results.record(self.problem.name, method, run)

    def records(self, method: str, most: int | None = None) -> Iterator[Record]:
        return (record for _, record in self.runs(method, most))

    def curves(self, method: str, evaluations: Ints) -> Floats:
        return self.results.curves(self.problem.name, method, evaluations)

    @cached_property
    def convergence(self) -> dict[str, pd.DataFrame]:
        """For each method that searches, `q1`, `median` and `q3` of fitness by evaluations."""
        found, sizes = {}, [m.parameters.get("population_size") for m in self.methods]
        usual = min(filter(None, sizes), default=1)
        for method in self.having("search", "random"):
            last = method.budget or int(self.samples("evaluations")[method.name].max())
            first = min(method.parameters.get("population_size", usual), last)
            counts = np.unique(evenly(last).clip(min=first))
            curves = self.curves(method.name, counts)
            quartiles = np.quantile(curves.clip(max=1e300), [0.25, 0.5, 0.75], axis=0)
            found[method.name] = pd.DataFrame(quartiles.T, counts, ["q1", "median", "q3"])
        return found

    @cached_property
    def _rows(self) -> dict[str, Ints]:
        return self.scores.groupby("method").indices

    @cached_property
    def _wide(self) -> pd.DataFrame:
        return self.scores.set_index(["run", "method"]).select_dtypes("number").unstack()
