"""The manuscript's results that only test functions have."""

from mhbench.report.paper.draft import IN_FULL, Draft


def searches(draft: Draft) -> None:
    paper, words, ranked = draft.paper, draft.words, draft.analysis.ranked
    paper.heading(2, words("convergence_heading"))
    alone = [f"{each.slug}_convergence" for each in ranked[:1]]
    curves = _figures(draft, _drawn(draft, "convergence-grid") or alone, "convergences")
    paper.say([curves, _figures(draft, _drawn(draft, "box-grid"), "boxes")])

    paper.heading(2, words("behaviour_heading"))
    firsts = {each.problem.about.group or each.title: each for each in reversed(ranked)}
    shown = sorted(firsts.values(), key=ranked.index)[: IN_FULL + 1]
    paper.say([_figures(draft, [f"{each.slug}_behaviour" for each in shown], "behaviours")])
    paper.say([_figures(draft, [f"{each.slug}_diversity" for each in shown], "diversities")])


def sensitivities(draft: Draft) -> list[str]:
    """To the dimension, and on a lone function to a setting."""
    said = [draft.table("dimensions", "dimensions")]
    said.append(_figures(draft, _drawn(draft, "dimensions"), "dimensions_figure"))
    if len(ranked := draft.analysis.ranked) == 1:
        said.append(draft.table(f"sweep-{ranked[0].slug}", "sweep"))
    return said


def designs_and_times(draft: Draft) -> None:
    paper, words = draft.paper, draft.words
    paper.heading(2, words("designs_heading"))
    designs = [each for each in draft.analysis.outcomes if each.problem.about.is_design]
    paper.say([draft.table("values", "values") if designs else ""])
    for each in designs:
        paper.say([draft.table(f"design-{each.slug}", "design", problem=each.title)])
    paper.heading(2, words("time_heading"))
    paper.say([draft.table("complexity", "complexity")])


def _drawn(draft: Draft, name: str) -> list[str]:
    return [stem for stem, figure in draft.figures.items() if figure.name == name]


def _figures(draft: Draft, stems: list[str], sentence: str) -> str:
    shown = [draft.paper.show(draft.figures[stem]) for stem in stems if stem in draft.figures]
    return draft.words(sentence, figures=shown) if shown else ""
