"""A page of test functions, with a panel each and one legend."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from mhbench.arrays import Floats
from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome, by_dimension
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.axes import count_evaluations, scale_y
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import GREY, INK, Style, Theme
from mhbench.report.sections.functions.definitions import heading
from mhbench.report.sections.tuning.figures import above

ACROSS, DOWN = 4, 5


@dataclass(frozen=True, eq=False)
class Sheet:
    """The functions of one page."""

    slug: str
    outcomes: list[FunctionOutcome]
    analysis: FunctionAnalysis


def sheets(analysis: FunctionAnalysis) -> Iterator[Sheet]:
    """Each dimension has its own, as few and as evenly filled as can be."""
    for dim, alike in by_dimension(analysis.outcomes).items():
        pages = np.array_split(range(len(alike)), ceil(len(alike) / (ACROSS * DOWN)))
        for number, page in enumerate(pages, 1):
            slug = f"functions-D{dim}" if dim else "functions"
            if len(pages) > 1:
                slug += f"-{number}"
            yield Sheet(slug, [alike[place] for place in page], analysis)


Panel = dict[Style, tuple[Floats, Floats]]
"""Each method's x and y."""


@figure("functions.convergence-grid")
def convergence(sheet: Sheet, theme: Theme) -> Chart | None:
    panels = {
        heading(each, theme.words): {
            theme.style(name): (table.index.to_numpy(), above(table["median"].to_numpy(), each))
            for name, table in each.convergence.items()
        }
        for each in sheet.outcomes
    }

    def draw(ax: Axes, style: Style, x: Floats, y: Floats) -> None:
        ax.plot(x, y, **style.sparse(x), lw=0.8, ms=2.5)
        count_evaluations(ax)

    kinds = {each.minimized for each in sheet.outcomes}
    y_label = theme.say(
        f"report.lowest_{kinds.pop()}" if len(kinds) == 1 else "functions.best_either"
    )
    caption = theme.say("functions.convergence-grid", runs=sheet.analysis.options.runs)
    chart = _grid(panels, draw, (theme.say("report.evaluations"), y_label), caption, theme)
    return chart if len(panels) > 1 else None


@figure("functions.box-grid")
def box(sheet: Sheet, theme: Theme) -> Chart | None:
    panels = {
        heading(each, theme.words): {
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
        theme.say("functions.box-grid"),
        theme.say("report.infinite", count=left_out) if left_out else "",
    )
    chart = _grid(panels, draw, ("", _label(sheet.outcomes)), caption, theme, "points")
    return chart if len(panels) > 1 else None


@figure("functions.dimensions")
def dimensions(sheet: Sheet, theme: Theme) -> Chart | None:
    """For the functions on a sheet of the first dimension."""
    panels: dict[str, Panel] = {}
    for first in (each for each in sheet.outcomes if each.about.family):
        family = first.about.family
        alike = [each for each in sheet.analysis.outcomes if each.about.family == family]
        if alike[0] is first:
            alike.sort(key=lambda each: each.problem.dim)
            dims = np.array([each.problem.dim for each in alike])
            medians = [marks.drawable(each.matrix.median()) for each in alike]
            panels[first.heading.rpartition(" (D=")[0]] = {
                theme.style(name): (dims, np.array([each.get(name, np.nan) for each in medians]))
                for name in first.labels
            }

    def draw(ax: Axes, style: Style, x: Floats, y: Floats) -> None:
        ax.plot(x, y, **style.line, lw=0.8, ms=2.8)
        is_crowded = len(x) > 1 and np.diff(x).min() < np.ptp(x) / 8
        if is_crowded:
            ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        else:
            ax.set_xticks(x)

    labels = theme.say("functions.dimension_axis"), _label(sheet.outcomes)
    return _grid(panels, draw, labels, theme.say("functions.dimensions"), theme) if panels else None


def _label(outcomes: Sequence[FunctionOutcome]) -> str:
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
    caption = theme.join(caption, theme.say("functions.zeros_lowest") if has_zeros else "")
    return Chart(caption, paint, is_wide=len(panels) > 1)
