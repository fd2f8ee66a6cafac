"""The plain kernels, and a model that is a sum of them."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.base import ALL, OnSums

BLOCK = 1 << 21
"""The most kernel values that a prediction holds at once."""


class OnCentres(OnSums):
    """It has sums for each pair of a row and a centre, so it predicts a block of rows at a time."""

    alpha: Floats

    def predict(self, x: Floats) -> Floats:
        blocks = np.array_split(x, 1 + len(x) * len(self.alpha) // BLOCK)
        return np.concatenate([self.of_sums(self.sums(block)) for block in blocks])


@dataclass(frozen=True, eq=False)
class KernelSum(OnCentres):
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

    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        scale = np.broadcast_to(self.scale, x.shape)[:, features]
        return pairwise(self.kernel, x[:, features] * scale, self.centres[:, features])

    def of_sums(self, sums: Floats) -> Floats:
        return kernel_of(self.kernel, sums, self.gamma, self.degree) @ self.alpha + self.intercept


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
