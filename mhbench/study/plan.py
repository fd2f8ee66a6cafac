"""From a study's settings to its runs. Whatever can be refused is refused before any starts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mhbench import functions, usercode
from mhbench.data import splits
from mhbench.data.catalogue import catalogue
from mhbench.data.loading import load
from mhbench.errors import UserError, unknown
from mhbench.models import recipes
from mhbench.models.trial import main_metric
from mhbench.optimizers import registry
from mhbench.options import DataOptions, FunctionOptions, ModelOptions, Study
from mhbench.seeds import run_seed
from mhbench.study.keys import digest, own_code
from mhbench.study.methods import Contestant, contestants
from mhbench.study.problems import DataProblem, FunctionProblem
from mhbench.study.results import Problem
from mhbench.study.worker import Job


@dataclass(frozen=True)
class Cell:
    """One method on one problem. With a run's number, `key` names that run in the store."""

    problem: Problem
    task: DataProblem | FunctionProblem
    contestant: Contestant
    key: str


@dataclass(frozen=True)
class Plan:
    study: Study
    problems: tuple[Problem, ...]
    contestants: tuple[Contestant, ...]
    cells: tuple[Cell, ...]

    @classmethod
    def of(cls, study: Study) -> "Plan":
        pairs = _named_apart([pair for each in sources(study) for pair in _problems(study, each)])
        kinds = {problem.kind == "function" for problem, _ in pairs}
        if len(kinds) > 1:
            raise UserError("Datasets and test functions need a study each; they share no metric.")
        series = [problem for problem, _ in pairs if problem.data and problem.data.schema.lags]
        found = contestants(study, on_functions=kinds == {True}, forecasts=bool(series))
        cells = []
        for problem, task in pairs:
            common = task.fingerprint(), study.seed, own_code()
            for each in found:
                if each.method.model == "persistence" and series and problem not in series:
                    continue
                if problem.data and isinstance(each.work, recipes.Recipe):
                    each.work.check(problem.data)
                cells.append(Cell(problem, task, each, digest(*common, each.fingerprint)))
        return cls(study, tuple(problem for problem, _ in pairs), tuple(found), tuple(cells))

    def jobs(self, finished: set[tuple[str, int]]) -> list[Job]:
        """The runs that are not in the store yet, the longest first."""
        seeds = {run: run_seed(self.study.seed, run) for run in range(1, self.study.runs + 1)}
        jobs = [
            Job(cell.key, run, seed, cell.task, cell.contestant.work)
            for cell in {cell.key: cell for cell in self.cells}.values()
            for run, seed in seeds.items()
            if (cell.key, run) not in finished
        ]
        return sorted(jobs, key=lambda job: -job.effort)

    def idle_settings(self) -> list[str]:
        """The settings that were changed from their defaults, and that nothing here reads."""
        if self.problems[0].kind == "function":
            read = {"dim", "shift", "budget", "target_fitness", "population"}
            if any(usercode.is_reference(each["path"]) for each in sources(self.study)):
                read.add("bounds")
        else:
            read = {key for each in self.contestants for key in each.method.options}
            read |= {*DataOptions.model_fields, "population"}
            if not any(problem.data and problem.data.schema.lags for problem in self.problems):
                read.discard("changes")
            if all(problem.split == "fixed" for problem in self.problems):
                read.discard("test_size")
        changed = self.study.changed(ModelOptions, DataOptions, FunctionOptions)
        return [key for key in changed if key not in read]

    @property
    def default_folder(self) -> Path:
        names = [
            Path(source.replace(":", "-")).stem if isinstance(source, str) else "data"
            for source in (each["path"] for each in sources(self.study))
        ]
        return Path("results", "-".join(names) if len(names) < 4 else f"{names[0]}-and-others")


def sources(study: Study) -> list[dict[str, Any]]:
    """Each of the study's datasets as a table with a `path`."""
    if not study.datasets:
        raise UserError(
            "Name a data file or a bundled dataset, such as concrete; see mhbench list."
        )
    tables = [dict(each) if isinstance(each, dict) else {"path": each} for each in study.datasets]
    for table in tables:
        if "path" not in table:
            raise UserError(f'The dataset {table} needs a key "path": a file or a bundled name.')
        if isinstance(table["path"], Path):
            table["path"] = str(table["path"])
    return tables


def _problems(study: Study, table: dict[str, Any]) -> Iterator[tuple[Problem, Any]]:
    source, name = table.pop("path"), table.pop("name", None)
    if isinstance(source, str) and not Path(source).is_file() and functions.is_function(source):
        shape = FunctionOptions.parse(study.part(FunctionOptions) | table)
        if name is not None:
            raise UserError(f"A test function keeps its own name: remove name = {name!r}.")
        for each in functions.resolve(source, shape):
            metric = "fitness" if each.optimum is None else "error"
            facts: dict[str, Any] = {
                key: getattr(each, key) for key in ("dim", "optimum", "shifted_as")
            }
            problem = Problem(each.name, "function", metric, landscape=each.landscape(), **facts)
            yield problem, FunctionProblem(each)
        return
    if isinstance(source, str) and source.endswith(".toml"):
        raise UserError(f"{source} is a study file. Run it with: mhbench run {source}")
    if isinstance(source, str) and source.isidentifier() and not Path(source).exists():
        known = [*catalogue(), *functions.names(), *(file.name for file in Path().glob("*.*"))]
        if source.lower() in {*registry.names(), *recipes.names()}:
            raise UserError(f"'{source}' is a method. Join methods by commas, without spaces.")
        if source not in known:
            raise unknown("dataset", source, known)
    options = DataOptions.parse(study.part(DataOptions) | table)
    data = load(source, options, name and str(name))
    splits.check(data, options.test_size)
    problem = Problem(
        data.name,
        "classification" if data.schema.classes else "regression",
        main_metric(data),
        data,
        "fixed" if data.fixed_test is not None else "random" if data.steps is None else "ordered",
    )
    yield problem, DataProblem(data, options.test_size)


def _named_apart(pairs: list[tuple[Problem, Any]]) -> list[tuple[Problem, Any]]:
    """Number problems that share a name, as two files called data.xlsx do."""
    named: dict[str, tuple[Problem, Any]] = {}
    for problem, task in pairs:
        count = 1
        while (name := problem.name + f" ({count})" * (count > 1)) in named:
            count += 1
        twin = problem.shifted_as and problem.shifted_as + f" ({count})" * (count > 1)
        named[name] = replace(problem, name=name, shifted_as=twin), task
    return list(named.values())
