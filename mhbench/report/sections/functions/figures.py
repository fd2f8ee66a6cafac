"""A function's shape, and how many targets the searches reached on it."""

import numpy as np
from matplotlib.colors import BoundaryNorm

from mhbench.arrays import Floats
from mhbench.report.analysis.functions import FunctionOutcome
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import finite, logarithmic, number, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import Theme
from mhbench.study.record import geometrically

TARGETS = 51
PRECISION = 1e-8
"""The hardest target of an ECDF, as in the COCO platform."""


@figure("functions.ecdf")
def ecdf(outcome: FunctionOutcome, theme: Theme) -> Chart | None:
    budget = max((table.index[-1] for table in outcome.convergence.values()), default=1)
    counts = geometrically(budget)
    curves = {method: outcome.curves(method, counts) for method in outcome.convergence}
    seen = finite(np.concatenate([[], *(runs.ravel() for runs in curves.values())]))
    if not len(seen):
        return None
    optimum = outcome.optimum
    base = seen.min() if optimum is None else optimum
    hardest = max(seen.min() - base, PRECISION)
    targets = np.geomspace(hardest, max(seen.max() - base, 10 * hardest), TARGETS)
    reached = {theme.style(m): share_reached(runs - base, targets) for m, runs in curves.items()}

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes()
        for style, share in reached.items():
            ax.plot(counts, share, **style.sparse(np.log(counts)))
        ax.margins(x=0.01)
        logarithmic(ax, "x")
        ax.set_ylim(-0.02, 1.02)
        ax.grid(axis="y")
        canvas.label(theme.say("report.evaluations"), theme.say("functions.reached"))
        canvas.legend = ax.lines

    named = theme.say("functions.best_found" if optimum is None else "functions.optimum")
    return Chart(
        theme.say("functions.ecdf", count=TARGETS, high=targets[-1], low=hardest, base=named), paint
    )


def share_reached(errors: Floats, targets: Floats) -> Floats:
    """For (runs, counts) of errors and rising targets, the share of both reached at each count."""
    return 1 - np.searchsorted(targets, errors).mean(axis=0) / len(targets)


@figure("functions.landscape")
def landscape(outcome: FunctionOutcome, theme: Theme) -> Chart | None:
    if outcome.problem.landscape is None:
        return None
    x, y, value = outcome.problem.landscape
    if len(levels := marks.levels(value)) < 2:
        return None

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes(1.6 + canvas.columns, box_aspect=1)
        canvas.label("x₁", "x₂")
        bands = ax.contourf(x, y, value, levels, norm=BoundaryNorm(levels, 256), cmap="viridis")
        bands.set_rasterized(True)
        scale, ticks = ax.inset_axes((1.04, 0, 0.05, 1)), levels[thinned(len(levels), 5)]
        bar = canvas.figure.colorbar(bands, scale, label="f(x)")
        spellings = ([number(tick, digits=digits) for tick in ticks] for digits in range(4, 18))
        distinct = (labels for labels in spellings if len(set(labels)) == len(labels))
        bar.set_ticks(list(ticks), labels=next(distinct, None))

    return Chart(theme.say("functions.landscape"), paint)
