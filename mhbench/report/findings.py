"""What the numbers show, in sentences that claim no more than the tests do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from mhbench.report.analysis import Analysis, Outcome
from mhbench.report.comparison import Comparison, Ranking
from mhbench.report.explained import attempt
from mhbench.report.names import inline
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording, in_text, numeral
from mhbench.stats.ranks import ranks
from mhbench.stats.significance import pairs_needed
from mhbench.stats.verdicts import TIE, TOO_FEW, PairTest
from mhbench.study.results import MethodInfo
from mhbench.words import has

BIASED = 10
"""Kudela's threshold for the geometric mean of shifted over unshifted errors."""

SENTENCES = {
    "++": "beats",
    "+": "better_here",
    TIE: "ties",
    "−": "worse_here",
    "−−": "loses",
    TOO_FEW: "untested",
}
"""Only those of a double sign may speak of significance."""
ANSWERS = {
    "++": "won",
    "+": "ahead_here",
    TIE: "drew",
    "−": "behind_here",
    "−−": "lost",
    TOO_FEW: "untried",
}


def answer(analysis: Analysis, words: Wording) -> list[str]:
    """The short verdict with which a report opens."""
    if analysis.ranking:
        return [words.join(_leader(analysis.ranking, words))]
    first = (each for each in analysis.highlighted if not each.problem.is_later_horizon)
    return [winner(outcome, words, short=True) for outcome in first]


def advice(analysis: Analysis, words: Wording) -> list[str]:
    """What the study lacks, and what to type for it. None of this belongs in a paper."""
    unmatched = [method for outcome in analysis.wholes for method in _unmatched(outcome)]
    alone = [m.label for m in analysis.results.methods if m.decomposition and not m.undecomposed]
    wanted = list(dict.fromkeys(method.baseline for method in unmatched))
    said = [words("add_random", baseline=wanted) if wanted else ""]
    said.append(words("add_plain", methods=alone) if alone else "")
    for outcome in analysis.outcomes:
        if isinstance(why := attempt(outcome)[1], str):
            method = outcome.labels[outcome.explained]
            said.append(words("unexplained", method=method, problem=outcome.title, why=why))
    return list(filter(None, said))


def of_study(analysis: Analysis, words: Wording) -> list[str]:
    """What holds across the problems."""
    ranking, reference, noted = analysis.ranking, analysis.reference, words.tables
    ranked, label = of_ranking(ranking, words) if ranking else "", analysis.labels[reference]
    found = [
        *(
            words("wrong_optimum", problem=name, optimum=f"{optimum:.12g}", lowest=f"{lowest:.12g}")
            for name, (optimum, lowest) in analysis.wrong_optima.items()
        ),
        words.join([ranked, footnotes.left_out(ranking, noted)]),
        footnotes.stand_ins([*analysis.wholes, ranking], reference, label, noted),
        _random_across(analysis, words),
        *_ablations_across(analysis, words),
        _centre_bias(analysis, words),
    ]
    return list(filter(None, found))


def of_outcome(outcome: Outcome, words: Wording) -> list[str]:
    found = [words.join([winner(outcome, words), _best_search(outcome, words)])]
    found += [*_against_naive(outcome, words), *_against_random(outcome, words)]
    found += [_decompositions(outcome, words), _transfer(outcome, words)]
    found += [*_ablations(outcome, words), footnotes.conditional(outcome, words.tables)]
    if outcome.declined:
        asked = inline(words.metric(outcome.declined))
        found.append(words("declined", asked=asked, metric=inline(outcome.label)))
    return list(filter(None, found))


def winner(comparison: Comparison, words: Wording, short: bool = False) -> str:
    """Who has the best mean, and how that method fares against each of the others."""
    first, *others = comparison.order
    values = {"metric": inline(comparison.label), "value": float(comparison.matrix[first].mean())}
    values["problem"] = comparison.title
    if not others:
        return words("alone", method=comparison.labels[first], **values)
    places = ranks(comparison.mean_losses[comparison.order].to_numpy())
    tops = [comparison.labels[name] for name in np.array(comparison.order)[places == places[0]]]
    said = [words("best" if len(tops) == 1 else "best_shared", methods=tops, **values)]
    if all(comparison.compare(first, other).too_few for other in others):
        needed = pairs_needed(comparison.pairs, comparison.options.alpha)
        said.append(words("too_few_runs", needed=needed))
    else:
        said += _by_verdict(comparison, first, others, words, "" if short else "over")
    return words.join(said)


