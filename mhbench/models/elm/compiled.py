"""The compiled ELM objective: what `network.fitness` defines, for a whole population per call.

Rows are sorted into blocks that every fold takes or leaves whole. One pass builds H a chunk at
a time, node by node, and sums each block's Gram matrix of [H Y]. The folds' systems are sums of
those, and are solved side by side, one fold per vector lane.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import njit

from mhbench.arrays import Floats, Ints
from mhbench.models.compiling import cached
from mhbench.models.elm.activations import activate
from mhbench.models.elm.lanes import (
    TILE,
    WIDTH,
    add_totals,
    load,
    load_along,
    load_rows,
    minimum,
    outer,
    over_root,
    spread_rows,
    store,
    store_tile,
    subtract_tile,
)

CHUNK = 192
"""Rows of H that exist at a time: few enough to stay in cache, and whole tiles of registers."""
PRECISION = 1e-7
"""The relative rounding error beyond which a short cut is not taken."""
SHIFT, WHITE_PIVOT = 1e-13, 1e-5
"""The share of its trace that makes any Gram matrix definite, and the least pivot after that."""
EPSILON = float(np.finfo(float).eps)

# These allocate nothing, so counting references to their arrays would only cost time.
compiled = njit(error_model="numpy", _nrt=False)


class Rows(NamedTuple):
    """Training rows as columns, sorted by block, each padded with zeros to whole registers."""

    x: Floats
    y: Floats
    repeats: Floats
    """The size of each row's group, then the sums of the group's targets; for leave-one-out."""
    roots: Floats
    """The root of a row's weight, which `y` holds already; 0 for padding."""
    chunks: Ints
    """First column, count of rows, and block."""
    fitted: Floats
    """(blocks, folds), 1 where the fold is fitted on the block. Spare lanes repeat a fold."""
    scored: Floats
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
    """A row per node: its weights, then its bias."""
    h: Floats
    """A chunk of [H Y], transposed."""
    gram: Floats
    """The blocks' lower triangles, one below the other."""
    factor: Floats
    """Cholesky factors, a register per cell, with reciprocals on the diagonal."""
    basis: Floats
    """Another such factor L. While its first cell is not 0, H stands for H L⁻ᵀ."""
    beta: Floats
    """For each target, the register to multiply each column of [H Y] by: β, and −1 for itself."""
    v: Floats
    """One lane of those, as a row."""
    outputs: Floats
    """A chunk's outputs, then its leverages."""
    sums: Floats


def is_cached() -> bool:
    folder, name = score.stats.cache_path, f"*.{score.__qualname__}-*.nbc"
    return bool(score.signatures or (folder and any(Path(folder).glob(name))))


@cached(_nrt=False)
def score(population: Floats, rows: Rows, work: Work, squares: Floats, wrong: Floats) -> None:
    """Add up each candidate's squared errors, as (targets, folds), and its misclassified rows.

    A candidate whose equations are too ill-conditioned for this method gets NaN in `wrong`.
    """
    for i in range(len(population)):
        _decode(population[i], rows, work)
        work.basis[0, 0] = 0
        wrong[i] = _score_folds(rows, work, rows.smallest_pivot, squares[i])
        # With no penalty, any basis of H's columns predicts alike, and this one is nearly
        # orthogonal: the shifted Cholesky QR of Fukaya et al. (2020).
        if np.isnan(wrong[i]) and rows.ridge == 0:
            trace = 1.0
            for row in range(len(work.gram)):
                trace += work.gram[row, row % len(work.h)]
            if _factorise(rows, work, 0, work.basis, SHIFT * trace, EPSILON):
                wrong[i] = _score_folds(rows, work, WHITE_PIVOT, squares[i])


@compiled
def _score_folds(rows: Rows, work: Work, smallest_pivot: float, squares: Floats) -> float:
    _sum_grams(rows, work)
    wrong = 0.0
    for first in range(0, rows.folds, WIDTH):
        if not _factorise(rows, work, first, work.factor, rows.ridge, smallest_pivot):
            return np.nan
        _substitute(rows, work)
        needs_rows = rows.classifies or rows.leaves_one_out
        if needs_rows or not _squares_from_grams(rows, work, first, squares):
            wrong += _squares_from_rows(rows, work, first, squares)
    return wrong


@compiled
def _decode(vector: Floats, rows: Rows, work: Work) -> None:
    inputs = len(rows.x)
    for node in range(rows.nodes):
        for i in range(inputs):
            work.weights[node, i] = vector[node * inputs + i]
        work.weights[node, inputs] = vector[rows.nodes * inputs + node]


