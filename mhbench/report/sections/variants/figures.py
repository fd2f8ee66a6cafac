"""How results depend on a swept setting."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import mean_ranks
from mhbench.report.analysis.study import Analysis
from mhbench.report.analysis.variants import swept_families
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import Style, Theme
from mhbench.words import has


@figure("variants.sweep")
def sweep(outcome: Outcome, theme: Theme) -> Chart | None:
    """Against the setting with the most values; each mix of the others has its own line."""
    swept = pd.DataFrame([method.swept for method in outcome.methods], dtype=object)
    if swept.empty or swept.nunique().max() < 2:
        return None
    setting = swept.nunique().idxmax()
    places = _places(swept[setting].dropna().unique())
    values = list(places)
    scores = marks.drawable(outcome.matrix)
    styles: dict[str, Style] = {}
    lines: dict[Style, list[tuple[float, float, float]]] = {}
    for method in outcome.methods:
        others = [f"{key}={value}" for key, value in method.swept.items() if key != setting]
        label = ", ".join([method.family or method.label, *others])
        style = styles.setdefault(label, replace(theme.style(method.name), label=label))
        runs = scores[method.name]
        at = [method.swept[setting]] if setting in method.swept else values
        spread = runs.std() if setting in method.swept else np.nan
        lines.setdefault(style, []).extend((places[value], runs.mean(), spread) for value in at)
    y_label, means = outcome.label, scores.mean().to_numpy()
    is_log = bool(marks.log_floor(means) and means.all())

    def paint(canvas: Canvas) -> None:
        ax, handles = canvas.axes(), []
        for order, (style, points) in enumerate(lines.items()):
            x, mean, spread = np.transpose(sorted(points))
            x += (order / len(lines) - 0.5) * np.ptp(list(places.values())) / 25
            below = np.where(is_log & (spread >= mean), 0, spread)
            ax.errorbar(x, mean, [below, spread], fmt="none", ecolor=style.colour, elinewidth=0.5)
            handles += ax.plot(x, mean, **style.line)
        if is_log:
            marks.logarithmic(ax, "y")
        ax.set_xticks(list(places.values()), [str(value) for value in values])
        ax.grid(axis="y")
        canvas.label(_name(setting, theme), y_label)
        canvas.legend = handles

    return Chart(theme.say("variants.sweep", metric=y_label, runs=len(scores)), paint)


@figure("variants.sensitivity")
def sensitivity(analysis: Analysis[Outcome], theme: Theme) -> Chart | None:
    """A panel per swept setting, with each method's mean rank among its own settings."""
    panels: dict[str, dict[Style, pd.Series]] = {}
    for family, methods in swept_families(analysis).items():
        ranks = mean_ranks(analysis.ranked, [method.name for method in methods])
        style = replace(theme.style(methods[0].name), label=family)
        for setting in methods[0].swept:
            values = np.array([method.swept[setting] for method in methods], object)
            panels.setdefault(setting, {})[style] = ranks.groupby(values, sort=False).mean()

    def paint(canvas: Canvas) -> None:
        axes, handles = canvas.panels([""] * len(panels), canvas.columns + 1, 1.5), {}
        for ax, (setting, lines) in zip(axes, panels.items(), strict=True):
            places = _places(value for line in lines.values() for value in line.index)
            for style, line in lines.items():
                x, y = np.transpose(sorted((places[value], rank) for value, rank in line.items()))
                (handles[style],) = ax.plot(x, y, **style.line)
            room = canvas.width / min(len(axes), canvas.columns + 1) - 0.4
            names = [fit(str(value), max(room / len(places), 0.3)) for value in places]
            ax.set_xticks(list(places.values()), names)
            ax.set_xlabel(fit(_name(setting, theme), room))
            ax.grid(axis="y")
        axes[0].set_ylabel(theme.say("report.mean_rank"))
        canvas.legend = list(handles.values())

    return Chart(theme.say("variants.sensitivity"), paint) if panels else None


def _places(given: Iterable[Any]) -> dict[Any, float]:
    """Numbers in order, and to scale unless that would crowd them; other values as given."""
    values = list(dict.fromkeys(given))
    numeric = not any(isinstance(value, str | bool) for value in values)
    values = sorted(values) if numeric else values
    to_scale = numeric and np.diff(values).min() >= np.ptp(values) / 12
    return dict(zip(values, values if to_scale else range(len(values)), strict=True))


def _name(setting: str, theme: Theme) -> str:
    key = f"variants.setting_{setting}"
    return theme.say(key) if has(key) else theme.words.term(setting)
