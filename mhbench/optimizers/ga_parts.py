"""Quicker parts for pymoo's GA. They decide as its own do, without its upkeep of constraints."""

from typing import Any

import numpy as np
from pymoo.algorithms.soo.nonconvex.ga import GA, TournamentSelection
from pymoo.core.duplicate import DuplicateElimination

from mhbench.arrays import Ints


class UnconstrainedGA(GA):
    def __init__(self, **settings: Any) -> None:
        super().__init__(
            selection=TournamentSelection(_winners), eliminate_duplicates=_Distinct(), **settings
        )

    def _advance(self, infills: Any = None, **_: Any) -> None:
        everyone = np.concatenate([self.pop, infills]).view(type(infills))
        self.pop: Any = everyone[np.argsort([one.F[0] for one in everyone], kind="stable")]
        self.pop = self.pop[: self.pop_size]

    def _set_optimum(self) -> None:
        """The task keeps the best point."""


def _winners(population: Any, pairs: Ints, random_state: np.random.Generator, **_: Any) -> Ints:
    first, second = np.array([one.F[0] for one in population])[pairs.T]
    winners = np.where(first < second, pairs[:, 0], pairs[:, 1])
    for tie in np.flatnonzero(first == second):
        winners[tie] = random_state.choice(pairs[tie])
    return winners


class _Distinct(DuplicateElimination):
    def do(self, children: Any, *others: Any, **_: Any) -> Any:
        seen = {one.X.tobytes(): None for group in others for one in group}
        return children[[seen.setdefault(one.X.tobytes(), one) is one for one in children]]
