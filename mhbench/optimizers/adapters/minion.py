"""Winners of the CEC competitions, from minionpy."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt
from typing import Annotated, Any, NamedTuple

import numpy as np
from annotated_types import Ge

from mhbench.optimizers.adapters.adapter import Adapter, evaluate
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
    "jSO": Winner(
        lambda D: int(25 * log(D) * sqrt(D)),
        "Brest, J., Maučec, M. S. and Bošković, B. (2017). Single objective real-parameter "
        "optimization: algorithm jSO. IEEE Congress on Evolutionary Computation, 1311–1318.",
    ),
    "LSRTDE": Winner(
        lambda D: 20 * D,
        "Stanovov, V. and Semenkin, E. (2024). Success rate-based adaptive differential evolution "
        "L-SRTDE for CEC 2024 competition. IEEE Congress on Evolutionary Computation, 1–8.",
    ),
    "LSHADE": Winner(lambda D: 18 * D, LSHADE.citation),
    "LSHADE_cnEpSin": Winner(
        lambda D: 18 * D,
        "Awad, N. H., Ali, M. Z. and Suganthan, P. N. (2017). Ensemble sinusoidal differential "
        "covariance matrix adaptation with Euclidean neighborhood for solving CEC2017 benchmark "
        "problems. IEEE Congress on Evolutionary Computation, 372–379.",
    ),
    "NLSHADE_RSP": Winner(
        lambda D: 30 * D,
        "Stanovov, V., Akhmedova, S. and Semenkin, E. (2021). NL-SHADE-RSP algorithm with adaptive "
        "archive and selective pressure for CEC 2021 numerical optimization. "
        "IEEE Congress on Evolutionary Computation, 809–816.",
    ),
    "NLSHADE_LBC": Winner(
        lambda D: 23 * D,
        "Stanovov, V., Akhmedova, S. and Semenkin, E. (2022). NL-SHADE-LBC algorithm with linear "
        "parameter adaptation bias change for CEC 2022 numerical optimization. "
        "IEEE Congress on Evolutionary Computation, 1–8.",
    ),
    "IMODE": Winner(
        lambda D: 6 * D**2,
        "Sallam, K. M., Elsayed, S. M., Chakrabortty, R. K. and Ryan, M. J. (2020). Improved "
        "multi-operator differential evolution algorithm for solving unconstrained problems. "
        "IEEE Congress on Evolutionary Computation, 1–8.",
    ),
    "AGSK": Winner(
        lambda D: 40 * D if D > 5 else 100,
        "Mohamed, A. W., Hadi, A. A., Mohamed, A. K. and Awad, N. H. (2020). Evaluating the "
        "performance of adaptive gaining-sharing knowledge based algorithm on CEC 2020 benchmark "
        "problems. IEEE Congress on Evolutionary Computation, 1–8.",
    ),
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

    @property
    def citation(self) -> str:
        return WINNERS[self.algorithm].paper

    @property
    def description(self) -> dict[str, str]:
        return {} if self.population_size else in_both("models.own_populations")

    def signature(self, maker: Any) -> dict[str, Any]:
        return {}  # minionpy passes over an option that it does not know, so none is offered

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
                options={"population_size": size, "x_tol": -1.0},  # their authors never stop early
            ).optimize()
        except RuntimeError as error:  # its C++ turns any exception into this one
            raise (raised[0] if raised else error) from None
