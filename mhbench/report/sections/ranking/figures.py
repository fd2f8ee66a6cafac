"""The diagram of mean ranks."""

import math

from mhbench.report.analysis.ranking import Ranking
from mhbench.report.parts.figure import Chart
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.lettering import fit, tall
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common import footnotes
from mhbench.words.wording import first_few

MOST_PAIRS = 10


@figure("ranking.critical-difference")
def critical_difference(ranking: Ranking, theme: Theme) -> Chart:
    ranks, cliques, count = ranking.mean_ranks.to_numpy(), ranking.cliques, len(ranking.mean_ranks)
    styles = [theme.style(method) for method in ranking.mean_ranks.index]
    nemenyi = ranking.options.posthoc == "nemenyi"
    ruler = ranking.critical_difference if nemenyi else 0
    left, reference = math.ceil(count / 2), ranking.reference
    # Bars can join only neighbours, so they cannot show every verdict against the reference.
    marks = [
        f" ({ranking.verdict(name, reference)})" if ranking.differ(name, reference) else ""
        for name in ranking.mean_ranks.index
    ]

    def paint(canvas: Canvas) -> None:
        # y is in inches below the axis of ranks.
        labels = [style.label + mark for style, mark in zip(styles, marks, strict=True)]
        names = [fit(label, 0.27 * canvas.width, lines=3) for label in labels]
        step = 0.07 + tall(names)
        first = 0.2 + 0.07 * len(cliques)
        depth, last = first + step * (left - 0.5), max(count, 1 + ruler)
        stub = (last - 1) / 20
        ax = canvas.axes(depth + 0.4 + (0.25 if nemenyi else 0))
        ax.set(xlim=(1 - stub, last + stub), ylim=(depth, 0), yticks=[])
        ax.set_xticks(range(1, count + 1, math.ceil(count / (8 * canvas.columns))))
        ax.xaxis.set(
            ticks_position="top", label_position="top", label_text=theme.say("report.mean_rank")
        )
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
        "problems": footnotes.problems_of(ranking.scope, theme.words),
    }
    label = ranking.labels[reference]
    test = theme.say("ranking.nemenyi" if nemenyi else "ranking.holm")
    caption = theme.say(
        "ranking.critical-difference", test=test, alpha=ranking.options.alpha, **problems
    )
    notes = [theme.say("ranking.marked", reference=label)] if any(marks) else []
    if pairs := [f"{ranking.labels[a]} / {ranking.labels[b]}" for a, b in ranking.unjoined]:
        named = ", ".join(first_few(pairs, MOST_PAIRS))
        notes.append(theme.say("ranking.unjoined", count=len(pairs), pairs=named))
    if ranking.too_few(reference):
        notes.append(theme.say("ranking.too_few_for_bars", needed=ranking.needed(reference)))
    elif not nemenyi and count > 2:
        notes.append(theme.say("ranking.own_family", reference=label))
        if ranking.too_few():
            notes.append(theme.say("ranking.too_few_for_others", needed=ranking.needed()))
    return Chart(theme.join(caption, *notes), paint)
