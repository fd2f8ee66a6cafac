"""The methods' scores over all runs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from mhbench.arrays import Floats
from mhbench.report import names, skill
from mhbench.report.comparison import Comparison, as_loss
from mhbench.report.figures import marks
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.lettering import fit, inches
from mhbench.report.figures.theme import GOLDEN, GREY, INK, WHISKERS, Style, Theme
from mhbench.report.outcome import Outcome


def box(comparison: Comparison, theme: Theme) -> Chart | None:
    label = comparison.label
    return _boxes(comparison.matrix, label, theme.say("box", metric=label), theme)


def time(outcome: Outcome, theme: Theme) -> Chart | None:
    return _boxes(outcome.values("seconds"), theme.say("seconds"), theme.say("time"), theme)


def metrics(outcome: Outcome, theme: Theme) -> Chart | None:
    bars = {
        _label(column, theme): (table.mean().to_numpy(), table.std().to_numpy())
        for column, table in _test_metrics(outcome).items()
        if column != "test_mse"
    }
    styles = [theme.style(method) for method in outcome.matrix]

    def paint(canvas: Canvas) -> None:
        rows, height = canvas.names([style.label for style in styles])
        margin, across = max(map(inches, rows)), 2 * canvas.columns
        axes = canvas.panels(list(bars), across, height + 0.1, margin=margin, sharey=True)
        for ax, (means, spreads) in zip(axes, bars.values(), strict=True):
            colours = [style.colour for style in styles]
            ax.barh(range(len(rows)), means, 0.7, xerr=spreads, color=colours, error_kw=WHISKERS)
            marks.space_ticks(marks.as_rows(ax, rows), (canvas.width - margin) / across - 0.2)

    note = theme.say("skill_note") if theme.say("test_skill") in bars else ""
    caption = theme.join(theme.say("metrics", runs=len(outcome.matrix)), note)
    return Chart(caption, paint) if bars else None


def radar(outcome: Outcome, theme: Theme) -> Chart | None:
    spokes, reach, tables = [], [], _test_metrics(outcome)
    for column, table in tables.items():
        means = table.mean()
        loss = as_loss(means, "highest" if column == "test_skill" else names.metric_best(column))
        span = loss.max() - loss.min()
        reach.append(1 - 0.8 * (loss - loss.min()) / (span or 1))
        ends = f"{marks.number(means[loss.idxmax()])} → {marks.number(means[loss.idxmin()])}"
        spokes.append(f"{fit(_label(column.removeprefix('test_'), theme), 0.8)}\n{ends}")
    if len(spokes) < 3 or len(outcome.methods) < 2:
        return None
    shapes = {theme.style(m): row.to_numpy() for m, row in pd.concat(reach, axis=1).iterrows()}
    angles = np.linspace(0, 2 * np.pi, len(spokes) + 1)

    def paint(canvas: Canvas) -> None:
        beside = max(inches(spokes[1]), inches(spokes[-1])) + 0.15
        diameter = min(canvas.width - 2 * beside, 0.9 + canvas.columns)
        ax = canvas.axes(diameter + 0.6, projection="polar", theta_offset=np.pi / 2)
        for style, shape in shapes.items():
            ax.plot(angles, [*shape, shape[0]], clip_on=False, **style.line)
        ax.set(
            ylim=(0, 1), xticks=angles[:-1], yticks=[0.2, 0.6, 1], xticklabels=[], yticklabels=[]
        )
        ax.spines["polar"].set_visible(False)
        for angle, spoke in zip(angles, spokes, strict=False):
            right, up = -np.sin(angle), np.cos(angle)
            ha = "center" if abs(right) < 0.1 else "left" if right > 0 else "right"
            va = "center" if abs(up) < 0.5 else "bottom" if up > 0 else "top"
            ax.text(angle, 1.1, spoke, ha=ha, va=va, ma="center")
        canvas.legend = ax.lines

    note = theme.say("skill_note") if "test_skill" in tables else ""
    return Chart(theme.join(theme.say("radar"), note), paint)


def _boxes(table: pd.DataFrame, label: str, caption: str, theme: Theme) -> Chart | None:
    samples = {theme.style(method): marks.finite(table[method]) for method in table}
    drawn = marks.finite(table)
    if not len(drawn):
        return None
    floor, infinite = marks.log_floor(drawn), int(table.count().sum()) - len(drawn)

    def paint(canvas: Canvas) -> None:
        ax = canvas.rows([style.label for style in samples])
        for row, (style, values) in enumerate(samples.items()):
            _box(ax, row, style, values if floor is None else np.maximum(values, floor))
        if floor is None:
            marks.space_ticks(ax, canvas.width - 1.5)
        else:
            marks.logarithmic(ax, "x")
        canvas.label(label)

    zeros = theme.say("zeros", floor=floor) if floor and drawn.min() < floor else ""
    left_out = theme.say("infinite", count=infinite) if infinite else ""
    return Chart(theme.join(caption, theme.say("boxes"), zeros, left_out), paint)


def _box(ax: Axes, row: int, style: Style, values: Floats) -> None:
    ax.boxplot(
        values,
        positions=[row],
        widths=0.7,
        orientation="horizontal",
        patch_artist=True,
        manage_ticks=False,
        showfliers=False,
        showcaps=False,
        boxprops={"facecolor": to_rgba(style.colour, 0.25), "edgecolor": INK, "linewidth": 0.6},
        whiskerprops={"color": GREY, "linewidth": 0.8},
        medianprops={"color": INK, "linewidth": 1.1, "zorder": 4, "solid_capstyle": "butt"},
    )
    shown = np.sort(values)[marks.thinned(len(values), 150)]
    offsets = 0.5 * ((0.5 + GOLDEN * np.arange(len(shown))) % 1 - 0.5)
    ax.plot(shown, row + offsets, **style.points, ms=2.4, mew=0, alpha=0.85, zorder=3)


def _test_metrics(outcome: Outcome) -> dict[str, pd.DataFrame]:
    """The usual test metrics, as far as every run has them. A forecast has skill for R²."""
    columns = [f"test_{name}" for name, metric in names.METRICS.items() if not metric.extra]
    defined = [c for c in columns if c in outcome.scores and outcome.scores[c].notna().all()]
    tables = {column: marks.drawable(outcome.values(column)) for column in defined}
    if skill.is_forecast(outcome):
        tables.pop("test_r2", None)
        if (skills := marks.drawable(skill.of_runs(outcome))).count().all():
            tables["test_skill"] = skills
    return tables


def _label(column: str, theme: Theme) -> str:
    return theme.say(column) if column.endswith("skill") else theme.metric(column)
