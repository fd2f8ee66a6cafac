"""Winners of the CEC competitions, from minionpy."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt
from typing import Annotated, Any, NamedTuple

import numpy as np
from annotated_types import Ge

from mhbench.optimizers.adapters.adapter import Adapter
from mhbench.optimizers.foreign import evaluate
from mhbench.optimizers.lshade import LSHADE
from mhbench.optimizers.operators import seed_from
from mhbench.task import Task
from mhbench.words import in_both

SMALLEST, SHARE = 10, 5
"""A first population has at least so many members, and at most a budget over this."""


class Winner(NamedTuple):
    size: Callable[[int], int]
    """Its first population, for a dimension."""
    paper: str


WINNERS = {
    "jSO": Winner(lambda D: int(25 * log(D) * sqrt(D)), "brest2017"),
    "LSRTDE": Winner(lambda D: 20 * D, "stanovov2024"),
    "LSHADE": Winner(lambda D: 18 * D, LSHADE.citation),
    "LSHADE_cnEpSin": Winner(lambda D: 18 * D, "awad2017"),
    "NLSHADE_RSP": Winner(lambda D: 30 * D, "stanovov2021"),
    "NLSHADE_LBC": Winner(lambda D: 23 * D, "stanovov2022"),
    "IMODE": Winner(lambda D: 6 * D**2, "sallam2020"),
    "AGSK": Winner(lambda D: 40 * D if D > 5 else 100, "mohamed2020"),
}


@dataclass(frozen=True)
class Minion(Adapter):
    """CEC winners with their own population rules: jSO, LSRTDE, LSHADE_cnEpSin and others."""

    library = "minion"
    install = "pip install minionpy"
    reserved = ()

    population_size: Annotated[int, Ge(SMALLEST)] | None = None  # type: ignore[assignment]

    @staticmethod
    def algorithms() -> dict[str, Any]:
        import minionpy

        return dict.fromkeys(WINNERS, minionpy.Minimizer)

    def papers(self) -> list[str]:
        return [WINNERS[self.algorithm].paper]

    @property
    def description(self) -> dict[str, str]:
        return {} if self.population_size else in_both("models.own_populations")

    def signature(self, maker: Any) -> dict[str, Any]:
        return {}  # minionpy ignores an option that it does not know, so none is offered.

    def run(self, task: Task) -> None:
        raised: list[BaseException] = []

        def objective(x: list[list[float]]) -> list[float]:
            try:
                return evaluate(task, np.array(x)).tolist() if x else []
            except BaseException as error:
                raised.append(error)
                raise

        left = task.budget - task.evaluations
        own = min(WINNERS[self.algorithm].size(task.dim), left // SHARE)
        size = self.population_size or max(own, SMALLEST)
        try:
            self.target(
                objective,
                list(zip(task.lower, task.upper, strict=True)),
                task.sample(size).tolist(),
                algo=self.algorithm,
                maxevals=left,
                seed=seed_from(task.rng) % 2**31,
                options={"population_size": size, "x_tol": -1.0},  # Their authors never stop early.
            ).optimize()
        except RuntimeError as error:  # Its C++ turns any exception into this one.
            raise (raised[0] if raised else error) from None
