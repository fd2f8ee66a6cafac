"""How the methods compare across problems."""

from dataclasses import replace

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis, Group
from mhbench.report.parts.section import Finding, Section, paragraph
from mhbench.report.parts.shown import PAGE, TERMINAL, cited, main, printed
from mhbench.report.parts.table import Table
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import costs_of
from mhbench.report.sections.ranking import figures, findings, tables
from mhbench.words import Wording


def overview(
    analysis: Analysis[Outcome], group: Group[Outcome], words: Wording, note: str = ""
) -> Table | None:
    """A row for each of the group's problems. `note` joins its own."""
    table = tables.overview(group.scope, group.outcomes, words)
    return table and printed(_annotated(_with_costs(table, analysis, words), analysis, words, note))


def ranks(
    analysis: Analysis[Outcome], group: Group[Outcome], theme: Theme, note: str = ""
) -> Section:
    """The manuscript cites the table and the diagram of the main ranking alone."""
    words, ranking = theme.words, group.ranking
    if ranking is None:
        return paragraph()
    table = _with_costs(tables.friedman(ranking, words), analysis, words)
    table = replace(_annotated(table, analysis, words, note), shown=PAGE | TERMINAL)
    diagram = figures.critical_difference(ranking, theme)
    if ranking is not analysis.ranking:
        return paragraph(table, diagram)
    return paragraph(
        cited(table, "ranking.friedman_cited"),
        _annotated(tables.pairs(ranking, words), analysis, words, note),
        cited(main(diagram), "ranking.critical-difference_cited"),
        Finding(findings.of_ranking(ranking, words)),
    )


def _with_costs(table: Table, analysis: Analysis[Outcome], words: Wording) -> Table:
    methods = {method.name: method for method in analysis.results.methods}
    shown = [methods[column.key] for column in table.columns[table.label_columns :]]
    costs = costs_of(shown, analysis.results.runs, words)
    return replace(table, rows=[*table.rows, *([head, *cells] for head, cells in costs.items())])


def _annotated(table: Table, analysis: Analysis[Outcome], words: Wording, note: str) -> Table:
    budgets = footnotes.budgets(analysis.results.methods, words)
    return replace(table, note=words.join([table.note, budgets, note]))
