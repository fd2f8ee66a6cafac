"""How a search moves on a test function: its history, and its diversity."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm

from mhbench.arrays import Floats
from mhbench.report.analysis.functions import FunctionOutcome
from mhbench.report.parts.figure import Chart
from mhbench.report.plot import marks
from mhbench.report.plot.axes import count_evaluations, scale_y
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import COLOURS, INK, Theme
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.functions.definitions import heading
from mhbench.report.sections.tuning.figures import above


@figure("functions.behaviour")
def row(outcome: FunctionOutcome, theme: Theme) -> Chart | None:
    """The customary five panels, for the first run of the explained method."""
    record = next(outcome.records(outcome.explained))
    if "history" not in record.arrays:
        return None
    style, landscape = theme.style(outcome.explained), outcome.problem.landscape
    counts, history, best = record["diversity"][0], record["history"], record["best_x"][:2]
    levels = marks.levels(landscape[2]) if landscape is not None else ()
    curves = {
        "trajectory": record["trajectory"],
        "mean_fitness": above(record["mean_fitness"], outcome),
        "best_so_far": above(record.curve_at(counts), outcome),
    }
    applies = {"surface": len(levels) > 1, "history": len(best) > 1}
    names = [name for name in applies if applies[name]] + list(curves)
    is_feasible = record.scores["fitness"] < np.inf

    def paint(canvas: Canvas) -> None:
        titles = [theme.say(f"functions.panel_{name}") for name in names]
        axes = dict(zip(names, canvas.panels(titles, len(names), 1.05), strict=True))
        if landscape is not None and "surface" in axes:
            colours: dict[str, Any] = {"norm": BoundaryNorm(levels, 256), "cmap": "viridis"}
            _surface(axes["surface"], landscape, colours)
            axes["history"].contour(*landscape, levels[::2], linewidths=0.4, alpha=0.5, **colours)
        if ax := axes.get("history"):
            ax.plot(*history.T, ".", color=INK, ms=2.2, mew=0, rasterized=True)
            if is_feasible:
                ax.plot(*best, "*", color=COLOURS[0], ms=6, mec="white")
            ax.set(xlabel="x₁", ylabel="x₂")
            ax.locator_params(nbins=3)
        for name, values in curves.items():
            floor = None if name == "trajectory" else marks.log_floor(values, 10)
            axes[name].plot(
                counts, np.maximum(values, floor or -np.inf), color=style.colour, lw=0.8
            )
            scale_y(axes[name], floor)
            count_evaluations(axes[name])
            axes[name].set_xlabel(theme.say("report.evaluations"))

    said = [
        theme.say("functions.behaviour", method=style.label),
        theme.say("functions.by_populations"),
    ]
    if outcome.optimum is not None:
        said.append(theme.say("functions.above_optimum"))
    if outcome.about.is_constrained:
        said.append(theme.say("functions.feasible_only"))
    if "surface" in names and outcome.problem.dim != 2:
        said.append(theme.say("functions.only_two"))
    start = np.isfinite(curves["best_so_far"]).argmax()  # Nothing before it was feasible.
    first, last = curves["best_so_far"][[start, -1]]
    values = {"problem": _named(outcome, theme), "first": amount(first), "last": amount(last)}
    what = theme.say(f"functions.fell_{outcome.minimized}")
    fell = theme.say("functions.fell", what=what, count=int(counts[start]), **values)
    return Chart(theme.join(*said), paint, is_wide=True, finding=fell if first > last else "")


def _named(outcome: FunctionOutcome, theme: Theme) -> str:
    name = heading(outcome, theme.words)
    return theme.say("functions.design_named", name=name) if outcome.about.is_design else name


def _surface(flat: Axes, landscape: Floats, colours: dict[str, Any]) -> None:
    figure: Any = flat.figure
    ax = figure.add_subplot(flat.get_subplotspec(), projection="3d", title=flat.get_title())
    flat.remove()
    x, y, value = landscape
    value = np.where(np.abs(value) < marks.HUGE, value, np.nan)
    ax.plot_surface(
        x, y, value, rcount=31, ccount=31, lw=0, antialiased=False, rasterized=True, **colours
    )
    ax.set(xticks=[], yticks=[], zticks=[])


@figure("functions.diversity")
def diversity(outcome: FunctionOutcome, theme: Theme) -> Chart | None:
    measured = {name: runs for name in outcome.labels if len(runs := _diversities(outcome, name))}
    if outcome.explained not in measured:
        return None
    medians = {theme.style(name): np.median(runs, axis=0) for name, runs in measured.items()}
    runs, label = measured[outcome.explained], outcome.labels[outcome.explained]
    titles = [theme.say("functions.panel_diversity"), label]
    counts, exploring = runs[0, 0], exploration(runs[:, 1]).mean(axis=0)

    def paint(canvas: Canvas) -> None:
        spread, shares = canvas.panels(titles, canvas.columns, 1.3, sharex=True)
        for style, (x, y) in medians.items():
            spread.plot(x, y, **style.sparse(x))
        shares.plot(counts, exploring, color=INK, label=theme.say("functions.exploration"))
        shares.plot(
            counts, 100 - exploring, color=INK, ls=":", label=theme.say("functions.exploitation")
        )
        spread.set_ylabel(theme.say("functions.diversity_axis"))
        shares.set(ylabel="%", ylim=(-3, 103), xlabel=theme.say("report.evaluations"))
        spread.set_xlabel(theme.say("report.evaluations") if canvas.columns > 1 else "")
        count_evaluations(shares)
        canvas.legend = [*spread.lines, *shares.lines]

    caption = theme.say("functions.diversity", method=label, runs=len(runs))
    turns, values = counts[exploring < 50], {"problem": _named(outcome, theme), "method": label}
    if len(turns):
        finding = theme.say("functions.exploits_after", count=int(turns[0]), **values)
    else:
        finding = theme.say("functions.explores", **values)
    return Chart(theme.join(caption, theme.say("functions.by_populations")), paint, finding=finding)


def exploration(diversities: Floats) -> Floats:
    """Each run's diversity as a percentage of its highest; the rest is exploitation."""
    highest = diversities.max(axis=-1, keepdims=True)
    return 100 * diversities / np.where(highest, highest, 1)


def _diversities(outcome: FunctionOutcome, method: str) -> Floats:
    """(runs, 2, counts), as far as every run went."""
    runs = [r["diversity"] for r in outcome.records(method, 100) if "diversity" in r.arrays]
    shortest = min((each.shape[1] for each in runs), default=0)
    return np.array([each[:, :shortest] for each in runs], float)
