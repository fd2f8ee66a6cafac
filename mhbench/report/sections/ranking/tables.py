"""The tables across problems."""

from collections.abc import Sequence

import numpy as np

from mhbench.report.analysis.comparison import Comparison, labels_of, second_levels
from mhbench.report.analysis.ranking import Ranking, Scope
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Table, per_method
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import mean_cells, p_value, problem_column, rank, square
from mhbench.report.sections.ranking.findings import friedman_p
from mhbench.stats.verdicts import TIE, TOO_FEW
from mhbench.words import Wording
from mhbench.words.numbers import numeral

TOTALS = {
    "−−": "ranking.ahead_surely",
    "−": "ranking.ahead",
    TIE: "ranking.level",
    "+": "ranking.behind",
    "++": "ranking.behind_surely",
    TOO_FEW: "report.too_few",
}
"""A rival's signs, and what each says of the reference."""
OWN_TOTALS = {
    "functions": {
        "−": "ranking.wins_on_functions",
        TIE: "ranking.ties_on_functions",
        "+": "ranking.loses_on_functions",
    }
}
"""On a function one test decides, so its totals may use the field's own words."""


def overview(scope: Scope, comparisons: Sequence[Comparison], words: Wording) -> Table | None:
    """A row per problem and a column per method, then the totals of the verdicts."""
    if len(comparisons) < 2:
        return None
    labels = labels_of(comparisons)
    references = [comparison.reference for comparison in comparisons]
    reference = max(references, key=references.count)
    tested = [c for c in comparisons if c.reference == reference and len(c.matrix) > 1]
    metrics = footnotes.tested_metrics(comparisons)
    rows: list[list[Cell]] = []
    for comparison in comparisons:
        title = comparison.title
        if len(metrics) > 1:
            title += f" ({comparison.label})"
        rows.append([title, *mean_cells(comparison, labels, signed=comparison in tested)])
    usual = ("+", TIE, "−", *(("++", "−−") if second_levels(tested) else ()))
    keys = TOTALS | OWN_TOTALS.get(scope.noun, {})
    for sign, key in keys.items() if tested else ():
        counts = [sum(c.verdict(n) == sign for c in tested if n in c.labels) for n in labels]
        if sign in usual or any(counts):
            totals = ["" if n == reference else k for n, k in zip(labels, counts, strict=True)]
            rows.append([words(key, reference=labels[reference]), *totals])
    return Table(
        "overview" + scope.suffix,
        words("ranking.overview", metrics=metrics, problems=footnotes.problems_of(scope, words)),
        [problem_column(scope.noun, words), *per_method(labels)],
        rows,
        footnotes.verdicts(tested, words) if tested else "",
    )


def friedman(ranking: Ranking, words: Wording) -> Table:
    """Each problem's ranks, the mean ranks, and each method against the reference."""
    methods, reference, p = list(ranking.ranks), ranking.reference, ranking.p[ranking.reference]
    verdicts = {name: ranking.verdict(name, reference) for name in methods if name != reference}
    means = embolden([Number(ranking.mean_ranks[name]) for name in methods], "lowest")
    rows: list[list[Cell]] = [
        *([title, *map(rank, row)] for title, *row in ranking.ranks.itertuples()),
        [words("report.mean_rank"), *means],
        [words("ranking.p_adjusted"), *(p_value(p[n]) if n != reference else "" for n in methods)],
        [words("report.verdict"), *(verdicts.get(name, "") for name in methods)],
    ]
    chi2, f, _, source = ranking.friedman
    shown = {"f": f if np.isfinite(f) else "∞", "p": friedman_p(ranking)}
    critical = (
        "ranking.critical" if ranking.options.posthoc == "nemenyi" else "ranking.critical_unused"
    )
    note = [
        words("ranking.friedman_note", chi2=chi2, source=words(f"ranking.p_is_{source}"), **shown),
        words(critical, difference=numeral(ranking.critical_difference, 3)),
        _posthoc_note(ranking, ranking.labels[reference], words),
        footnotes.left_out(ranking, words),
    ]
    return Table(
        "ranks" + ranking.scope.suffix,
        words("ranking.friedman", problems=footnotes.problems_of(ranking.scope, words)),
        [
            problem_column(ranking.scope.noun, words),
            *per_method({name: ranking.labels[name] for name in methods}),
        ],
        rows,
        words.join(note),
        is_across=True,
    )


def pairs(ranking: Ranking, words: Wording) -> Table:
    labels, p = {name: ranking.labels[name] for name in ranking.ranks}, ranking.p
    return Table(
        "pairs",
        words("ranking.pairs_across", problems=footnotes.problems_of(ranking.scope, words)),
        *square(labels, lambda a, b: p_value(p[a][b], ranking.verdict(a, b)), words),
        _posthoc_note(ranking, words("report.column_method"), words),
        is_across=True,
    )


def _posthoc_note(ranking: Ranking, against: str, words: Wording) -> str:
    options, reference = ranking.options, ranking.labels[ranking.reference]
    values = {"against": against, "reference": reference, "alpha": f"{options.alpha:g}"}
    needed = {"needed": ranking.needed(ranking.reference), "others": ranking.needed()}
    too_few = (
        words("ranking.too_few_problems", reference=reference, **needed)
        if ranking.too_few()
        else ""
    )
    return words.join([words(f"ranking.posthoc_{options.posthoc}", **values), too_few])
