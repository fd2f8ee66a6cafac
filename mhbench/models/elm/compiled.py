"""The compiled ELM objective: what `network.fitness` defines, for a whole population per call.

Rows are sorted into blocks that every fold takes or leaves whole. One pass builds H a chunk at
a time, node by node, and sums each block's Gram matrix of [H Y]. The folds' systems are sums of
those, and are solved side by side, one fold per vector lane. Five folds would leave lanes idle,
so a batch of candidates can pass as one whose blocks and folds are all of theirs.
"""

from pathlib import Path

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.common.compiling import cached
from mhbench.models.elm.activations import activate
from mhbench.models.elm.buffers import Rows, Work, compiled, on_diagonal, tile_at
from mhbench.models.elm.lanes import (
    TILE,
    WIDTH,
    load,
    load_along,
    load_cells,
    load_rows,
    outer,
    spread_rows,
    store,
    store_cells,
    store_tile,
    sums_of,
)
from mhbench.models.elm.solving import EPSILON, divide, factorise, squares_from_grams, substitute

SHIFT, WHITE_PIVOT = 1e-13, 1e-5
"""The share of its trace that makes any Gram matrix definite, and the least pivot after that."""


def is_cached() -> bool:
    folder, name = score.stats.cache_path, f"*.{score.__qualname__}-*.nbc"
    return bool(score.signatures or (folder and any(Path(folder).glob(name))))


@cached(_nrt=False)
def score(batches: Floats, rows: Rows, work: Work, totals: Floats) -> None:
    """For each batch and fold, each target's sum of squared errors, and then the wrong rows.

    A batch gets NaN if some of its equations are too ill-conditioned for this method.
    """
    for i in range(len(batches)):
        _decode(batches[i], rows, work)
        work.basis[0, 0] = 0
        is_scored = _score_folds(rows, work, rows.smallest_pivot, totals[i])
        # With no penalty, any basis of H's columns predicts alike, and this one is nearly
        # orthogonal: the shifted Cholesky QR of Fukaya et al. (2020).
        if not is_scored and rows.ridge == 0:
            trace = 1.0
            for block in range(len(rows.fitted)):
                for row in range(len(work.h)):
                    trace += on_diagonal(work, block, row)
            if factorise(rows, work, 0, work.basis, SHIFT * trace, EPSILON):
                is_scored = _score_folds(rows, work, WHITE_PIVOT, totals[i])
        if not is_scored:
            totals[i] = np.nan


@compiled
def _score_folds(rows: Rows, work: Work, smallest_pivot: float, totals: Floats) -> bool:
    _sum_grams(rows, work)
    needs_rows = rows.classifies or rows.leaves_one_out
    for first in range(0, rows.folds, WIDTH):
        if not factorise(rows, work, first, work.factor, rows.ridge, smallest_pivot):
            return False
        substitute(rows, work)
        for fold in range(first, min(first + WIDTH, rows.folds)):
            is_done = not needs_rows and squares_from_grams(rows, work, fold, totals[fold])
            if not (is_done or _totals_from_rows(rows, work, fold, totals[fold])):
                return False
    return True


@compiled
def _decode(batch: Floats, rows: Rows, work: Work) -> None:
    inputs = len(rows.x)
    for member in range(len(batch)):
        for node in range(rows.nodes):
            for i in range(inputs):
                work.weights[member, node, i] = batch[member, node * inputs + i]
            work.weights[member, node, inputs] = batch[member, rows.nodes * inputs + node]


@compiled
def _fill_chunk(rows: Rows, work: Work, start: int, count: int, member: int) -> None:
    x, weights, inputs = rows.x, work.weights[member], len(rows.x)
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
        divide(work.h, work.basis, rows.nodes, count)


@compiled
def _sum_grams(rows: Rows, work: Work) -> None:
    h, side = work.h, len(work.h)
    for chunk in range(len(rows.chunks)):
        start, count, block, member = rows.chunks[chunk]
        goes_on = chunk > 0 and rows.chunks[chunk - 1, 2] == block
        _fill_chunk(rows, work, start, count, member)
        for j in range(0, side, TILE):
            for i in range(j, side, TILE):
                tile = outer(load_rows(h, i, 0), load_rows(h, j, 0))
                for row in range(WIDTH, count, WIDTH):
                    tile += outer(load_rows(h, i, row), load_rows(h, j, row))
                cells, place = sums_of(tile), tile_at(work, i, j)
                if goes_on:
                    cells += load_cells(work.gram, block, place)
                store_cells(work.gram, block, place, cells)


@compiled
def _totals_from_rows(rows: Rows, work: Work, fold: int, totals: Floats) -> bool:
    """A fold's totals from a second pass over its scored rows."""
    totals[:] = 0
    for chunk in range(len(rows.chunks)):
        start, count, block, member = rows.chunks[chunk]
        if not rows.scored[block, fold]:
            continue
        _fill_chunk(rows, work, start, count, member)
        _predict_chunk(rows, work, count, fold % WIDTH)
        if rows.leaves_one_out and not _leave_out(rows, work, start, count):
            return False
        for target in range(len(rows.y)):
            total = 0.0
            for row in range(count):
                total += (work.outputs[target, row] - rows.y[target, start + row]) ** 2
            totals[target] += total
        if rows.classifies:
            totals[-1] += _count_wrong(rows, work, start, count)
    return True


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
    divide(h, work.factor, rows.nodes, count)
    for row in range(0, count, WIDTH):
        squared = load(h, 0, row) * load(h, 0, row)
        for j in range(1, rows.nodes):
            squared += load(h, j, row) * load(h, j, row)
        store(work.outputs, last, row, squared)
    for row in range(count):
        leverage = work.outputs[last, row]
        slack = 1 - rows.repeats[0, start + row] * leverage
        # A tiny λ makes the leverages less exact.
        if slack < (1e-4 if rows.ridge >= 1e-6 else 0.05):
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
