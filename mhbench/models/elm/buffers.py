"""The arrays that the compiled objective reads and writes."""

from typing import NamedTuple

from numba import njit

from mhbench.arrays import Floats, Ints
from mhbench.models.elm.lanes import CELLS, TILE

CHUNK = 192
"""Rows of H that exist at a time: few enough to stay in cache, and whole tiles of registers."""

# These allocate nothing, so counting references to their arrays would only cost time.
# They are inlined because a call would copy every field of `Rows` and `Work` to the stack.
compiled = njit(error_model="numpy", _nrt=False, forceinline=True)


class Rows(NamedTuple):
    """Training rows as columns, sorted by block, each padded with zeros to whole registers."""

    x: Floats
    y: Floats
    repeats: Floats
    """The size of each row's group, then the sums of the group's targets; for leave-one-out."""
    roots: Floats
    """The root of a row's weight, which `y` holds already; 0 for padding."""
    chunks: Ints
    """First column, count of rows, block, and member of the batch."""
    fitted: Floats
    """(blocks, folds), 1 where the fold is fitted on the block. Spare lanes repeat a fold."""
    scored: Floats
    spans: Ints
    """For each register of folds, the range of blocks that they are fitted on."""
    folds: int
    nodes: int
    activation: int
    ridge: float
    smallest_pivot: float
    classifies: bool
    leaves_one_out: bool


class Work(NamedTuple):
    """One thread's scratch space."""

    weights: Floats
    """For each member of a batch, a row per node: its weights, then its bias."""
    h: Floats
    """A chunk of [H Y], transposed."""
    gram: Floats
    """A row per block: the tiles of its lower triangle, in the order in which they are read."""
    factor: Floats
    """Cholesky factors, a register per cell, with reciprocals on the diagonal."""
    basis: Floats
    """Another such factor L. While its first cell is not 0, H stands for H L⁻ᵀ."""
    beta: Floats
    """For each target, the register to multiply each column of [H Y] by: β, and −1 for itself."""
    v: Floats
    """One lane of those as tiles of `CELLS`: repeated along their rows, and down their columns."""
    outputs: Floats
    """A chunk's outputs, then its leverages."""
    sums: Floats


@compiled
def tile_at(work: Work, i: int, j: int) -> int:
    """Where the tile with the corner (i, j) starts in a row of `gram`. They go column by column."""
    tiles, down, along = len(work.h) // TILE, i // TILE, j // TILE
    return (along * (2 * tiles - along - 1) // 2 + down) * CELLS


@compiled
def on_diagonal(work: Work, block: int, i: int) -> float:
    return work.gram[block, tile_at(work, i, i) + i % TILE * (TILE + 1)]
