"""A page of test functions, with a panel each and one legend."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from mhbench.arrays import Floats
from mhbench.report.figures import marks
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.search import above, quantity
from mhbench.report.figures.sheets import ACROSS, Sheet
from mhbench.report.figures.theme import GREY, INK, Style, Theme
from mhbench.report.outcome import Outcome

Panel = dict[Style, tuple[Floats, Floats]]
"""Each method's x and y."""


def convergence(sheet: Sheet, theme: Theme) -> Chart | None:
    panels = {
        each.heading: {
            theme.style(name): (table.index.to_numpy(), above(table["median"].to_numpy(), each))
            for name, table in each.convergence.items()
        }
        for each in sheet.outcomes
    }

    def draw(ax: Axes, style: Style, x: Floats, y: Floats) -> None:
        ax.plot(x, y, **style.sparse(x), lw=0.8, ms=2.5)
        count_evaluations(ax)

    kinds = {quantity(each) for each in sheet.outcomes}
    y_label = theme.say(kinds.pop() if len(kinds) == 1 else "best_either")
    caption = theme.say("convergence_grid", runs=sheet.analysis.options.runs)
    chart = _grid(panels, draw, (theme.say("evaluations"), y_label), caption, theme)
    return chart if len(panels) > 1 else None


def box(sheet: Sheet, theme: Theme) -> Chart | None:
    panels = {
        each.heading: {
            theme.style(name): (np.array([place]), marks.finite(each.matrix[name]))
            for place, name in enumerate(theme.labels)
            if name in each.labels
        }
        for each in sheet.outcomes
    }
    count = len(theme.labels)

    def draw(ax: Axes, style: Style, x: Floats, y: Floats) -> None:
        ax.set(xlim=(-0.6, count - 0.4), xticks=[])
        if len(y):
            ax.boxplot(
                y,
                positions=x,
                widths=0.7,
                patch_artist=True,
                manage_ticks=False,
                showcaps=False,
                boxprops={"facecolor": to_rgba(style.colour, 0.3), "edgecolor": style.colour},
                whiskerprops={"color": GREY, "linewidth": 0.6},
                medianprops={"color": INK, "linewidth": 0.6},
                flierprops={"marker": ".", "ms": 2, "mfc": GREY, "mew": 0},
            )
            ax.plot(x, np.median(y), **style.points, ms=2.8, zorder=4)

    left_out = sum(
        int(o.matrix.count().sum()) - len(marks.finite(o.matrix)) for o in sheet.outcomes
    )
    caption = theme.join(
        theme.say("box_grid"), theme.say("infinite", count=left_out) * bool(left_out)
    )
    chart = _grid(panels, draw, ("", _label(sheet.outcomes, theme)), caption, theme, "points")
    return chart if len(panels) > 1 else None


def dimensions(sheet: Sheet, theme: Theme) -> Chart | None:
    """For the functions on a sheet of the first dimension."""
    panels: dict[str, Panel] = {}
    for first in (each for each in sheet.outcomes if each.problem.about.family):
        family = first.problem.about.family
        alike = [each for each in sheet.analysis.outcomes if each.problem.about.family == family]
        if alike[0] is first:
            alike.sort(key=lambda each: each.problem.dim or 0)
            dims = np.array([each.problem.dim for each in alike])
            medians = [marks.drawable(each.matrix.median()) for each in alike]
            panels[first.heading.rpartition(" (D=")[0]] = {
                theme.style(name): (dims, np.array([each.get(name, np.nan) for each in medians]))
                for name in first.labels
            }

    def draw(ax: Axes, style: Style, x: Floats, y: Floats) -> None:
        ax.plot(x, y, **style.line, lw=0.8, ms=2.8)
        is_crowded = len(x) > 1 and np.diff(x).min() < np.ptp(x) / 8
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True)) if is_crowded else ax.set_xticks(x)

    labels = theme.say("dimension"), _label(sheet.outcomes, theme)
    return _grid(panels, draw, labels, theme.say("dimensions"), theme) if panels else None


def count_evaluations(ax: Axes) -> None:
    """Short ticks for a narrow panel, such as 100k."""
    ax.xaxis.set(
        major_locator=MaxNLocator(3, steps=[1, 1.5, 2, 5, 7.5]),
        major_formatter=EngFormatter(sep=""),
    )
    ax.update_datalim([(0, 0)], updatey=False)
    ax.margins(x=0.02)


def scale_y(ax: Axes, floor: float | None) -> None:
    """On a log scale if there is a floor, and with ticks that suit a narrow panel."""
    if floor is None:
        ax.locator_params("y", nbins=4)
        ax.yaxis.set_major_formatter(lambda value, _: marks.number(value, digits=7))
    else:
        marks.logarithmic(ax, "y")


def _label(outcomes: Sequence[Outcome], theme: Theme) -> str:
    return " / ".join(dict.fromkeys(each.label for each in outcomes))


def _grid(
    panels: dict[str, Panel],
    draw: Callable[[Axes, Style, Floats, Floats], None],
    labels: tuple[str, str],
    caption: str,
    theme: Theme,
    key: str = "line",
) -> Chart:
    heights = [np.concatenate([[], *(y for _, y in panel.values())]) for panel in panels.values()]
    floors = [marks.log_floor(each, 10) for each in heights]
    styles = sorted({style for panel in panels.values() for style in panel}, key=lambda s: s.index)

    def paint(canvas: Canvas) -> None:
        height = 1.25 if ceil(len(panels) / ACROSS) > 1 else 1.6
        axes = canvas.panels(list(panels), ACROSS, height + 0.15)
        for ax, panel, floor in zip(axes, panels.values(), floors, strict=True):
            for style, (x, y) in panel.items():
                draw(ax, style, x, y if floor is None else np.maximum(y, floor))
            scale_y(ax, floor)
            ax.grid(axis="y")
        canvas.label(*labels)
        canvas.legend = [Line2D([], [], **getattr(style, key)) for style in styles]

    has_zeros = any(floor and (y < floor).any() for y, floor in zip(heights, floors, strict=True))
    caption = theme.join(caption, theme.say("zeros_lowest") * has_zeros)
    return Chart(caption, paint, is_wide=len(panels) > 1)
