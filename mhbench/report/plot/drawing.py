"""Drawing many figures on several cores, while this process does other work."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any

from joblib import Parallel, cpu_count, delayed, parallel_config

from mhbench.report.parts.figure import Chart
from mhbench.report.plot import canvas
from mhbench.report.plot.theme import Theme
from mhbench.workers import processes

FIGURES_PER_WORKER = 4
"""A worker takes about as long to start as this many figures take to draw."""


def draw_all(
    charts: Sequence[Chart], theme: Theme, jobs: int | None
) -> AbstractContextManager[Iterator[dict[str, bytes]]]:
    """Each chart's files by suffix, in order."""
    calls = [delayed(canvas.render)(chart, theme) for chart in charts]
    return _meanwhile(calls, _workers(len(charts), jobs))


@contextmanager
def warming_up(module: str, theme: Theme, jobs: int | None) -> Iterator[None]:
    """While this module's figures are planned, the workers import what they need to draw them."""
    workers = _workers(len(theme.asked) // 2, jobs)  # About half of them apply to a study.
    calls = [delayed(_load)(module, "seaborn") for _ in range(workers) if workers > 1]
    with _meanwhile(calls, workers) as loaded:
        yield
        list(loaded)


def _load(*modules: str) -> None:
    for module in modules:
        import_module(module)


def _workers(figures: int, jobs: int | None) -> int:
    return max(1, min(jobs or cpu_count(), figures // FIGURES_PER_WORKER))


@contextmanager
def _meanwhile(calls: list[Any], workers: int) -> Iterator[Iterator[Any]]:
    # Threads would share matplotlib's settings, so these are processes whatever joblib was told.
    with processes(workers):
        results = Parallel(return_as="generator", batch_size=1)(calls)
        try:
            with parallel_config(n_jobs=1):  # A model that is explained meanwhile stays here.
                yield results
        finally:
            with warnings.catch_warnings(action="ignore"):  # It warns of calls that it drops.
                results.close()
