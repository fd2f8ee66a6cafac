"""A kernel ELM with a scale for each input: automatic relevance determination (ARD).

Its kernel is Matérn's in r = ‖w ∘ (z − z′)‖ on standard scores z, for how inputs act together.
For what each does alone, it adds kernels exp(−|uⱼ − u′ⱼ|/2.7) on half-ranked scores u.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import distinct
from mhbench.models.base import ALL, Fit
from mhbench.models.common.candidates import one_by_one
from mhbench.models.common.standardized import is_spectrum
from mhbench.models.kernels.machine import KernelMachine, Kernels, penalised
from mhbench.models.kernels.scores import Scores, relevance
from mhbench.models.kernels.solving import cholesky, divide, solve
from mhbench.models.kernels.sums import OnCentres, pairwise
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.task import Objective, Task
from mhbench.words import in_both, joined

WIDE = 20
"""Beyond this many inputs, a search cannot find their scales unaided."""
REACH = 2.7
"""The length of the one-input kernels, in standard deviations."""
STRIP = 48
"""Rows of a kernel matrix that are built at a time: few enough to stay in cache."""


@dataclass(frozen=True, eq=False)
class MaternSum(Scores, OnCentres):
    centres: Floats
    ranked_centres: Floats
    w: Floats
    smoothness: float
    shares: Floats
    """The factor on each one-input kernel."""
    alpha: Floats
    intercept: Floats

    kind: ClassVar[str] = "matern"
    matlab: ClassVar[str] = """\
