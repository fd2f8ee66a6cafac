"""The series itself: its drivers and its split, its memory, and its components."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_toeplitz

from mhbench.arrays import Floats, Ints
from mhbench.data.history import History
from mhbench.data.series.seasons import period_of
from mhbench.headers import name_and_unit
from mhbench.report.analysis import series
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.axes import LINE, x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import extremes
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, GREY, INK, PALE, Theme
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.common.typical import axis_label, caption_of
from mhbench.report.sections.forecasts.findings import component_name
from mhbench.study.record import TEST
from mhbench.words import Wording

MOST_PANELS = 8


def places(history: History, steps: Ints) -> Any:
    return steps + 1 if history.times is None else history.times[history.steps.searchsorted(steps)]


def line(history: History, steps: Ints, values: Floats) -> tuple[Any, Floats]:
    """Against dates if there are any."""
    return broken(places(history, steps), steps, values)


def broken(x: Any, steps: Ints, values: Floats) -> tuple[Any, Floats]:
    """Few enough points to draw, with a break at each gap."""
    ends = np.flatnonzero(np.diff(steps) > 1)
    shown = extremes(np.nan_to_num(values, nan=float(np.nanmean(values))), LINE)
    if len(ends) < LINE:
        shown = np.union1d(shown, np.r_[ends, ends + 1]).astype(int)
        breaks = shown.searchsorted(ends) + 1
        return np.insert(x[shown], breaks, x[ends]), np.insert(values[shown], breaks, np.nan)
    return x[shown], values[shown]


def axis_of(history: History) -> str:
    return "step" if history.times is None else "date"


@figure("forecasts.series")
def drivers(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    data, splitter = outcome.data, outcome.splitter
    if not (series.training(outcome) and data.history):
        return None
    schema, history = data.schema, data.history
    levels = {column.name: column.levels for column in schema.columns}
    numeric = [name for name in schema.inputs if not levels[name]]
    names = list(dict.fromkeys([*schema.targets, *numeric]))
    lines = {
        name: line(history, history.steps, history.values[:, schema.inputs.index(name)])
        for name in names[:MOST_PANELS]
    }
    assert data.steps is not None
    tested = data.steps[[splitter.outer(data, 1, 0)[1][0], -1]]
    period = places(history, tested)
    axis, targets = axis_of(history), schema.targets

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(list(lines), 1, 0.55 + 0.15 * canvas.columns, sharex=True)
        for ax, (name, (x, y)) in zip(axes, lines.items(), strict=True):
            band = ax.axvspan(*period, color=PALE, lw=0, label=theme.say("report.test"))
            style: dict[str, Any] = {"drawstyle": "steps-mid"} if levels[name] else {}
            ax.plot(x, y, color=INK if name in targets else COLOURS[1], lw=0.7, **style)
            if 0 < len(levels[name]) <= 6:
                ax.set_yticks(range(len(levels[name])), levels[name])
        x_ticks(ax, axis, canvas.columns)
        canvas.label(axis_label(axis, theme.words))
        canvas.legend = [band]

    few = ""
    if len(names) > MOST_PANELS:
        few = theme.say("report.first_columns", shown=MOST_PANELS, count=len(names))
    finding = ""
    if outcome.is_number and outcome.column is not None:
        name = targets[outcome.column]
        target = history.values[:, schema.inputs.index(name)]
        is_tested, unit = history.steps >= tested[0], name_and_unit(name)[1]
        before, within = (
            amount(float(np.nanmean(target[k])), unit) for k in (~is_tested, is_tested)
        )
        finding = theme.say("forecasts.levels", target=name, before=before, within=within)
    return Chart(theme.join(theme.say("forecasts.series"), few), paint, finding=finding)


def autocorrelations(values: pd.Series, count: int) -> tuple[Floats, Floats]:
    """Plain and partial, at lags from 1, of values that are indexed by their steps."""
    centred = values.dropna() - values.mean()
    products = [(centred * centred.set_axis(centred.index + k)).sum() for k in range(count + 1)]
    plain = np.array(products) / products[0]
    return plain[1:], np.array(
        [solve_toeplitz(plain[:k], plain[1 : k + 1])[-1] for k in range(1, count + 1)]
    )


@figure("forecasts.autocorrelation")
def autocorrelation(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    train = series.training(outcome)
    if not (train and train.history) or outcome.column is None or train.schema.classes:
        return None
    history, name = train.history, train.schema.targets[outcome.column]
    _, is_change = series.modelled(outcome, train, outcome.column)
    basis = history.changes if is_change else history.values
    values = pd.Series(basis[:, train.schema.inputs.index(name)], history.steps).dropna()
    if len(values) < 6 or values.std() <= 1e-9 * values.abs().max():
        return None
    period = period_of(history, train.schema, name) or 0
    seasons = 2 * period if period <= 30 else 0
    count = min(max(24, seasons, 2 * (train.schema.lags or 1)), len(values) // 2, 200)
    found, bound = autocorrelations(values, count), 1.96 / len(values) ** 0.5

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(
            [theme.say("forecasts.acf"), theme.say("forecasts.pacf")],
            canvas.columns,
            0.9,
            sharex=True,
            sharey=True,
        )
        for ax, heights in zip(axes, found, strict=True):
            ax.axhspan(-bound, bound, color=PALE, lw=0)
            ax.axhline(0, color=GREY, lw=0.5)
            ax.bar(np.arange(count) + 1, heights, 0.5, color=COLOURS[1])
        x_ticks(ax, "step", 1)
        canvas.label(theme.say("forecasts.lag"))

    what = theme.say("forecasts.changes_of", target=name) if is_change else name
    finding = _memory(found[0], bound, what, theme.words)
    return Chart(theme.say("forecasts.autocorrelation", what=what), paint, finding=finding)


def _memory(plain: Floats, bound: float, what: str, words: Wording) -> str:
    """At the first lag, and at the highest later peak that leaves the band."""
    from scipy.signal import find_peaks  # It is slow to load, and a table never needs it.

    values = {"what": what, "first": amount(plain[0], digits=2)}
    if not len(peaks := find_peaks(plain, height=bound)[0]):
        return words("forecasts.memory", **values)
    top = peaks[plain[peaks].argmax()]
    return words("forecasts.memory_peak", lag=top + 1, peak=amount(plain[top], digits=2), **values)


def _components(kind: str, outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    """Of the best method with this kind of decomposition."""
    own = {method.name for method in series.decomposed(outcome) if method.decomposition == kind}
    run = TypicalRun.of(outcome)
    if not (method := next((n for n in outcome.order if n in own and n in run.labels), None)):
        return None
    data, record, style = run.data, run.record(method), theme.style(method)
    assert data.history and data.steps is not None
    history, test = data.history, record["sides"] == TEST
    titles = [
        run.target,
        *(component_name(str(name), theme.words) for name in record["component_names"]),
    ]
    actual = [data.y, *record["components"]]
    said = [record["predicted"][test], *record["component_forecasts"]]
    lines = [
        (
            line(history, data.steps, y[:, outcome.column]),
            line(history, data.steps[test], p[:, outcome.column]),
        )
        for y, p in zip(actual, said, strict=True)
    ]
    axis = axis_of(history)

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(titles, 1, min(0.7, 4.5 / len(titles)), sharex=True)
        for ax, (whole, forecast) in zip(axes, lines, strict=True):
            ax.plot(*whole, color=INK, lw=0.6, label=theme.say("report.actual"))
            ax.plot(*forecast, color=style.colour, lw=0.7, alpha=0.9, label=style.label)
            ax.locator_params("y", nbins=3)
        x_ticks(ax, axis, canvas.columns)
        canvas.label(axis_label(axis, theme.words))
        canvas.legend = axes[0].lines

    return Chart(
        theme.join(
            theme.say("forecasts.components", method=style.label), caption_of(run, theme.words)
        ),
        paint,
    )


COMPONENTS = {
    "trend": figure("forecasts.trend")(partial(_components, "trend")),
    "vmd": figure("forecasts.vmd")(partial(_components, "vmd")),
    "ceemdan": figure("forecasts.ceemdan")(partial(_components, "ceemdan")),
}
"""Each decomposition's figure."""
