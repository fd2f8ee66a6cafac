"""What is said of test functions alone: tallies, budgets, infeasible runs and centre bias."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from mhbench.report.analysis.comparison import labels_of, tally
from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome, by_dimension
from mhbench.report.analysis.optima import SOLVED
from mhbench.report.parts.cells import Number
from mhbench.report.parts.table import Table
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import rank_cells
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.words import Wording
from mhbench.words.wording import inline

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
            yield words("functions.tally", one=labels[reference], problems=problems, counts=said)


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
    rules = dict.fromkeys(f"{allowed // dim}D" for _, dim, _, allowed in _departures(outcomes))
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
        words("functions.factor_for", method=analysis.labels[name], factor=amount(ratio, digits=3))
        for name, ratio in analysis.centre_bias.items()
        if ratio > BIASED
    ]
    if not biased:
        return words("functions.unbiased")
    return words.join(
        [
            words("functions.biased", methods=clauses(biased, words)),
            words("functions.ranked_shifted"),
        ]
    )


def still_falling(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    """On how many functions each median curve fell by a hundredth in the budget's last tenth."""
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        for name, curves in outcome.convergence.items():
            heights = curves["median"] - (outcome.optimum or 0)
            late = heights[heights.index >= 0.9 * heights.index[-1]]
            is_falling = late.iloc[0] - late.iloc[-1] > max(0.01 * abs(late.iloc[0]), SOLVED)
            counts[outcome.labels[name]] += bool(is_falling)
    alike: dict[int, list[str]] = {}
    for label, count in counts.most_common():
        alike.setdefault(count, []).append(label)
    level = alike.pop(0, [])
    each = [
        words("functions.count_for", count=count, of=len(outcomes), methods=labels)
        for count, labels in alike.items()
    ]
    said = words("functions.still_falling", counts=each)
    settled = words("functions.none_falling", methods=level) if level else ""
    return words.join([said if each else "", settled])


def steadiest(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    """Of the problems where the boxes show every run."""
    counts: Counter[str] = Counter()
    outcomes = [each for each in outcomes if not _has_infeasible(each)]
    for outcome in outcomes:
        spans = outcome.matrix.quantile([0.25, 0.75]).diff().iloc[1]
        least = spans.index[spans == spans.min()]
        if len(least) == 1 and len(spans) > 1:
            counts[outcome.labels[least[0]]] += 1
    tops, most = _most_often(counts)
    return words("functions.steadiest", methods=tops, count=most, of=len(outcomes)) if tops else ""


def _most_often(counts: Counter[str]) -> tuple[list[str], int]:
    most = max(counts.values(), default=0)
    return [label for label, count in counts.items() if count == most], most


def leaders(table: Table | None, words: Wording) -> str:
    """Who has the best mean rank in each row of the table of types."""
    if not table:
        return ""
    kinds: dict[tuple[str, ...], list[str]] = {}
    for kind, _, *cells in table.rows:
        pairs = zip(table.header[2:], cells, strict=True)
        tops = [label for label, cell in pairs if isinstance(cell, Number) and cell.bold]
        kinds.setdefault(tuple(tops), []).append(inline(str(kind)))
    return words.join(
        words("functions.leader_on", methods=list(k), kind=v) for k, v in kinds.items() if k
    )


def leaders_by_dimension(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    dims: dict[tuple[str, ...], list[str]] = {}
    varied = [each for each in outcomes if each.about.family]
    labels = labels_of(varied)
    if len(labels) < 2:
        return ""
    for dim, alike in by_dimension(varied).items():
        pairs = zip(labels.values(), rank_cells(alike, labels), strict=True)
        tops = tuple(label for label, cell in pairs if cell.bold)
        dims.setdefault(tops, []).append(str(dim))
    said = [words("functions.leader_in", methods=list(k), dims=v) for k, v in dims.items() if k]
    is_partial = said and len(varied) < len(outcomes)
    return words.join([*said, words("functions.fixed_left_out") if is_partial else ""])


def lowest_means(outcomes: Sequence[FunctionOutcome], words: Wording) -> str:
    """Over the feasible runs, as in the table of values."""
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        means = {name: each.mean() for name, each in outcome.feasible_values.items()}
        least = [name for name, mean in means.items() if mean == min(means.values())]
        counts.update(outcome.labels[name] for name in least if len(means) > 1)
    tops, most = _most_often(counts)
    key = "functions.lowest_everywhere" if most == len(outcomes) else "functions.lowest_means"
    caveat = words("functions.means_of_feasible") if any(map(_has_infeasible, outcomes)) else ""
    said = words(key, methods=tops, count=most, of=len(outcomes))
    return words.join([said, caveat]) if tops else ""


def _has_infeasible(outcome: FunctionOutcome) -> bool:
    return bool((outcome.matrix == math.inf).to_numpy().any())


def best_design(outcome: FunctionOutcome, words: Wording) -> str:
    if not (values := {outcome.labels[n]: own.min() for n, own in outcome.feasible_values.items()}):
        return ""
    shown = {label: amount(value, digits=7) for label, value in values.items()}
    best = amount(min(values.values()), digits=7)
    tops = [label for label, value in shown.items() if value == best]
    said = words("functions.best_design", methods=tops, value=best, problem=outcome.title)
    known = "" if outcome.optimum is None else amount(outcome.optimum, digits=7)
    return words.join([said, words("functions.best_known", value=known) if known else ""])


def own_times(table: Table | None, words: Wording) -> str:
    if not table or len(table.rows) < 2:
        return ""
    rows = table.select("report.method", "functions.own_time").rows
    times = sorted((time.value, str(label)) for label, time in rows if isinstance(time, Number))
    (least, quickest), (most, slowest) = times[0], times[-1]
    values = {"least": amount(least, digits=3), "most": amount(most, digits=3)}
    return words("functions.own_times", quickest=quickest, slowest=slowest, **values)
