"""The folds' least-squares systems, solved from the Gram matrices with one fold per lane."""

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.elm.buffers import Rows, Work, compiled
from mhbench.models.elm.lanes import (
    TILE,
    WIDTH,
    load,
    load_rows,
    minimum,
    outer,
    over_root,
    spread_rows,
    store,
    subtract_tile,
)

PRECISION = 1e-7
"""The relative rounding error beyond which a short cut is not taken."""
EPSILON = float(np.finfo(float).eps)


@compiled
def _mix(rows: Rows, work: Work, first: int, a: Floats, start: int) -> None:
    """A tile of columns, from the diagonal down: each lane sums the blocks that its fold fits."""
    side = len(work.h)
    low, high = rows.spans[first // WIDTH]
    for i in range(start, side, TILE):
        for j in range(start, start + TILE):
            cells = spread_rows(work.gram, low * side + i, j) * load(rows.fitted, low, first)
            for block in range(low + 1, high):
                cells += spread_rows(work.gram, block * side + i, j) * load(
                    rows.fitted, block, first
                )
            store(a, i, j * WIDTH, cells)


@compiled
def factorise(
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
def substitute(rows: Rows, work: Work) -> None:
    a = work.factor
    for target in range(len(rows.y)):
        z = rows.nodes + target
        for j in range(rows.nodes - 1, -1, -1):
            beta = load(a, z, j * WIDTH) * load(a, j, j * WIDTH)
            store(work.beta, target * len(work.h) + j, 0, beta)
            for k in range(0, j * WIDTH, WIDTH):
                store(a, z, k, load(a, z, k) - load(a, j, k) * beta)


@compiled
def squares_from_grams(rows: Rows, work: Work, fold: int, squares: Floats) -> bool:
    """‖Hβ − y‖² as vᵀGv for v = (β, −1), unless too many of its digits cancel."""
    side = len(work.h)
    for target in range(len(rows.y)):
        for i in range(side):
            work.v[0, i] = work.beta[target * side + i, fold % WIDTH]
        total = size = 0.0
        for block in range(len(rows.scored)):
            if rows.scored[block, fold]:
                total += _quadratic(work, block * side)
                for i in range(side):
                    size += work.v[0, i] ** 2 * work.gram[block * side + i, i]
        if not total * PRECISION > size * (8 * EPSILON):
            return False
        squares[target] = total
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
def divide(h: Floats, factor: Floats, nodes: int, count: int) -> None:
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
