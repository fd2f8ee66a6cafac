"""Scoring a search's candidates, some of which repeat and some of which fail."""

from collections.abc import Callable
from hashlib import sha256

import numpy as np

from mhbench import usercode
from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.models.space import Space
from mhbench.task import Objective


def one_by_one(fitness: Callable[[Floats], float], space: Space) -> Objective:
    """The objective of a vector's fitness. Settings that were scored are not fitted again."""
    known: dict[bytes, float] = {}

    def recalled(vector: Floats) -> float:
        key = sha256(space.snapped(vector).tobytes()).digest()
        if key not in known:
            known[key] = np.inf  # This value stays if the candidate fails.
            known[key] = fitness(vector)
        return known[key]

    return lambda population: [recalled(vector) for vector in population]


class Guarded:
    """An objective under which a candidate that fails is infinitely bad, and is counted."""

    def __init__(self, objective: Objective) -> None:
        self._objective, self.failed = objective, 0
        self.first_error: Exception | None = None

    @property
    def cause(self) -> str:
        return str(usercode.describe(self.first_error)) if self.first_error else ""

    def __call__(self, population: Floats) -> Floats:
        try:
            fitness = np.array(self._objective(population), dtype=float)
        except UserError:  # This is a fault of the model, not of the candidate.
            raise
        except Exception as error:
            self.first_error = self.first_error or error
            if len(population) > 1:
                return np.concatenate([self(vector[np.newaxis]) for vector in population])
            fitness = np.array([np.inf])
        self.failed += int(np.sum(~np.isfinite(fitness)))
        return fitness
