"""How the searches went: convergence, time, chosen inputs, and whether fitness carried over."""

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import HUGE, log_floor, logarithmic, space_ticks, thinned
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common.boxes import boxes
from mhbench.report.sections.tuning.sentences import kinds_of_fitness

LOG_BEYOND = {"function": 1, "regression": 20, "classification": np.inf}
"""The ratio of the highest value to the lowest beyond which an axis is logarithmic."""

MOST_INPUTS = 40


@figure("tuning.convergence")
def convergence(outcome: Outcome, theme: Theme) -> Chart | None:
    bands = {
        theme.style(method): (table.index.to_numpy(), above(table.to_numpy().T, outcome))
        for method, table in outcome.convergence.items()
    }
    if not bands:
        return None
    untuned = outcome.values("fitness")[[method.name for method in outcome.having("untuned")]]
    levels = {theme.style(name): level for name, level in untuned.median().dropna().items()}
    drawn = np.concatenate([*(band.ravel() for _, band in bands.values()), list(levels.values())])
    floor = log_floor(drawn, LOG_BEYOND[outcome.problem.kind])
    starts, budgets = np.transpose([counts[[0, -1]] for counts, _ in bands.values()])
    log_x = budgets.max() >= 5 * budgets.min()
    y_label = theme.say(f"report.lowest_{outcome.minimized}")

    def paint(canvas: Canvas) -> None:
        import seaborn as sns  # It is slow to load, and only drawing needs it.

        ax, scale = canvas.axes(), np.log if log_x else np.asarray
        for style, (counts, band) in bands.items():
            low, median, high = band if floor is None else np.maximum(band, floor)
            ax.fill_between(counts, low, high, color=style.colour, alpha=1 / (len(bands) + 3), lw=0)
            line = style.sparse(scale(counts[~np.isnan(median)])) | {"mec": style.colour}
            sns.lineplot(x=counts, y=median, estimator=None, legend=False, ax=ax, **line)
        across = np.geomspace(starts.min(), budgets.max(), 200)
        for style, level in levels.items():
            ax.plot(across, np.full(len(across), level), **style.sparse(scale(across)))
        ax.margins(x=0.01)
        if floor is not None:
            logarithmic(ax, "y")
        if log_x:
            logarithmic(ax, "x")
        else:
            ax.set_xlim(left=0)
        ax.grid(axis="y")
        canvas.label(theme.say("report.evaluations"), y_label)
        canvas.legend = ax.lines

    caption = theme.join(
        theme.say("tuning.convergence", runs=len(outcome.matrix)),
        kinds_of_fitness(outcome, theme.words) if isinstance(outcome, DatasetOutcome) else "",
        theme.say("tuning.untuned") if levels else "",
        theme.say("report.zeros", floor=floor) if floor and (drawn < floor).any() else "",
    )
    return Chart(caption, paint)


def above(values: Floats, outcome: Outcome) -> Floats:
    """Heights above the optimum, if it is known; NaN for what cannot be drawn."""
    optimum = outcome.optimum
    heights = values if optimum is None else np.maximum(values - optimum, 0)
    return np.where(np.abs(heights) < HUGE, heights, np.nan)


@figure("tuning.fitness")
def fitness(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    searched, tested = outcome.values("fitness"), outcome.values(outcome.problem.metric)
    clouds = {}
    for method in searched:
        pairs = np.array([searched[method], tested[method]])
        pairs = pairs[:, (np.abs(pairs) < HUGE).all(axis=0)]
        if pairs.size:
            shown = pairs[:, thinned(pairs.shape[1], 200)]
            clouds[theme.style(method)] = shown, np.median(pairs, axis=1)
    if not clouds:
        return None
    x, y = np.hstack([shown for shown, _ in clouds.values()])
    y_label = theme.words.metric(outcome.problem.metric)
    wide = any(log_floor(values, LOG_BEYOND[outcome.problem.kind]) for values in (x, y))

    def paint(canvas: Canvas) -> None:
        ax, medians = canvas.axes(), []
        for style, (shown, median) in clouds.items():
            ax.plot(*shown, **style.points, ms=2.8, mfc="none", alpha=0.7)
            medians += ax.plot(*median, **style.points, ms=6, mec="black", zorder=3)
        space_ticks(ax, canvas.width - 0.7)
        if wide and x.all() and y.all():
            logarithmic(ax, "x")
            logarithmic(ax, "y")
        ax.grid()
        canvas.label(theme.say("tuning.final_fitness"), y_label)
        canvas.legend = medians

    return Chart(theme.say("tuning.fitness"), paint)


@figure("tuning.time")
def time(outcome: Outcome, theme: Theme) -> Chart | None:
    return boxes(
        outcome.values("seconds"), theme.say("tuning.seconds_axis"), theme.say("tuning.time"), theme
    )


@figure("tuning.selection")
def selection(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not outcome.selections:
        return None
    shares = outcome.kept_shares
    top = shares.iloc[np.argsort(-shares.mean(axis=1).to_numpy(), kind="stable")[:MOST_INPUTS]]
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
        canvas.label(theme.say("tuning.kept"))

    part = (
        theme.say("tuning.most_kept", shown=len(top), count=len(shares))
        if len(top) < len(shares)
        else ""
    )
    return Chart(theme.join(theme.say("tuning.selection", runs=len(outcome.matrix)), part), paint)
