"""What one run does, on a dataset or on a test function."""

import time
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from mhbench.data import splits
from mhbench.data.dataset import Dataset
from mhbench.functions import Function
from mhbench.models.recipes import SPACES, Recipe
from mhbench.models.search import Untuned
from mhbench.models.training import warm_up
from mhbench.models.trial import Trial
from mhbench.optimizers import Improved
from mhbench.seeds import stream
from mhbench.study.keys import digest
from mhbench.study.record import TEST, TRAIN, UNUSED, Record
from mhbench.task import Optimizer, Result, minimize


@dataclass(frozen=True, eq=False)
class DataProblem:
    data: Dataset
    test_size: float

    def fingerprint(self) -> str:
        data = self.data
        arrays = data.x, data.y, data.steps, data.fixed_test
        return digest(*arrays, asdict(data.schema), data.repeats_together, self.test_size)

    def solve(self, recipe: Recipe, seed: int) -> Record:
        trial = Trial.of(recipe.learner, self.data, recipe.options, self.test_size, seed)
        fit = trial.model.fit
        scores = trial.scores() | {"train_rows": len(trial.train), "test_rows": len(trial.test)}
        if self.data.schema.lags:
            scores["changes"] = int(trial.model.models_changes)
        sides = np.full(len(self.data), UNUSED)
        sides[trial.train], sides[trial.test] = TRAIN, TEST
        record = _record(fit.search, trial.seconds, scores | fit.chosen)
        return replace(
            record, sides=sides, predicted=trial.predicted, importance=trial.importance()
        )

    def warm_up(self, recipe: Recipe) -> None:
        is_safe = recipe.search is None or _is_built_in(recipe.search.optimizer)
        warm_up(recipe.learner if is_safe else Untuned(SPACES[recipe.model]), recipe.options)

    def effort(self, recipe: Recipe) -> float:
        """A run's rough microseconds, to start the longest first and estimate the time left."""
        rows, evaluations = len(self.data), recipe.settings.get("budget", 30 * recipe.is_quick)
        per_elm = 20 + rows * min(rows, 14_000) / 100_000
        searching = evaluations * (100 + rows**3 / 2e5 if recipe.model == "kelm" else per_elm)
        is_trained = recipe.role in ("gradient", "reference") and not recipe.is_quick
        return searching + is_trained * (1e6 + 700 * rows)

    def memory(self, recipe: Recipe) -> int:
        """The bytes that one run needs."""
        train, _ = splits.split(self.data, self.test_size, stream(0, "split"))
        return recipe.memory(self.data, len(train))


@dataclass(frozen=True)
class Search:
    """What a method comes to on a test function."""

    optimizer: Optimizer
    budget: int
    target_fitness: float | None

    def on(self, objective: Any, lower: Any, upper: Any, seed: int) -> Result:
        limits: dict[str, Any] = {"budget": self.budget, "target_fitness": self.target_fitness}
        return minimize(self.optimizer, objective, lower, upper, seed=seed, **limits)


@dataclass(frozen=True, eq=False)
class FunctionProblem:
    function: Function

    def fingerprint(self) -> str:
        return self.function.fingerprint

    def solve(self, search: Search, seed: int) -> Record:
        function = self.function
        objective = function.objective(stream(seed, "noise"))
        start = time.perf_counter()
        result = search.on(objective, function.lower, function.upper, seed)
        error = {} if function.optimum is None else {"error": result.fitness - function.optimum}
        return _record(result, time.perf_counter() - start, error)

    def warm_up(self, search: Search) -> None:
        if _is_built_in(search.optimizer):
            replace(search, budget=1).on(lambda x: x[:, 0], [0, 0], [1, 1], 0)

    def effort(self, search: Search) -> float:
        return search.budget * (30 + self.function.dim)

    def memory(self, search: Search) -> int:
        return 24 * search.budget


def _is_built_in(optimizer: Optimizer) -> bool:
    """A user's code runs only inside a run, where a crash or a hang is charged to it."""
    plain = optimizer.base if isinstance(optimizer, Improved) else optimizer
    return type(plain).__module__.startswith("mhbench.")


def _record(result: Result | None, seconds: float, scores: dict[str, Any]) -> Record:
    if result is None:
        return Record({"evaluations": 0, "fitness": np.nan, "seconds": seconds} | scores)
    first = {"evaluations": result.evaluations, "fitness": result.fitness, "seconds": seconds}
    improved = np.flatnonzero(np.r_[True, result.curve[1:] < result.curve[:-1]])
    return Record(first | scores, np.array([improved + 1, result.curve[improved]]), result.x)
