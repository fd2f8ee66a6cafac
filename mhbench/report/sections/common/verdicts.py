"""Verdicts as sentences, which claim no more than the tests do."""

from collections.abc import Collection, Iterable

import numpy as np

from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.prose import amount
from mhbench.stats.ranks import ranks
from mhbench.stats.verdicts import TIE, TOO_FEW, PairTest
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.numbers import in_text, numeral
from mhbench.words.wording import inline

SENTENCES = {
    "++": "report.beats",
    "+": "report.better_here",
    TIE: "report.ties",
    "−": "report.worse_here",
    "−−": "report.loses",
    TOO_FEW: "report.untested",
}
"""Of one method against several. Only those of a double sign may speak of significance."""
ANSWERS = {
    "++": "report.won",
    "+": "report.ahead_here",
    TIE: "report.drew",
    "−": "report.behind_here",
    "−−": "report.lost",
    TOO_FEW: "report.untried",
}
"""Of several methods against one baseline."""
WITHOUT_ROWS = {
    "report.better_here": "report.better",
    "report.worse_here": "report.worse",
    "report.ahead_here": "report.ahead",
    "report.behind_here": "report.behind",
}
"""Runs on a test function have no samples to speak of."""
MOST_SPANS = 4
"""Of more intervals, a sentence gives only the outermost ends."""


def winner(
    comparison: Comparison, words: Wording, short: bool = False, apart: Collection[str] = ()
) -> str:
    """Who has the best mean, and how that method fares against each of the others.

    The methods that stand `apart` have had their verdicts, and get none here.
    """
    first, *others = comparison.order
    value = amount(comparison.matrix[first].mean(), comparison.unit)
    values = {"metric": inline(comparison.label), "value": value, "problem": comparison.title}
    if not others:
        return words("report.alone", method=comparison.labels[first], **values)
    places = ranks(comparison.mean_losses[comparison.order].to_numpy())
    tops = [comparison.labels[name] for name in np.array(comparison.order)[places == places[0]]]
    if np.isinf(comparison.matrix[first].mean()):
        key = "report.all_infinite"
    else:
        key = "report.best_mean" if len(tops) == 1 else "report.best_shared"
    said = [words(key, methods=tops, **values)]
    others = [name for name in others if name not in apart]
    if others and all(comparison.compare(first, other).too_few for other in others):
        needed = max(comparison.needed(first, other) for other in others)
        said.append(words("report.too_few_runs", needed=needed))
    else:
        said += by_verdict(comparison, first, others, words, "" if short else "over")
    return words.join(said)


def by_verdict(
    comparison: Comparison, one: str, others: list[str], words: Wording, span: str = "over"
) -> list[str]:
    """A sentence for each verdict that one method has against others."""
    found = {comparison.labels[other]: comparison.compare(one, other) for other in others}
    return _sentences(comparison, found, SENTENCES, span, words, comparison.labels[one])


def _sentences(
    comparison: Comparison,
    found: dict[str, PairTest],
    sentences: dict[str, str],
    span: str,
    words: Wording,
    method: str,
) -> list[str]:
    """A sentence for each verdict, and after a tie how large a difference the data still allow.

    `span` says whose gain that interval is of: `over` the others, `for` them, or empty for none.
    """
    said = []
    for sign, name in sentences.items():
        if alike := {label: test for label, test in found.items() if test.verdict == sign}:
            key = name if comparison.on_rows else WITHOUT_ROWS.get(name, name)
            said.append(words(key, others=list(alike), one=method, base=method))
            if sign == TIE and span:
                said.append(allowed(comparison, alike, span, words, method))
    return said


def allowed(
    comparison: Comparison, found: dict[str, PairTest], span: str, words: Wording, method: str
) -> str:
    spans = spans_of({label: test.allowed for label, test in found.items()}, span, words)
    name = "report.allowed" if comparison.second_level else "report.allowed_median"
    level = footnotes.confidence(comparison.options)
    whose, metric = words(f"report.whose_{span}", method=method), inline(comparison.label)
    equal = [label for label, test in found.items() if test.ties == test.pairs]
    apart = [label for label, test in found.items() if np.prod(test.allowed) > 0]
    values = {"metric": metric, "level": level, "whose": whose}
    said = words(name, spans=spans, **values)
    if len(spans) > MOST_SPANS:
        ends = [end for test in found.values() for end in test.allowed if np.isfinite(end)]
        low, high = amount(min(ends), digits=3), amount(max(ends), digits=3)
        said = words("report.allowed_within", low=low, high=high, **values)
    return words.join(
        [
            words("report.always_equal", methods=[method, *equal]) if equal else "",
            said if spans else "",
            words("report.excludes_zero", methods=apart) if apart else "",
        ]
    )


def spans_of(ends: dict[str, tuple[float, float]], span: str, words: Wording) -> list[str]:
    return [
        words(
            f"report.span_{span}",
            method=label,
            low=in_text(numeral(low, 3)),
            high=in_text(numeral(high, 3)),
        )
        for label, (low, high) in ends.items()
        if np.isfinite(low - high) and (low or high)  # Scores that always tied give no interval.
    ]


def challenge(
    outcome: Outcome,
    base: MethodInfo,
    rivals: Iterable[MethodInfo],
    words: Wording,
    span: str = "for",
) -> str:
    """How each of these methods fares against a baseline, and whether any is shown to beat it."""
    found = {rival.label: outcome.compare(rival.name, base.name) for rival in rivals}
    said = _sentences(outcome, found, ANSWERS, span, words, base.label)
    verdicts = {test.verdict for test in found.values()}
    if outcome.second_level and len(verdicts) > 1 and not verdicts & {"++", TOO_FEW}:
        said.append(words("report.none_shown", base=base.label))
    return words.join(said)
