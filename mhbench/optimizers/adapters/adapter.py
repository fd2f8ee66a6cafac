"""What all adapters share."""

import inspect
import math
import random
import warnings
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import MISSING, dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from mhbench import usercode
from mhbench.arrays import Floats
from mhbench.errors import UserError, unknown
from mhbench.optimizers.parameters import Checked, Population, plain
from mhbench.optimizers.shared import seed_from
from mhbench.task import SearchOver, Task, minimize

REHEARSED_EPOCHS = 20


@dataclass(frozen=True)
class Adapter(Checked):
    """One of a library's algorithms. If it stops before the budget is spent, it starts again."""

    library: ClassVar[str]
    install: ClassVar[str]
    citation: ClassVar[str]
    reserved: ClassVar[tuple[str, ...]]
    """The library's parameters that the adapter sets."""

    algorithm: str
    population_size: Population = 30
    settings: dict[str, Any] = field(default_factory=dict)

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
            known = {key.lower(): key for key in cls.algorithms()}
        except ImportError as error:
            raise UserError(
                f"{cls.library}:{name} needs the {cls.library} package ({error}). "
                f"Install it with: {cls.install}"
            ) from None
        if name.lower() not in known:
            raise unknown(f"{cls.library} algorithm", name, known.values())
        bare, settings = cls(known[name.lower()]), dict(parameters)
        size = settings.pop("population_size", bare.population_size)
        for key in settings:
            if key not in bare.accepted():
                raise unknown(f"{bare.label} parameter", key, ["population_size", *bare.accepted()])
        defaults = bare.parameters()
        changed = {key: value for key, value in settings.items() if value != defaults.get(key)}
        adapter = cls(bare.algorithm, size, changed)
        try:
            minimize(adapter, _bowl, [-1] * 10, 1, budget=3 * adapter.population_size + 100)
        except Exception as error:
            raise UserError(
                f"{bare.label} does not run with {adapter.parameters()}. {usercode.describe(error)}"
            ) from error
        return adapter

    @property
    def label(self) -> str:
        return f"{self.library}:{self.algorithm}"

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
        with _seeded_globals(seed_from(task.rng)), warnings.catch_warnings(action="ignore"):
            while True:
                before = task.evaluations
                self.run(task)
                if task.evaluations == before:
                    raise RuntimeError(f"{self.label} stopped without evaluating any point.")


class EpochAdapter(Adapter):
    """For algorithms whose schedules count epochs, which may cost any number of evaluations."""

    @abstractmethod
    def run_epochs(self, task: Task, epochs: int) -> None:
        """Run the algorithm for this many epochs."""

    def run(self, task: Task) -> None:
        self.run_epochs(task, self.epochs(task))

    def epochs(self, task: Task) -> int:
        """As many as the budget allows, by the cost of a rehearsal on a free stand-in function."""
        n, left = self.population_size, task.budget - task.evaluations
        rehearsal = Task(_bowl, task.lower, task.upper, budget=REHEARSED_EPOCHS * (left + n))
        with suppress(SearchOver):
            self.run_epochs(rehearsal, REHEARSED_EPOCHS)
        cost = max(1, (rehearsal.evaluations - n) / REHEARSED_EPOCHS)
        return max(2, math.ceil((left - n) / cost))


def evaluate(task: Task, x: Floats) -> Floats:
    """`task.evaluate` for libraries that may stray or lose a number, and cannot take infinity."""
    x = np.clip(np.atleast_2d(x), task.lower, task.upper)
    if np.isnan(x).any():
        x = np.where(np.isnan(x), task.rng.uniform(task.lower, task.upper, x.shape), x)
    return task.evaluate(x).clip(-1e100, 1e100)


def _bowl(x: Floats) -> Floats:
    return ((x - 0.3) ** 2).sum(axis=1)


@contextmanager
def _seeded_globals(seed: int) -> Iterator[None]:
    """Some algorithms draw from the global generators whatever seed they are given."""
    states = np.random.get_state(), random.getstate()  # noqa: NPY002
    np.random.seed(seed)  # noqa: NPY002
    random.seed(seed)
    try:
        yield
    finally:
        np.random.set_state(states[0])  # noqa: NPY002
        random.setstate(states[1])
