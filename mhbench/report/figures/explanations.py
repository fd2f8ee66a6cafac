"""What the explained method makes of its inputs."""

import numpy as np
from matplotlib.axes import Axes
from scipy.stats import rankdata

from mhbench.arrays import Floats
from mhbench.report.explained import Explained
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.lettering import fit
from mhbench.report.figures.marks import space_ticks
from mhbench.report.figures.theme import GREY, INK, Theme
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording

ROWS, PANELS = 15, 4


def beeswarm(outcome: Outcome, theme: Theme) -> Chart | None:
    if not (found := Explained.of(outcome)):
        return None
    top = list(found.sizes.index[:ROWS])
    names, values = [found.data.schema.inputs[i] for i in top], found.values[:, top].T
    ranks = [
        np.full(len(each), np.nan) if found.column(i).levels else rankdata(each, nan_policy="omit")
        for i, each in zip(top, found.whole.inputs[:, top].T, strict=True)
    ]

    def paint(canvas: Canvas) -> None:
        ax, ends = canvas.rows(names), (0, values.shape[1] + 1)
        canvas.figure.set_figheight(canvas.figure.get_figheight() * 1.25)
        canvas.label(theme.say("shap_value"))
        ax.axvline(0, color=INK, lw=0.5)
        for row, (own, shades) in enumerate(zip(values, ranks, strict=True)):
            y, plain = row + _spread_out(own, float(np.ptp(values)) / 70), np.isnan(shades)
            ax.scatter(own[plain], y[plain], 4, GREY, lw=0)
            dots = ax.scatter(own, y, 4, shades, cmap="coolwarm", clim=ends, lw=0)
        space_ticks(ax, canvas.width - 1.8)
        bar = canvas.figure.colorbar(dots, ax.inset_axes((1.02, 0, 0.025, 1)))
        bar.set_ticks(list(ends), labels=[theme.say("low"), theme.say("high")])
        bar.set_label(theme.say("input_value"), labelpad=-8)

    return Chart(_caption("beeswarm", found, theme, ROWS), paint)


def _spread_out(values: Floats, width: float) -> Floats:
    """Offsets within ±0.4 that pile up neighbouring values, to either side in turn."""
    _, cell = np.unique(np.round(values / (width or 1)), return_inverse=True)
    order = np.argsort(cell, kind="stable")
    place = np.empty(len(values))
    place[order] = np.arange(len(values)) - np.searchsorted(cell[order], cell[order])
    offsets = np.ceil(place / 2) * (-1) ** place
    return offsets * min(0.09, 0.4 / max(offsets.max(), -offsets.min(), 1))


def shap(outcome: Outcome, theme: Theme) -> Chart | None:
    if not (found := Explained.of(outcome)):
        return None
    sizes, colour = found.sizes[:ROWS], theme.style(outcome.explained).colour
    names = [found.data.schema.inputs[i] for i in sizes.index]

    def paint(canvas: Canvas) -> None:
        ax = canvas.rows(names)
        ax.barh(range(len(names)), sizes, 0.7, color=colour)
        space_ticks(ax, canvas.width - 1.5)
        canvas.label(theme.say("mean_shap"))

    return Chart(_caption("shap", found, theme, ROWS), paint)


def dependence(outcome: Outcome, theme: Theme) -> Chart | None:
    if not (found := Explained.of(outcome)):
        return None
    points = {i: (found.whole.inputs[:, i], found.values[:, i]) for i in found.sizes.index[:PANELS]}
    return _panels("dependence", "shap_value", found, points, theme)


def partial(outcome: Outcome, theme: Theme) -> Chart | None:
    if not (found := Explained.of(outcome)):
        return None
    grids, means = found.whole.grids, found.whole.dependence[:, :, found.output]
    leading = [i for i in found.sizes.index if not np.isnan(grids[i, 0])][:PANELS]
    lines = {i: (grids[i], means[i]) for i in leading}
    return _panels("partial", "mean_prediction", found, lines, theme) if lines else None


def _panels(
    kind: str,
    quantity: str,
    found: Explained,
    shown: dict[int, tuple[Floats, Floats]],
    theme: Theme,
) -> Chart:
    titles, colour = (
        list(map(found.value_label, shown)),
        theme.style(found.outcome.explained).colour,
    )
    levels = [found.column(i).levels for i in shown]

    def paint(canvas: Canvas) -> None:
        axes = canvas.panels(titles, 2 * canvas.columns, 1.05, sharey=True)
        for ax, (x, y), own in zip(axes, shown.values(), levels, strict=True):
            is_line = kind == "partial" and not own
            size = 1.8 if kind == "dependence" else 2.5
            ax.plot(x, y, "o-" if is_line else "o", color=colour, ms=size, mew=0)
            _x_axis(ax, own)
            ax.grid(axis="y")
        canvas.label(theme.say("input_value"), theme.say(quantity))

    return Chart(_caption(kind, found, theme), paint)


def _x_axis(ax: Axes, levels: tuple[str, ...]) -> None:
    if not levels:
        space_ticks(ax, 1.4)
        return
    names = [fit(level, 0.6, lines=1) for level in levels]
    ax.set_xticks(range(len(levels)), names, rotation=90 * (len(levels) > 3))
    ax.set_xlim(-0.5, len(levels) - 0.5)


def _caption(kind: str, found: Explained, theme: Theme, most: int | None = None) -> str:
    words, count = Wording("figures", theme.lang), len(found.sizes)
    part = theme.say("top_inputs", shown=most, count=count) if most and count > most else ""
    said = theme.say(kind, method=found.label, what=found.what(words))
    return theme.join(said, found.scope(words), part)
