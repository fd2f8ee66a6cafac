"""The problem itself: which inputs matter, how they go together, and a function's shape."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import BoundaryNorm

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import NONE, Preparation
from mhbench.report import series
from mhbench.report.figures import marks
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.lettering import fit, inches
from mhbench.report.figures.marks import annotate, grid, number, space_ticks, thinned
from mhbench.report.figures.theme import COLOURS, INK, WHISKERS, Theme
from mhbench.report.outcome import Outcome
from mhbench.report.variables import Variable, variables

BARS, HISTOGRAMS = 20, 18
COLUMNS = 400
CELLS = 2_000_000
"""Correlations take this many cells of a larger table, which still settles their colours."""


def importance(outcome: Outcome, theme: Theme) -> Chart | None:
    table, style = outcome.importance, theme.style(outcome.explained)
    if table.empty:
        return None
    whose = theme.say("importance_of_runs", method=style.label, runs=len(table))
    return importance_bars(table, theme.metric(outcome.problem.metric), theme, whose, style.colour)


def importance_bars(
    table: pd.DataFrame, label: str, theme: Theme, whose: str, colour: str = COLOURS[1]
) -> Chart:
    """Of a table with a column per input."""
    order = np.argsort(-table.mean().to_numpy(), kind="stable")
    top = table.iloc[:, order[:BARS]]
    shown, means, spreads = list(top), top.mean().to_numpy(), top.std().to_numpy()

    def paint(canvas: Canvas) -> None:
        ax = canvas.rows(shown)
        ax.barh(range(len(shown)), means, 0.7, xerr=spreads, color=colour, error_kw=WHISKERS)
        ax.axvline(0, color=INK, lw=0.6)
        space_ticks(ax, canvas.width - 1.5)
        canvas.label(theme.say("worsening", metric=label))

    part = theme.say("top_inputs", shown=BARS, count=len(order)) if len(order) > BARS else ""
    return Chart(theme.join(theme.say("importance"), whose, part), paint)


def selection(outcome: Outcome, theme: Theme) -> Chart | None:
    if not outcome.selections:
        return None
    shares = pd.DataFrame({name: 100 * kept.mean() for name, kept in outcome.selections.items()})
    top = shares.iloc[np.argsort(-shares.mean(axis=1).to_numpy(), kind="stable")[: 2 * BARS]]
    styles = [theme.style(name) for name in top]

    def paint(canvas: Canvas) -> None:
        ax = canvas.rows(list(top.index))
        for place, (style, name) in enumerate(zip(styles, top, strict=True)):
            rows = np.arange(len(top)) + 0.6 * ((place + 0.5) / len(styles) - 0.5)
            ax.hlines(rows, 0, top[name], color=style.colour, lw=0.6)
            ax.plot(top[name], rows, **style.points, ms=3, clip_on=False)
        canvas.legend = list(ax.lines)
        ax.axvline(50, color=INK, lw=0.6, ls="--")
        ax.set_xlim(0, 100)
        canvas.label(theme.say("kept"))

    part = theme.say("most_kept", shown=len(top), count=len(shares)) * (len(top) < len(shares))
    return Chart(theme.join(theme.say("selection", runs=len(outcome.matrix)), part), paint)


def correlations(outcome: Outcome, theme: Theme) -> Chart | None:
    data = outcome.problem.data
    assert data is not None
    if outcome.problem.is_later_horizon:
        return None
    train = series.training(outcome)
    names, x, targets, y = _as_modelled(outcome, train) if train else _as_read(data)
    inputs = thinned(len(names), COLUMNS)
    labels = [*(names[index] for index in inputs), *targets]
    if len(labels) < 2:
        return None
    rows = thinned(len(x), CELLS // len(labels))
    table = np.hstack([x[np.ix_(rows, inputs)], y[rows, : len(targets)]])
    pearson = pd.DataFrame(table).corr().to_numpy(np.float32)

    def paint(canvas: Canvas) -> None:
        lines = 2 if len(labels) <= 9 * canvas.columns else 1
        names = [fit(label, 0.5 + 0.5 * canvas.columns, lines) for label in labels]
        margin = max(map(inches, names)) + 0.1
        room = min(canvas.width - margin - 0.1, 0.6 * len(names), 5)
        ax = canvas.axes(room + margin + 0.05, aspect="equal")
        lower = np.where(np.tri(len(names)), pearson, np.nan)
        mesh = grid(ax, lower, names, room, cmap="RdBu_r", vmin=-1, vmax=1)
        if len(names) <= 30:
            annotate(ax, mesh, [[_coefficient(r) for r in row] for row in lower], room)
        scale = ax.inset_axes((0.96, 0.55, 0.04, 0.43))
        bar = canvas.figure.colorbar(mesh, scale, ticks=[-1, 0, 1], ticklocation="left")
        bar.set_label("r", rotation=0, va="center", labelpad=1)

    cut = len(rows) < len(x) or len(inputs) < len(names)
    part = theme.say("part_of_table", rows=len(rows), inputs=len(inputs)) if cut else ""
    caption = theme.say("correlations" if targets else "input_correlations")
    return Chart(theme.join(caption, theme.say("as_modelled") * bool(train), part), paint)


def _as_read(data: Dataset) -> tuple[list[str], Floats, list[str], Floats]:
    """The numeric inputs' names and values, then the targets'."""
    numeric = [i for i, column in enumerate(data.schema.columns) if not column.levels]
    targets = [] if data.schema.classes else list(data.schema.targets)
    return [data.schema.columns[i].label for i in numeric], data.x[:, numeric], targets, data.y


def _as_modelled(outcome: Outcome, train: Dataset) -> tuple[list[str], Floats, list[str], Floats]:
    preparation, schema = Preparation.fit(train, changes=series.changes(outcome)), train.schema
    numeric = np.flatnonzero(preparation.features[:, 2] == NONE)
    targets = [
        "Δ" * (anchor != NONE) + f"{name}(t+{schema.horizon})"
        for name, anchor in zip(schema.targets, preparation.anchors.tolist(), strict=True)
        if not schema.classes
    ]
    names, x = np.array(preparation.names(schema))[numeric], preparation.inputs(train.x)[:, numeric]
    return names.tolist(), x, targets, preparation.outputs(train.x, train.y)


def _coefficient(r: float) -> str:
    """Without the leading zero, for which a cell has no room."""
    text = f"{r:z.2f}".replace("0.", ".").replace("1.00", "1").replace("-", "−")
    return "" if np.isnan(r) else text


def landscape(outcome: Outcome, theme: Theme) -> Chart | None:
    if outcome.problem.landscape is None:
        return None
    x, y, value = outcome.problem.landscape
    if len(levels := marks.levels(value)) < 2:
        return None

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes(1.6 + canvas.columns, box_aspect=1)
        canvas.label("x₁", "x₂")
        bands = ax.contourf(x, y, value, levels, norm=BoundaryNorm(levels, 256), cmap="viridis")
        bands.set_rasterized(True)
        scale, ticks = ax.inset_axes((1.04, 0, 0.05, 1)), levels[thinned(len(levels), 5)]
        bar = canvas.figure.colorbar(bands, scale, label="f(x)")
        spellings = ([number(tick, digits=digits) for tick in ticks] for digits in range(4, 18))
        distinct = (labels for labels in spellings if len(set(labels)) == len(labels))
        bar.set_ticks(list(ticks), labels=next(distinct, None))

    return Chart(theme.say("landscape"), paint)


def distributions(outcome: Outcome, theme: Theme) -> Chart | None:
    found, data = variables(outcome), outcome.problem.data
    if not (found and data):
        return None
    targets = data.schema.targets
    shown = sorted(found, key=lambda each: each.name not in targets)[:HISTOGRAMS]
    titles = [each.name for each in shown]
    panels = [(each.levels, each.name in targets, *_histogram(each)) for each in shown]

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(titles, 3 * canvas.columns, 0.7)
        for ax, (levels, is_target, heights, edges) in zip(axes, panels, strict=True):
            colour = COLOURS[0 if is_target else 1]
            ax.bar(edges[:-1], heights, 0.9 * np.diff(edges), align="edge", color=colour)
            ax.locator_params("y", nbins=3, integer=True)
            ax.locator_params("x", nbins=3)
            if 0 < len(levels) <= 6:
                names = [fit(level, 0.5, lines=1) for level in levels]
                upright = sum(map(inches, names)) > 0.7
                ax.set_xticks(edges[:-1] + 0.45, names, rotation=90 * upright)
        canvas.label(y=theme.say("samples"))

    few = theme.say("first_columns", shown=len(shown), count=len(found)) * (len(shown) < len(found))
    return Chart(theme.join(theme.say("distributions"), few), paint)


def _histogram(variable: Variable) -> tuple[Any, Any]:
    if variable.levels:
        return variable.counts, np.arange(len(variable.levels) + 1.0)
    return np.histogram(variable.values, int(np.clip(len(variable.values) ** 0.5, 5, 20)))
