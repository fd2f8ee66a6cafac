"""Improvements, which reach any optimizer through the task's `sample`, `clip` and `evaluate`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError, unknown
from mhbench.optimizers.adoption import adopts
from mhbench.optimizers.operators import DECAYS, levy, seed_from
from mhbench.optimizers.parameters import values
from mhbench.seeds import is_foreign
from mhbench.task import Optimizer, SearchOver, Task, search
from mhbench.words import Message

NAMES = (
    *("tent", "logistic", "sobol", "opposition", "levy", "gauss", "cauchy"),
    *("reflect", "reset", "concave", "convex", "cosine"),
)


def tent(rng: np.random.Generator, n: int, dim: int) -> Floats:
    # A peak at 0.5 would collapse to zero in floating point.
    return _chaotic(lambda z: np.where(z < 0.7, z / 0.7, (1 - z) / 0.3), rng, n, dim)


def logistic(rng: np.random.Generator, n: int, dim: int) -> Floats:
    return _chaotic(lambda z: 4 * z * (1 - z), rng, n, dim)


def sobol(rng: np.random.Generator, n: int, dim: int) -> Floats:
    from scipy.stats import qmc

    return qmc.Sobol(dim, seed=seed_from(rng)).random_base2((n - 1).bit_length())[:n]


def _chaotic(
    step: Callable[[Floats], Floats], rng: np.random.Generator, n: int, dim: int
) -> Floats:
    orbit: list[Floats] = [rng.random(dim)]
    for _ in range(n):
        z = step(orbit[-1])
        stuck = (z <= 0) | (z >= 1) | (z == orbit[-1])
        z[stuck] = rng.random(stuck.sum())
        orbit.append(z)
    return np.array(orbit[1:]).reshape(n, dim)


def reflect(task: Task, x: Floats) -> Floats:
    width = task.upper - task.lower
    with np.errstate(invalid="ignore"):
        folded = np.nan_to_num((x - task.lower) % (2 * width))
    return task.lower + np.minimum(folded, 2 * width - folded)


def reset(task: Task, x: Floats) -> Floats:
    return task.rng.uniform(task.lower, task.upper, np.shape(x))


STARTS = {"tent": tent, "logistic": logistic, "sobol": sobol}
"""Each gives `n` points of the unit cube."""
REPAIRS = {"reflect": reflect, "reset": reset}
"""Each gives a replacement for every coordinate, which is used where one is out of bounds."""
MUTATIONS = {"gauss": "standard_normal", "cauchy": "standard_cauchy"}
"""Each names the generator's method that draws its step."""
MOVES = {"levy", *MUTATIONS}


def declares(optimizer: Optimizer, name: str) -> bool:
    """Its `uses_sample`, `uses_clip` or `adopts`, each true unless it says otherwise."""
    return getattr(optimizer, name, True)


@dataclass(frozen=True)
class Improved(Optimizer):
    """An optimizer with improvements. One that could have no effect is refused.

    >>> from mhbench.optimizers import SSA
    >>> Improved(SSA(), ("tent", "opposition", "cauchy")).improvements
    ('tent', 'opposition', 'cauchy')
    """

    base: Optimizer
    improvements: tuple[str, ...]

    def __post_init__(self) -> None:
        for name in self.improvements:
            if name not in NAMES:
                raise unknown("options.an_improvement", name, NAMES, about="methods")
        for rivals in [[*STARTS], [*REPAIRS], [*DECAYS], *([name] for name in NAMES)]:
            chosen = [name for name in self.improvements if name in rivals]
            if len(chosen) > 1:
                raise UserError.of(
                    "searching.same_job", about="methods", first=chosen[0], second=chosen[1]
                )
        decay = values(self.base).get("decay")
        for name in DECAYS.keys() & self.improvements:
            if not isinstance(decay, str):
                raise self._no_effect(name, "searching.has_no_decay")
            if decay != "linear":
                raise UserError.of(
                    "searching.same_job_as_decay", about="methods", name=name, decay=decay
                )
        self._refuse_without_effect(
            declares(self.base, "uses_sample"), declares(self.base, "uses_clip")
        )

    def search(self, task: Task) -> None:
        base: Any = self.base
        for name in DECAYS.keys() & self.improvements:
            base = replace(base, decay=name)
        keeps = declares(base, "adopts")
        if keeps and is_foreign(base) and MOVES.intersection(self.improvements):
            keeps = adopts(base, task)
        improved: Any = ImprovedTask(task, self.improvements, keeps)
        try:
            search(base, improved)
        except SearchOver:
            # No result may bear the name of an improvement that a long search never reached.
            if task.evaluations >= 10 * improved.population_size + 300:
                self._refuse_without_effect(improved.population_size > 0, improved.clipped)
            raise

    def _refuse_without_effect(self, uses_sample: bool, uses_clip: bool) -> None:
        for name in self.improvements:
            if name in (*STARTS, "opposition") and not uses_sample:
                raise self._no_effect(name, "searching.takes_no_sample")
            if name in REPAIRS and not uses_clip and MOVES.isdisjoint(self.improvements):
                raise self._no_effect(name, "searching.never_clips")

    def _no_effect(self, name: str, why: str) -> UserError:
        label = getattr(self.base, "label", type(self.base).__name__)
        return UserError.of(
            "searching.improvement_without_effect",
            about="methods",
            name=name,
            optimizer=label,
            why=Message(why),
        )


