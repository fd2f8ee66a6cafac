"""Forecasts: against their horizon, as changes, and past the end of the series."""

from typing import Any

import numpy as np

from mhbench.data.preparation import latest
from mhbench.data.series.ahead import Forecast
from mhbench.report.analysis import series
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import LINE, x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import extremes
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, INK, Theme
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
    panels = {
        theme.style(method): (line(data.history, data.steps[test], said - now), scores[method])
        for method in methods
        for said in [run.record(method)["predicted"][test, outcome.column]]
    }
    axis, y_label = axis_of(data.history), theme.say("forecasts.change_in", target=run.target)

    def paint(canvas: Canvas) -> None:
        across = canvas.columns + (len(panels) > 4)
        for ax, style, (said, score) in canvas.per_method(panels, across, 0.8):
            canvas.legend = ax.plot(*actual, color=INK, lw=0.7, label=theme.say("report.actual"))
            ax.plot(*said, color=style.colour, lw=0.9)
            ax.set_title(f"{ax.get_title()}\n" + f"R² = {score:z.2f}".replace("-", "−"))
            x_ticks(ax, axis, 0.8 * canvas.columns / across)
        canvas.label(axis_label(axis, theme.words), y_label)

    return Chart(theme.join(theme.say("forecasts.changes"), which), paint)


def ahead(forecast: Forecast, theme: Theme) -> Chart:
    """The forecast after as much history as leaves it a fifth of the width."""
    schema, records = forecast.series.schema, forecast.series.records
    count, history = len(forecast.times), forecast.series.history
    shown = slice(-max(4 * count, 60), None)
    before = (records.clock if history.times is None else history.times)[shown]
    known, coming = records.y[shown], forecast.past.history.values[-count:, schema.target_places]
    assumed, axis = forecast.assumed.any(axis=1), axis_of(history)

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(schema.targets, 1, 1.7, sharex=True)
        for i, (ax, past, future) in enumerate(zip(axes, known.T, coming.T, strict=True)):
            few = extremes(past, LINE)
            ax.plot(before[few], past[few], color=INK, lw=0.8, label=theme.say("report.actual"))
            ax.plot(np.r_[before[-1:], forecast.times], np.r_[past[-1], future], color=COLOURS[0])
            for key, rows, face in (
                ("forecasts.forecast_line", ~assumed, COLOURS[0]),
                ("forecasts.assumed", assumed, "white"),
            ):
                if rows.any():
                    dots: dict[str, Any] = {
                        "color": COLOURS[0],
                        "mfc": face,
                        "markevery": 1 + count // 60,
                    }
                    ax.plot(
                        forecast.times[rows], future[rows], "o", ms=3, label=theme.say(key), **dots
                    )
            if forecast.half_widths is not None:
                ends = future + forecast.half_widths[:, i] * [[-1], [1]]
                ax.fill_between(
                    forecast.times,
                    *ends,
                    color=COLOURS[0],
                    alpha=0.2,
                    lw=0,
                    label=theme.say("forecasts.interval_at", level=f"{100 * forecast.level:g}"),
                )
            if schema.classes:
                ax.set_yticks(range(len(schema.classes)), schema.classes)
            ax.grid(axis="y")
        x_ticks(ax, axis, canvas.columns)
        canvas.label(axis_label(axis, theme.words))
        canvas.legend = ax.get_legend_handles_labels()[0]

    return Chart(theme.say("forecasts.past_the_end"), paint)
