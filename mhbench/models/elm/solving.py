"""The folds' least-squares systems, solved from the Gram matrices with one fold per lane."""

from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.elm.buffers import Rows, Work, compiled, on_diagonal, tile_at
from mhbench.models.elm.lanes import (
    CELLS,
    TILE,
    WIDTH,
    load,
    load_cells,
    load_rows,
    minimum,
    outer,
    over_root,
    spread_cells,
    spread_rows,
    store,
    store_cells,
    store_tile,
)

PRECISION = 1e-7
"""The relative rounding error beyond which a short cut is not taken."""
EPSILON = float(np.finfo(float).eps)


@compiled
def _mixed(rows: Rows, work: Work, first: int, place: int) -> Any:
    """A tile of the folds' systems: each lane sums the blocks that its fold fits."""
    low, high = rows.spans[first // WIDTH]
    tile = spread_cells(work.gram, low, place) * load(rows.fitted, low, first)
    for block in range(low + 1, high):
        tile += spread_cells(work.gram, block, place) * load(rows.fitted, block, first)
    return tile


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
        store_tile(a, start, panel, _mixed(rows, work, first, tile_at(work, start, start)))
        for j in range(TILE):
            diagonal = load(a, start + j, panel + j * WIDTH) + ridge
            store(work.sums, j, 0, (diagonal + 1.0) * smallest_pivot)
        for i in range(start, side, TILE):
            tile = _mixed(rows, work, first, tile_at(work, i, start))
            for k in range(0, panel, WIDTH):
                tile -= outer(load_rows(a, i, k), load_rows(a, start, k))
            store_tile(a, i, panel, tile)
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
            beta, corner = work.beta[target * side + i, fold % WIDTH], i // TILE * CELLS
            for k in range(TILE):
                work.v[0, corner + i % TILE * TILE + k] = beta
                work.v[1, corner + k * TILE + i % TILE] = beta
        total = size = 0.0
        for block in range(len(rows.scored)):
            if rows.scored[block, fold]:
                total += _quadratic(work, block)
                for i in range(side):
                    beta = work.beta[target * side + i, fold % WIDTH]
                    size += beta**2 * on_diagonal(work, block, i)
        if not total * PRECISION > size * (8 * EPSILON):
            return False
        squares[target] = total
    return True


@compiled
def _quadratic(work: Work, block: int) -> float:
    """vᵀGv, in which a tile below the diagonal counts twice."""
    gram, v, side = work.gram, work.v, len(work.h)
    parts = load_cells(v, 0, 0) * 0.0
    for j in range(0, side, TILE):
        corner = j // TILE * CELLS
        column = load_cells(gram, block, tile_at(work, j, j)) * load_cells(v, 0, corner) * 0.5
        for i in range(j + TILE, side, TILE):
            tile = load_cells(gram, block, tile_at(work, i, j))
            column += tile * load_cells(v, 0, i // TILE * CELLS)
        parts += column * load_cells(v, 1, corner)
    store_cells(work.sums, 0, 0, parts)
    total = 0.0
    for cell in range(TILE**2):
        total += work.sums[0, cell]
    return 2 * total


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
