"""The plain kernels, and a model that is a sum of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats

BLOCK = 1 << 21
"""The most kernel values that a prediction holds at once."""


@dataclass(frozen=True, eq=False)
class KernelSum:
    """A weighted sum of kernels, each centred on a training row."""

    centres: Floats
    alpha: Floats
    kernel: str
    gamma: float
    degree: int = 1
    scale: Floats | float = 1.0
    """Inputs are multiplied by this; the centres already are."""
    intercept: Floats | float = 0.0

    kind: ClassVar[str] = "kernel"
    matlab: ClassVar[str] = """\
Z = X .* scale;
K = Z * centres';
if strcmp(kernel, 'rbf'), K = exp(-gamma * (sum(Z.^2, 2) + sum(centres.^2, 2)' - 2 * K)); end
if strcmp(kernel, 'polynomial'), K = (gamma * K + 1) .^ double(degree); end
out = K * alpha + intercept;"""

    def predict(self, x: Floats) -> Floats:
        def kernels(rows: Floats) -> Floats:
            pairs = pairwise(self.kernel, rows, self.centres)
            return kernel_of(self.kernel, pairs, self.gamma, self.degree)

        return summed(kernels, x * self.scale, self.alpha) + self.intercept


def summed(kernels: Callable[[Floats], Floats], x: Floats, alpha: Floats) -> Floats:
    """The rows' kernel values times α, a block of rows at a time."""
    blocks = np.array_split(x, 1 + len(x) * len(alpha) // BLOCK)
    return np.concatenate([kernels(block) @ alpha for block in blocks])


def pairwise(kernel: str, a: Floats, b: Floats) -> Floats:
    """The part of a kernel that γ does not change: squared distances or dot products."""
    pairs = a @ b.T
    if kernel == "rbf":
        pairs *= -2
        pairs += (a**2).sum(axis=1)[:, None]
        pairs += (b**2).sum(axis=1)
        np.maximum(pairs, 0, out=pairs)
    return pairs


def kernel_of(kernel: str, pairs: Floats, gamma: float, degree: int) -> Floats:
    if kernel == "linear":
        return pairs.copy()
    if kernel == "rbf":
        values = pairs * -gamma
        return np.exp(values, out=values)
    values = pairs * gamma
    values += 1
    values **= degree
    return values
