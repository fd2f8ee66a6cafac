"""What one run does on a test function."""

import time
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from mhbench.fingerprints import fingerprint
from mhbench.functions.function import Function
from mhbench.seeds import run_seed, seeded_globals, stream
from mhbench.study.record import Record
from mhbench.study.worker.behaviour import AGENTS, Observer
from mhbench.task import minimize

if TYPE_CHECKING:
    # A real import would make every model a part of these runs' keys.
    from mhbench.methods.method import Method


@dataclass(frozen=True, eq=False)
class FunctionProblem:
    function: Function

    libraries: ClassVar[tuple[str, ...]] = ()

    def fingerprint(self) -> str:
        return fingerprint(FunctionProblem, self.function.fingerprint)

    def run(self, method: "Method", run: int, seed: int) -> Record:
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
        return Record.of(result, seconds, scores, seed, arrays)

    def effort(self, method: "Method") -> float:
        return method.limits["budget"] * (30 + self.function.dim)

    def fits(self, method: "Method") -> int:
        return 1

    def memory(self, method: "Method") -> int:
        return 8 * 16 * method.parameters.get("population_size", AGENTS) * self.function.dim
