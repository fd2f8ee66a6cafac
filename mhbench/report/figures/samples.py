"""The typical run, sample by sample. Series and dated tables get a time axis."""

from typing import Any

import numpy as np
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
from matplotlib.ticker import MaxNLocator

from mhbench.arrays import Ints
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.marks import extremes, thinned
from mhbench.report.figures.theme import GREY, INK, Theme
from mhbench.report.outcome import Outcome
from mhbench.report.typical import Samples, TypicalRun
from mhbench.study.record import TEST, TRAIN

SIDES = {"train": TRAIN, "test": TEST}
MARKED = 100
"""The most samples per column of width that can each have a marker."""
OVERLAID = 50
"""The same, where every method has one."""
PANELS = 12
"""The most that fit a printed page."""
LINE = 1500
"""More points than this add nothing to a printed line."""
LONG_STEPS = {MONTHLY: [9, 12], DAILY: [31], HOURLY: [24], MINUTELY: [60], SECONDLY: [60]}
"""Between ticks. With matplotlib's own steps, a narrow panel's dates can run into each other."""


def panelled(run: TypicalRun, theme: Theme, most: int = PANELS) -> tuple[list[str], str]:
    """The methods that get a panel each, and the sentences that say which, and in what run."""
    ranked = [method for method in run.outcome.order if method in run.labels]
    kept = list(dict.fromkeys([run.lead, *ranked]))[:most]
    few = theme.say("few_panels") if len(kept) < len(ranked) else ""
    return [method for method in run.labels if method in kept], theme.join(few, run.caption)


def predictions(outcome: Outcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, style, panels, cut = run.axis, run.target, theme.style(run.lead), {}, False
    for side, code in SIDES.items():
        whole = run.samples(run.lead, code)
        shown = whole[_shown(whole, axis, theme)]
        cut |= len(shown) < len(whole)
        counted = "part" if axis == "sample" and len(shown) < len(whole) else "whole"
        panels[theme.say(counted, side=theme.say(side), shown=len(shown), rows=len(whole))] = shown

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(list(panels), 1, 0.9 + 0.3 * canvas.columns)
        for ax, samples in zip(axes, panels.values(), strict=True):
            marked = len(samples) <= MARKED * canvas.columns
            _actual(ax, samples, theme, marker="." if marked else "")
            line = style.line if marked else style.line | {"marker": ""}
            ax.plot(samples["x"], samples["predicted"], **line, lw=0.7, ms=2.4, mfc="white")
            x_ticks(ax, axis, canvas.columns)
        canvas.label(theme.say(axis), target)
        canvas.legend = axes[0].lines

    caption = theme.say("predictions", method=style.label)
    return Chart(theme.join(caption, _thinning(axis, theme) if cut else "", run.caption), paint)


def overlay(outcome: Outcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, whole = run.axis, run.target, run.samples(run.lead)
    shown = _shown(whole, axis, theme, OVERLAID)
    lines = {theme.style(method): run.samples(method)[shown] for method in run.labels}
    actual = whole[shown]

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes()
        _actual(ax, actual, theme, zorder=3, marker="." if len(actual) <= OVERLAID else "")
        for style, samples in lines.items():
            # Lines between rows in no order would only tangle, and one row makes no line.
            points = style.points | {"mfc": "none"}
            marks = points if axis == "sample" or len(shown) == 1 else style.sparse(shown)
            ax.plot(samples["x"], samples["predicted"], **marks, lw=0.7, ms=3)
        x_ticks(ax, axis, canvas.columns)
        canvas.label(theme.say(axis), target)
        canvas.legend = ax.lines

    thinning = _thinning(axis, theme) if len(actual) < len(whole) else ""
    return Chart(theme.join(theme.say("overlay"), thinning, run.caption), paint)


def errors(outcome: Outcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, panels, cut = run.axis, run.target, {}, False
    methods, which = panelled(run, theme)
    for method in methods:
        whole = run.samples(method)
        panels[theme.style(method)] = whole[extremes(whole["error"], LINE // 2)]
        cut |= len(whole) > LINE // 2

    def paint(canvas: Canvas) -> None:
        across = canvas.columns + (len(panels) > 4)
        for ax, style, samples in canvas.per_method(panels, across, 0.65):
            width = float(np.clip(canvas.width / across * 30 / len(samples), 0.35, 1.5))
            ax.vlines(samples["x"], 0, samples["error"], color=style.colour, lw=width)
            ax.axhline(0, color=GREY, lw=0.5)
            x_ticks(ax, axis, canvas.columns / across)
        canvas.label(theme.say(axis), theme.say("error_of", target=target))

    return Chart(theme.join(theme.say("errors"), theme.say("peaks") if cut else "", which), paint)


def band(outcome: Outcome, theme: Theme) -> Chart | None:
    run = TypicalRun.of(outcome)
    record, level = run.record(run.lead), outcome.results.study.interval
    if not level or "half_widths" not in record.arrays:
        return None
    whole, half = run.samples(run.lead), float(record["half_widths"][outcome.column])
    axis, target, style = run.axis, run.target, theme.style(run.lead)
    if axis == "sample":  # in no order, the band would zigzag
        whole = whole[whole["predicted"].argsort(kind="stable")]
        whole["x"] = np.arange(1, len(whole) + 1)
    shown = whole[thinned(len(whole), LINE) if axis == "sample" else _shown(whole, axis, theme)]

    def paint(canvas: Canvas) -> None:
        ax, x, said = canvas.axes(), shown["x"], shown["predicted"]
        ax.fill_between(
            x,
            said - half,
            said + half,
            color=style.colour,
            alpha=0.25,
            lw=0,
            label=theme.say("interval"),
        )
        ax.plot(x, said, color=style.colour, lw=0.7, label=style.label)
        inside, size = np.abs(shown["error"]) <= half, float(np.clip(25 / len(x) ** 0.5, 1, 3))
        for key, rows, marker in ("actual", inside, "o"), ("missed", ~inside, "x"):
            if rows.any():
                dots: dict[str, Any] = {
                    "color": INK,
                    "ms": size * (1 + (marker == "x")),
                    "mew": 0.5 * (marker == "x"),
                }
                ax.plot(x[rows], shown["actual"][rows], marker, label=theme.say(key), **dots)
        x_ticks(ax, axis, canvas.columns)
        canvas.label(theme.say("ordered_samples" if axis == "sample" else axis), target)
        canvas.legend = ax.get_legend_handles_labels()[0]

    coverage = f"{100 * outcome.values('test_picp')[run.lead][run.number]:.1f}"
    caption = theme.say("band", method=style.label, level=f"{100 * level:g}", coverage=coverage)
    thinning = _thinning(axis, theme) if len(shown) < len(whole) else ""
    return Chart(theme.join(caption, thinning, run.caption), paint)


def _shown(samples: Samples, axis: str, theme: Theme, most: int = MARKED) -> Ints:
    """Rows in no order zigzag, and merge into a blot far sooner than a series does."""
    if axis == "sample":
        return thinned(len(samples), most * theme.columns)
    return np.union1d(extremes(samples["actual"], LINE), extremes(samples["predicted"], LINE))


def _thinning(axis: str, theme: Theme) -> str:
    return theme.say("thinned" if axis == "sample" else "peaks")


def _actual(ax: Axes, samples: Samples, theme: Theme, **style: Any) -> None:
    label = theme.say("actual")
    ax.plot(samples["x"], samples["actual"], color=INK, lw=0.7, ms=3, label=label, **style)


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
