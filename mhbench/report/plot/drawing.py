"""Drawing many figures on several cores, while this process does other work."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from joblib import Parallel, cpu_count, delayed, parallel_config

from mhbench.report.parts.figure import Chart
from mhbench.report.plot import canvas
from mhbench.report.plot.theme import Theme
from mhbench.workers import importing, processes

FIGURES_PER_WORKER = 4
"""A worker takes about as long to start as this many figures take to draw."""


@contextmanager
def draw_all(
    charts: Sequence[Chart], theme: Theme, jobs: int | None
) -> Iterator[Iterator[dict[str, bytes]]]:
    """Each chart's files by suffix, in order."""
    calls = [delayed(canvas.render)(chart, theme) for chart in charts]
    # Threads would share matplotlib's settings, so these are processes whatever joblib was told.
    with processes(_workers(len(charts), jobs)):
        results = Parallel(return_as="generator", batch_size=1)(calls)
        try:
            with parallel_config(n_jobs=1):  # A model that is explained meanwhile stays here.
                yield results
        finally:
            with warnings.catch_warnings(action="ignore"):  # It warns of calls that it drops.
                results.close()


def warming_up(module: str, theme: Theme, jobs: int | None) -> AbstractContextManager[None]:
    """While this module's figures are planned, the workers import what they need to draw them."""
    # About half of the figures apply to a study.
    return importing([module, "seaborn"], _workers(len(theme.asked) // 2, jobs))


def _workers(figures: int, jobs: int | None) -> int:
    return max(1, min(jobs or cpu_count(), figures // FIGURES_PER_WORKER))
