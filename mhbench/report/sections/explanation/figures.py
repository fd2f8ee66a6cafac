"""What the explained method makes of its inputs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import rankdata

from mhbench.arrays import Floats
from mhbench.headers import with_unit
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.explained import Explained
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit
from mhbench.report.plot.marks import space_ticks
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, GREY, INK, WHISKERS, Theme
from mhbench.report.sections.explanation.sentences import all_quantities, basis, explained_quantity

ROWS, PANELS, BARS = 15, 4, 20


@figure("explanation.beeswarm")
def beeswarm(found: Explained, theme: Theme) -> Chart | None:
    top = list(found.sizes.index[:ROWS])
    names, values = [found.data.schema.inputs[i] for i in top], found.values[:, top].T
    unit = found.outcome.target_unit
    ranks = [
        np.full(len(each), np.nan) if found.column(i).levels else rankdata(each, nan_policy="omit")
        for i, each in zip(top, found.whole.inputs[:, top].T, strict=True)
    ]

    def paint(canvas: Canvas) -> None:
        ax, ends = canvas.rows(names), (0, values.shape[1] + 1)
        canvas.figure.set_figheight(canvas.figure.get_figheight() * 1.25)
        canvas.label(with_unit(theme.say("explanation.shap_value"), unit))
        ax.axvline(0, color=INK, lw=0.5)
        for row, (own, shades) in enumerate(zip(values, ranks, strict=True)):
            y, plain = row + _spread_out(own, float(np.ptp(values)) / 70), np.isnan(shades)
            ax.scatter(own[plain], y[plain], 4, GREY, lw=0)
            dots = ax.scatter(own, y, 4, shades, cmap="coolwarm", clim=ends, lw=0)
        space_ticks(ax, canvas.width - 1.8)
        bar = canvas.figure.colorbar(dots, ax.inset_axes((1.02, 0, 0.025, 1)))
        bar.set_ticks(
            list(ends),
            labels=[theme.say("explanation.low_value"), theme.say("explanation.high_value")],
        )
        bar.set_label(theme.say("explanation.input_value"), labelpad=-8)

    grey = theme.say("explanation.grey") if any(found.column(i).levels for i in top) else ""
    return Chart(theme.join(_caption("explanation.beeswarm", found, theme, ROWS), grey), paint)


def _spread_out(values: Floats, width: float) -> Floats:
    """Offsets within ±0.4 that pile up neighbouring values, to either side in turn."""
    _, cell = np.unique(np.round(values / (width or 1)), return_inverse=True)
    order = np.argsort(cell, kind="stable")
    place = np.empty(len(values))
    place[order] = np.arange(len(values)) - np.searchsorted(cell[order], cell[order])
    offsets = np.ceil(place / 2) * (-1) ** place
    return offsets * min(0.09, 0.4 / max(offsets.max(), -offsets.min(), 1))


@figure("explanation.shap")
def shap(found: Explained, theme: Theme) -> Chart | None:
    sizes, colour = found.sizes[:ROWS], theme.style(found.outcome.explained).colour
    names = [found.data.schema.inputs[i] for i in sizes.index]
    classes = found.data.schema.classes if found.is_of_all else ()
    classes = classes if len(classes) <= len(COLOURS) else ()
    parts = found.sizes_by_output[sizes.index]

    def paint(canvas: Canvas) -> None:
        ax, rows = canvas.rows(names), range(len(names))
        ax.barh(rows, sizes, 0.7, color=colour)
        canvas.legend = [
            ax.barh(rows, parts[:, k], 0.7, parts[:, :k].sum(axis=1), color=COLOURS[k], label=name)  # type: ignore[misc]
            for k, name in enumerate(classes)
        ]
        space_ticks(ax, canvas.width - 1.5)
        canvas.label(theme.say("explanation.mean_shap"))

    return Chart(_caption("explanation.shap", found, theme, ROWS), paint)


@figure("explanation.dependence")
def dependence(found: Explained, theme: Theme) -> Chart | None:
    # Day-ahead forecasts of sunshine all start from a night's zero.
    varies = pd.DataFrame(found.whole.inputs).nunique() > 1
    if not (leading := [i for i in found.sizes.index if varies[i]][:PANELS]):
        return None
    points = {i: (found.whole.inputs[:, i], found.values[:, i]) for i in leading}
    return _panels(
        "explanation.dependence", "explanation.shap_value", found, points, theme, is_curve=False
    )


@figure("explanation.partial")
def partial(found: Explained, theme: Theme) -> Chart | None:
    grids, means = found.whole.grids, found.whole.dependence[:, :, found.output]
    leading = [i for i in found.sizes.index if not np.isnan(grids[i, 0])][:PANELS]
    if not leading:
        return None
    lines = {i: (grids[i], means[i]) for i in leading}
    return _panels(
        "explanation.partial", "explanation.mean_prediction", found, lines, theme, is_curve=True
    )


def _panels(
    caption: str,
    quantity: str,
    found: Explained,
    shown: dict[int, tuple[Floats, Floats]],
    theme: Theme,
    is_curve: bool,
) -> Chart:
    titles = list(map(found.value_label, shown))
    colour = theme.style(found.outcome.explained).colour
    levels = [found.column(i).levels for i in shown]
    y_label = with_unit(theme.say(quantity), found.outcome.target_unit)

    def paint(canvas: Canvas) -> None:
        across = 2 * canvas.columns
        axes = canvas.panels([""] * len(titles), across, 1.2, sharey=True)
        for ax, (x, y), own, title in zip(axes, shown.values(), levels, titles, strict=True):
            ax.set_xlabel(fit(title, canvas.width / min(across, len(titles)) - 0.4))
            is_line = is_curve and not own
            size = 2.5 if is_curve else 1.8
            ax.plot(x, y, "o-" if is_line else "o", color=colour, ms=size, mew=0)
            _x_axis(ax, own)
            ax.grid(axis="y")
        canvas.label(titles[0] if len(axes) == 1 else "", y_label)

    return Chart(_caption(caption, found, theme), paint)


def _x_axis(ax: Axes, levels: tuple[str, ...]) -> None:
    if not levels:
        space_ticks(ax, 1.4)
        return
    names = [fit(level, 0.6, lines=1) for level in levels]
    ax.set_xticks(range(len(levels)), names, rotation=90 if len(levels) > 3 else 0)
    ax.set_xlim(-0.5, len(levels) - 0.5)


def _caption(key: str, found: Explained, theme: Theme, most: int | None = None) -> str:
    words, count = theme.words, len(found.sizes)
    part = (
        theme.say("explanation.top_inputs", shown=most, count=count)
        if most and count > most
        else ""
    )
    quantity = all_quantities if key == "explanation.shap" else explained_quantity
    said = theme.say(key, method=found.label, what=quantity(found, words))
    return theme.join(said, basis(found, words), part)


@figure("explanation.importance")
def importance(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    table, style = outcome.importance, theme.style(outcome.explained)
    if table.empty:
        return None
    whose = theme.say("explanation.importance_of_runs", method=style.label, runs=len(table))
    return importance_bars(
        table, theme.words.metric(outcome.problem.metric), theme, whose, style.colour
    )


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
        canvas.label(theme.say("explanation.worsening", metric=label))

    part = (
        theme.say("explanation.top_inputs", shown=BARS, count=len(order))
        if len(order) > BARS
        else ""
    )
    return Chart(theme.join(theme.say("explanation.importance"), whose, part), paint)
