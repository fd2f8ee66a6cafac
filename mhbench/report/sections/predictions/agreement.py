"""How the typical run agrees with the actual values, a panel per method."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from mhbench.report.analysis import skill
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import finite, space_ticks, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common.typical import panelled, unlike_means
from mhbench.study.record import TEST, TRAIN

POINTS = 1500
TRAINING = "#DADADA"


@figure("predictions.scatter")
def scatter(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run, forecast = TypicalRun.of(outcome), skill.is_forecast(outcome)
    scores = (skill.of_runs(outcome) if forecast else outcome.values("test_r2")).loc[run.number]
    name = theme.say("report.skill") if forecast else "R²"
    target, panels, cut = run.target, {}, False
    methods, which = panelled(run, theme)
    for method in methods:
        sides = [run.samples(method, side) for side in (TRAIN, TEST)]
        # Evenly through the sorted errors, so that the worst on either side are always drawn.
        train, test = (s[s["error"].argsort()[thinned(len(s), POINTS)]] for s in sides)
        panels[theme.style(method)] = train, test, scores[method]
        cut |= max(map(len, sides)) > POINTS

    def paint(canvas: Canvas) -> None:
        across = 2 * canvas.columns + (1 if len(panels) > 8 else 0)
        side = min((canvas.width - 0.5) / min(across, len(panels)), 2.6)
        for ax, style, (train, test, score) in canvas.per_method(panels, across, side - 0.1):
            size = float(np.clip(30 / len(test) ** 0.5, 1.3, 3.2))
            dots: dict[str, Any] = {"ms": size, "mew": 0, "rasterized": len(train) > 200}
            ax.plot(train["actual"], train["predicted"], "o", color=TRAINING, **dots)
            ax.plot(test["actual"], test["predicted"], **style.points, **dots)
            ax.set_box_aspect(1)
            if np.isfinite(score):
                text = f"{name} = {score:z.3f}".replace("-", "−")
                ax.text(0.05, 0.97, text, va="top", transform=ax.transAxes)
        axes = canvas.figure.axes
        ends = [*axes[0].get_xlim(), *axes[0].get_ylim()]
        limits = min(ends), max(ends)
        for ax in axes:
            ax.plot(limits, limits, color=INK, lw=0.6)
        axes[0].set(xlim=limits, ylim=limits)
        space_ticks(axes[0], side - 0.1, "both")
        canvas.label(
            theme.say("predictions.actual_of", target=target),
            theme.say("predictions.predicted_of", target=target),
        )
        grey = Line2D(
            [], [], color=TRAINING, marker="o", ls="", label=theme.say("predictions.train")
        )
        canvas.legend = [grey, Line2D([], [], color=INK, lw=0.6, label="1:1")]

    scored = (
        theme.say("report.skill_note" if forecast else "predictions.r2_note")
        if scores.notna().any()
        else ""
    )
    thinning = theme.say("predictions.thinned") if cut else ""
    unlike = "" if forecast else _unlike_in_r2(run, theme)
    return Chart(
        theme.join(theme.say("predictions.scatter"), scored, thinning, which, unlike), paint
    )


def _unlike_in_r2(run: TypicalRun, theme: Theme) -> str:
    """The run was chosen by the tested metric, and R² may order the methods otherwise."""
    matrix, label = run.outcome.values("test_r2"), theme.words.metric("test_r2")
    by_r2 = replace(run, outcome=replace(run.outcome, matrix=matrix, best="highest", label=label))
    return "" if by_r2.departures == run.departures else unlike_means(by_r2, theme.words)


@figure("predictions.histogram")
def histogram(outcome: DatasetOutcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    methods, which = panelled(run, theme)
    errors = {theme.style(m): finite(run.samples(m)["error"]) for m in methods}
    pooled, target = np.concatenate(list(errors.values())), run.target
    # An odd number of bins centres one of them on zero.
    bins = int(np.clip(2 * (len(pooled) / len(errors)) ** 0.5, 9, 41)) | 1
    reach = np.abs(pooled).max(initial=0) or 1
    edges = np.linspace(-reach, reach, bins + 1)
    counts = {style: np.histogram(error, edges)[0] for style, error in errors.items()}

    def paint(canvas: Canvas) -> None:
        import seaborn as sns  # It is slow to load, and only drawing needs it.

        centres = (edges[1:] + edges[:-1]) / 2
        for ax, style, heights in canvas.per_method(counts, 2 * canvas.columns, 0.7):
            bars: dict[str, Any] = {"element": "step", "color": style.colour, "alpha": 0.55}
            sns.histplot(x=centres, weights=heights, bins=list(edges), ax=ax, **bars)
            ax.axvline(0, color=INK, lw=0.5)
            ax.set(ylabel="")
        space_ticks(ax, 1.3)
        ax.locator_params("y", nbins=3, integer=True)
        canvas.label(
            theme.say("predictions.error_of", target=target), theme.say("predictions.test_rows")
        )

    return Chart(theme.join(theme.say("predictions.histogram"), which), paint)
