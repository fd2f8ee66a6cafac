"""How an improved method fares against the variants that lack an improvement."""

from collections.abc import Iterator

from mhbench.report.analysis.comparison import Tally, countable, tally
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.sections.common.verdicts import by_verdict
from mhbench.words import Wording


def ablations(outcome: Outcome, words: Wording, span: str = "over") -> Iterator[str]:
    """`span` is as in `by_verdict`."""
    for full in outcome.methods:
        if variants := [name for name in full.ablations if name in outcome.labels]:
            said = by_verdict(outcome, full.name, variants, words, span)
            yield words.join([words("variants.ask_ablation", method=full.label), *said])


def ablations_across(analysis: Analysis[Outcome], words: Wording) -> Iterator[str]:
    """On how many problems an improved method does better than each variant, and worse."""
    outcomes, by_double_signs = countable(analysis.ranked)
    for full in analysis.results.methods if len(outcomes) > 1 else ():
        alike: dict[Tally, list[str]] = {}
        for name in full.ablations:
            if any(found := tally(outcomes, full.name, name)):
                alike.setdefault(found, []).append(analysis.labels[name])
        said = []
        for found, others in alike.items():
            key = "variants.tally_surely" if by_double_signs else _tally_key(found)
            counts = {"of": sum(found), **found._asdict()}
            said.append(words(key, one=full.label, other=others, **counts))
        if said:
            yield words.join([words("variants.ask_ablation", method=full.label), *said])


def _tally_key(found: Tally) -> str:
    if found.losses:
        return "variants.tally"
    return "variants.tally_ahead" if found.wins else "variants.no_difference"
