"""Kernel ridge regression on several folds at once, by Cholesky factors that they share."""

import numpy as np
import scipy  # SciPy loads its parts on first use.

from mhbench.arrays import Floats


def ahead(matrix: Floats, ridge: Floats, y: Floats, counts: list[int]) -> list[Floats]:
    """The outputs of fits on so many leading rows, whose factors are corners of the largest."""
    most = max(counts)
    factor = cholesky(matrix[:most, :most])
    half = divide(factor, y[:most])
    outputs: list[Floats] = []
    for count in counts:
        alpha = divide(factor, half * (np.arange(most) < count)[:, None], trans_a=True)
        outputs.append(matrix[:, :most] @ alpha)
        outputs[-1][:most] -= ridge[:most] * alpha
    return outputs


def left_out(matrix: Floats, y: Floats, sizes: list[int]) -> Floats:
    """The errors on each block of rows, of the model that is fitted on all other blocks.

    Eliminating half of the blocks leaves the same problem for the other half, in their Schur
    complement, so that work is shared by all of them.
    """
    middle = len(sizes) // 2
    first, second = slice(sum(sizes[:middle])), slice(sum(sizes[:middle]), None)
    errors: list[Floats] = []
    for kept, gone, blocks in (first, second, sizes[:middle]), (second, first, sizes[middle:]):
        factor = cholesky(matrix[gone, gone])
        if len(blocks) == 1:
            errors.append(y[kept] - matrix[kept, gone] @ solve(factor, y[gone]))
            continue
        link = divide(factor, matrix[gone, kept].T, side=1, trans_a=True)
        rest = y[kept] - link @ divide(factor, y[gone])
        errors.append(left_out(matrix[kept, kept] - link @ link.T, rest, blocks))
    return np.concatenate(errors)


def cholesky(matrix: Floats) -> Floats:
    """The Cholesky factor, in the lower triangle."""
    factor, failed = scipy.linalg.lapack.dpotrf(matrix.T, lower=True, clean=False)
    if failed:
        raise np.linalg.LinAlgError("The kernel matrix is not positive definite.")
    return factor


def divide(factor: Floats, values: Floats, **how: int) -> Floats:
    """Values times the factor's inverse: from the left, unless `side` is 1."""
    return scipy.linalg.blas.dtrsm(1, factor, values, lower=True, **how)


def solve(factor: Floats, y: Floats) -> Floats:
    return divide(factor, divide(factor, y), trans_a=True)
