"""What all adapters share."""

import inspect
import math
import warnings
from abc import abstractmethod
from contextlib import suppress
from dataclasses import MISSING, dataclass, field, replace
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np

from mhbench import usercode
from mhbench.arrays import Floats
from mhbench.errors import UserError, unknown
from mhbench.optimizers.operators import seed_from
from mhbench.optimizers.parameters import Checked, Population, plain
from mhbench.seeds import seeded_globals
from mhbench.task import SearchOver, Task
from mhbench.words import Message

REHEARSED_EPOCHS = 50


@dataclass(frozen=True)
class Adapter(Checked):
    """One of a library's algorithms. If it stops before the budget is spent, it starts again."""

    library: ClassVar[str]
    install: ClassVar[str]
    reserved: ClassVar[tuple[str, ...]]
    """The library's parameters that the adapter sets."""
    own_starts: ClassVar[tuple[str, ...]] = ()
    """The algorithms that cannot be handed a first population."""
    uses_clip = adopts = False  # The library keeps its own points, and `evaluate` gets a copy.

    algorithm: str
    population_size: Population = 30
    settings: dict[str, Any] = field(default_factory=dict, hash=False)

    @staticmethod
    @abstractmethod
    def algorithms() -> dict[str, Any]:
        """The library's classes or functions, by name."""

    @abstractmethod
    def run(self, task: Task) -> None:
        """Run the algorithm once."""

    @classmethod
    def create(cls, name: str, parameters: dict[str, Any]) -> Self:
        """The named algorithm, tried on a small problem so that a wrong setting shows at once."""
        try:
            known = {_folded(key): key for key in cls.algorithms()}
        except ImportError as error:
            raise UserError.of(
                "searching.needs_library",
                library=cls.library,
                name=name,
                error=str(error),
                command=cls.install,
            ) from None
        if _folded(name) not in known:
            raise unknown(
                Message("options.an_algorithm", library=cls.library),
                name,
                known.values(),
                about="methods",
            )
        settings = dict(parameters)
        bare = cls(known[_folded(name)], settings.pop("population_size", cls.population_size))
        for key in settings:
            if key not in bare.accepted():
                raise unknown(
                    Message("options.a_parameter", owner=bare.label),
                    key,
                    ["population_size", *bare.accepted()],
                )
        defaults = bare.parameters()
        changed = {key: value for key, value in settings.items() if value != defaults.get(key)}
        adapter = replace(bare, settings=changed)
        adapter._try()
        return adapter

    def _try(self) -> None:
        """The first generations of a long search."""

        size = self.population_size or 30

        def objective(x: Floats) -> Floats:
            if task.evaluations > 3 * size:
                raise SearchOver
            return _bowl(x)

        task = Task(objective, [-1] * 10, 1, budget=1000 * size)
        try:
            with suppress(SearchOver):
                self.search(task)
        except Exception as error:
            raise UserError.of(
                "searching.does_not_run",
                method=self.label,
                parameters=self.parameters(),
                cause=usercode.describe(error),
            ) from error

    @property
    def label(self) -> str:
        return f"{self.library}:{self.algorithm}"

    @property
    def uses_sample(self) -> bool:
        return self.algorithm not in self.own_starts

    @property
    def target(self) -> Any:
        return self.algorithms()[self.algorithm]

    def accepted(self) -> list[str]:
        """The names that `settings` may hold: the target's parameters and its parents'."""
        makers = getattr(self.target, "__mro__", [self.target, object])[:-1]
        return [name for maker in makers for name in self.signature(maker)]

    def parameters(self) -> dict[str, Any]:
        """The population size and the settings, with the library's plain defaults filled in."""
        given = {"population_size": self.population_size}
        given |= self.signature(self.target) | self.settings
        return {key: plain(value) for key, value in given.items() if plain(value) is not MISSING}

    def signature(self, maker: Any) -> dict[str, Any]:
        return {
            name: parameter.default
            for name, parameter in inspect.signature(maker).parameters.items()
            if name not in self.reserved
            and parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
        }

    def search(self, task: Task) -> None:
        seed = seed_from(task.rng)
        with seeded_globals(seed), warnings.catch_warnings(action="ignore"):
            while True:
                before = task.evaluations
                self.run(task)
                if task.evaluations == before:
                    raise UserError.of("searching.evaluated_nothing", optimizer=self.label)


class EpochAdapter(Adapter):
    """For algorithms whose schedules count epochs, which may cost any number of evaluations."""

    @abstractmethod
    def run_epochs(self, task: Task, epochs: int) -> None:
        """Run the algorithm for this many epochs."""

    def run(self, task: Task) -> None:
        left = task.budget - task.evaluations - self.population_size
        self.run_epochs(task, max(2, math.ceil(left / _epoch_cost(self, task.dim))))


@cache
def _epoch_cost(adapter: EpochAdapter, dim: int) -> float:
    """The mean evaluations of an epoch, in a rehearsal on a free stand-in function."""
    n = adapter.population_size
    rehearsal = Task(_bowl, [-1] * dim, 1, budget=20 * n * REHEARSED_EPOCHS)
    with seeded_globals(0), suppress(SearchOver):
        adapter.run_epochs(rehearsal, REHEARSED_EPOCHS)
    return max(1, (rehearsal.evaluations - n) / REHEARSED_EPOCHS)


def evaluate(task: Task, x: Floats) -> Floats:
    """`task.evaluate` for libraries that may stray or lose a number, and cannot take infinity."""
    x = np.clip(np.atleast_2d(x), task.lower, task.upper)
    if np.isnan(x).any():
        x = np.where(np.isnan(x), task.rng.uniform(task.lower, task.upper, x.shape), x)
    return task.evaluate(x).clip(-1e100, 1e100)


def _folded(name: str) -> str:
    """Papers write L-SHADE-cnEpSin for a library's LSHADE_cnEpSin."""
    return name.lower().replace("-", "").replace("_", "")


def _bowl(x: Floats) -> Floats:
    return ((x - 0.3) ** 2).sum(axis=1)
