"""The compiled objective against a NumPy loop, against its floor, and as the rows grow."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
from problems import RIDGE, SIZES, Row, compiled, numpy_loop, seconds, training

from mhbench.models.elm import network


def measure() -> Iterator[Row]:
    square = np.random.default_rng(0).random((1500, 1500))
    rate = 2 * len(square) ** 3 / seconds(np.matmul, square, square)
    yield "dgemm rate", f"{rate / 1e9:.0f} GFLOP/s"
    for size, (rows, inputs, nodes) in SIZES.items():
        prepared = training(rows, inputs)
        objective, loop = compiled(prepared, nodes), numpy_loop(prepared, nodes)
        population = np.random.default_rng(0).uniform(-1, 1, (30, nodes * (inputs + 1)))
        np.testing.assert_allclose(objective(population), loop(population), rtol=1e-6)
        ours, theirs = (
            seconds(objective, population, times=100) / 30,
            seconds(loop, population) / 30,
        )
        flops = rows * nodes * (2 * inputs + nodes + 1) + 5 * (nodes**3 / 3 + 2 * nodes**2)
        shown = f"{theirs / ours:.1f}× ({ours * 1e6:.1f} µs against {theirs * 1e6:.0f})"
        yield f"Kernel against the NumPy loop, {size}", shown
        yield (
            f"Kernel over its floor, {size}",
            f"{ours * rate / flops:.2f}×",
        )
    yield from _growth()


def _growth() -> Iterator[Row]:
    population, before = np.random.default_rng(0).uniform(-1, 1, (30, 900)), None
    for rows in 500, 5000, 50_000, 500_000:
        prepared = training(rows, 8)
        tracemalloc.start()
        objective = compiled(prepared, 100)
        objective(population)
        network.refit(population[0], prepared, "sigmoid", RIDGE)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        now = seconds(objective, population, times=3)
        if before:
            yield (
                f"Time per evaluation, {rows:,} rows over a tenth as many",
                f"{now / before:.1f}×",
            )
        before = now
    data = prepared.x.nbytes + prepared.y.nbytes
    shown = f"{peak / data:.1f}× ({peak / 2**20:.0f} MB)"
    yield f"Peak memory of scoring and refitting over the data, {rows:,} rows, 100 nodes", shown
