"""The forecast past the end of the series."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Schema
from mhbench.data.history import History
from mhbench.data.series.ahead import Assumptions
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.figure import Chart
from mhbench.report.parts.section import Export, Section, section
from mhbench.report.parts.shown import cited
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.plot.axes import x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import fan
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, INK, Theme
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.common.typical import axis_label
from mhbench.report.sections.forecasts.history import axis_of, broken
from mhbench.report.sections.intervals.figures import level_labels
from mhbench.words import Wording

MOST_ROWS = 24


def section_of(outcome: DatasetOutcome, theme: Theme) -> Section | None:
    if not (found := _of_study(outcome)):
        return None
    words, (run, assumed) = theme.words, found
    frame = partial(_frame, run, assumed)
    names = np.array(outcome.data.schema.inputs)[assumed.are_read.any(axis=0)].tolist()
    return section(
        words("forecasts.future_heading"),
        words("forecasts.future_is", method=run.labels[run.lead], run=run.number),
        words("forecasts.future_assumes", names=names) if names else "",
        words("forecasts.future_widened") if names and outcome.results.study.interval else "",
        cited(future(outcome, theme), "forecasts.future_cited"),
        cited(_table(run, frame(), words), "forecasts.future_table_cited"),
        _span(run, words),
        Export(f"exports/future-{outcome.slug}.csv", frame, words("forecasts.future_exported")),
    )


def _span(run: TypicalRun, words: Wording) -> str:
    values, unit = run.record(run.lead)["future"][:, run.outcome.column], run.outcome.target_unit
    low, high, last = (amount(each, unit) for each in (values.min(), values.max(), values[-1]))
    return words("forecasts.future_span", low=low, high=high, last=last) if low != high else ""


def _of_study(outcome: DatasetOutcome) -> tuple[TypicalRun, Assumptions] | None:
    data = outcome.data
    if not (data.history and data.coming and outcome.is_number):
        return None
    read = dict.fromkeys(data.schema.known, 0)
    assumed = Assumptions.of(data.history, data.coming, data.schema, read, "season")
    return TypicalRun.of(outcome), assumed.possible(data.history)


def _frame(run: TypicalRun, assumed: Assumptions) -> pd.DataFrame:
    record, column, schema = run.record(run.lead), run.outcome.column, run.data.schema
    found = {"time": _moments(assumed.coming), "forecast": record["future"][:, column]}
    for k, level in enumerate(run.outcome.results.study.interval):
        ends = record["future_bounds"][:, column, k].T
        found |= {
            f"{end}_{100 * level:g}": v for end, v in zip(("lower", "upper"), ends, strict=True)
        }
    written = assumed.written(schema)
    return pd.DataFrame(found | {f"assumed[{name}]": values for name, values in written.items()})


def _table(run: TypicalRun, frame: pd.DataFrame, words: Wording) -> Table:
    levels, stride = run.outcome.results.study.interval, ceil(len(frame) / MOST_ROWS)
    # The rows are counted from the end, so that the last step is always among them.
    shown = frame.iloc[::-stride].iloc[::-1, : 2 + 2 * len(levels)]
    times = shown.time.map("{:g}".format) if run.axis != "date" else shown.time.astype(str)
    if times.str.fullmatch(r".*:\d\d:00").all():
        times = times.str.removesuffix(":00")
    rows: list[list[Cell]] = [
        [time, *map(Number, values)]
        for time, values in zip(times, shown.iloc[:, 1:].to_numpy(), strict=True)
    ]
    ends = (
        words(key, level=f"{100 * level:g}")
        for level in levels
        for key in ("forecasts.lower_at", "forecasts.upper_at")
    )
    few = words("forecasts.future_stride", stride=stride) if stride > 1 else ""
    return Table(
        f"future-{run.outcome.slug}",
        words("forecasts.future_table", method=run.labels[run.lead]),
        headed(words, f"report.axis_{run.axis}", "forecasts.forecast_line") + named(ends),
        rows,
        words.join([words("forecasts.future_of", target=run.target), few]),
    )


@figure("forecasts.future")
def future(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not (found := _of_study(outcome)):
        return None
    (run, assumed), data, column = found, outcome.data, [outcome.column or 0]
    assert data.history
    record, levels = run.record(run.lead), outcome.results.study.interval
    said = record["future"][:, column], record["future_bounds"][:, column]
    return chart(data.schema, [run.target], data.history, assumed, *said, levels, theme)


def _moments(history: History) -> Any:
    return history.clock if history.times is None else history.times


def chart(
    schema: Schema,
    targets: Sequence[str],
    history: History,
    assumed: Assumptions,
    predicted: Floats,
    bounds: Floats,
    levels: Sequence[float],
    theme: Theme,
) -> Chart:
    """The forecast after as much history as leaves it a fifth of the width."""
    history = history.take(slice(-max(4 * len(predicted), 60), None))
    before, times, axis = _moments(history), _moments(assumed.coming), axis_of(history)
    steps, known = history.steps, history.values[:, [schema.inputs.index(name) for name in targets]]
    is_assumed, labels = assumed.are_read.any(axis=1), level_labels(levels, theme)
    marks = {
        theme.say("forecasts.forecast_line"): (~is_assumed, COLOURS[0]),
        theme.say("forecasts.assumed"): (is_assumed, "white"),
    }

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(list(targets), 1, 1.7, sharex=True)
        for i, (ax, past, said) in enumerate(zip(axes, known.T, predicted.T, strict=True)):
            ax.plot(
                *broken(before, steps, past), color=INK, lw=0.8, label=theme.say("report.actual")
            )
            ax.plot(np.r_[before[-1:], times], np.r_[past[-1], said], color=COLOURS[0], lw=0.8)
            for label, (rows, face) in marks.items():
                if rows.any():
                    dots: dict[str, Any] = {"mfc": face, "markevery": 1 + len(said) // 30}
                    ax.plot(
                        times[rows], said[rows], "o", color=COLOURS[0], ms=2, label=label, **dots
                    )
            fan(ax, times, bounds[:, i], COLOURS[0], labels)
            if schema.classes:
                ax.set_yticks(range(len(schema.classes)), schema.classes)
            ax.grid(axis="y")
        x_ticks(ax, axis, canvas.columns)
        canvas.label(axis_label(axis, theme.words))
        canvas.legend = ax.get_legend_handles_labels()[0]

    return Chart(theme.say("forecasts.past_the_end"), paint)
