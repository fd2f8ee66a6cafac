"""The tests' verdicts: each pair on one problem, and ranks across problems."""

import math

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from mhbench.report.comparison import Comparison, Ranking
from mhbench.report.figures.canvas import Canvas, Chart
from mhbench.report.figures.lettering import fit, inches, tall
from mhbench.report.figures.marks import annotate, grid
from mhbench.report.figures.theme import INK, Theme
from mhbench.report.wording import Wording
from mhbench.stats.verdicts import SYMBOLS, TOO_FEW

SHADES = {-2: "#B35806", -1: "#FDB863", 0: "#EEEEEE", 1: "#A6CEE3", 2: "#2166AC"}
MOST_PAIRS = 10


def significance(comparison: Comparison, theme: Theme) -> Chart | None:
    order, options = comparison.order, comparison.options
    if len(order) < 2:
        return None
    pairs = [[None if a == b else comparison.compare(a, b) for b in order] for a in order]
    levels = np.array([[pair.level if pair else np.nan for pair in row] for row in pairs])
    signs = [[pair.verdict if pair else "" for pair in row] for row in pairs]
    labels = [comparison.labels[method] for method in order]
    keys = {SYMBOLS[level]: (f"level{level}", SHADES[level]) for level in reversed(SHADES)}
    keys[TOO_FEW] = "too_few", SHADES[0]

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

    test = theme.say(options.wilcoxon)
    caption = theme.say("significance", metric=comparison.label, test=test, alpha=options.alpha)
    if second := comparison.second_level:
        named = Wording("tables", options.lang)(f"test_{second}")
        caption = theme.join(caption, theme.say("second_level", test=named))
    return Chart(caption, paint)


def critical_difference(ranking: Ranking, theme: Theme) -> Chart:
    ranks, cliques, count = ranking.mean_ranks.to_numpy(), ranking.cliques, len(ranking.mean_ranks)
    styles = [theme.style(method) for method in ranking.mean_ranks.index]
    nemenyi = ranking.options.posthoc == "nemenyi"
    ruler = ranking.critical_difference if nemenyi else 0
    left, reference = math.ceil(count / 2), ranking.reference
    # Bars can join only neighbours, so they cannot show every verdict against the reference.
    signs = [ranking.verdict(method, reference) for method in ranking.mean_ranks.index]
    marks = [f" ({sign})" if sign in "+−" else "" for sign in signs]

    def paint(canvas: Canvas) -> None:
        # y is in inches below the axis of ranks.
        labels = [style.label + mark for style, mark in zip(styles, marks, strict=True)]
        names = [fit(label, 0.27 * canvas.width, lines=3) for label in labels]
        step = 0.07 + tall(names)
        first = 0.2 + 0.07 * len(cliques)
        depth, last = first + step * (left - 0.5), max(count, 1 + ruler)
        stub = (last - 1) / 20
        ax = canvas.axes(depth + 0.4 + 0.25 * nemenyi)
        ax.set(xlim=(1 - stub, last + stub), ylim=(depth, 0), yticks=[])
        ax.set_xticks(range(1, count + 1, math.ceil(count / (8 * canvas.columns))))
        ax.xaxis.set(ticks_position="top", label_position="top", label_text=theme.say("mean_rank"))
        ax.spines[["left", "bottom"]].set_visible(False)
        ax.spines["top"].set(visible=True, bounds=(1, count))
        for place, (style, name, rank) in enumerate(zip(styles, names, ranks, strict=True)):
            end, outward = (1 - stub, -1) if place < left else (last + stub, 1)
            y = first + step * (place if place < left else count - 1 - place)
            ax.plot([rank, rank, end], [0, y, y], color=style.colour, lw=0.8, clip_on=False)
            ax.plot(rank, 0, **style.points, clip_on=False, zorder=4)
            text = f"{name}  {rank:.2f}" if outward < 0 else f"{rank:.2f}  {name}"
            ha = "right" if outward < 0 else "left"
            ax.annotate(
                text, (end, y), (3 * outward, 0), textcoords="offset points", ha=ha, va="center"
            )
        for level, (start, stop) in enumerate(cliques):
            y = 0.11 + 0.07 * level
            ax.plot(ranks[[start, stop]], [y, y], "o-", color=INK, lw=2, ms=1.6, clip_on=False)
        if nemenyi:
            ax.plot([1, 1 + ruler], [depth + 0.05] * 2, "|-", color=INK, mew=1, clip_on=False)
            ax.text(1 + ruler / 2, depth + 0.1, f"CD = {ruler:.2f}", ha="center", va="top")

    problems = {
        "count": len(ranking.losses),
        "problems": ranking.problems if ranking.dim else theme.say(ranking.noun),
    }
    label = ranking.labels[reference]
    test = theme.say("nemenyi" if nemenyi else "holm")
    caption = theme.say("critical_difference", test=test, alpha=ranking.options.alpha, **problems)
    notes = [theme.say("marked", reference=label)] * any(marks)
    if pairs := [f"{ranking.labels[a]} / {ranking.labels[b]}" for a, b in ranking.unjoined]:
        named = ", ".join(pairs[:MOST_PAIRS]) + ", …" * (len(pairs) > MOST_PAIRS)
        notes.append(theme.say("unjoined", count=len(pairs), pairs=named))
    if ranking.too_few(reference):
        notes.append(theme.say("too_few_problems", needed=ranking.needed(reference)))
    elif not nemenyi and count > 2:
        notes.append(theme.say("own_family", reference=label))
        notes += [theme.say("too_few_for_others", needed=ranking.needed())] * ranking.too_few()
    return Chart(theme.join(caption, *notes), paint)
