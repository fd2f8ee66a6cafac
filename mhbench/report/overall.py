"""What a study shows as a whole: its opening verdict, and what holds across its problems."""

from collections import defaultdict
from collections.abc import Iterator

from mhbench.report import suite
from mhbench.report.analysis import Analysis
from mhbench.report.comparison import Ranking, Tally, countable, tally
from mhbench.report.findings import spans_of, winner
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording, in_text, numeral
from mhbench.stats.verdicts import TIE, TOO_FEW

BIASED = 10
"""Kudela's threshold for the geometric mean of shifted over unshifted errors."""


def answer(analysis: Analysis, words: Wording) -> list[str]:
    """The short verdict with which a report opens."""
    if analysis.ranking:
        return [words.join(_leader(each, words)) for each in analysis.rankings.values() if each]
    first = (each for each in analysis.highlighted if not each.problem.is_later_horizon)
    return [winner(outcome, words, short=True) for outcome in first]


def of_study(analysis: Analysis, words: Wording) -> list[str]:
    """What holds across the problems."""
    ranking, reference, noted = analysis.ranking, analysis.reference, words.tables
    label, own = analysis.labels[reference], words.of_functions
    found = [
        *(
            words("wrong_optimum", problem=name, optimum=f"{optimum:.12g}", lowest=f"{lowest:.12g}")
            for name, (optimum, lowest) in analysis.wrong_optima.items()
        ),
        *(
            words.join([of_ranking(each, words), footnotes.left_out(each, noted)])
            for each in filter(None, analysis.rankings.values())
        ),
        *suite.tallies(analysis, own),
        suite.infeasible(analysis.outcomes, own),
        suite.other_budgets(analysis.outcomes, own),
        footnotes.stand_ins([*analysis.wholes, ranking], reference, label, noted),
        _random_across(analysis, words),
        *_ablations_across(analysis, words),
        _centre_bias(analysis, words),
    ]
    return list(filter(None, found))


def _leader(ranking: Ranking, words: Wording) -> list[str]:
    mean_ranks, differ = ranking.mean_ranks, ranking.friedman.p < ranking.options.alpha
    tops = [ranking.labels[name] for name, rank in mean_ranks.items() if rank == mean_ranks.min()]
    return [
        words(
            "best_rank" if len(tops) == 1 else "best_rank_shared",
            count=len(ranking.ranks),
            problems=ranking.problems,
            methods=tops,
            rank=f"{mean_ranks.min():.2f}",
        ),
        words(
            "friedman_differ" if differ else "friedman_same",
            p=in_text(numeral(ranking.friedman.p, 3)),
        ),
    ]


def of_ranking(ranking: Ranking, words: Wording) -> str:
    mean_ranks, problems, said = (
        ranking.mean_ranks,
        ranking.problems,
        _leader(ranking, words),
    )
    (first, *others), reference = mean_ranks.index, ranking.reference
    differ = ranking.friedman.p < ranking.options.alpha
    if ranking.too_few(reference):
        said.append(words("too_few_problems", problems=problems, needed=ranking.needed(reference)))
        return words.join(said)
    if differ and first != reference:
        said += _across(ranking, first, [name for name in others if name != reference], words)
    rivals = [name for name in mean_ranks.index if name != reference]
    return words.join([*said, *_across(ranking, reference, rivals, words)])


def _across(ranking: Ranking, one: str, others: list[str], words: Wording) -> Iterator[str]:
    """A sentence for each verdict that one method has across the problems."""
    labels, problems = ranking.labels, ranking.problems
    for sign, name in {"+": "better", TIE: "ties", "−": "worse", TOO_FEW: "untested"}.items():
        alike = {labels[other]: other for other in others if ranking.verdict(one, other) == sign}
        if alike:
            yield words(f"{name}_across", one=labels[one], others=list(alike), problems=problems)
        if sign == TIE and (
            spans := spans_of({k: ranking.allowed(one, o) for k, o in alike.items()}, "over", words)
        ):
            level = footnotes.confidence(ranking.options)
            yield words("allowed_across", spans=spans, level=level)


def _random_across(analysis: Analysis, words: Wording) -> str:
    """On how many problems each search does better than random draws."""
    outcomes, ending = countable(analysis.ranked)
    tallies: dict[str, list[Tally]] = defaultdict(list)
    for outcome in outcomes:
        for method in outcome.having("search"):
            if base := outcome.baseline(method, "random"):
                tallies[method.label].append(tally([outcome], method.name, base.name))
    counts = [
        words("count", method=label, wins=sum(each.wins for each in found), of=tested)
        for label, found in tallies.items()
        if (tested := sum(map(sum, found)))
    ]
    if len(outcomes) < 2 or not counts:
        return ""
    return words(f"random_across{ending}", counts=counts, problems=words.tables(analysis.noun))


def _ablations_across(analysis: Analysis, words: Wording) -> Iterator[str]:
    """On how many problems an improved method does better than each variant, and worse."""
    outcomes, ending = countable(analysis.ranked)
    for full in analysis.results.methods if len(outcomes) > 1 else ():
        said = []
        for name in full.ablations:
            if any(found := tally(outcomes, full.name, name)):
                pair = {"one": full.label, "other": analysis.labels[name]}
                said.append(words(f"tally{ending}", of=sum(found), **pair, **found._asdict()))
        if said:
            yield words.join([words("ask_ablation", method=full.label), *said])


def _centre_bias(analysis: Analysis, words: Wording) -> str:
    if analysis.shift_ratios.empty:
        return ""
    biased = [
        f"{analysis.labels[name]} ({in_text(numeral(ratio, 3))})"
        for name, ratio in analysis.centre_bias.items()
        if ratio > BIASED
    ]
    finding = words("biased", methods=biased) if biased else words("unbiased")
    return words.join([finding, words("ranked_shifted") if biased else ""])
