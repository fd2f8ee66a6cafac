"""The Pareto front, the designs among the samples, and the searches' progress."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.designs.found import RANDOM, STAGES, Found
from mhbench.designs.inputs import Input
from mhbench.report.analysis.designs import interval_of
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import SIZE, fit
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, GREY, INK, PALE, Style, Theme
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.report.sections.designs.sentences import label, percent
from mhbench.report.sections.designs.tables import score_name
from mhbench.words.numbers import short
from mhbench.words.wording import inline

MOST_POINTS, MOST_LINES, MOST_INPUTS = 2000, 300, 20
LEGEND = "designs.are_real", "designs.are_designs", "designs.chosen"
AT_ENDS = {0.0: ("right", "center", -0.03), 1.0: ("left", "center", 0.03)}
STAR: dict[str, Any] = {"marker": "*", "ms": 10, "mfc": COLOURS[0], "mec": INK, "ls": ""}


@dataclass(frozen=True, eq=False)
class Shown:
    """Some quantities as columns, for the designs and for the real samples that hold the rules."""

    designs: Floats
    real: Floats

    @classmethod
    def of(cls, found: Found, names: list[str], most: int) -> "Shown":
        real = np.array([found.real.values[n] if found.real else np.empty(0) for n in names]).T
        return cls(np.array([found.values[n] for n in names]).T, real[:: 1 + len(real) // most])


@figure("designs.front")
def front(found: Found, theme: Theme) -> Chart | None:
    """The first objective is on the vertical axis."""
    first, *others = (each.name for each in found.problem.objectives)
    if len(others) not in (1, 2):
        return None
    names, chosen = [*others, first], found.chosen
    shown, level = Shown.of(found, names, MOST_POINTS), percent(found)
    ends = [[interval_of(found, name, k) for k in range(len(shown.designs))] for name in names]
    names, title = list(map(found.shown, names)), list(map(found.shown, [first, *others]))
    labels = [*map(theme.say, LEGEND), theme.say("designs.interval", level=level)]

    def paint(canvas: Canvas) -> None:
        ax: Any = canvas.axes(3.2, projection="3d") if len(names) == 3 else canvas.axes()
        real = ax.plot(*shown.real.T, ".", color=GREY, ms=3, label=labels[0])
        drawn = real if len(shown.real) else []
        drawn += ax.plot(*shown.designs.T, "o", color=COLOURS[1], ms=2.5, label=labels[1], zorder=3)
        drawn += ax.plot(*shown.designs[[chosen]].T, label=labels[2], zorder=9, **STAR)
        if len(names) == 3:
            titles = (fit(name, 1.5) for name in names)
            ax.set(**dict(zip(("xlabel", "ylabel", "zlabel"), titles, strict=True)))
            ax.set_box_aspect(None, zoom=0.84)
            ax.locator_params(nbins=4)
            ax.tick_params(pad=0)
        else:
            style = {"color": COLOURS[6], "lw": 0.5, "alpha": 0.35, "label": labels[3], "zorder": 1}
            bars = [
                draw(shown.designs[:, 1 - axis], *np.array(ends[axis]).T, **style)
                for axis, draw in enumerate([ax.hlines, ax.vlines])
                if ends[axis][0]
            ]
            drawn += bars[:1]
            canvas.label(*names)
        canvas.legend = drawn

    note = theme.say("designs.real_are_measured") if len(shown.real) else ""
    return Chart(theme.join(theme.say("designs.front", names=title), note), paint)


@figure("designs.coordinates")
def coordinates(found: Found, theme: Theme) -> Chart | None:
    problem, chosen = found.problem, found.chosen
    inputs = {each.name: each for each in problem.inputs if each.is_free}
    objectives = [each.name for each in problem.objectives]
    # One design alone gives an objective no scale.
    is_scaled = len(found.values.x) > 1 or found.best_real is not None
    names = list(dict.fromkeys([*list(inputs)[:MOST_INPUTS], *(objectives if is_scaled else ())]))
    shown = Shown.of(found, names, MOST_LINES)
    both = np.vstack([shown.designs, shown.real])
    ends = np.array(
        [
            (inputs[name].low, inputs[name].high) if name in inputs else (own.min(), own.max())
            for name, own in zip(names, both.T, strict=True)
        ]
    )
    marks = [_marks(inputs.get(name), own) for name, own in zip(names, ends, strict=True)]
    labels, names = list(map(theme.say, LEGEND)), list(map(found.shown, names))

    def share(values: Any, row: Any = slice(None)) -> Floats:
        spans = np.ptp(ends, axis=1)[row]
        return np.where(spans > 0, (values - ends[row, 0]) / np.where(spans > 0, spans, 1), 0.5)

    def paint(canvas: Canvas) -> None:
        ax, rows = canvas.rows(names), np.arange(len(names))
        canvas.figure.set_figheight(max(canvas.figure.get_figheight(), 0.3 * len(names) + 0.3))
        others = shown.designs if len(shown.designs) > 1 else shown.designs[:0]
        styles: list[tuple[Floats, dict[str, Any]]] = [
            (shown.real, {"color": PALE, "lw": 0.5}),
            (others, {"color": COLOURS[1], "lw": 0.5, "alpha": 0.45}),
            (shown.designs[[chosen]], {"color": COLOURS[0], "lw": 1.6, "marker": "o", "zorder": 4}),
        ]
        canvas.legend = [
            ax.plot(share(lines).T, rows, label=text, **style)[0]
            for (lines, style), text in zip(styles, labels, strict=True)
            if len(lines)
        ]
        ax.hlines(rows, 0, 1, color=INK, lw=0.5, zorder=3)
        for row, own in enumerate(marks):
            for value, text in own.items():
                place = float(share(value, row))
                ha, va, gap = AT_ENDS.get(place, ("center", "bottom", 0))
                ax.text(place + gap, row, fit(text, 0.5, 1), ha=ha, va=va, size=SIZE - 1, zorder=5)
        ax.set(xlim=(-0.27, 1.27), xticks=[])
        ax.grid(False)
        ax.spines[:].set_visible(False)

    few = theme.say("designs.first_inputs", count=MOST_INPUTS) if len(inputs) > MOST_INPUTS else ""
    return Chart(theme.join(theme.say("designs.coordinates"), few), paint)


def _marks(of: Input | None, ends: Floats) -> dict[float, str]:
    """What is written along an axis: its two ends, or a text's few values."""
    if not (of and of.levels):
        return {end: short(end) for end in ends}
    places = range(len(of.allowed)) if len(of.allowed) <= 4 else ends.astype(int)
    return {place: of.allowed[place] for place in places}


