"""The typical run, sample by sample. Series and dated tables get a time axis."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mhbench.arrays import Ints
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import Samples, TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import LINE, x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import extremes, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import GREY, INK, Theme
from mhbench.report.sections.common.typical import axis_label, caption_of, panelled
from mhbench.study.record import TEST, TRAIN

SIDES = {"predictions.train": TRAIN, "report.test": TEST}
MARKED = 100
"""The most samples per column of width that can each have a marker."""
OVERLAID = 50
"""The same, where every method has one."""


@figure("predictions.predictions")
def predictions(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, style, panels, cut = run.axis, run.target, theme.style(run.lead), {}, False
    for side, code in SIDES.items():
        whole = run.samples(run.lead, code)
        shown = whole[shown_rows(whole, axis, theme)]
        cut |= len(shown) < len(whole)
        counted = (
            "predictions.part"
            if axis == "sample" and len(shown) < len(whole)
            else "predictions.whole"
        )
        panels[theme.say(counted, side=theme.say(side), shown=len(shown), rows=len(whole))] = shown

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(list(panels), 1, 0.9 + 0.3 * canvas.columns)
        for ax, samples in zip(axes, panels.values(), strict=True):
            marked = len(samples) <= MARKED * canvas.columns
            _actual(ax, samples, theme, marker="." if marked else "")
            line = style.line if marked else style.line | {"marker": ""}
            ax.plot(samples["x"], samples["predicted"], **line, lw=0.7, ms=2.4, mfc="white")
            x_ticks(ax, axis, canvas.columns)
        canvas.label(axis_label(axis, theme.words), target)
        canvas.legend = axes[0].lines

    caption = theme.say("predictions.predictions", method=style.label)
    return Chart(
        theme.join(
            caption, thinning_note(axis, theme) if cut else "", caption_of(run, theme.words)
        ),
        paint,
    )


@figure("predictions.overlay")
def overlay(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, whole = run.axis, run.target, run.samples(run.lead)
    shown = shown_rows(whole, axis, theme, OVERLAID)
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
        canvas.label(axis_label(axis, theme.words), target)
        canvas.legend = ax.lines

    thinning = thinning_note(axis, theme) if len(actual) < len(whole) else ""
    return Chart(
        theme.join(theme.say("predictions.overlay"), thinning, caption_of(run, theme.words)), paint
    )


@figure("predictions.errors")
def errors(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    axis, target, panels, cut = run.axis, run.target, {}, False
    methods, which = panelled(run, theme)
    for method in methods:
        whole = run.samples(method)
        panels[theme.style(method)] = whole[extremes(whole["error"], LINE // 2)]
        cut |= len(whole) > LINE // 2

    def paint(canvas: Canvas) -> None:
        across = canvas.columns + (1 if len(panels) > 4 else 0)
        for ax, style, samples in canvas.per_method(panels, across, 0.65):
            width = float(np.clip(canvas.width / across * 30 / len(samples), 0.35, 1.5))
            ax.vlines(samples["x"], 0, samples["error"], color=style.colour, lw=width)
            ax.axhline(0, color=GREY, lw=0.5)
            x_ticks(ax, axis, canvas.columns / across)
        canvas.label(
            axis_label(axis, theme.words), theme.say("predictions.error_of", target=target)
        )

    return Chart(
        theme.join(
            theme.say("predictions.errors"), theme.say("predictions.peaks") if cut else "", which
        ),
        paint,
    )


def shown_rows(samples: Samples, axis: str, theme: Theme, most: int = MARKED) -> Ints:
    """Rows in no order zigzag, and merge into a blot far sooner than a series does."""
    if axis == "sample":
        return thinned(len(samples), most * theme.columns)
    return np.union1d(extremes(samples["actual"], LINE), extremes(samples["predicted"], LINE))


def thinning_note(axis: str, theme: Theme) -> str:
    return theme.say("predictions.thinned" if axis == "sample" else "predictions.peaks")


def _actual(ax: Axes, samples: Samples, theme: Theme, **style: Any) -> None:
    label = theme.say("report.actual")
    ax.plot(samples["x"], samples["actual"], color=INK, lw=0.7, ms=3, label=label, **style)