T = (X - edge) ./ span;
Z = (log1p(bend .* max(T, 0)) ./ log1p(bend) + min(T, 0) - centre) ./ spread;
if ~isempty(axes), Z = Z * axes; end
R = 0; K = 0;
for j = 1:size(Z, 2)
  u = Z(:, j);
  if isempty(axes)
    [at, first] = unique(knots(:, j)); ranked = ranks(1, j);
    if numel(at) > 1, ranked = interp1(at, ranks(first, j), min(max(X(:, j), at(1)), at(end))); end
    u = (u + ranked) / 2;
  end
  R = R + (w(j) * (Z(:, j) - centres(:, j)')) .^ 2;
  K = K + shares(j) * exp(-abs(u - ranked_centres(:, j)') / 2.7);
end
R = sqrt(R);
K = K + (1 + min(smoothness - 0.5, 1) * R + max(smoothness - 1.5, 0) * R.^2 / 3) .* exp(-R);
out = K * alpha + intercept;"""

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        z = self.of(x, features)
        return z if self.axes.size else self._pairs(z, self.half_ranked(x, features), features)

    def of_sums(self, sums: Floats) -> Floats:
        squares, alone = self._pairs(sums, sums) if self.axes.size else sums
        return (matern(squares, self.smoothness) + alone) @ self.alpha + self.intercept

    def _pairs(self, z: Floats, u: Floats, columns: slice = ALL) -> Floats:
        """The squared distances to the centres, and the one-input kernels, over these columns."""
        squares = pairwise("rbf", z * self.w[columns], self.centres[:, columns] * self.w[columns])
        alone = one_input_kernels(u, self.ranked_centres[:, columns], self.shares[columns])
        return np.stack([squares, alone])


def matern(squares: Floats, smoothness: float) -> Floats:
    """Matérn's kernel for ν = 0.5, 1.5 or 2.5, and a mix of two of them in between."""
    r = np.sqrt(squares)
    return (1 + r * (min(smoothness - 0.5, 1) + r * (max(smoothness - 1.5, 0) / 3))) * np.exp(-r)


def one_input_kernels(a: Floats, b: Floats, shares: Floats) -> Floats:
    """exp(−|a − b|) is the lesser of eᵃ/eᵇ and eᵇ/eᵃ, which needs no exponential for each pair."""
    total = np.zeros((len(a), len(b)))
    # Further out the kernel is 0 anyway, and a product could overflow.
    rising, others = (np.exp(np.clip(rows.T / REACH, -300, 300)).copy() for rows in (a, b))
    weighted, falling = shares[:, None] * others, shares[:, None] / others
    for start in range(0, len(a), STRIP):
        strip = slice(start, start + STRIP)
        for left, up, down in zip(rising[:, strip, None], weighted, falling, strict=True):
            total[strip] += np.minimum(left * down, 1 / left * up)
    return total


class Geometry:
    """Rows as scores, with all about their kernel that no searched value changes."""

    def __init__(self, rows: Training, components: int, straighten: bool) -> None:
        count = components or rows.x.shape[1]
        self.shares = np.full(count, 1 / count)
        self.guess: Floats = np.ones(count)
        if components:
            self.scores, self.guess = Scores.by_components(rows.x, components)
        else:
            self.scores = Scores.by_inputs(rows.x, straighten)
        self.z, self.u = self.scores.of(rows.x), self.scores.half_ranked(rows.x)
        if count > WIDE and not components:
            self.guess = relevance(self.u, rows.y)
            self.shares *= self.guess
        self.alone = one_input_kernels(self.u, self.u, self.shares)

    def w(self, scale: float, input_scale: Floats, focus: float = 0) -> Floats:
        return scale * input_scale * self.guess**focus / len(self.guess) ** 0.5

    def matrix(self, smoothness: float, additive: float, whole: bool, **scales: Any) -> Floats:
        """Unless it is `whole`, only the upper triangle is right: a factor needs no more."""
        scaled, matrix = self.z * self.w(**scales), np.empty_like(self.alone)
        for start in range(0, len(matrix), STRIP):
            cells = rows, columns = slice(start, start + STRIP), slice(0 if whole else start, None)
            joint = matern(pairwise("rbf", scaled[rows], scaled[columns]), smoothness)
            np.add(joint, additive * self.alone[cells], out=matrix[cells])
        return matrix


@dataclass(frozen=True)
class ArdKernelELM(KernelMachine):
    """A kernel ELM with a scale for each input, where a search has most to gain."""

    name = "ardkelm"
    label = "ARD-KELM"
    saved_as = MaternSum
    citations = ("rasmussen2006",)
    description = in_both("models.ardkelm")

    components: Annotated[int, Interval(ge=0, le=200)] | Literal["auto"] = "auto"
    """How many principal components stand in for the inputs; 0 keeps the inputs."""
    straightens: bool = False
    """Whether it straightens every skewed input itself, which stored runs of format 2 need."""

    def describe(self) -> dict[str, str]:
        if self.straightens:
            return joined([in_both("models.ardkelm_straightens"), self.description])
        return self.description

    def settled(self, training: Training) -> Self:
        if self.components != "auto":
            return self
        return replace(self, components=WIDE if is_spectrum(training.x) else 0)

    def criterion(self, data: Dataset) -> str:
        """The evidence is of numbers, and would reward recognising a row's group."""
        suits = not data.schema.classes and data.groups is None
        return "evidence" if self.fitness == "auto" and suits else super().criterion(data)

    def space(self, training: Training) -> Space:
        names = [f"PC{i + 1}" for i in range(int(self.components))] or training.feature_names
        is_guided = self.components or len(names) > WIDE
        return Space(
            ridge=Real(1e-8, 3, log=True),
            scale=Real(1 / 64, 8, log=True),
            smoothness=Real(0.5, 2.5),
            additive=Real(1e-6, 3, log=True),
            input_scale=Real(1 / 8, 8, True, len(names), tuple(names) * (len(names) <= WIDE)),
            **({"focus": Real(0, 1)} if is_guided else {}),
        )

    def default(self, training: Training, task: Task) -> Floats:
        """Equal scales, and a penalty that suits noisy rows too."""
        middle = super().default(training, task)
        return np.r_[np.log2([0.01, 0.5]), 1.5, np.log2(0.05), middle[4:]]

    def kernels(self, rows: Training) -> Kernels:
        geometry = Geometry(rows, int(self.components), self.straightens)
        return lambda ridge, **values: (geometry.matrix(whole=True, **values), ridge)

    def objective(self, training: Training, space: Space) -> Objective:
        if self.criterion(training.data) != "evidence":
            return super().objective(training, space)
        rows = _without_repeats(training)
        factor, y = self._factoring(rows)[1], rows.y - self.level(rows)

        def fitness(vector: Floats) -> float:
            """exp(−log evidence / rows), up to a constant: an error in the target's units."""
            root = factor(**space.decode(vector))
            spread = np.sqrt(np.mean(divide(root, y) ** 2, axis=0)).mean()
            return float(training.unit * spread * np.exp(np.log(root.diagonal()).mean()))

        return one_by_one(fitness, space)

    def fit_with(self, training: Training, **values: Any) -> Fit:
        merges = self.criterion(training.data) == "evidence"
        rows = _without_repeats(training) if merges else training
        (geometry, factor), level = self._factoring(rows), self.level(rows)
        alpha = solve(factor(**values), rows.y - level)
        w = geometry.w(values["scale"], values.pop("input_scale"), values.get("focus", 0))
        shares = values["additive"] * geometry.shares
        kernel = geometry.z, geometry.u, w, values["smoothness"], shares
        parts: list[Any] = [*vars(geometry.scores).values(), *kernel, alpha, level]
        return Fit(MaternSum(*parts), values)

    def _factoring(self, rows: Training) -> tuple[Geometry, Callable[..., Floats]]:
        geometry = Geometry(rows, int(self.components), self.straightens)

        def factor(ridge: float, **values: Any) -> Floats:
            return cholesky(penalised(geometry.matrix(whole=False, **values), ridge, rows)[0])

        return geometry, factor


def _without_repeats(training: Training) -> Training:
    """Rows with equal inputs as their mean: copies would pass for evidence of no noise."""
    group = distinct(training.data.x)
    first = np.unique(group, return_index=True)[1]
    totals = np.transpose([np.bincount(group, column) for column in training.y.T])
    return replace(training.take(first), y=totals / np.bincount(group)[:, None])
