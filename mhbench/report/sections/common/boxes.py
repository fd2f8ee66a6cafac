"""Box plots with a row for each method."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from mhbench.arrays import Floats
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.theme import GOLDEN, GREY, INK, Style, Theme

MOST_RUNS = 150


def boxes(table: pd.DataFrame, label: str, caption: str, theme: Theme) -> Chart | None:
    samples = {theme.style(method): marks.finite(table[method]) for method in table}
    drawn = marks.finite(table)
    if not len(drawn):
        return None
    floor, infinite = marks.log_floor(drawn, 10), int(table.count().sum()) - len(drawn)

    def paint(canvas: Canvas) -> None:
        ax = canvas.rows([style.label for style in samples])
        for row, (style, values) in enumerate(samples.items()):
            _box(ax, row, style, values if floor is None else np.maximum(values, floor))
        if floor is None:
            marks.space_ticks(ax, canvas.width - 1.5)
        else:
            marks.logarithmic(ax, "x")
        canvas.label(label)

    zeros = theme.say("report.zeros", floor=floor) if floor and drawn.min() < floor else ""
    left_out = theme.say("report.infinite", count=infinite) if infinite else ""
    few = theme.say("report.few_runs_drawn", most=MOST_RUNS) if len(table) > MOST_RUNS else ""
    return Chart(theme.join(caption, theme.say("report.boxes"), few, zeros, left_out), paint)


def _box(ax: Axes, row: int, style: Style, values: Floats) -> None:
    ax.boxplot(
        values,
        positions=[row],
        widths=0.7,
        orientation="horizontal",
        patch_artist=True,
        manage_ticks=False,
        showfliers=False,
        showcaps=False,
        boxprops={"facecolor": to_rgba(style.colour, 0.25), "edgecolor": INK, "linewidth": 0.6},
        whiskerprops={"color": GREY, "linewidth": 0.8},
        medianprops={"color": INK, "linewidth": 1.1, "zorder": 4, "solid_capstyle": "butt"},
    )
    shown = np.sort(values)[marks.thinned(len(values), MOST_RUNS)]
    offsets = 0.5 * ((0.5 + GOLDEN * np.arange(len(shown))) % 1 - 0.5)
    ax.plot(shown, row + offsets, **style.points, ms=2.4, mew=0, alpha=0.85, zorder=3)