@compiled
def _fill_chunk(rows: Rows, work: Work, start: int, count: int) -> None:
    x, weights, inputs = rows.x, work.weights, len(rows.x)
    for node in range(0, rows.nodes, TILE):
        for row in range(0, count, TILE * WIDTH):
            z = outer(spread_rows(weights, node, 0), load_along(x, 0, start + row))
            for i in range(1, inputs):
                z += outer(spread_rows(weights, node, i), load_along(x, i, start + row))
            store_tile(work.h, node, row, z)
        biases = spread_rows(weights, node, inputs)
        for row in range(0, count, WIDTH):
            h = activate(load_rows(work.h, node, row) + biases, rows.activation)
            store(work.h, node, row, h * load(rows.roots, 0, start + row))
    for target in range(len(rows.y)):
        for row in range(0, count, WIDTH):
            store(work.h, rows.nodes + target, row, load(rows.y, target, start + row))
    if work.basis[0, 0]:
        _divide(work.h, work.basis, rows.nodes, count)


@compiled
def _divide(h: Floats, factor: Floats, nodes: int, count: int) -> None:
    """Turn each column of the nodes' rows into L⁻¹h, by the factor in the first lane."""
    for start in range(0, nodes, TILE):
        is_whole = start + TILE <= nodes
        for row in range(0, count if is_whole else 0, WIDTH):
            u = load_rows(h, start, row)
            for k in range(start):
                u -= spread_rows(factor, start, k * WIDTH) * load(h, k, row)
            store(h, start, row, u)
        for j in range(start, min(start + TILE, nodes)):
            for row in range(0, count, WIDTH):
                one = load(h, j, row)
                for k in range(start if is_whole else 0, j):
                    one -= load(h, k, row) * factor[j, k * WIDTH]
                store(h, j, row, one * factor[j, j * WIDTH])


@compiled
def _sum_grams(rows: Rows, work: Work) -> None:
    h, side = work.h, len(work.h)
    work.gram[:] = 0
    for chunk in range(len(rows.chunks)):
        start, count, block = rows.chunks[chunk, 0], rows.chunks[chunk, 1], rows.chunks[chunk, 2]
        _fill_chunk(rows, work, start, count)
        for i in range(0, side, TILE):
            for j in range(0, i + 1, TILE):
                tile = outer(load_rows(h, i, 0), load_rows(h, j, 0))
                for row in range(WIDTH, count, WIDTH):
                    tile += outer(load_rows(h, i, row), load_rows(h, j, row))
                add_totals(work.gram, block * side + i, j, tile)


@compiled
def _mix(rows: Rows, work: Work, first: int, a: Floats, start: int) -> None:
    """A tile of columns, from the diagonal down: each lane sums the blocks that its fold fits."""
    side = len(work.h)
    for i in range(start, side, TILE):
        for j in range(start, start + TILE):
            cells = spread_rows(work.gram, i, j) * load(rows.fitted, 0, first)
            for block in range(1, len(rows.fitted)):
                cells += spread_rows(work.gram, block * side + i, j) * load(
                    rows.fitted, block, first
                )
            store(a, i, j * WIDTH, cells)


@compiled
def _factorise(
    rows: Rows, work: Work, first: int, a: Floats, ridge: float, smallest_pivot: float
) -> bool:
    """Cholesky's method on HᵀH + λI, which turns the rows of YᵀH below it into (L⁻¹HᵀY)ᵀ.

    It takes a tile of columns at a time, since one at a time would wait for the second cache.
    """
    side = len(work.h)
    for start in range(0, rows.nodes, TILE):
        panel = start * WIDTH
        _mix(rows, work, first, a, start)
        for j in range(TILE):
            diagonal = load(a, start + j, panel + j * WIDTH) + ridge
            store(work.sums, j, 0, (diagonal + 1.0) * smallest_pivot)
        for i in range(start, side if start else 0, TILE):
            tile = outer(load_rows(a, i, 0), load_rows(a, start, 0))
            for k in range(WIDTH, panel, WIDTH):
                tile += outer(load_rows(a, i, k), load_rows(a, start, k))
            subtract_tile(a, i, panel, tile)
        margin = load(work.sums, 0, 0)
        for j in range(start, min(start + TILE, rows.nodes)):
            pivot = load(a, j, j * WIDTH) + ridge
            for k in range(panel, j * WIDTH, WIDTH):
                pivot -= load(a, j, k) * load(a, j, k)
            margin = minimum(pivot - load(work.sums, j - start, 0), margin)
            reciprocal = over_root(1.0, pivot)
            for i in range(start, side, TILE):
                cells = load_rows(a, i, j * WIDTH)
                for k in range(panel, j * WIDTH, WIDTH):
                    cells -= load_rows(a, i, k) * load(a, j, k)
                store(a, i, j * WIDTH, cells * reciprocal)
            store(a, j, j * WIDTH, reciprocal)
        store(work.sums, 0, 0, margin)
        for lane in range(WIDTH):
            if not work.sums[0, lane] > 0:
                return False
    return True


