"""A stored study, as the report and the Python API see it."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.functions.function import About
from mhbench.models.base import Role
from mhbench.models.fitted.explanation import Explanation
from mhbench.study.options import Study
from mhbench.study.record import Record
from mhbench.words import Message

Kind = Literal["regression", "classification", "function"]
Attempt = Explanation | Message | None
"""An explanation, or why there is none; None where none is wanted."""
LIBRARIES = ("mhbench", "numpy", "scipy", "numba", "pymoo", "cmaes", "scikit-learn")
"""Those whose versions are recorded with every run and model."""


@dataclass(frozen=True, eq=False)
class ProblemInfo:
    """What a study's methods are run on. Names are unique within a study."""

    name: str
    kind: Kind
    metric: str
    """The column of `Results.runs` that is tested by default."""
    runnable: Any = field(default=None, kw_only=True)
    """What a worker is sent. It may hold code, so it is never stored."""


@dataclass(frozen=True, eq=False)
class DatasetInfo(ProblemInfo):
    data: Dataset
    splitter: Splitter
    first_horizon: str | None = None
    """Where a series is forecast at several horizons, the name of its problem at the first."""

    @property
    def is_later_horizon(self) -> bool:
        return self.first_horizon not in (None, self.name)


@dataclass(frozen=True, eq=False)
class FunctionInfo(ProblemInfo):
    dim: int
    optimum: float | None = None
    """Its lowest value, if known."""
    shifted_as: str | None = None
    """The name of its shifted form, which takes its place in rankings."""
    landscape: Floats | None = None
    """In two dimensions: x, y and value on a grid, of shape (3, n, n)."""
    about: About = field(default_factory=About)
    """Its suite, group and range."""


@dataclass(frozen=True)
class MethodInfo:
    """A method as plain data, which is all that a report needs of it."""

    name: str
    """As typed, such as `woa`, or `woa[hidden=10]` in a sweep."""
    label: str
    """As shown, such as WOA-ELM."""
    role: Role
    model: str
    """A built-in model's name, or FILE.py:Class; empty on test functions."""
    budget: int | None = None
    per_dimension: bool = False
    """Whether the budget is for each dimension of a test function."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """Every resolved setting that its results depend on."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those of them that are the model's own."""
    citations: Sequence[str] = ()
    swept: dict[str, Any] = field(default_factory=dict)
    """Its values of the settings that the study sweeps."""
    at_default: Sequence[str] = ()
    """Those of them that are its class's defaults."""
    family: str = ""
    """Its label without the swept values."""
    ablations: dict[str, list[str]] = field(default_factory=dict)
    """The names of its ablated variants, each with the improvements that it lacks."""
    ladder: dict[str, str] = field(default_factory=dict)
    """For a deep network, the methods from the plain one up to it, each with the part it adds."""
    refinements: Sequence[str] = ()
    naive: bool = False
    description: dict[str, str] = field(default_factory=dict)
    """These three are its model's."""
    baseline: str = "random"
    """What to type for a random search of the same model."""
    model_label: str = ""
    optimizer: str = ""
    """A built-in one's name, or FILE.py:Class."""
    optimizer_label: str = ""
    optimizer_description: dict[str, str] = field(default_factory=dict)
    equations: dict[str, str] = field(default_factory=dict)
    pseudocode: dict[str, str] = field(default_factory=dict)
    """These two are by language, as the author of its optimizer wrote them."""
    improvements: Sequence[str] = ()
    sources: dict[str, Sequence[str]] = field(default_factory=dict)
    """The citations of its `optimizer`, its `model`, its `decomposition` and its `reduction`."""
    reduction: str = ""
    decomposition: str = ""
    decomposition_description: dict[str, str] = field(default_factory=dict)
    undecomposed: str | None = None
    """The name of the same method without its decomposition, if the study has it."""

    @property
    def allowance(self) -> str:
        """Its budget as shown."""
        return f"{self.budget:,}{' × D' * self.per_dimension}" if self.budget else ""


@dataclass(frozen=True, eq=False)
class Results:
    """Scores of all runs, with each run's arrays read from the store on demand.

    A method may lack some or all runs on a problem: they failed, are not finished yet, or it does
    not apply there.
    """

    study: Study
    problems: tuple[ProblemInfo, ...]
    methods: tuple[MethodInfo, ...]
    runs: pd.DataFrame
    """A row per finished run, as in runs.csv: dataset, method, run (from 1), evaluations, fitness,
    seconds, the metrics, seed, and what the model chose, such as hidden. With several targets each
    metric is a column per target, `test_rmse[Y1]`. Functions have `error`, if the optimum is known,
    and `feasible` if they have constraints.
    """
    failures: pd.DataFrame
    """A row per failed run: dataset, method, run, and its `error`, which is a message."""
    versions: dict[str, str]
    record: Callable[[str, str, int], Record]
    """The whole record of a problem's, method's and run's name and number."""
    model: Callable[[str, str, int], bytes | None] = lambda *_: None
    """For the same three, the file of the run's fitted model, if the store has it."""
    planned: int = 0
    """How many runs it has when none is missing."""
    restyled: dict[str, Any] = field(default_factory=dict)
    """The report's settings that differ from those in study.toml."""
    explain: Callable[[str, str, int], Explanation | Message] | None = None
    """For the same three as `record`, the run's model explained, or why it cannot be."""

    @property
    def datasets(self) -> list[DatasetInfo]:
        return [problem for problem in self.problems if isinstance(problem, DatasetInfo)]

    @property
    def functions(self) -> list[FunctionInfo]:
        return [problem for problem in self.problems if isinstance(problem, FunctionInfo)]

    def scores(self, problem: str, target: str | None = None) -> pd.DataFrame:
        """A problem's rows of `runs`; for one of several targets, under plain column names."""
        rows = self._by_problem.get(problem, self.runs[:0])
        own = {c: c.removesuffix(f"[{target}]") for c in rows if c.endswith(f"[{target}]")}
        return rows.drop(columns=list(own.values()), errors="ignore").rename(columns=own)

    def curves(self, problem: str, method: str, evaluations: Ints) -> Floats:
        """Each run's best fitness after these counts, as (runs, counts); empty if no search."""
        rows = self.scores(problem)
        runs = rows.run[(rows.method == method) & (rows.evaluations > 0)]
        curves = [self.record(problem, method, run).curve_at(evaluations) for run in runs]
        return np.array(curves).reshape(len(curves), len(evaluations))

    @cached_property
    def _by_problem(self) -> dict[str, pd.DataFrame]:
        return dict(list(self.runs.groupby("dataset", sort=False)))


def usual_reference(methods: Sequence[MethodInfo]) -> str:
    """The first method's name. If its parameters are swept, with its class's defaults."""
    first = methods[0]
    alike = [first, *(each for each in methods if each.family == first.family and first.swept)]
    return max(alike, key=lambda each: len(each.at_default)).name


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


@cache
def machine() -> str:
    """Its system, processor, cores and memory, in words that need no translation."""
    import psutil

    memory = psutil.virtual_memory().total / 2**30
    return f"{platform.system()} {platform.machine()} / {psutil.cpu_count()} CPU / {memory:.0f} GB"
