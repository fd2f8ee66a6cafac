"""What only test functions and design problems have."""

from dataclasses import replace

from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome
from mhbench.report.analysis.study import FEW
from mhbench.report.parts.figure import Figure
from mhbench.report.parts.section import Parts, Section, paragraph, section
from mhbench.report.parts.shown import MANUSCRIPT, cited, only, printed
from mhbench.report.plot.specification import Specification
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.functions import (
    behaviour,
    definitions,
    designs,
    exports,
    figures,
    findings,
    grids,
    tables,
)
from mhbench.report.sections.tuning.figures import convergence
from mhbench.words import Wording
from mhbench.words.wording import inline

__all__ = [
    "behaviour",
    "behaviours",
    "dimensions",
    "exports",
    "figures",
    "findings",
    "listing",
    "named",
    "searches",
    "tables",
    "times",
    "values",
]


def listing(analysis: FunctionAnalysis, words: Wording) -> Section:
    described = analysis.described
    shifted = sum(bool(each.problem.shifted_as) for each in described)
    problems = definitions.counted(analysis.ranked, words)
    formulas = definitions.formulas(described, words)
    has_designs = any(each.about.is_design for each in described)
    return section(
        words("functions.problems_heading" if has_designs else "functions.heading"),
        cited(
            tables.listing(analysis.outcomes, words), "functions.functions_cited", problems=problems
        ),
        *definitions.sources(described),
        only(MANUSCRIPT, cited(formulas, "functions.formulas_cited")),
        words("functions.of_shifted", count=shifted) if shifted else "",
        *definitions.designs(described),
    )


def named(figure: Figure | None, outcome: FunctionOutcome, theme: Theme) -> Figure | None:
    """A suite's figures look alike, so each names its function."""
    if figure is None:
        return None
    said = inline(figure.caption) if theme.lang == "en" else figure.caption
    key = "functions.named_design" if outcome.about.is_design else "functions.named"
    name = definitions.heading(outcome, theme.words)
    caption = theme.say(key, name=name, caption=said)
    return replace(figure, chart=replace(figure.chart, title=name, caption=caption))


def searches(analysis: FunctionAnalysis, theme: Theme) -> Section:
    """Pages of all functions' curves and boxes. A lone function has its own curves instead."""
    pages, key = list(grids.sheets(analysis)), "functions.convergence-grid_cited"
    curves = [cited(grids.convergence(page, theme), key) for page in pages]
    if not any(curves):
        first = analysis.ranked[0]
        curves = [only(MANUSCRIPT, cited(named(convergence(first, theme), first, theme), key))]
    boxes = [cited(grids.box(page, theme), "functions.box-grid_cited") for page in pages]
    falling = findings.still_falling(analysis.ranked, theme.words) if any(curves) else ""
    steadiest = findings.steadiest(analysis.ranked, theme.words) if any(boxes) else ""
    return section(theme.words("report.convergence_heading"), *curves, falling, *boxes, steadiest)


def behaviours(analysis: FunctionAnalysis, theme: Theme) -> Section:
    """The manuscript shows the first function of each type. The page has them all."""
    by_type: dict[str, FunctionOutcome] = {}
    for outcome in analysis.ranked:
        by_type.setdefault(outcome.about.group or outcome.title, outcome)

    def of_each(drawing: Specification[FunctionOutcome], key: str) -> Section:
        shown = list(by_type.values())[: FEW + 1]
        return paragraph(*(cited(named(drawing(each, theme), each, theme), key) for each in shown))

    return section(
        theme.words("functions.behaviour_heading"),
        of_each(behaviour.row, "functions.behaviour_cited"),
        of_each(behaviour.diversity, "functions.diversity_cited"),
        shown=MANUSCRIPT,
    )


def dimensions(analysis: FunctionAnalysis, theme: Theme) -> Parts:
    drawn = (grids.dimensions(page, theme) for page in grids.sheets(analysis))
    return [
        cited(tables.dimensions(analysis.counted, theme.words), "functions.dimensions_table_cited"),
        findings.leaders_by_dimension(analysis.counted, theme.words),
        *(cited(each, "functions.dimensions_cited") for each in drawn),
    ]


def values(analysis: FunctionAnalysis, words: Wording) -> Section:
    """The functions' own values, which a manuscript needs only for design problems."""
    table = tables.values(analysis.outcomes, words)
    problems = [each for each in analysis.outcomes if each.about.is_design]
    if not problems:
        return paragraph(table)
    best = [
        cited(designs.best(each, words), "functions.design_cited", problem=each.title)
        for each in problems
    ]
    if len(analysis.ranked) <= FEW:
        best = list(map(printed, best))
    heading = words("functions.designs_heading")
    said = (findings.best_design(each, words) for each in problems)
    own = only(MANUSCRIPT, cited(tables.values(problems, words), "functions.values_cited"))
    return section(
        heading, table, own, findings.lowest_means(problems, words), *map(paragraph, best, said)
    )


def times(analysis: FunctionAnalysis, words: Wording) -> Section:
    table = tables.complexity(analysis.outcomes, words)
    return section(
        words("functions.time_heading"),
        cited(table, "functions.complexity_cited"),
        findings.own_times(table, words),
    )
