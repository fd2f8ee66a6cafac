"""How the searches went: convergence, targets reached, and whether fitness carried over."""

import numpy as np
import seaborn as sns

from mhbench.arrays import Floats
from mhbench.models import selection
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.marks import HUGE, finite, log_floor, logarithmic, space_ticks, thinned
from mhbench.report.figures.theme import Theme
from mhbench.report.outcome import Outcome
from mhbench.report.tuned import criteria
from mhbench.report.wording import Wording
from mhbench.study.record import geometrically

LOG_BEYOND = {"function": 1, "regression": 20, "classification": np.inf}
"""The ratio of the highest value to the lowest beyond which an axis is logarithmic."""
TARGETS = 51
PRECISION = 1e-8
"""The hardest target of an ECDF, as in the COCO platform."""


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
    is_function = outcome.problem.kind == "function"
    floor = log_floor(drawn, LOG_BEYOND[outcome.problem.kind])
    starts, budgets = np.transpose([counts[[0, -1]] for counts, _ in bands.values()])
    log_x = budgets.max() >= 5 * budgets.min()
    y_label = theme.say(quantity(outcome))

    def paint(canvas: Canvas) -> None:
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
        canvas.label(theme.say("evaluations"), y_label)
        canvas.legend = ax.lines

    caption = theme.join(
        theme.say("convergence", runs=len(outcome.matrix)),
        "" if is_function else _kinds_of_fitness(outcome, theme),
        theme.say("untuned") if levels else "",
        theme.say("zeros", floor=floor) if floor and (drawn < floor).any() else "",
    )
    return Chart(caption, paint)


def _kinds_of_fitness(outcome: Outcome, theme: Theme) -> str:
    kinds = criteria([outcome], words := Wording("methods", theme.lang))
    parts = [words("for", fitness=kind, methods=who) for kind, who in kinds.items()]
    said = theme.say("fitness_is", fitness=next(iter(kinds)))
    if len(kinds) > 1:
        said = theme.say("fitnesses_are", fitnesses=words.join(parts))
    selects = any(selection.NAME in method.refinements for method in outcome.methods)
    return theme.join(said, theme.say("priced") * selects)


def ecdf(outcome: Outcome, theme: Theme) -> Chart | None:
    budget = max((table.index[-1] for table in outcome.convergence.values()), default=1)
    counts = geometrically(budget)
    curves = {method: outcome.curves(method, counts) for method in outcome.convergence}
    seen = finite(np.concatenate([[], *(runs.ravel() for runs in curves.values())]))
    if not len(seen):
        return None
    optimum = outcome.problem.optimum
    base = seen.min() if optimum is None else optimum
    hardest = max(seen.min() - base, PRECISION)
    targets = np.geomspace(hardest, max(seen.max() - base, 10 * hardest), TARGETS)
    reached = {theme.style(m): share_reached(runs - base, targets) for m, runs in curves.items()}

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes()
        for style, share in reached.items():
            ax.plot(counts, share, **style.sparse(np.log(counts)))
        ax.margins(x=0.01)
        logarithmic(ax, "x")
        ax.set_ylim(-0.02, 1.02)
        ax.grid(axis="y")
        canvas.label(theme.say("evaluations"), theme.say("reached"))
        canvas.legend = ax.lines

    named = theme.say("best_found" if optimum is None else "optimum")
    return Chart(theme.say("ecdf", count=TARGETS, high=targets[-1], low=hardest, base=named), paint)


def share_reached(errors: Floats, targets: Floats) -> Floats:
    """For (runs, counts) of errors and rising targets, the share of both reached at each count."""
    return 1 - np.searchsorted(targets, errors).mean(axis=0) / len(targets)


def fitness(outcome: Outcome, theme: Theme) -> Chart | None:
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
    y_label = theme.metric(outcome.problem.metric)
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
        canvas.label(theme.say("final_fitness"), y_label)
        canvas.legend = medians

    return Chart(theme.say("fitness"), paint)


def above(values: Floats, outcome: Outcome) -> Floats:
    """Heights above the optimum, if it is known; NaN for what cannot be drawn."""
    optimum = outcome.problem.optimum
    heights = values if optimum is None else np.maximum(values - optimum, 0)
    return np.where(np.abs(heights) < HUGE, heights, np.nan)


def quantity(outcome: Outcome) -> str:
    """The name, among the words, of what the search minimises."""
    if outcome.problem.kind == "function":
        return "best_value" if outcome.problem.optimum is None else "best_error"
    if outcome.problem.kind == "classification":
        return "best_error_rate"
    return "best_scaled_rmse" if outcome.column is None else "best_rmse"
