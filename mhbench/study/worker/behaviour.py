"""How a search behaves, seen from the points that it evaluates."""

import time
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.functions.function import Formula

SAMPLES, HISTORIES, AGENTS = 100, 20, 30
"""The most populations that are measured and that are kept, and the agents kept of each."""


def diversity(x: Floats) -> float:
    """The mean distance from each coordinate's median (Morales-Castañeda et al. 2020)."""
    # In the sum of distances, the median cancels between the two halves.
    ordered = np.sort(x, axis=0)
    half = len(x) // 2
    return float((ordered[len(x) - half :] - ordered[:half]).sum() / x.size)


class Observer:
    """An objective that takes its points `size` at a time, as populations, and measures some.

    An optimizer needs no code for this, but such a population is not always one of its generations.
    A fitness at the `ceiling` or above is left out of the mean.
    """

    def __init__(self, objective: Formula, size: int, budget: int, ceiling: float) -> None:
        self._objective, self._size = objective, min(size, budget)
        count = budget // self._size
        starts = np.linspace(0, count - 1, min(count, SAMPLES)).round().astype(int) * self._size
        self._starts: list[float] = [np.inf, *starts[::-1].tolist()]
        self._ceiling, self._seen = ceiling, 0
        self.seconds = 0.0
        """Spent on measuring, which is neither the function's time nor the optimizer's."""
        self._parts: list[Floats] = []
        self._measures: list[tuple[float, ...]] = []
        self._history: list[Floats] = []

    def __call__(self, x: Floats) -> Floats:
        before, self._seen = self._seen, self._seen + len(x)
        if self._seen <= self._starts[-1]:
            return self._objective(x)
        fitness = self._objective(x.copy())  # A user's function may change its argument.
        began = time.perf_counter()
        while (start := self._starts[-1]) < self._seen:
            rows = slice(max(int(start) - before, 0), int(start) + self._size - before)
            self._parts.append(np.column_stack([x[rows], np.ravel(fitness)[rows]]))
            if start + self._size > self._seen:
                break
            self._measure(self._starts.pop() + self._size)
        self.seconds += time.perf_counter() - began
        return fitness

    def _measure(self, evaluations: float) -> None:
        whole, self._parts = np.concatenate(self._parts), []
        x, fitness = whole[:, :-1], whole[:, -1]
        known = fitness[fitness < self._ceiling]
        mean = known.mean() if len(known) else np.nan
        self._measures.append((evaluations, diversity(x), x[0, 0], mean))
        self._history.append(x[:AGENTS, :2].copy())

    def arrays(self, in_full: bool) -> dict[str, Any]:
        """`diversity` holds counts of evaluations and the diversity there, as two rows.

        In full there are also, at those counts, the first agent's first coordinate (`trajectory`)
        and the `mean_fitness`; and the `history` of the first two coordinates.
        """
        if not self._measures:
            return {}
        counts, spread, trajectory, mean = np.transpose(self._measures)
        found = {"diversity": np.array([counts, spread], np.float32)}
        history = np.concatenate(self._history[:: -(-len(counts) // HISTORIES)])
        whole = {"trajectory": trajectory, "mean_fitness": mean, "history": history}
        return found | whole if in_full else found
