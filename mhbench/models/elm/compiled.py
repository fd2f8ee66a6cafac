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
    load_rows,
    outer,
    over_root,
    spread_rows,
    store,
)

CHUNK = 192
"""Rows of H that exist at a time: few enough to stay in cache."""
PRECISION = 1e-7
"""The relative rounding error beyond which a short cut is not taken."""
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
    held: Floats
    """The Gram matrices of the scored rows, likewise."""
    beta: Floats
    """(targets, nodes × folds in a register)."""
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
        _sum_grams(rows, work)
        for first in range(0, rows.folds, WIDTH):
            _mix_folds(rows, work, first)
            if not _factorise(rows, work):
                wrong[i] = np.nan
                break
            _substitute(rows, work)
            needs_rows = rows.classifies or rows.leaves_one_out
            if needs_rows or not _squares_from_grams(rows, work, first, squares[i]):
                wrong[i] += _squares_from_rows(rows, work, first, squares[i])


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
        for row in range(0, count, WIDTH):
            z = spread_rows(weights, node, inputs)
            for i in range(inputs):
                z += spread_rows(weights, node, i) * load(x, i, start + row)
            h = activate(z, rows.activation)
            store(work.h, node, row, h * load(rows.roots, 0, start + row))
    for target in range(len(rows.y)):
        for row in range(0, count, WIDTH):
            store(work.h, rows.nodes + target, row, load(rows.y, target, start + row))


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
def _mix_folds(rows: Rows, work: Work, first: int) -> None:
    side = len(work.h)
    for i in range(0, side, TILE):
        for j in range(i + TILE):
            cells = spread_rows(work.gram, i, j)
            fitted, held = cells * load(rows.fitted, 0, first), cells * load(rows.scored, 0, first)
            for block in range(1, len(rows.fitted)):
                cells = spread_rows(work.gram, block * side + i, j)
                fitted += cells * load(rows.fitted, block, first)
                held += cells * load(rows.scored, block, first)
            store(work.factor, i, j * WIDTH, fitted)
            store(work.held, i, j * WIDTH, held)


@compiled
def _factorise(rows: Rows, work: Work) -> bool:
    """Cholesky's method on HᵀH + λI, which turns the rows of YᵀH below it into (L⁻¹HᵀY)ᵀ."""
    a, end = work.factor, rows.nodes + len(rows.y)
    for j in range(rows.nodes):
        column = j * WIDTH
        diagonal = load(a, j, column) + rows.ridge
        store(a, j, column, diagonal)
        for i in range(j, end, TILE):
            cells = load_rows(a, i, column)
            for k in range(0, column, WIDTH):
                cells -= load_rows(a, i, k) * load(a, j, k)
            store(a, i, column, cells)
        store(work.sums, 0, 0, load(a, j, column) - (diagonal + 1.0) * rows.smallest_pivot)
        for lane in range(WIDTH):
            if not work.sums[0, lane] > 0:
                return False
        reciprocal = over_root(1.0, load(a, j, column))
        store(a, j, column, reciprocal)
        for i in range(j + 1, end):
            store(a, i, column, load(a, i, column) * reciprocal)
    return True


@compiled
def _substitute(rows: Rows, work: Work) -> None:
    a = work.factor
    for target in range(len(rows.y)):
        z = rows.nodes + target
        for j in range(rows.nodes - 1, -1, -1):
            beta = load(a, z, j * WIDTH) * load(a, j, j * WIDTH)
            store(work.beta, target, j * WIDTH, beta)
            for k in range(0, j * WIDTH, WIDTH):
                store(a, z, k, load(a, z, k) - load(a, j, k) * beta)


@compiled
def _squares_from_grams(rows: Rows, work: Work, first: int, squares: Floats) -> bool:
    """‖Hβ − y‖² as βᵀHᵀHβ − 2yᵀHβ + yᵀy, unless too many of its digits cancel."""
    gram = work.held
    for target in range(len(rows.y)):
        y = rows.nodes + target
        total = size = load(gram, y, y * WIDTH)
        for i in range(rows.nodes):
            beta = load(work.beta, target, i * WIDTH)
            cross = load(gram, y, i * WIDTH)
            for k in range(0, i * WIDTH, WIDTH):
                cross -= load(gram, i, k) * load(work.beta, target, k)
            own = beta * beta * load(gram, i, i * WIDTH)
            total += own - 2.0 * beta * cross
            size += own
        store(squares, target, first, total)
        store(work.sums, 0, 0, total * PRECISION - size * (8 * EPSILON))
        for lane in range(WIDTH):
            if not work.sums[0, lane] > 0:
                return False
    return True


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
        for row in range(0, count, WIDTH):
            output = load(work.h, 0, row) * work.beta[target, lane]
            for node in range(1, rows.nodes):
                output += load(work.h, node, row) * work.beta[target, node * WIDTH + lane]
            store(work.outputs, target, row, output)


@compiled
def _leave_out(rows: Rows, work: Work, start: int, count: int) -> bool:
    """Turn fitted outputs into those of fits without the row, by its leverage ‖L⁻¹h‖²."""
    h, a, last = work.h, work.factor, len(rows.y)
    work.outputs[last, :] = 0
    for j in range(rows.nodes):
        for row in range(0, count, WIDTH):
            u = load(h, j, row)
            for k in range(j):
                u -= load(h, k, row) * a[j, k * WIDTH]
            u = u * a[j, j * WIDTH]
            store(h, j, row, u)
            store(work.outputs, last, row, load(work.outputs, last, row) + u * u)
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
