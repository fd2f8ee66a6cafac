"""Axes that several figures share: of dates, of evaluations, and of narrow panels."""

from matplotlib.axes import Axes
from matplotlib.dates import (
    DAILY,
    HOURLY,
    MINUTELY,
    MONTHLY,
    SECONDLY,
    AutoDateLocator,
    ConciseDateFormatter,
)
from matplotlib.ticker import EngFormatter, MaxNLocator

from mhbench.report.plot import marks

LINE = 1500
"""More points than this add nothing to a printed line."""
LONG_STEPS = {MONTHLY: [9, 12], DAILY: [31], HOURLY: [24], MINUTELY: [60], SECONDLY: [60]}
"""Between ticks. With matplotlib's own steps, a narrow panel's dates can run into each other."""


def x_ticks(ax: Axes, axis: str, columns: float) -> None:
    """As many ticks as a panel of this many journal columns has room for."""
    most = round(2 + 4 * columns)
    ax.margins(x=0.015)
    if axis != "date":
        ax.xaxis.set_major_locator(MaxNLocator(most - 1, steps=[1, 2, 5, 10], integer=True))
        return
    locator = AutoDateLocator(minticks=2, maxticks=most - (columns < 1), interval_multiples=False)
    for unit, longer in LONG_STEPS.items():
        locator.intervald[unit] = [*locator.intervald[unit], *longer]
    # Digits only: the names of months would follow the machine's language, not the report's.
    formats = ["%Y", "%Y-%m", "%m-%d", "%H:%M", "%H:%M", "%H:%M:%S"]
    zeros = ["%Y", "%Y-%m", "%m-%d", "%m-%d", "%H:%M", "%H:%M:%S"]
    offsets = ["", "", "%Y", "%Y-%m-%d", "%Y-%m-%d", "%Y-%m-%d"]
    ax.xaxis.set_major_locator(locator)
    ax.xaxis.set_major_formatter(ConciseDateFormatter(locator, None, formats, offsets, zeros))


def count_evaluations(ax: Axes) -> None:
    """Short ticks for a narrow panel, such as 100k."""
    ax.xaxis.set(
        major_locator=MaxNLocator(3, steps=[1, 1.5, 2, 3, 5, 7.5]),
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
