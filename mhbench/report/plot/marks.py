"""Small pieces that several figures share: scales, thinning and coloured grids."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import to_rgb
from numpy.typing import ArrayLike

from mhbench.arrays import Floats, Ints
from mhbench.report.plot.lettering import SIZE, inches, tall
from mhbench.report.plot.theme import CENTRED, INK
from mhbench.words.numbers import SUPERSCRIPTS

HUGE = 1e200
"""No axis can be laid out far beyond this or its inverse, so such values count as infinite or 0."""


def finite(values: ArrayLike) -> Floats:
    """The values that can be drawn, in one dimension."""
    values = np.asarray(values, dtype=float)
    return values[np.abs(values) < HUGE]


def drawable(table: Any) -> Any:
    """Without the values whose squares, and so whose spread, would overflow."""
    return table.where(table.abs() < HUGE**0.5)


def thinned(count: int, most: int) -> Ints:
    """At most so many indices, evenly spaced from the first to the last."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def extremes(values: Floats, most: int) -> Ints:
    """At most so many indices: the lowest and highest of each stretch, so that no peak is lost."""
    if len(values) <= most:
        return np.arange(len(values))
    stretches = np.array_split(np.arange(len(values)), most // 2)
    return np.unique([(s[values[s].argmin()], s[values[s].argmax()]) for s in stretches])


def levels(values: Floats) -> Floats:
    """For contours. Quantiles show the basin of a function that spans many powers of ten."""
    known = finite(values)
    return np.unique(np.quantile(known, np.linspace(0, 1, 17) ** 1.5)) if len(known) else known


def log_floor(values: ArrayLike, span: float = 100) -> float | None:
    """Where to draw zeros on a log axis; None unless the values span more than this ratio."""
    drawn = finite(values)
    positive = drawn[drawn > 1 / HUGE]
    if not len(positive) or drawn.min() < 0 or positive.max() <= span * positive.min():
        return None
    return 10.0 ** (math.ceil(math.log10(positive.min())) - 1)


def logarithmic(ax: Axes, name: Literal["x", "y"]) -> None:
    """Put an axis that holds its data on a log scale, with ticks that suit its span."""
    ax.set(**{f"{name}scale": "log"})
    axis, limits = (ax.xaxis, ax.get_xlim()) if name == "x" else (ax.yaxis, ax.get_ylim())
    low, high = np.log10(limits)
    decades = high - low
    axis.set_minor_formatter(ticker.NullFormatter())
    if decades < 0.8:
        axis.set(major_locator=ticker.AutoLocator(), major_formatter=ticker.ScalarFormatter())
    elif decades < 2:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(lambda value, _: number(value))
    else:
        powers = ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=True).tick_values(low, high)
        axis.set_ticks(10.0 ** powers[(low <= powers) & (powers <= high)])
        axis.set_major_formatter(_power_of_ten)
    if not 0.8 <= decades < 5:
        axis.set_minor_locator(ticker.NullLocator())


def _power_of_ten(value: float, _position: float) -> str:
    """Without math text, which is off so that a name like $x$ stays as it is."""
    return "10" + str(round(math.log10(value))).translate(SUPERSCRIPTS)


def number(value: float, digits: int = 3) -> str:
    """A short number with a true minus sign."""
    return f"{float(f'{value:.{digits}g}'):g}".replace("-", "−")


def space_ticks(ax: Axes, room: float, axis: Literal["x", "both"] = "x") -> None:
    """As many round ticks as fit along a linear x axis that is about `room` inches long."""
    widest = max(inches(number(tick)) for tick in ax.get_xticks())
    ax.locator_params(
        axis, nbins=int(np.clip(room / (widest + 0.15), 2, 7)), steps=[1, 2, 2.5, 5, 10]
    )


def as_rows(ax: Axes, names: Sequence[str]) -> Axes:
    """Name the rows at y = 0, 1, 2…, from the top down."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    return ax


def grid(ax: Axes, values: Floats, names: Sequence[str], room: float, **colours: Any) -> QuadMesh:
    """A square table of colours about `room` inches wide, with as many names as can be read."""
    count = len(names)
    edges, large = np.arange(count + 1) - 0.5, count > 30
    borders = {"rasterized": True} if large else {"edgecolors": "white", "linewidth": 0.5}
    mesh = ax.pcolormesh(edges, edges, values, **colours | borders)
    step = math.ceil(count * tall(names) / room)
    # The last name is always shown, since it may be the target.
    shown = range((count - 1) % step, count, step)
    labels = [names[index] for index in shown]
    upright = max(map(inches, labels)) > room / len(labels) - 0.02
    ax.set_xticks(shown, labels, rotation=90 * upright, multialignment="right")
    ax.set_yticks(shown, labels)
    ax.set_ylim(count - 0.5, -0.5)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return mesh


def annotate(ax: Axes, mesh: QuadMesh, texts: Sequence[Sequence[str]], room: float) -> None:
    """Write into the cells of a `grid`, if that leaves the letters large enough to read."""
    widest = max(inches(text) for row in texts for text in row)
    cell = room / len(texts)
    size = SIZE * min(1, 0.85 * cell / max(widest, 0.1))
    if size < 5:
        return
    brightness = mesh.to_rgba(np.ma.asarray(mesh.get_array()))[..., :3] @ [0.3, 0.59, 0.11]
    for (row, column), text in np.ndenumerate(np.array(texts)):
        colour = INK if brightness[row, column] > 0.5 else "white"
        ax.text(column, row, text, size=size, color=colour, in_layout=False, **CENTRED)


def fan(ax: Axes, x: Any, bounds: Floats, colour: str, labels: Sequence[str]) -> None:
    """Intervals as (points, levels, 2), the widest first and palest."""
    for k, label in enumerate(labels):
        shade = 1 - (1 - np.array(to_rgb(colour))) * (0.2 + 0.3 * k / max(len(labels) - 1, 1))
        ax.fill_between(x, *bounds[:, k].T, color=shade, lw=0, label=label, zorder=0.5)