def _by_verdict(
    comparison: Comparison, one: str, others: list[str], words: Wording, span: str = "over"
) -> list[str]:
    """A sentence for each verdict that one method has against others."""
    found = {comparison.labels[other]: comparison.compare(one, other) for other in others}
    return _sentences(comparison, found, SENTENCES, span, words, one=comparison.labels[one])


def _sentences(
    comparison: Comparison,
    found: dict[str, PairTest],
    sentences: dict[str, str],
    span: str,
    words: Wording,
    **values: str,
) -> list[str]:
    """The labels that share each verdict. After a tie comes what the data still allow."""
    said = []
    for sign, name in sentences.items():
        if alike := {label: test for label, test in found.items() if test.verdict == sign}:
            key = name if comparison.on_rows else name.removesuffix("_here")
            said.append(words(key, others=list(alike), **values))
            if sign == TIE and span:
                said.append(_allowed(comparison, alike, span, words, *values.values()))
    return said


def _allowed(
    comparison: Comparison, found: dict[str, PairTest], span: str, words: Wording, method: str
) -> str:
    spans = _spans({label: test.allowed for label, test in found.items()}, span, words)
    name = "allowed" if comparison.second_level else "allowed_median"
    level = footnotes.confidence(comparison.options)
    whose, metric = words(f"whose_{span}", method=method), inline(comparison.label)
    return words(name, spans=spans, metric=metric, level=level, whose=whose) if spans else ""


def _spans(ends: dict[str, tuple[float, float]], span: str, words: Wording) -> list[str]:
    return [
        words(span, method=label, low=in_text(numeral(low, 3)), high=in_text(numeral(high, 3)))
        for label, (low, high) in ends.items()
        if np.isfinite(low - high) and (low or high)  # scores that always tied bound nothing
    ]


def _best_search(outcome: Outcome, words: Wording) -> str:
    """Where the winner is outside the equal budget, the best of those within it."""
    searches = {method.name for method in outcome.having("search", "random")}
    within = [name for name in outcome.order if name in searches]
    if len(within) < 2 or outcome.order[0] in searches:
        return ""
    first, *others = within
    tested = [other for other in others if not outcome.compare(first, other).too_few]
    opening = words("best_search", method=outcome.labels[first], value=outcome.matrix[first].mean())
    return words.join([opening, *_by_verdict(outcome, first, tested, words)])


def _challenge(
    outcome: Outcome, base: MethodInfo, rivals: Iterable[MethodInfo], words: Wording
) -> str:
    """How each of these methods fares against a baseline, and whether any is shown to beat it."""
    found = {rival.label: outcome.compare(rival.name, base.name) for rival in rivals}
    said = _sentences(outcome, found, ANSWERS, "for", words, base=base.label)
    verdicts = {test.verdict for test in found.values()}
    unshown = outcome.second_level and verdicts and not verdicts & {"++", TOO_FEW}
    concluded = unshown and len(verdicts) > 1
    return words.join([*said, words("none_shown", base=base.label) if concluded else ""])


def _against_random(outcome: Outcome, words: Wording) -> Iterator[str]:
    searches = outcome.having("search")
    baselines = {method.name: outcome.baseline(method, "random") for method in searches}
    for base in outcome.having("random"):
        if rivals := [method for method in searches if baselines[method.name] is base]:
            said = words("ask_random", base=base.label), _challenge(outcome, base, rivals, words)
            yield words.join(said)
    if unmatched := _unmatched(outcome):
        yield words("no_random", methods=[method.label for method in unmatched])


def _unmatched(outcome: Outcome) -> list[MethodInfo]:
    """The searches on a dataset that have no random search beside them."""
    searches = outcome.having("search") if outcome.problem.data and outcome.target is None else []
    return [method for method in searches if not outcome.baseline(method, "random")]


def _against_naive(outcome: Outcome, words: Wording) -> Iterator[str]:
    for base in outcome.methods:
        if base.naive and (rivals := [method for method in outcome.methods if not method.naive]):
            opening = words(f"ask_{base.model}") if has(f"findings.ask_{base.model}") else ""
            yield words.join([opening, _challenge(outcome, base, rivals, words)])


def _decompositions(outcome: Outcome, words: Wording) -> str:
    said = []
    for method in outcome.methods:
        if (plain := method.undecomposed) in outcome.labels:
            said += _by_verdict(outcome, method.name, [str(plain)], words)
    return words.join([words("ask_decomposition"), *said]) if said else ""


def _ablations(outcome: Outcome, words: Wording) -> Iterator[str]:
    for full in outcome.methods:
        if variants := [name for name in full.ablations if name in outcome.labels]:
            said = _by_verdict(outcome, full.name, variants, words)
            yield words.join([words("ask_ablation", method=full.label), *said])


