"""What holds across the problems."""

from collections import defaultdict
from collections.abc import Iterator

from mhbench.report.analysis.comparison import Tally, countable, tally
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import Ranking
from mhbench.report.analysis.study import Analysis
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.verdicts import spans_of
from mhbench.stats.verdicts import TIE, TOO_FEW
from mhbench.words import Wording
from mhbench.words.numbers import in_text, numeral

ACROSS = {
    "+": "ranking.better_across",
    TIE: "ranking.ties_across",
    "−": "ranking.worse_across",
    TOO_FEW: "ranking.untested_across",
}


def of_ranking(ranking: Ranking, words: Wording) -> str:
    return words.join([verdicts(ranking, words), footnotes.left_out(ranking, words)])


def verdicts(ranking: Ranking, words: Wording, with_sizes: bool = True) -> str:
    """Who leads, and how the leader and the reference fare against the others."""
    said, problems = [leader(ranking, words)], footnotes.problems_of(ranking.scope, words)
    (first, *others), reference = ranking.mean_ranks.index, ranking.reference
    if ranking.too_few(reference):
        needed = ranking.needed(reference)
        named = {"count": len(ranking.ranks), "reference": ranking.labels[reference]}
        said.append(words("ranking.too_few_to_rank", problems=problems, needed=needed, **named))
        return words.join(said)
    if ranking.friedman.p < ranking.options.alpha and first != reference:
        said += _across(
            ranking, first, [name for name in others if name != reference], words, with_sizes
        )
    rivals = [name for name in ranking.mean_ranks.index if name != reference]
    return words.join([*said, *_across(ranking, reference, rivals, words, with_sizes)])


def leader(ranking: Ranking, words: Wording) -> str:
    mean_ranks, differ = ranking.mean_ranks, ranking.friedman.p < ranking.options.alpha
    tops = [ranking.labels[name] for name, rank in mean_ranks.items() if rank == mean_ranks.min()]
    best = words(
        "ranking.best_rank" if len(tops) == 1 else "ranking.best_rank_shared",
        count=len(ranking.ranks),
        problems=footnotes.problems_of(ranking.scope, words),
        methods=tops,
        rank=f"{mean_ranks.min():.2f}",
    )
    p = friedman_p(ranking)
    return words.join(
        [best, words("ranking.friedman_differ" if differ else "ranking.friedman_same", p=p)]
    )


def friedman_p(ranking: Ranking) -> str:
    """With its sign, since the least p of a permutation test is only a bound."""
    sign = "≤" if ranking.friedman.is_bound else "="
    return f"{sign} {in_text(numeral(ranking.friedman.p, 3))}"


def _across(
    ranking: Ranking, one: str, others: list[str], words: Wording, with_sizes: bool
) -> Iterator[str]:
    """A sentence for each verdict that one method has across the problems."""
    labels, problems = ranking.labels, footnotes.problems_of(ranking.scope, words)
    for sign, key in ACROSS.items():
        alike = {labels[other]: other for other in others if ranking.verdict(one, other) == sign}
        if alike:
            yield words(key, one=labels[one], others=list(alike), problems=problems)
        if sign == TIE and with_sizes:
            ends = {label: ranking.allowed(one, other) for label, other in alike.items()}
            if spans := spans_of(ends, "over", words):
                level = footnotes.confidence(ranking.options)
                yield words("ranking.allowed_across", spans=spans, level=level)


def stand_ins(analysis: Analysis[Outcome], words: Wording) -> str:
    subjects, reference = [*analysis.per_problem, analysis.ranking], analysis.reference
    return footnotes.stand_ins(subjects, reference, analysis.labels[reference], words)


def against_random(analysis: Analysis[Outcome], words: Wording) -> str:
    """On how many problems each search does better than random draws."""
    outcomes, by_double_signs = countable(analysis.ranked)
    tallies: dict[str, list[Tally]] = defaultdict(list)
    for outcome in outcomes:
        for method in outcome.having("search"):
            if base := outcome.baseline(method, "random"):
                tallies[method.label].append(tally([outcome], method.name, base.name))
    counts = [
        words("ranking.wins_of", method=label, wins=sum(each.wins for each in found), of=tested)
        for label, found in tallies.items()
        if (tested := sum(map(sum, found)))
    ]
    if len(outcomes) < 2 or not counts:
        return ""
    key = "ranking.random_across_surely" if by_double_signs else "ranking.random_across"
    return words(key, counts=counts, problems=footnotes.all_problems(analysis, words))
