"""The kernel ELM: kernel ridge regression with penalty 1/C and no intercept."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import scipy  # which loads scipy.linalg on first use

from mhbench.arrays import Floats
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
        # Rows are put in an order that lets the folds share their factorisations.
        self.sizes: list[int] = []
        if fitness == "loo":
            group = splits.groups(training.data)
            self.order, self.sizes = np.argsort(group, kind="stable"), np.bincount(group).tolist()
        elif fitness == "cv" and training.data.steps is None:
            self.order, self.sizes = np.concatenate(self.scored), [len(s) for s in self.scored]
        else:
            longest = max((fitted for fitted, _ in folds), key=len)
            self.order = np.r_[longest, np.setdiff1d(everyone, longest)]
        self.fitted = [len(fitted) for fitted, _ in folds]
        self.places = [np.argsort(self.order)[rows] for rows in self.scored]
        self.x, self.y = training.x[self.order], training.y[self.order]
        self.pairs = _pairwise(self.options.kernel, self.x, self.x)

    def __call__(self, population: Floats) -> Floats:
        outputs = self._left_out if self.sizes else self._ahead
        return np.array([self.training.fitness(outputs(v), self.scored) for v in population])

    def untuned(self) -> Floats:
        """C in the middle of its range, and γ = 1 / the inputs' total variance."""
        variance = max(self.x.var(axis=0).sum(), 1e-9)
        return np.clip([5.0, -np.log2(variance)], self.lower, self.upper)

    def fit(self, vector: Floats) -> Fit:
        c, gamma = (2.0**vector).tolist()
        alpha = _solve(_factor(self._matrix(vector)[0]), self.y)
        model = KernelModel(self.x, alpha, self.options.kernel, gamma, self.options.degree)
        return Fit(model, chosen={"C": c} | ({} if model.kernel == "linear" else {"gamma": gamma}))

    @staticmethod
    def memory(rows: int, inputs: int, options: ModelOptions) -> int:
        """Distances, kernel values and their factors; then the blocks of a prediction."""
        return 8 * (7 * rows**2 // 2 + 4 * rows * inputs + 3 * BLOCK)

    def _matrix(self, vector: Floats) -> tuple[Floats, float]:
        """K + I/C, and 1/C."""
        c, gamma = 2.0**vector
        matrix = _kernel(self.options.kernel, self.pairs, gamma, self.options.degree)
        # A steep polynomial's rounding errors can outweigh 1/C; the floor keeps it definite.
        ridge = max(1 / c, 1e-13 * matrix.trace())
        matrix.flat[:: len(matrix) + 1] += ridge
        return matrix, ridge

    def _left_out(self, vector: Floats) -> list[Floats]:
        """Each fold's outputs from all other rows."""
        outputs = self.y - _errors(self._matrix(vector)[0], self.y, self.sizes)
        return [outputs[rows] for rows in self.places]

    def _ahead(self, vector: Floats) -> list[Floats]:
        """Each fold's outputs from the leading rows, whose factor is a corner of the largest."""
        (matrix, ridge), most = self._matrix(vector), max(self.fitted)
        factor = _factor(matrix[:most, :most])
        half = _divide(factor, self.y[:most])
        outputs: list[Floats] = []
        for count, rows in zip(self.fitted, self.places, strict=True):
            known = half * (np.arange(most) < count)[:, None]
            alpha = _divide(factor, known, trans_a=True)
            out = matrix[:, :most] @ alpha
            out[:most] -= ridge * alpha
            outputs.append(out[rows])
        return outputs


def _errors(matrix: Floats, y: Floats, sizes: list[int]) -> Floats:
    """The errors on each block of rows, of the model that is fitted on all other blocks.

    Eliminating half of the blocks leaves the same problem for the other half, in their Schur
    complement, so that work is shared by all of them.
    """
    middle = len(sizes) // 2
    first, second = slice(sum(sizes[:middle])), slice(sum(sizes[:middle]), None)
    errors: list[Floats] = []
    for kept, gone, blocks in (first, second, sizes[:middle]), (second, first, sizes[middle:]):
        factor = _factor(matrix[gone, gone])
        if len(blocks) == 1:
            errors.append(y[kept] - matrix[kept, gone] @ _solve(factor, y[gone]))
            continue
        link = _divide(factor, matrix[gone, kept].T, side=1, trans_a=True)
        rest = y[kept] - link @ _divide(factor, y[gone])
        errors.append(_errors(matrix[kept, kept] - link @ link.T, rest, blocks))
    return np.concatenate(errors)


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


def _factor(matrix: Floats) -> Floats:
    """The Cholesky factor, in the lower triangle."""
    factor, failed = scipy.linalg.lapack.dpotrf(matrix.T, lower=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The kernel matrix is not positive definite.")
    return factor


def _divide(factor: Floats, values: Floats, **how: int) -> Floats:
    """Values times the factor's inverse: from the left, unless `side` is 1."""
    return scipy.linalg.blas.dtrsm(1, factor, values, lower=True, **how)


def _solve(factor: Floats, y: Floats) -> Floats:
    return _divide(factor, _divide(factor, y), trans_a=True)
