"""What one run does, on a dataset or on a test function."""

import json
import time
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.fingerprints import fingerprint
from mhbench.functions.function import Function
from mhbench.methods import forecasts, residuals
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.method import Method
from mhbench.seeds import run_seed, seeded_globals, stream
from mhbench.study.record import Record, sides_of, thinned
from mhbench.study.worker.behaviour import AGENTS, Observer
from mhbench.task import Result, minimize

OWN_COLUMNS = ("dataset", "method", "run", "evaluations", "fitness", "seconds", "seed")


@dataclass(frozen=True, eq=False)
class DataProblem:
    data: Dataset
    splitter: Splitter

    def fingerprint(self) -> str:
        """Its name, its notes and the labels of its rows change no number."""
        numbers = replace(self.data, name="", notes=(), rows=np.empty(0, int), times=None)
        history = numbers.history and replace(numbers.history, computed={})
        return fingerprint(replace(self, data=replace(numbers, history=history)))

    def run(self, method: Method, run: int, seed: int) -> Record:
        done = Evaluation.of(method, self.data, self.splitter, run, seed)
        scores = done.scores() | {"train_rows": len(done.train), "test_rows": len(done.test)}
        if self.splitter.folds > 1:
            scores["fold"] = self.splitter.fold(run) + 1
        if self.data.schema.lags:
            scores["changes"] = int(done.model.models_changes)
        straightened = done.model.preparation.straightened(self.data.schema)
        scores["straightened"] = int(straightened.sum())
        sides = sides_of(len(self.data), done.train, done.test)
        arrays: dict[str, Any] = done.arrays | {"sides": sides, "importance": done.importance()}
        arrays |= forecasts.components(done.model, self.data, done.test)
        if straightened.any():
            arrays["straightened"] = straightened
        fit = done.model.fit
        if fit.tuning:
            arrays["tuning"] = np.bytes_(json.dumps(fit.tuning, default=float))
        if fit.selected is not None:
            arrays["selected"] = fit.selected
        if taken := sorted(fit.chosen.keys() & {*scores, *OWN_COLUMNS}):
            raise UserError.of("modelling.column_taken", name=taken[0])
        return _record(fit.search, done.seconds, scores | fit.chosen, done.seed, arrays)

    def effort(self, method: Method) -> float:
        return method.model.effort(len(self.data), method.budget or 0) * self.fits(method)

    def fits(self, method: Method) -> int:
        """How often a run trains the whole method."""
        if not method.interval or self.data.schema.classes:
            return 1
        train = self.splitter.trainings(self.data)[0]
        return 1 + len(residuals.folds(train, self.splitter, 0, method.interval))

    def memory(self, method: Method) -> int:
        """The bytes that one run needs."""
        return method.memory(self.data, len(self.splitter.outer(self.data, run=1, seed=0)[0]))


@dataclass(frozen=True, eq=False)
class FunctionProblem:
    function: Function

    def fingerprint(self) -> str:
        return fingerprint(FunctionProblem, self.function.fingerprint)

    def run(self, method: Method, run: int, seed: int) -> Record:
        function, seed = self.function, run_seed(seed, run)
        size, budget = method.parameters.get("population_size", AGENTS), method.limits["budget"]
        objective = function.objective(stream(seed, "noise"))
        observer = Observer(objective, size, budget, function.ceiling)
        box, start = (function.lower, function.upper), time.perf_counter()
        with seeded_globals(seed) if function.is_own else nullcontext():
            result = minimize(method.optimizer, observer, *box, seed=seed, **method.limits)
        seconds = time.perf_counter() - start - observer.seconds
        result = replace(result, objective_seconds=result.objective_seconds - observer.seconds)
        result = result.as_design(function.snapped, function.ceiling)
        arrays = observer.arrays(in_full=run == 1)
        scores: dict[str, Any] = {}
        if function.optimum is not None:
            scores["error"] = result.fitness - function.optimum
        if function.constraints:
            arrays["constraints"] = function.constraints(result.x[None].copy())[0]
            scores["feasible"] = int(result.fitness < np.inf)
        return _record(result, seconds, scores, seed, arrays)

    def effort(self, method: Method) -> float:
        return method.limits["budget"] * (30 + self.function.dim)

    def fits(self, method: Method) -> int:
        return 1

    def memory(self, method: Method) -> int:
        return 8 * 16 * method.parameters.get("population_size", AGENTS) * self.function.dim


def _record(
    result: Result | None, seconds: float, scores: dict[str, Any], seed: int, arrays: dict[str, Any]
) -> Record:
    first = {"evaluations": 0, "fitness": np.nan, "seconds": seconds}
    if result:
        first |= {"evaluations": result.evaluations, "fitness": result.fitness}
        arrays |= {"curve": thinned(result.descent, result.evaluations), "best_x": result.x}
        arrays["objective_seconds"] = result.objective_seconds
    return Record(first | scores | {"seed": seed}, arrays)