def _transfer(outcome: Outcome, words: Wording) -> str:
    """Whether the search that reached the lowest fitness also gained on the test rows."""
    searches = outcome.having("search")
    if not searches or outcome.target is not None or not outcome.metric.startswith("test_"):
        return ""
    fitness = {name: float(sample.mean()) for name, sample in outcome.samples("fitness").items()}
    if len({(outcome.criterion(each), *each.refinements) for each in searches}) > 1:
        return ""  # fitnesses of different kinds have no order
    method = min(searches, key=lambda method: fitness[method.name])
    bases = (outcome.baseline(method, role) for role in ("untuned", "random"))
    base = next((each for each in bases if each and np.isfinite(fitness[each.name])), None)
    if base is None or not fitness[method.name] < fitness[base.name]:
        return ""
    found, means = outcome.compare(method.name, base.name), outcome.matrix.mean()
    change = words(
        "transfer",
        method=method.label,
        base=base.label,
        fitness=fitness[method.name],
        base_fitness=fitness[base.name],
        metric=inline(outcome.label),
        value=float(means[method.name]),
        base_value=float(means[base.name]),
    )
    if found.too_few:
        return ""
    answer = {2: "reached_surely", 1: "reached", 0: "not_shown"}.get(found.level, "reversed")
    allowed = (
        "" if found.level else _allowed(outcome, {base.label: found}, "over", words, method.label)
    )
    return words.join([change, words(answer), allowed])


def _leader(ranking: Ranking, words: Wording) -> list[str]:
    mean_ranks, differ = ranking.mean_ranks, ranking.friedman.p < ranking.options.alpha
    tops = [ranking.labels[name] for name, rank in mean_ranks.items() if rank == mean_ranks.min()]
    return [
        words(
            "best_rank" if len(tops) == 1 else "best_rank_shared",
            count=len(ranking.ranks),
            problems=words.tables(ranking.slug),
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
        words.tables(ranking.slug),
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
    labels, problems = ranking.labels, words.tables(ranking.slug)
    for sign, name in {"+": "better", TIE: "ties", "−": "worse", TOO_FEW: "untested"}.items():
        alike = {labels[other]: other for other in others if ranking.verdict(one, other) == sign}
        if alike:
            yield words(f"{name}_across", one=labels[one], others=list(alike), problems=problems)
        if sign == TIE and (
            spans := _spans({k: ranking.allowed(one, o) for k, o in alike.items()}, "over", words)
        ):
            level = footnotes.confidence(ranking.options)
            yield words("allowed_across", spans=spans, level=level)


def _wins(outcomes: list[Outcome], one: str, other: str) -> list[int]:
    """1, 0 or −1 for each problem with enough runs. Where a sign can be double, it must be."""
    both = [outcome for outcome in outcomes if {one, other} <= outcome.labels.keys()]
    found = [outcome.compare(one, other) for outcome in both]
    return [int(test.level / (2 if test.expected else 1)) for test in found if not test.too_few]


def _counted(analysis: Analysis) -> tuple[list[Outcome], str]:
    """The problems to count verdicts on, and the ending of the names of those sentences."""
    doubled = [outcome for outcome in analysis.ranked if outcome.second_level]
    return (doubled, "_surely") if doubled else (analysis.ranked, "")


def _random_across(analysis: Analysis, words: Wording) -> str:
    """On how many problems each search does better than random draws."""
    outcomes, ending = _counted(analysis)
    wins: dict[str, list[int]] = defaultdict(list)
    for outcome in outcomes:
        for method in outcome.having("search"):
            if base := outcome.baseline(method, "random"):
                wins[method.label] += _wins([outcome], method.name, base.name)
    counts = [words("count", method=m, wins=w.count(1), of=len(w)) for m, w in wins.items() if w]
    if len(outcomes) < 2 or not counts:
        return ""
    return words(f"random_across{ending}", counts=counts, problems=words.tables(analysis.noun))


def _ablations_across(analysis: Analysis, words: Wording) -> Iterator[str]:
    """On how many problems an improved method does better than each variant, and worse."""
    outcomes, ending = _counted(analysis)
    for full in analysis.results.methods if len(outcomes) > 1 else ():
        said = []
        for name in full.ablations:
            if wins := _wins(outcomes, full.name, name):
                counts = {"wins": wins.count(1), "losses": wins.count(-1), "of": len(wins)}
                other = analysis.labels[name]
                said.append(words(f"tally{ending}", one=full.label, other=other, **counts))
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
