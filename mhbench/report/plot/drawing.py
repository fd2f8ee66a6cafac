"""Drawing many figures, on several cores."""

from collections.abc import Iterator, Sequence

from joblib import Parallel, cpu_count, delayed

from mhbench.report.parts.figure import Chart
from mhbench.report.plot import canvas
from mhbench.report.plot.theme import Theme
from mhbench.workers import processes

FIGURES_PER_WORKER = 4
"""A worker takes about as long to start as this many figures take to draw."""


def draw_all(charts: Sequence[Chart], theme: Theme, jobs: int | None) -> Iterator[dict[str, bytes]]:
    """Each chart's files by suffix, in order."""
    workers = max(1, min(jobs or cpu_count(), len(charts) // FIGURES_PER_WORKER))
    # Threads would share matplotlib's settings, so these are processes whatever joblib was told.
    with processes(workers):
        yield from Parallel(return_as="generator")(delayed(canvas.render)(c, theme) for c in charts)
