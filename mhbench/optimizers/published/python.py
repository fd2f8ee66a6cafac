"""An optimizer function in Python."""

import inspect
import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from mhbench import usercode
from mhbench.fingerprints import fingerprint
from mhbench.optimizers.published.function import Call, Function, order_of


@dataclass(frozen=True)
class PythonFunction(Function):
    function: Callable[..., Any] = field(compare=False)
    key: str
    """It tells a worker that a function is the one that it rehearsed for an earlier run."""

    forms = (np.ndarray, list)

    @classmethod
    def of(cls, function: Any) -> Self:
        label = getattr(function, "label", usercode.name_of(function))
        arguments = list(inspect.signature(function).parameters.values())
        while len(arguments) > len(Call._fields) and _is_optional(arguments[-1]):
            arguments.pop()
        order = order_of(label, [argument.name for argument in arguments])
        return cls(label, order, usercode.sendable(function, label), fingerprint(function))

    @property
    def origin(self) -> Any:
        return self.function

    def call(self, call: Call, seed: int) -> None:
        from unittest.mock import patch

        # A seed that the function sets for itself would make every run the same.
        generators = _Generators(call.objective, seed)
        given = call._replace(objective=generators.objective)
        with (
            patch("numpy.random.seed", _ignore),
            patch("random.seed", _ignore),
            patch("numpy.random.default_rng", generators.make),
            redirect_stdout(_Silence()),
        ):
            self.function(*(getattr(given, role) for role in self.order))


class _Generators:
    """The optimizer's follow the run's seed. Those of its objective keep their own."""

    def __init__(self, objective: Callable[[Any], float], seed: int) -> None:
        self._objective, self._make, self._is_evaluating = objective, np.random.default_rng, False
        self._seeds = np.random.SeedSequence(seed)

    def make(self, seed: Any = None) -> np.random.Generator:
        is_fixed = isinstance(seed, int) and not self._is_evaluating
        return self._make(self._seeds.spawn(1)[0] if is_fixed else seed)

    def objective(self, x: Any) -> float:
        self._is_evaluating = True
        try:
            return self._objective(x)
        finally:
            self._is_evaluating = False


class _Silence(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _ignore(*arguments: Any, **keywords: Any) -> None:
    pass


def _is_optional(argument: inspect.Parameter) -> bool:
    is_rest = argument.kind in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    return is_rest or argument.default is not argument.empty
