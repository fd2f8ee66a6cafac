"""The intervals of the typical run."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import LINE, x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import fan, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common.typical import axis_label, caption_of
from mhbench.report.sections.predictions.figures import shown_rows, thinning_note


def level_labels(levels: Sequence[float], theme: Theme) -> list[str]:
    return [theme.say("forecasts.interval_at", level=f"{100 * level:g}") for level in levels]


@figure("intervals.band")
def band(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    run = TypicalRun.of(outcome)
    record, levels = run.record(run.lead), outcome.results.study.interval
    if not levels or record.bounds is None or outcome.column is None:
        return None
    whole, axis, target, style = run.samples(run.lead), run.axis, run.target, theme.style(run.lead)
    bounds = record.bounds[np.argsort(run.rows(run.lead)).argsort(), outcome.column]
    if axis == "sample":
        # Unsorted, the band would zigzag.
        order = whole["predicted"].argsort(kind="stable")
        whole, bounds = whole[order], bounds[order]
        whole["x"] = np.arange(1, len(whole) + 1)
    rows = thinned(len(whole), LINE) if axis == "sample" else shown_rows(whole, axis, theme)
    shown, bounds, labels = whole[rows], bounds[rows], level_labels(levels, theme)
    inside = (bounds[:, 0, 0] <= shown["actual"]) & (shown["actual"] <= bounds[:, 0, 1])

    def paint(canvas: Canvas) -> None:
        ax, x, said = canvas.axes(), shown["x"], shown["predicted"]
        fan(ax, x, bounds, style.colour, labels)
        ax.plot(x, said, color=style.colour, lw=0.7, label=style.label)
        size = float(np.clip(25 / len(x) ** 0.5, 1, 3))
        for key, rows, marker in ("report.actual", inside, "o"), ("intervals.missed", ~inside, "x"):
            if rows.any():
                dots: dict[str, Any] = {"color": INK, "ms": size, "mew": 0}
                if marker == "x":
                    dots |= {"ms": 2 * size, "mew": 0.5}
                ax.plot(x[rows], shown["actual"][rows], marker, label=theme.say(key), **dots)
        x_ticks(ax, axis, canvas.columns)
        x_label = (
            theme.say("intervals.ordered_samples")
            if axis == "sample"
            else axis_label(axis, theme.words)
        )
        canvas.label(x_label, target)
        canvas.legend = ax.get_legend_handles_labels()[0]

    coverage = f"{100 * outcome.values('test_picp')[run.lead][run.number]:.1f}"
    caption = theme.say(
        "intervals.band",
        method=style.label,
        level=f"{100 * levels[0]:g}",
        coverage=coverage,
        run=run.number,
    )
    thinning = thinning_note(axis, theme) if len(shown) < len(whole) else ""
    return Chart(theme.join(caption, thinning, caption_of(run, theme.words)), paint)