class ImprovedTask:
    """A task whose `sample`, `clip` and `evaluate` carry out improvements."""

    def __init__(self, task: Task, improvements: tuple[str, ...], adopts: bool = True) -> None:
        self._task, self._names, self._adopts = task, improvements, adopts
        self.population_size, self.clipped = 0, False
        self._known: dict[bytes, float] = {}
        self._since_mutation = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._task, name)

    def sample(self, n: int) -> Floats:
        task = self._task
        if self.population_size:
            return task.sample(n)
        self.population_size = n
        x = task.sample(n)
        for start in self._chosen(STARTS):
            x = task.clip(task.lower + start(task.rng, n, task.dim) * (task.upper - task.lower))
        if "opposition" in self._names:
            both = np.concatenate([x, task.clip(task.lower + task.upper - x)])
            fitness = task.evaluate(both)
            kept = fitness.argsort(kind="stable")[:n]
            x, self._known = both[kept], {both[i].tobytes(): fitness[i] for i in kept}
        return x

    def clip(self, x: Floats) -> Floats:
        self.clipped = True
        outside = (x < self._task.lower) | (x > self._task.upper)
        for repair in self._chosen(REPAIRS):
            x = np.where(outside, repair(self._task, x), x)
        return self._task.clip(x)

    def evaluate(self, x: Floats) -> Floats:
        """The rows' fitness. A move that finds a better point writes it into `x`."""
        points = np.array(x, dtype=float)
        fitness = self._recalled(points)
        if not len(points):
            return fitness
        improved = fitness.copy()
        if "levy" in self._names:
            self._fly(points, improved)
        self._since_mutation += len(points)
        if self._since_mutation >= (self.population_size or 30):
            self._since_mutation %= self.population_size or 30
            for draw in self._chosen(MUTATIONS):
                self._mutate(points, improved, getattr(self._task.rng, draw)(self._task.dim))
        if self._adopts and isinstance(x, np.ndarray) and x.dtype == float and x.flags.writeable:
            x[:] = points
            return improved
        return fitness

    def _chosen(self, options: dict[str, Any]) -> list[Any]:
        return [option for name, option in options.items() if name in self._names]

    def _recalled(self, x: Floats) -> Floats:
        """The fitness of `x`, without paying twice for the points that opposition chose."""
        if not self._known or x.ndim != 2:
            return self._task.evaluate(x)
        fitness = np.array([self._known.pop(point.tobytes(), np.nan) for point in x])
        new = np.isnan(fitness)
        fitness[new] = self._task.evaluate(x[new])
        return fitness

    def _fly(self, x: Floats, fitness: Floats) -> None:
        away = x - self._task.best_x
        rows = np.flatnonzero(away.any(axis=1))  # The best point itself would not move.
        trials = self.clip(x[rows] + 0.01 * levy(self._task.rng, away[rows].shape) * away[rows])
        tried = self._task.evaluate(trials)
        better = tried < fitness[rows]
        x[rows[better]], fitness[rows[better]] = trials[better], tried[better]

    def _mutate(self, x: Floats, fitness: Floats, step: Floats) -> None:
        task, best = self._task, self._task.best_fitness
        trial = self.clip(task.best_x + 0.1 * (task.upper - task.lower) * step)
        if task.evaluate(trial[None])[0] < best:
            row = fitness.argmin()
            x[row], fitness[row] = trial, task.best_fitness
