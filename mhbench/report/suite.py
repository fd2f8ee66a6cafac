"""What is said of test functions alone: tallies, competitions' budgets and infeasible runs."""

from collections.abc import Iterator, Sequence

from mhbench.report.analysis import Analysis, by_dimension
from mhbench.report.comparison import problems_of, tally
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording


def tallies(analysis: Analysis, words: Wording) -> Iterator[str]:
    reference, labels = analysis.reference, analysis.labels
    variants = next(m.ablations for m in analysis.results.methods if m.name == reference)
    for dim, outcomes in by_dimension(analysis.standing).items():
        if analysis.noun == "functions" and len(outcomes) > 1:
            rivals = [name for name in labels if name != reference and name not in variants]
            found = {labels[name]: tally(outcomes, reference, name) for name in rivals}
            said = [words("against", other=k, **n._asdict()) for k, n in found.items() if any(n)]
            if said:
                problems = problems_of("functions", dim, words.lang)
                counts = words("semicolon").join(said)
                yield words("tally", one=labels[reference], problems=problems, counts=counts)


def infeasible(outcomes: Sequence[Outcome], words: Wording) -> str:
    said = []
    for outcome in outcomes:
        runs = outcome.samples("feasible") if outcome.problem.about.is_constrained else {}
        short = [
            words("of_runs", method=outcome.labels[name], count=int(sum(each == 0)), runs=len(each))
            for name, each in runs.items()
            if any(each == 0)
        ]
        said += [words("infeasible_on", problem=outcome.title, methods=short)] if short else []
    return words.join([*said, words("infeasible") if said else ""])


def other_budgets(outcomes: Sequence[Outcome], words: Wording) -> str:
    """Where the budget is not that of the suite's competition."""
    return words.join(
        words("other_budget", suite=suite, dim=dim, budget=f"{used:,}", allowed=f"{allowed:,}")
        for suite, dim, used, allowed in _departures(outcomes)
    )


def budget_advice(outcomes: Sequence[Outcome], words: Wording) -> str:
    rules = {f"{allowed // (dim or 1)}D": None for _, dim, _, allowed in _departures(outcomes)}
    return words("use_budget", budgets=list(rules)) if rules else ""


def _departures(outcomes: Sequence[Outcome]) -> list[tuple[str, int | None, int, int]]:
    found = (
        (each.problem.about.suite, each.problem.dim, used, allowed)
        for each in outcomes
        if (allowed := each.problem.about.competition_budget)
        and (used := each.methods[0].budget or allowed) != allowed
    )
    return list(dict.fromkeys(found))
