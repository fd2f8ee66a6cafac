"""How the typical run agrees with the actual values, a panel per method."""

from dataclasses import replace
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.lines import Line2D

from mhbench.report import skill
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.marks import finite, space_ticks, thinned
from mhbench.report.figures.samples import SIDES, panelled
from mhbench.report.figures.theme import INK, Theme
from mhbench.report.outcome import Outcome
from mhbench.report.typical import TypicalRun

POINTS = 1500
TRAINING = "#DADADA"


def scatter(outcome: Outcome, theme: Theme) -> Chart:
    run, forecast = TypicalRun.of(outcome), skill.is_forecast(outcome)
    scores = (skill.of_runs(outcome) if forecast else outcome.values("test_r2")).loc[run.number]
    name, target, panels, cut = theme.say("skill") if forecast else "R²", run.target, {}, False
    methods, which = panelled(run, theme)
    for method in methods:
        sides = [run.samples(method, side) for side in SIDES.values()]
        # Evenly through the sorted errors, so that the worst on either side are always drawn.
        train, test = (s[s["error"].argsort()[thinned(len(s), POINTS)]] for s in sides)
        panels[theme.style(method)] = train, test, scores[method]
        cut |= max(map(len, sides)) > POINTS

    def paint(canvas: Canvas) -> None:
        across = 2 * canvas.columns + (len(panels) > 8)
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
            theme.say("actual_of", target=target), theme.say("predicted_of", target=target)
        )
        grey = Line2D([], [], color=TRAINING, marker="o", ls="", label=theme.say("train"))
        canvas.legend = [grey, Line2D([], [], color=INK, lw=0.6, label="1:1")]

    scored = theme.say("skill_note" if forecast else "r2_note") if scores.notna().any() else ""
    thinning = theme.say("thinned") if cut else ""
    unlike = "" if forecast else _unlike_in_r2(run, theme)
    return Chart(theme.join(theme.say("scatter"), scored, thinning, which, unlike), paint)


def _unlike_in_r2(run: TypicalRun, theme: Theme) -> str:
    """The run was chosen by the tested metric, and R² may order the methods otherwise."""
    matrix, label = run.outcome.values("test_r2"), theme.metric("test_r2")
    by_r2 = replace(run, outcome=replace(run.outcome, matrix=matrix, best="highest", label=label))
    return "" if by_r2.departures == run.departures else by_r2.unlike


def histogram(outcome: Outcome, theme: Theme) -> Chart:
    run = TypicalRun.of(outcome)
    methods, which = panelled(run, theme)
    errors = {theme.style(m): finite(run.samples(m)["error"]) for m in methods}
    pooled, target = np.concatenate(list(errors.values())), run.target
    bins = int(np.clip(2 * (len(pooled) / len(errors)) ** 0.5, 9, 41)) | 1
    reach = np.abs(pooled).max(initial=0) or 1
    edges = np.linspace(-reach, reach, bins + 1)
    counts = {style: np.histogram(error, edges)[0] for style, error in errors.items()}

    def paint(canvas: Canvas) -> None:
        centres = (edges[1:] + edges[:-1]) / 2
        for ax, style, heights in canvas.per_method(counts, 2 * canvas.columns, 0.7):
            bars = {"element": "step", "color": style.colour, "alpha": 0.55}
            sns.histplot(x=centres, weights=heights, bins=list(edges), ax=ax, **bars)
            ax.axvline(0, color=INK, lw=0.5)
            ax.set(ylabel="")
        space_ticks(ax, 1.3)
        ax.locator_params("y", nbins=3, integer=True)
        canvas.label(theme.say("error_of", target=target), theme.say("test_rows"))

    return Chart(theme.join(theme.say("histogram"), which), paint)
