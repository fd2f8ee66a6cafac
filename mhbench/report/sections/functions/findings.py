"""What is said of test functions alone: tallies, budgets, infeasible runs and centre bias."""

from collections.abc import Iterator, Sequence

from mhbench.report.analysis.comparison import tally
from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome
from mhbench.report.sections.common import footnotes
from mhbench.words import Wording
from mhbench.words.numbers import in_text, numeral

BIASED = 10
"""Kudela's threshold for the geometric mean of shifted over unshifted errors."""


def wrong_optima(analysis: FunctionAnalysis, words: Wording) -> Iterator[str]:
    for name, (optimum, lowest) in analysis.wrong_optima.items():
        values = {"optimum": f"{optimum:.12g}", "lowest": f"{lowest:.12g}"}
        yield words("functions.wrong_optimum", problem=name, **values)


def tallies(analysis: FunctionAnalysis, words: Wording) -> Iterator[str]:
    """The reference's wins, ties and losses against each rival."""
    reference, labels = analysis.reference, analysis.labels
    variants = next(m.ablations for m in analysis.results.methods if m.name == reference)
    rivals = [name for name in labels if name != reference and name not in variants]
    for group in analysis.groups:
        found = {labels[name]: tally(group.outcomes, reference, name) for name in rivals}
        said = [
            words("functions.tally_against", other=k, **n._asdict())
            for k, n in found.items()
            if any(n)
        ]
        if said and len(group.outcomes) > 1:
            problems = footnotes.problems_of(group.scope, words)
            counts = words("functions.semicolon").join(said)
            yield words("functions.tally", one=labels[reference], problems=problems, counts=counts)


def infeasible(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    said = []
    for outcome in outcomes:
        runs = outcome.samples("feasible") if outcome.about.is_constrained else {}
        methods = [
            words(
                "functions.of_runs",
                method=outcome.labels[name],
                count=int(sum(each == 0)),
                runs=len(each),
            )
            for name, each in runs.items()
            if any(each == 0)
        ]
        if methods:
            said.append(words("functions.infeasible_on", problem=outcome.title, methods=methods))
    return words.join([*said, words("functions.infeasible")]) if said else ""


def other_budgets(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    """Where the budget is not that of the suite's competition."""
    return words.join(
        words(
            "functions.other_budget",
            suite=suite,
            dim=dim,
            budget=f"{used:,}",
            allowed=f"{allowed:,}",
        )
        for suite, dim, used, allowed in _departures(outcomes)
    )


def budget_advice(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    rules = {f"{allowed // dim}D": None for _, dim, _, allowed in _departures(outcomes)}
    return words("functions.use_budget", budgets=list(rules)) if rules else ""


def _departures(outcomes: Sequence[FunctionOutcome]) -> list[tuple[str, int, int, int]]:
    found = (
        (each.about.suite, each.problem.dim, used, allowed)
        for each in outcomes
        if (allowed := each.about.competition_budget)
        and (used := each.methods[0].budget or allowed) != allowed
    )
    return list(dict.fromkeys(found))


def centre_bias(analysis: FunctionAnalysis, words: Wording) -> str:
    if analysis.shift_ratios.empty:
        return ""
    biased = [
        f"{analysis.labels[name]} ({in_text(numeral(ratio, 3))})"
        for name, ratio in analysis.centre_bias.items()
        if ratio > BIASED
    ]
    if not biased:
        return words("functions.unbiased")
    return words.join(
        [words("functions.biased", methods=biased), words("functions.ranked_shifted")]
    )
