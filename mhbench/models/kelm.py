"""The kernel ELM: kernel ridge regression with penalty 1/C and no intercept."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dtrtri

from mhbench.arrays import Floats, Ints
from mhbench.data import splits
from mhbench.models.learner import Fit, Training
from mhbench.options import ModelOptions

BLOCK = 1 << 21
"""The most kernel values that a prediction holds at once."""


@dataclass(frozen=True, eq=False)
class KernelModel:
    """A weighted sum of kernels, each centred on a training row."""

    centres: Floats
    alpha: Floats
    kernel: str
    gamma: float
    degree: int = 1
    scale: Floats | float = 1.0
    """Inputs are multiplied by this; the centres already are."""
    intercept: Floats | float = 0.0

    matlab: ClassVar[str] = """\
Z = X .* scale;
K = Z * centres';
if strcmp(kernel, 'rbf'), K = exp(-gamma * (sum(Z.^2, 2) + sum(centres.^2, 2)' - 2 * K)); end
if strcmp(kernel, 'polynomial'), K = (gamma * K + 1) .^ double(degree); end
out = K * alpha + intercept;"""

    def predict(self, x: Floats) -> Floats:
        blocks = np.array_split(x * self.scale, 1 + len(x) * len(self.centres) // BLOCK)
        pairs = (_pairwise(self.kernel, block, self.centres) for block in blocks)
        sums = [_kernel(self.kernel, each, self.gamma, self.degree) @ self.alpha for each in pairs]
        return np.concatenate(sums) + self.intercept


class KernelSpace:
    """The search over log₂ C and log₂ γ. A linear kernel ignores γ."""

    budget: ClassVar[int] = 300
    settings: ClassVar[tuple[str, ...]] = ("kernel", "degree")

    def __init__(self, training: Training) -> None:
        self.training, self.options = training, training.options
        self.lower: Floats = np.array([-5.0, -15.0])
        self.upper: Floats = np.array([15.0, 3.0])
        fitness, everyone = self.options.fitness, np.arange(len(training.y))
        folds = [(everyone, everyone)] if fitness == "loo" else training.folds(fitness)
        self.scored = [scored for _, scored in folds]
        # Rows are put in the order that lets one factorisation serve every fold.
        if fitness == "loo":
            self.order, self.blocks = _group_blocks(splits.groups(training.data))
        elif fitness == "cv" and training.data.steps is None:
            self.order = np.concatenate(self.scored)
            self.blocks = [(1, len(rows)) for rows in self.scored]
        else:
            longest = max((fitted for fitted, _ in folds), key=len)
            self.order, self.blocks = np.r_[longest, np.setdiff1d(everyone, longest)], []
        self.fitted = [len(fitted) for fitted, _ in folds]
        self.places = [np.argsort(self.order)[rows] for rows in self.scored]
        self.x, self.y = training.x[self.order], training.y[self.order]
        self.pairs = _pairwise(self.options.kernel, self.x, self.x)

    def __call__(self, population: Floats) -> Floats:
        outputs = self._left_out if self.blocks else self._ahead
        return np.array([self.training.fitness(outputs(v), self.scored) for v in population])

    def untuned(self) -> Floats:
        """C in the middle of its range, and γ = 1 / the inputs' total variance."""
        variance = max(self.x.var(axis=0).sum(), 1e-9)
        return np.clip([5.0, -np.log2(variance)], self.lower, self.upper)

    def fit(self, vector: Floats) -> Fit:
        c, gamma = (2.0**vector).tolist()
        alpha = cho_solve((_factor(self._matrix(vector), c), True), self.y, check_finite=False)
        model = KernelModel(self.x, alpha, self.options.kernel, gamma, self.options.degree)
        return Fit(model, chosen={"C": c} | ({} if model.kernel == "linear" else {"gamma": gamma}))

    @staticmethod
    def memory(rows: int, inputs: int, options: ModelOptions) -> int:
        """Distances and kernel values, and a copy of the fitted rows' values if need be."""
        return 8 * (3 * rows**2 + 4 * rows * inputs + 3 * BLOCK)

    def _matrix(self, vector: Floats) -> Floats:
        return _kernel(self.options.kernel, self.pairs, 2.0 ** vector[1], self.options.degree)

    def _left_out(self, vector: Floats) -> list[Floats]:
        """Each block's outputs from all other rows.

        With G = (K + I/C)⁻¹ and α = Gy, the errors on a left-out block b are (G_bb)⁻¹ α_b.
        """
        factor = _factor(self._matrix(vector), 2.0 ** vector[0])
        root = dtrtri(factor, lower=True, overwrite_c=True)[0].T  # G = root · rootᵀ
        alpha = root @ (root.T @ self.y)
        outputs, start = self.y.copy(), 0
        for count, size in self.blocks:
            rows = slice(start, start + count * size)
            part = root[rows, start:].reshape(count, size, -1)
            errors = np.linalg.solve(part @ part.mT, alpha[rows].reshape(count, size, -1))
            outputs[rows] -= errors.reshape(count * size, -1)
            start = rows.stop
        return [outputs[rows] for rows in self.places]

    def _ahead(self, vector: Floats) -> list[Floats]:
        """Each fold's outputs from the leading rows, whose factor is a corner of the largest."""
        matrix, most = self._matrix(vector), max(self.fitted)
        factor = _factor(matrix[:most, :most].copy(), 2.0 ** vector[0])
        half = solve_triangular(factor, self.y[:most], lower=True, check_finite=False)
        outputs = []
        for count, rows in zip(self.fitted, self.places, strict=True):
            known = half * (np.arange(most) < count)[:, None]
            alpha = solve_triangular(factor, known, lower=True, trans="T", check_finite=False)
            outputs.append((matrix[:, :most] @ alpha)[rows])
        return outputs


def _pairwise(kernel: str, a: Floats, b: Floats) -> Floats:
    """The part of a kernel that γ does not change: squared distances or dot products."""
    pairs = a @ b.T
    if kernel == "rbf":
        pairs *= -2
        pairs += (a**2).sum(axis=1)[:, None]
        pairs += (b**2).sum(axis=1)
        np.maximum(pairs, 0, out=pairs)
    return pairs


def _kernel(kernel: str, pairs: Floats, gamma: float, degree: int) -> Floats:
    if kernel == "linear":
        return pairs.copy()
    if kernel == "rbf":
        values = pairs * -gamma
        return np.exp(values, out=values)
    values = pairs * gamma
    values += 1
    values **= degree
    return values


def _factor(matrix: Floats, c: float) -> Floats:
    """The lower Cholesky factor of K + I/C, written over K."""
    # A steep polynomial's rounding errors can outweigh 1/C; the floor keeps the matrix definite.
    matrix.flat[:: len(matrix) + 1] += max(1 / c, 1e-13 * matrix.trace())
    return cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)


def _group_blocks(group: Ints) -> tuple[Ints, list[tuple[int, int]]]:
    """Rows sorted by their group's size and number, and how many groups there are of each size."""
    members = np.bincount(group)
    sizes, counts = np.unique(members, return_counts=True)
    return np.lexsort((group, members[group])), list(zip(counts, sizes, strict=True))
