"""An evaluation of the ARD kernel ELM against its Cholesky factorisation alone."""

from collections.abc import Iterator

import numpy as np
from problems import Row, seconds
from scipy.linalg.lapack import dpotrf

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.splitters import RandomSplit, distinct
from mhbench.models import ArdKernelELM
from mhbench.optimizers import PSO

ROWS, POINTS = 721, 40


def measure() -> Iterator[Row]:
    rng = np.random.default_rng(0)
    data = load("concrete", DataOptions())
    rows = rng.permutation(np.unique(distinct(data.x), return_index=True)[1])[:ROWS]
    training = ArdKernelELM().prepare(data.take(rows), RandomSplit(), seed=0)
    model = ArdKernelELM().settled(training)
    space = model.space(training)
    objective = model.objective(training, space)
    matrix = np.asfortranarray(np.cov(rng.random((ROWS, 2 * ROWS))))

    def evaluations() -> object:  # new points each time, since a scored one is only recalled
        return objective(rng.uniform(space.lower, space.upper, (POINTS, len(space.lower))))

    ours = seconds(evaluations) / POINTS
    factoring = seconds(lambda: [dpotrf(matrix, lower=True, clean=False)[1] for _ in range(POINTS)])
    shown = f"{ours * POINTS / factoring:.1f}× ({1e3 * ours:.1f} ms)"
    yield (
        f"An ARD kernel ELM's evaluation over its Cholesky factorisation, {ROWS} rows",
        shown,
    )

    def run(x: np.ndarray) -> float:
        table = load((x, x[:, 0] + x[:, -1] ** 2), DataOptions())
        prepared = ArdKernelELM().prepare(table, RandomSplit(), seed=0)
        return seconds(lambda: ArdKernelELM().tune(prepared, PSO(), budget=300))

    noise = rng.normal(size=(300, 1000))
    narrow, spectra, wide = run(noise[:, :8]), run(noise.cumsum(axis=1)), run(noise)
    shown = f"{spectra / narrow:.1f}×, {wide / narrow:.1f}× ({narrow:.2f} s)"
    yield "Its run on 300 rows of 1,000 collinear, or independent, inputs against 8", shown
