"""Any optimizer with improvements, which reach it through `sample`, `clip` and `evaluate`."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from mhbench import usercode
from mhbench.arrays import Floats
from mhbench.errors import UserError, unknown
from mhbench.optimizers import parameters
from mhbench.optimizers.improvements import DESCRIPTIONS, MUTATIONS, REPAIRS, STARTS
from mhbench.optimizers.shared import DECAYS, levy
from mhbench.task import Optimizer, SearchOver, Task

TRIAL_SECONDS = 30.0


@dataclass(frozen=True)
class Improved(Optimizer):
    """An optimizer with improvements. One that could have no effect is refused.

    >>> from mhbench.optimizers import SSA
    >>> Improved(SSA(), ("tent", "opposition", "cauchy")).improvements
    ('tent', 'opposition', 'cauchy')
    """

    base: Optimizer
    improvements: tuple[str, ...]
    adopts: bool = field(init=False, default=True)
    """Whether the base goes on from a point that a move has replaced in the array it passed."""

    def __post_init__(self) -> None:
        self._refuse_conflicts()
        self._refuse_idle_decay()
        with np.errstate(all="ignore"):
            trial, blind = self._trial(write=True), self._trial(write=False)
        if trial and blind:
            self._refuse_unused(trial)
            object.__setattr__(self, "adopts", trial.points != blind.points)

    def search(self, task: Task) -> None:
        self._decayed().search(cast(Task, ImprovedTask(task, self.improvements, self.adopts)))

    def _decayed(self) -> Optimizer:
        decays = [name for name in self.improvements if name in DECAYS]
        return replace(cast(Any, self.base), decay=decays[0]) if decays else self.base

    def _refuse_conflicts(self) -> None:
        for name in self.improvements:
            if name not in DESCRIPTIONS:
                raise unknown("improvement", name, DESCRIPTIONS)
        for rivals in [[*STARTS], [*REPAIRS], [*DECAYS], *([name] for name in DESCRIPTIONS)]:
            chosen = [name for name in self.improvements if name in rivals]
            if len(chosen) > 1:
                raise UserError(f"+{chosen[0]} and +{chosen[1]} do the same job: keep one.")

    def _refuse_idle_decay(self) -> None:
        decay = parameters.values(self.base).get("decay")
        for name in set(self.improvements) & set(DECAYS):
            if not isinstance(decay, str):
                raise self._idle(name, "has no 'decay' parameter to choose it, as WOA and GWO have")
            if decay != "linear":
                raise UserError(f"+{name} and decay = '{decay}' do the same job: keep one.")

    def _refuse_unused(self, trial: "_Trial") -> None:
        for name in self.improvements:
            if name in (*STARTS, "opposition") and not trial.population_size:
                raise self._idle(name, "does not take its first population from task.sample")
            if name in REPAIRS and not trial.clipped:
                raise self._idle(name, "never needs task.clip to bring a point back into the box")

    def _idle(self, name: str, why: str) -> UserError:
        label = getattr(self.base, "label", type(self.base).__name__)
        return UserError(f"+{name} can have no effect on {label}, which {why}. Leave it out.")

    def _trial(self, *, write: bool) -> "_Trial | None":
        """A short search that shows what the base uses; None if it fails, as its runs will tell."""
        trial = _Trial(self.improvements, getattr(self.base, "population_size", 30), write)
        try:
            with suppress(SearchOver), usercode.interrupted_after(TRIAL_SECONDS):
                deepcopy(self.base).search(cast(Task, trial))
        except TimeoutError:
            raise UserError(
                f"{type(self.base).__name__} did not finish a short trial in {TRIAL_SECONDS:g} s. "
                "mhbench check shows where it hangs."
            ) from None
        except (Exception, SystemExit):
            return None
        return trial


class ImprovedTask:
    """A task whose `sample`, `clip` and `evaluate` carry out improvements."""

    def __init__(self, task: Task, improvements: tuple[str, ...], adopts: bool = True) -> None:
        self._task, self._names, self._adopts = task, improvements, adopts
        self.population_size = 0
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
        return improved if self._adopts and self._write(x, points) else fitness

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
        rows = np.flatnonzero(away.any(axis=1))  # the best point itself would go nowhere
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

    def _write(self, x: Any, points: Floats) -> bool:
        writable = isinstance(x, np.ndarray) and x.dtype == float and x.flags.writeable
        if writable:
            x[:] = points
        return writable


class _Trial(ImprovedTask):
    """Records a short search on a bowl. Without `write`, moves leave the base's array alone."""

    def __init__(self, improvements: tuple[str, ...], population: int, write: bool) -> None:
        task = Task(self._bowl, [-1] * 4, 1, budget=10 * population + 300)
        super().__init__(task, improvements)
        self.points: list[bytes] = []
        self.clipped = False
        self._writes = write

    def _bowl(self, x: Floats) -> Floats:
        self.points.append(x.tobytes())
        return ((x - 0.6) ** 2).sum(axis=1)

    def clip(self, x: Floats) -> Floats:
        self.clipped = True
        return super().clip(x)

    def _write(self, x: Any, points: Floats) -> bool:
        return super()._write(x, points) if self._writes else True
