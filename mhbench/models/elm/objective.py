"""The ELM's fitness on the compiled path: rows laid out once per run, then scored by the kernel."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.splitters import Split
from mhbench.models.elm import compiled, network
from mhbench.models.elm.activations import CODES
from mhbench.models.elm.buffers import CHUNK, Rows, Work
from mhbench.models.elm.lanes import CELLS, TILE, WIDTH
from mhbench.models.training import Training, error_rate

BATCH, MOST_BATCHED = 3, 150
"""Three candidates' folds nearly fill their lanes. With more nodes, they overflow the cache."""


class CompiledObjective:
    """Maps a population to its fitness. A candidate's value never depends on its neighbours."""

    def __init__(
        self, training: Training, nodes: int, fitness: str, activation: str, ridge: float
    ) -> None:
        self._training, self._activation = training, activation
        self._groups = training.splitter.groups(training.data) if fitness == "loo" else None
        self._folds = training.folds("train" if fitness == "loo" else fitness)
        self._sizes = np.array([np.sum(training.roots[rows] ** 2) for _, rows in self._folds])
        self._rows = _lay_out(training, int(nodes), self._folds, self._groups, activation, ridge)
        # The other cases keep a factor of one candidate in the first lane.
        self._batch = BATCH if nodes <= MOST_BATCHED and ridge and fitness != "loo" else 1
        self._layouts = {1: self._rows, self._batch: _batched(self._rows, self._batch)}
        self._work = [_scratch(self._layouts[self._batch]) for _ in range(training.threads)]
        self._threads = ThreadPoolExecutor(training.threads)

    def definition(self, vector: Floats) -> float:
        """The same fitness in plain NumPy."""
        training, ridge = self._training, self._rows.ridge
        weights, biases = network.decode(vector, training.x.shape[1])
        h = network.hidden_layer(training.x, weights, biases, self._activation)
        if self._groups is None:
            return network.fitness(h, training, self._folds, ridge)
        return network.loo_fitness(h, training, self._groups, ridge)

    def __call__(self, population: Floats) -> Floats:
        population, rows = np.require(population, float, ["C", "W"]), self._rows
        if population.shape[1] != rows.nodes * (len(rows.x) + 1):
            raise ValueError("The vectors' length does not fit this network.")
        totals = np.full((len(population), rows.folds, len(rows.y) + 1), np.nan)
        if whole := len(population) - len(population) % self._batch:
            totals[:whole] = self._totals(population[:whole], self._batch)
        if self._batch > 1 and (alone := np.isnan(totals[:, 0, 0])).any():
            totals[alone] = self._totals(population[alone], 1)
        squares, wrong = totals[..., :-1], totals[..., -1]
        if self._training.classifies:
            count = self._sizes.sum()
            fitness = error_rate(wrong.sum(axis=1), squares.sum(axis=1).mean(axis=1) / count, count)
        else:
            errors = np.sqrt(squares / self._sizes[:, None]).reshape(len(population), -1)
            fitness = errors.sum(axis=1) * (self._training.unit / errors.shape[1])
        for i in np.flatnonzero(np.isnan(fitness)):  # With λ near 0, only the SVD is accurate.
            fitness[i] = self.definition(population[i])
        return fitness

    def _totals(self, population: Floats, batch: int) -> Floats:
        """As `compiled.score` gives them, for each candidate."""
        rows, batches = self._layouts[batch], population.reshape(-1, batch, population.shape[1])
        totals = np.zeros((len(batches), rows.folds, len(rows.y) + 1))
        share = -(-len(batches) // len(self._work))
        parts = [slice(start, start + share) for start in range(0, len(batches), share)]
        calls = [(batches[p], rows, w, totals[p]) for p, w in zip(parts, self._work, strict=False)]
        others = [self._threads.submit(compiled.score, *call) for call in calls[1:]]
        compiled.score(*calls[0])
        for other in others:
            other.result()
        return totals.reshape(len(population), -1, totals.shape[2])


def _lay_out(
    training: Training,
    nodes: int,
    folds: list[Split],
    groups: Ints | None,
    activation: str,
    ridge: float,
) -> Rows:
    # Rows that every fold treats alike form a block: one bit per fold and side names it.
    sides = [side for fold in folds for side in fold]
    marks = np.zeros(len(training.y), dtype=int)
    for bit, side in enumerate(sides):
        marks[side] |= 1 << bit
    blocks = np.unique(marks[marks > 0])
    lanes = _lanes(len(folds))
    fitted, scored = ((blocks[:, None] >> 2 * lanes + side & 1).astype(float) for side in (0, 1))

    chunks, places, end = [], np.full(len(marks), -1), 0
    for block, mark in enumerate(blocks):
        members = np.flatnonzero(marks == mark)
        places[members] = end + np.arange(len(members))
        starts = range(0, len(members), CHUNK)
        chunks += [(end + start, min(CHUNK, len(members) - start), block, 0) for start in starts]
        end += _whole(len(members), WIDTH)

    def columns(values: np.ndarray) -> Floats:
        laid = _aligned(values.shape[1], end + TILE * WIDTH)
        laid[:, places[places >= 0]] = values[places >= 0].T
        return laid

    ones = np.ones((len(marks), 1))
    repeats = ones if groups is None else np.hstack(network.group_totals(training.y, groups))
    return Rows(
        x=columns(training.x),
        y=columns(training.y * training.roots),
        repeats=columns(repeats),
        roots=columns(training.roots),
        chunks=np.array(chunks, dtype=np.int64),
        fitted=fitted,
        scored=scored,
        spans=_spans(fitted),
        folds=len(folds),
        nodes=nodes,
        activation=CODES[activation],
        ridge=float(ridge),
        # Rounding in β reaches the fitness in proportion to the nodes per row; a penalty damps it.
        smallest_pivot=max(1e-13, (1e-9 if ridge >= 1e-7 else 1e-8) * nodes / len(marks)),
        classifies=training.classifies,
        leaves_one_out=groups is not None,
    )


def _batched(rows: Rows, members: int) -> Rows:
    """The same for several candidates, each with blocks and folds of its own."""
    blocks, folds = len(rows.fitted), members * rows.folds
    fitted, scored = (
        np.kron(np.eye(members), each[:, : rows.folds]).take(_lanes(folds), axis=1)
        for each in (rows.fitted, rows.scored)
    )
    chunks = np.vstack([rows.chunks + np.array([0, 0, k * blocks, k]) for k in range(members)])
    return rows._replace(
        chunks=chunks, fitted=fitted, scored=scored, spans=_spans(fitted), folds=folds
    )


def _lanes(folds: int) -> Ints:
    return np.minimum(np.arange(_whole(folds, WIDTH)), folds - 1)


def _spans(fitted: Floats) -> Ints:
    registers = np.hsplit(fitted, fitted.shape[1] // WIDTH)
    used = [np.flatnonzero(each.any(axis=1)) for each in registers]
    return np.array([(blocks[0], blocks[-1] + 1) for blocks in used])


def _scratch(rows: Rows) -> Work:
    targets = len(rows.y)
    side = _whole(rows.nodes + targets, TILE)
    tiles, beta = side // TILE, _aligned(targets * side, WIDTH)
    beta[rows.nodes :: side + 1] = -1
    return Work(
        weights=np.zeros((BATCH, side, len(rows.x) + 1)),
        h=_aligned(side, CHUNK),
        gram=_aligned(len(rows.fitted), tiles * (tiles + 1) // 2 * CELLS),
        factor=_aligned(side, side * WIDTH),
        basis=_aligned(side if rows.ridge == 0 else 1, side * WIDTH),
        beta=beta,
        v=_aligned(2, tiles * CELLS),
        outputs=_aligned(targets + 1, CHUNK),
        sums=_aligned(TILE, CELLS),
    )


def _aligned(rows: int, columns: int) -> Floats:
    """Zeros whose rows start on cache lines, an odd number apart so that they share no set."""
    columns = 8 * (_whole(columns, 8) // 8 | 1)
    memory = np.zeros(rows * columns + 8)
    start = -memory.ctypes.data // 8 % 8
    return memory[start : start + rows * columns].reshape(rows, columns)


def _whole(count: int, unit: int) -> int:
    return -(-count // unit) * unit
