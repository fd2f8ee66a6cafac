"""The variables' distributions, and how they go together."""

from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import NONE, Preparation
from mhbench.report.analysis import series
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.variables import Variable, variables
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit, inches
from mhbench.report.plot.marks import annotate, grid, space_ticks, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, Theme

HISTOGRAMS = 18
COLUMNS = 400
CELLS = 2_000_000
"""Correlations take this many cells of a larger table, which still settles their colours."""


@figure("data.distributions")
def distributions(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    found, data = variables(outcome), outcome.data
    if not found:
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
            space_ticks(ax, 0.85)
            if 0 < len(levels) <= 6:
                names = [fit(level, 0.5, lines=1) for level in levels]
                upright = sum(map(inches, names)) > 0.7
                ax.set_xticks(edges[:-1] + 0.45, names, rotation=90 if upright else 0)
        canvas.label(y=theme.say("data.samples"))

    few = (
        theme.say("report.first_columns", shown=len(shown), count=len(found))
        if len(shown) < len(found)
        else ""
    )
    return Chart(theme.join(theme.say("data.distributions"), few), paint)


def _histogram(variable: Variable) -> tuple[Any, Any]:
    if variable.levels:
        return variable.counts, np.arange(len(variable.levels) + 1.0)
    return np.histogram(variable.values, int(np.clip(len(variable.values) ** 0.5, 5, 20)))


@figure("data.correlations")
def correlations(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    data = outcome.data
    if outcome.target is not None or outcome.problem.is_later_horizon:
        return None
    train = series.training(outcome)
    names, x, targets, y = _as_modelled(outcome, train) if train else _as_read(data)
    inputs = thinned(len(names), COLUMNS)
    labels = [*(names[index] for index in inputs), *targets]
    if len(labels) < 2:
        return None
    rows = thinned(len(x), CELLS // len(labels))
    table = np.hstack([x[np.ix_(rows, inputs)], y[rows, : len(targets)]])

    def paint(canvas: Canvas) -> None:
        pearson = pd.DataFrame(table).corr().to_numpy(np.float32)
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
    part = theme.say("data.part_of_table", rows=len(rows), inputs=len(inputs)) if cut else ""
    caption = theme.say("data.correlations" if targets else "data.input_correlations")
    return Chart(theme.join(caption, theme.say("data.as_modelled") if train else "", part), paint)


def _as_read(data: Dataset) -> tuple[list[str], Floats, list[str], Floats]:
    """The numeric inputs' names and values, then the targets'."""
    numeric = [i for i, column in enumerate(data.schema.columns) if not column.levels]
    targets = [] if data.schema.classes else list(data.schema.targets)
    return [data.schema.columns[i].label for i in numeric], data.x[:, numeric], targets, data.y


def _as_modelled(
    outcome: DatasetOutcome, train: Dataset
) -> tuple[list[str], Floats, list[str], Floats]:
    preparation, schema = Preparation.fit(train, changes=series.changes(outcome)), train.schema
    columns, _, levels = preparation.features.T
    # Of the lags that a fit may choose from, all would crowd the map.
    is_near = np.array([not schema.chooses_lags or (c.lag or 0) < 3 for c in schema.columns])
    numeric = np.flatnonzero((levels == NONE) & is_near[columns])
    targets = [
        ("Δ" if anchor != NONE else "") + schema.at_target(name)
        for name, anchor in zip(schema.targets, preparation.anchors.tolist(), strict=True)
        if not schema.classes
    ]
    names, x = np.array(preparation.names(schema))[numeric], preparation.inputs(train.x)[:, numeric]
    return names.tolist(), x, targets, preparation.outputs(train.x, train.y)


def _coefficient(r: float) -> str:
    """Without the leading zero, for which a cell has no room."""
    text = f"{r:z.2f}".replace("0.", ".").replace("1.00", "1").replace("-", "−")
    return "" if np.isnan(r) else text
