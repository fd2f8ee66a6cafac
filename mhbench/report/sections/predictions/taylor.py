"""The Taylor diagram (Taylor 2001), in units of the actual values' standard deviation.

A point's distance from the origin is the predictions' standard deviation, the cosine of its angle
is their correlation with the actual values, and its distance from (1, 0) is the centred RMSE.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from scipy.spatial.distance import pdist

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import Samples, TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import number
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import CENTRED, GREY, INK, PALE, Style, Theme
from mhbench.report.sections.common.typical import caption_of

CORRELATIONS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
INSETS = Bbox.from_bounds(0.05, 0.42, 0.36, 0.36), Bbox.from_bounds(0.04, 0.04, 0.27, 0.27)
FARTHEST = 4
"""A method that varies more than this would squeeze all others into a corner."""


def position(samples: Samples) -> Floats:
    """The predictions' parts along and across the actual values."""
    actual, predicted = (v - v.mean() for v in (samples["actual"], samples["predicted"]))
    along = predicted @ actual / (actual @ actual)
    return np.array([along, np.std(predicted - along * actual) / actual.std()])


@figure("predictions.taylor")
def taylor(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    run = TypicalRun.of(outcome)
    tests = {theme.style(method): run.samples(method) for method in run.labels}
    found = {style: position(test) for style, test in tests.items() if np.ptp(test["actual"])}
    points = {style: point for style, point in found.items() if np.hypot(*point) <= FARTHEST}
    if not points:
        return None
    cloud = np.array(list(points.values()))
    reach = 1.1 * max(1, *np.hypot(*cloud.T))
    radii = np.array(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]).tick_values(0, reach))
    both_sides = bool(cloud[:, 0].min() < -0.01)
    crowd = None if both_sides else _crowd(cloud, radii[-1])

    def paint(canvas: Canvas) -> None:
        size = 2.3 + canvas.columns
        ax = canvas.axes(0.62 * canvas.width if both_sides else size, aspect="equal")
        _frame(ax, radii, both_sides, theme)
        _guides(ax, radii, both_sides)
        handles = ax.plot(
            1, 0, "o", color=INK, ms=5, clip_on=False, label=theme.say("report.actual")
        )
        canvas.legend = handles + _methods(ax, points)
        if crowd:
            _magnify(ax, points, radii, crowd)

    outside = [style.label for style in tests if style not in points]
    note = (
        theme.say(
            "predictions.off_scale", methods=theme.say("predictions.between_items").join(outside)
        )
        if outside
        else ""
    )
    said = theme.say("predictions.taylor"), theme.say("predictions.inset") if crowd else "", note
    return Chart(theme.join(*said, caption_of(run, theme.words)), paint)


def _methods(ax: Axes, points: dict[Style, Floats]) -> list[Line2D]:
    return [
        ax.plot(*point, **style.points, ms=4.5, alpha=0.9, clip_on=False, zorder=4)[0]
        for style, point in points.items()
    ]


def _crowd(cloud: Floats, rim: float) -> tuple[Floats, Bbox] | None:
    """The points that lie close together and a place for their inset, if there are both."""
    near = cloud[np.abs(cloud - np.median(cloud, axis=0)).max(axis=1) < 0.06 * rim]
    free = [box for box in INSETS if not box.padded(0.04).count_contains(cloud / rim)]
    return (near, free[0]) if free and pdist(near).min(initial=rim) < 0.025 * rim else None


def _magnify(
    ax: Axes, points: dict[Style, Floats], radii: Floats, crowd: tuple[Floats, Bbox]
) -> None:
    near, place = crowd
    low, high = near.min(axis=0), near.max(axis=0)
    (x, y), half = (low + high) / 2, 0.65 * max(*(high - low), 0.004)
    inset = ax.inset_axes(place.bounds, xticks=[], yticks=[])
    inset.set(xlim=(x - half, x + half), ylim=(y - half, y + half))
    inset.spines[:].set(visible=True, color=GREY)
    _guides(inset, radii, both_sides=False)
    _methods(inset, {k: point for k, point in points.items() if max(abs(point - (x, y))) < half})
    ax.indicate_inset_zoom(inset, edgecolor=GREY, linewidth=0.5, alpha=1)


def _arc(radius: float, whole: bool = True) -> Floats:
    angles = np.linspace(0, np.pi if whole else np.pi / 2, 200)
    return radius * np.array([np.cos(angles), np.sin(angles)])


def _rays(both_sides: bool) -> list[tuple[float, float]]:
    """The cosine and sine of each marked correlation."""
    marked = [-0.9, -0.7, -0.4, 0, 0.4, 0.7, 0.9, 0.99] if both_sides else CORRELATIONS
    return [(cosine, (1 - cosine**2) ** 0.5) for cosine in marked]


def _guides(ax: Axes, radii: Floats, both_sides: bool) -> None:
    rim = radii[-1]
    for radius in radii[1:-1]:
        ax.plot(*_arc(radius, both_sides), color=PALE, lw=0.5)
        x, y = _arc(radius) + np.array([[1], [0]])
        ax.plot(x, np.where(np.hypot(x, y) <= rim, y, np.nan), color=GREY, lw=0.5, ls=(0, (3, 2)))
    for cosine, sine in _rays(both_sides):
        ax.plot([0, rim * cosine], [0, rim * sine], color=PALE, lw=0.5)
    ax.plot(*_arc(1, both_sides), color=GREY, lw=0.6)


def _frame(ax: Axes, radii: Floats, both_sides: bool, theme: Theme) -> None:
    rim = radii[-1]
    ax.plot(*_arc(rim, both_sides), color=INK, lw=0.6, clip_on=False)
    ax.set(
        xlim=(-rim if both_sides else 0, rim),
        ylim=(0, rim),
        xlabel=theme.say("predictions.relative_spread"),
    )
    ticks = np.union1d(-radii[::2], radii[::2]) if both_sides else radii
    ax.set_xticks(ticks, [number(abs(tick)) for tick in ticks])
    ax.set_yticks([] if both_sides else radii[1:], [] if both_sides else map(number, radii[1:]))
    ax.spines["left"].set_visible(not both_sides)
    gap = rim * (0.12 if both_sides else 0.055)
    for cosine, sine in _rays(both_sides):
        ax.text((rim + gap) * cosine, (rim + gap) * sine, number(cosine), **CENTRED)
    x, y = (rim + 2.3 * gap) * np.array([0, 1] if both_sides else [0.5**0.5] * 2)
    ax.text(
        x, y, theme.say("predictions.correlation"), rotation=0 if both_sides else -45, **CENTRED
    )
    for radius in radii[(radii > 0) & (radii < 1)]:
        spot = 1 - 0.99 * radius, 0.12 * radius + 0.01
        backing = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
        ax.text(*spot, number(radius), color="#666666", size=6, bbox=backing, **CENTRED)