@figure("designs.searches")
def searches(found: Found, theme: Theme) -> Chart | None:
    counts = found.options.budget * np.arange(1, STAGES + 1) / STAGES
    curves = {
        Style(label(method, theme.words), index): pd.DataFrame(
            found.curves[found.runs.method == method]
        )
        for index, method in enumerate(dict.fromkeys([found.label, RANDOM]))
    }
    titles = theme.say("designs.evaluated"), score_name(found, theme.words)

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes()
        for style, runs in curves.items():
            low, high = runs.min(skipna=False), runs.max(skipna=False)
            ax.fill_between(counts, low, high, color=style.colour, alpha=0.15, lw=0)
            ax.plot(counts, runs.mean(skipna=False), **style.sparse(counts))
        ax.set_xlim(left=0)
        ax.grid(axis="y")
        canvas.label(*titles)
        canvas.legend = ax.lines

    halfway = [
        theme.say("designs.halfway_for", method=inline(style.label), value=amount(value))
        for style, runs in curves.items()
        if np.isfinite(value := runs.mean(skipna=False).iloc[STAGES // 2 - 1])
    ]
    values = {"score": inline(titles[1]), "values": clauses(halfway, theme.words)}
    caption = theme.say("designs.searches", score=titles[1], runs=found.options.runs)
    return Chart(caption, paint, finding=theme.say("designs.halfway", **values) if halfway else "")