@compiled
def _substitute(rows: Rows, work: Work) -> None:
    a = work.factor
    for target in range(len(rows.y)):
        z = rows.nodes + target
        for j in range(rows.nodes - 1, -1, -1):
            beta = load(a, z, j * WIDTH) * load(a, j, j * WIDTH)
            store(work.beta, target * len(work.h) + j, 0, beta)
            for k in range(0, j * WIDTH, WIDTH):
                store(a, z, k, load(a, z, k) - load(a, j, k) * beta)


@compiled
def _squares_from_grams(rows: Rows, work: Work, first: int, squares: Floats) -> bool:
    """‖Hβ − y‖² as vᵀGv for v = (β, −1), unless too many of its digits cancel."""
    side = len(work.h)
    for fold in range(first, min(first + WIDTH, rows.folds)):
        for target in range(len(rows.y)):
            for i in range(side):
                work.v[0, i] = work.beta[target * side + i, fold - first]
            total = size = 0.0
            for block in range(len(rows.scored)):
                if rows.scored[block, fold]:
                    total += _quadratic(work, block * side)
                    for i in range(side):
                        size += work.v[0, i] ** 2 * work.gram[block * side + i, i]
            if not total * PRECISION > size * (8 * EPSILON):
                return False
            squares[target, fold] = total
    return True


@compiled
def _quadratic(work: Work, top: int) -> float:
    """vᵀGv for the block at this row. G has whole tiles on its diagonal, and zeros above them."""
    gram, v = work.gram, work.v
    parts, total = load_rows(gram, top, 0) * 0.0, 0.0
    for i in range(0, len(work.h), TILE):
        cross = load_rows(gram, top + i, 0) * load(v, 0, 0)
        for k in range(WIDTH, i + TILE, WIDTH):
            cross += load_rows(gram, top + i, k) * load(v, 0, k)
        parts += cross * spread_rows(v.T, i, 0)
        for j in range(i, i + TILE):
            own = 0.0
            for k in range(i, i + TILE):
                own += gram[top + j, k] * v[0, k]
            total -= own * v[0, j]
    store(work.sums, 0, 0, parts)
    for j in range(TILE):
        for lane in range(WIDTH):
            total += 2 * work.sums[j, lane]
    return total


@compiled
def _squares_from_rows(rows: Rows, work: Work, first: int, squares: Floats) -> float:
    """The same sums from a second pass over the scored rows; returns how many are misclassified."""
    wrong = 0.0
    for fold in range(first, min(first + WIDTH, rows.folds)):
        squares[:, fold] = 0
        for chunk in range(len(rows.chunks)):
            start, count = rows.chunks[chunk, 0], rows.chunks[chunk, 1]
            if not rows.scored[rows.chunks[chunk, 2], fold]:
                continue
            _fill_chunk(rows, work, start, count)
            _predict_chunk(rows, work, count, fold - first)
            if rows.leaves_one_out and not _leave_out(rows, work, start, count):
                return np.nan
            for target in range(len(rows.y)):
                total = 0.0
                for row in range(count):
                    total += (work.outputs[target, row] - rows.y[target, start + row]) ** 2
                squares[target, fold] += total
            if rows.classifies:
                wrong += _count_wrong(rows, work, start, count)
    return wrong


@compiled
def _predict_chunk(rows: Rows, work: Work, count: int, lane: int) -> None:
    for target in range(len(rows.y)):
        top = target * len(work.h)
        for row in range(0, count, WIDTH):
            output = load(work.h, 0, row) * work.beta[top, lane]
            for node in range(1, rows.nodes):
                output += load(work.h, node, row) * work.beta[top + node, lane]
            store(work.outputs, target, row, output)


@compiled
def _leave_out(rows: Rows, work: Work, start: int, count: int) -> bool:
    """Turn fitted outputs into those of fits without the row, by its leverage ‖L⁻¹h‖²."""
    h, last = work.h, len(rows.y)
    _divide(h, work.factor, rows.nodes, count)
    for row in range(0, count, WIDTH):
        squared = load(h, 0, row) * load(h, 0, row)
        for j in range(1, rows.nodes):
            squared += load(h, j, row) * load(h, j, row)
        store(work.outputs, last, row, squared)
    for row in range(count):
        leverage = work.outputs[last, row]
        slack = 1 - rows.repeats[0, start + row] * leverage
        if slack < (1e-4 if rows.ridge >= 1e-6 else 0.05):  # a tiny λ blurs the leverages
            return False
        for target in range(last):
            own = leverage * rows.repeats[1 + target, start + row]
            work.outputs[target, row] = (work.outputs[target, row] - own) / slack
    return True


@compiled
def _count_wrong(rows: Rows, work: Work, start: int, count: int) -> float:
    wrong = 0.0
    for row in range(count):
        chosen = 0
        for target in range(1, len(rows.y)):
            if work.outputs[target, row] > work.outputs[chosen, row]:
                chosen = target
        wrong += (rows.y[chosen, start + row] < 0) * rows.roots[0, start + row] ** 2
    return wrong
