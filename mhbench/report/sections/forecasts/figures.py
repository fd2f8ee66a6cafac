"""Forecasts: against their horizon, and as changes."""

import numpy as np

from mhbench.data.preparation import latest
from mhbench.report.analysis import series
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.common.typical import axis_label, panelled
from mhbench.report.sections.forecasts.history import axis_of, line
from mhbench.study.record import TEST


@figure("forecasts.horizons")
def horizons(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not (found := series.horizons(outcome)):
        return None
    steps, label = list(found), outcome.label
    lines = {
        theme.style(name): np.transpose(
            [
                runs[outcome.metric][runs.method == name].agg(["mean", "std"])
                for runs in found.values()
            ]
        )
        for name in outcome.labels
    }

    def paint(canvas: Canvas) -> None:
        ax, handles = canvas.axes(), []
        for style, (mean, spread) in lines.items():
            ax.errorbar(steps, mean, spread, fmt="none", ecolor=style.colour, elinewidth=0.5)
            handles += ax.plot(steps, mean, **style.line)
        ax.set_xticks(steps[:: 1 + len(steps) // 13])
        ax.grid(axis="y")
        canvas.label(theme.say("forecasts.horizon"), label)
        canvas.legend = handles

    return Chart(theme.say("forecasts.horizons", metric=label, runs=len(outcome.matrix)), paint)


@figure("forecasts.changes")
def changes(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not outcome.has("test_r2_change"):
        return None
    run = TypicalRun.of(outcome)
    data, scores = run.data, outcome.values("test_r2_change").loc[run.number]
    assert data.history and data.steps is not None
    test, (methods, which) = run.record(run.lead)["sides"] == TEST, panelled(run, theme)
    now = data.x[test, latest(data.schema, run.target)]
    actual = line(data.history, data.steps[test], data.y[test, outcome.column] - now)
    panels = {}
    for method in methods:
        change = run.record(method)["predicted"][test, outcome.column] - now
        panels[theme.style(method)] = line(data.history, data.steps[test], change), scores[method]
    axis, y_label = axis_of(data.history), theme.say("forecasts.change_in", target=run.target)

    def paint(canvas: Canvas) -> None:
        across = canvas.columns + (1 if len(panels) > 4 else 0)
        for ax, style, (said, score) in canvas.per_method(panels, across, 0.8):
            canvas.legend = ax.plot(*actual, color=INK, lw=0.7, label=theme.say("report.actual"))
            ax.plot(*said, color=style.colour, lw=0.9)
            ax.set_title(f"{ax.get_title()}\n" + f"R² = {score:z.2f}".replace("-", "−"))
            x_ticks(ax, axis, 0.8 * canvas.columns / across)
        canvas.label(axis_label(axis, theme.words), y_label)

    score = amount(scores[run.lead], digits=2)
    finding = theme.say("forecasts.changes_found", method=run.labels[run.lead], score=score)
    return Chart(theme.join(theme.say("forecasts.changes"), which), paint, finding=finding)
