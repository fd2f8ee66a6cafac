"""A test function in a fixed dimension."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mhbench import fingerprints
from mhbench.arrays import Floats
from mhbench.errors import cannot_be

Formula = Callable[[Floats], Floats]
USUAL_DIM, LARGEST_DIM = 30, 10_000
GRID = 61
INFEASIBLE = 1e50
"""Above any cost, and below the 1e100 at which adapters clip."""


@dataclass(frozen=True)
class About:
    """What tables say of a function. It is stored, so it holds no code."""

    suite: str = ""
    number: int | None = None
    group: str = ""
    """Such as unimodal."""
    box: Sequence[Sequence[float]] = ()
    """The bounds of each coordinate, or one pair for all."""
    variables: Sequence[str] = ()
    """The coordinates' names, if they have any."""
    is_stepped: bool = False
    is_constrained: bool = False
    competition_budget: int | None = None
    """The evaluations that its competition allows, which also counts a tiny error as none."""
    family: str = ""
    """Where a study has it in several dimensions, its name without the dimension."""

    @property
    def is_design(self) -> bool:
        """Whether the best point itself is a result to print."""
        return self.is_stepped or self.is_constrained


@dataclass(frozen=True, eq=False)
class Function:
    """What to minimize, and where. It can be pickled."""

    name: str
    formula: Formula
    lower: Floats
    upper: Floats
    optimum: float | None = None
    shifted_as: str | None = None
    """The name of its shifted twin, when both run."""
    plane: Formula | None = None
    """The function of two coordinates that pictures it."""
    noisy: bool = False
    constraints: Formula | None = None
    """A column per constraint, each at most 0 at a feasible point."""
    steps: Floats | None = None
    """Each coordinate is a multiple of its step, unless that is 0."""
    about: About = About()
    is_own: bool = False
    """Whether it is the user's."""
    probed: tuple[str, ...] = ()
    """The user's function's values at a few points, which change with a file that it reads."""

    @property
    def dim(self) -> int:
        return len(self.lower)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides its values, the version of its library included."""
        parts = self.formula, self.constraints, self.steps, self.lower, self.upper, self.optimum
        return fingerprints.fingerprint(*parts, self.probed)

    @property
    def is_design(self) -> bool:
        return bool(self.constraints) or self.steps is not None

    @property
    def ceiling(self) -> float:
        """The fitness from which on a point is no result."""
        return INFEASIBLE if self.constraints else np.inf

    def objective(self, rng: np.random.Generator) -> Formula:
        """A function of an `(n, dim)` array, which draws any noise from `rng`."""
        if self.noisy:
            return lambda x: self.formula(x) + rng.random(len(x))
        return self.fitness if self.is_design else self.formula

    def fitness(self, x: Floats) -> Floats:
        """Feasible points by their cost, and after them the others by their total violation."""
        x = self.snapped(x)
        if not self.constraints:
            return self.formula(x)
        with np.errstate(all="ignore"):
            violation = np.maximum(self.constraints(x.copy()), 0).sum(axis=1)
            fitness, feasible = INFEASIBLE * (1 + np.log1p(violation)), violation == 0
        if feasible.any():
            fitness[feasible] = np.ravel(self.formula(x[feasible]))
        return fitness

    def snapped(self, x: Floats) -> Floats:
        """The nearest points whose stepped coordinates are on their steps."""
        if self.steps is None:
            return x
        step = np.where(self.steps, self.steps, 1)
        count = np.round(x / step).clip(*multiples(self.lower, self.upper, step))
        # In floating point, 3 * 0.1 is not 0.3.
        on_steps = np.where(step < 1, count / (1 / step), count * step)
        return np.where(self.steps, on_steps, x)

    def landscape(self) -> Floats | None:
        """x, y and value on a grid, as one array of shape (3, n, n)."""
        if self.plane is None or self.dim < 2:
            return None
        x, y = np.meshgrid(*np.linspace(self.lower[:2], self.upper[:2], GRID).T)
        values = self.plane(np.column_stack([x.ravel(), y.ravel()]))
        return np.array([x, y, np.reshape(values, x.shape)])


def dimension(asked: int | None) -> int:
    if asked and asked > LARGEST_DIM:
        raise cannot_be("dim", asked, "options.most_dimensions", most=LARGEST_DIM)
    return asked or USUAL_DIM


def sliced(formula: Formula, through: Floats, points: Floats) -> Floats:
    """A formula where its first two coordinates vary and the others stay at `through`."""
    x = np.tile(through, (len(points), 1))
    x[:, :2] = points
    return formula(x)


def multiples(lower: Floats, upper: Floats, step: Floats) -> tuple[Floats, Floats]:
    """The least and the greatest count of steps within the bounds."""
    return np.ceil(lower / step - 1e-9), np.floor(upper / step + 1e-9)
