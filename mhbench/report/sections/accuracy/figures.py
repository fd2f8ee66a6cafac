"""The methods' scores over all runs, and the verdict on each pair."""

import numpy as np
import pandas as pd
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from mhbench.report.analysis import names, skill
from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.best import as_loss
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit, inches
from mhbench.report.plot.marks import annotate, grid
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import WHISKERS, Theme
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.boxes import boxes
from mhbench.stats.verdicts import SYMBOLS, TOO_FEW

SHADES = {-2: "#B35806", -1: "#FDB863", 0: "#EEEEEE", 1: "#A6CEE3", 2: "#2166AC"}


SKILLS = {"skill": "report.skill", "test_skill": "accuracy.test_skill"}


@figure("accuracy.box")
def box(comparison: Comparison, theme: Theme) -> Chart | None:
    label = comparison.label
    return boxes(comparison.matrix, label, theme.say("accuracy.box", metric=label), theme)


@figure("accuracy.metrics")
def metrics(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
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

    note = theme.say("report.skill_note") if theme.say("accuracy.test_skill") in bars else ""
    caption = theme.join(theme.say("accuracy.metrics", runs=len(outcome.matrix)), note)
    return Chart(caption, paint) if bars else None


@figure("accuracy.radar")
def radar(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    spokes, reach, tables = [], [], _test_metrics(outcome)
    for column, table in tables.items():
        means = table.mean()
        loss = as_loss(means, names.metric_best(column))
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

    note = theme.say("report.skill_note") if "test_skill" in tables else ""
    return Chart(theme.join(theme.say("accuracy.radar"), note), paint)


def _test_metrics(outcome: DatasetOutcome) -> dict[str, pd.DataFrame]:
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
    return theme.say(SKILLS[column]) if column in SKILLS else theme.words.metric(column)


@figure("accuracy.significance")
def significance(comparison: Comparison, theme: Theme) -> Chart | None:
    order, options = comparison.order, comparison.options
    if len(order) < 2:
        return None
    pairs = [[None if a == b else comparison.compare(a, b) for b in order] for a in order]
    levels = np.array([[pair.level if pair else np.nan for pair in row] for row in pairs])
    signs = [[pair.verdict if pair else "" for pair in row] for row in pairs]
    labels = [comparison.labels[method] for method in order]
    keys = {SYMBOLS[level]: (f"accuracy.level{level}", SHADES[level]) for level in reversed(SHADES)}
    keys[TOO_FEW] = "accuracy.too_few_for_verdict", SHADES[0]

    def paint(canvas: Canvas) -> None:
        # Columns go by number, which leaves the width of the page to the cells.
        names, height = canvas.names(labels)
        names = [f"{name} ({place})" for place, name in enumerate(names, 1)]
        room = min(canvas.width - max(map(inches, names)) - 0.15, 0.45 * len(names))
        ax = canvas.axes(max(min(room, 0.28 * len(names)), height) + 0.25)
        numbers = [str(place + 1) for place in range(len(names))]
        shades = ListedColormap(list(SHADES.values()))
        mesh = grid(ax, levels, numbers, room, cmap=shades, vmin=-2.5, vmax=2.5)
        ax.set_yticks(range(len(names)), names)
        ax.tick_params(labeltop=True, labelbottom=False)
        annotate(ax, mesh, signs, room)
        canvas.legend = [
            Patch(color=shade, label=f"{sign} {theme.say(key)}")
            for sign, (key, shade) in keys.items()
            if any(sign in row for row in signs)
        ]

    test = theme.say("accuracy.by_signed_rank" if options.is_paired else "accuracy.by_rank_sum")
    caption = theme.say(
        "accuracy.significance", metric=comparison.label, test=test, alpha=options.alpha
    )
    if second := comparison.second_level:
        name = footnotes.test_name(second, theme.words)
        caption = theme.join(caption, theme.say("accuracy.second_level", test=name))
    return Chart(caption, paint)
