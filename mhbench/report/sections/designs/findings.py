"""What a design search found, and how far that can be trusted."""

import numpy as np

from mhbench.designs.found import Found
from mhbench.designs.kept import ENDS, end_of
from mhbench.designs.problem import Values
from mhbench.report.analysis import designs
from mhbench.report.analysis.designs import AgainstRandom, interval_of
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.report.sections.designs.sentences import percent, typeset
from mhbench.words import Wording
from mhbench.words.numbers import in_text, numeral
from mhbench.words.wording import first_few

MOST_ROWS = 5


def answer(found: Found, words: Wording) -> list[str]:
    said = recommended(found, words), words("designs.to_be_tried"), far(found, words)
    return [words.join(said)]


def conclusions(found: Found, words: Wording) -> list[str]:
    said = front(found, words), recommended(found, words), best_real(found, words)
    return [*said, uncertain(found, words), far(found, words), words("designs.to_be_tried")]


def front(found: Found, words: Wording) -> str:
    if not found.has_front:
        return ""
    if len(found.values.x) == 1:
        return words("designs.no_conflict")
    values, spans = found.values, []
    for each in found.problem.objectives:
        name, unit = found.with_unit_apart(each.name)
        low, high = amount(values[each.name].min()), amount(values[each.name].max(), unit)
        spans.append(words("designs.span", name=name, low=low, high=high))
    return words("designs.front_spans", count=len(values.x), spans=clauses(spans, words))


def recommended(found: Found, words: Wording) -> str:
    said = []
    for name in _named(found):
        value = float(found.values[name][found.chosen])
        shown, unit = found.with_unit_apart(name)
        if ends := interval_of(found, name, found.chosen):
            interval = {"level": percent(found), "low": ends[0], "high": ends[1]}
            said.append(
                words("designs.predicted", name=shown, value=amount(value, unit), **interval)
            )
        else:
            said.append(_value(shown, value, unit, words))
    if len(found.values.x) == 1:
        return words("designs.best", values=clauses(said, words))
    weights = [
        words("designs.weight_of", name=found.shown(each.name), weight=f"{each.weight:.2f}")
        for each in found.problem.objectives
    ]
    return words("designs.compromise", weights=clauses(weights, words), values=clauses(said, words))


def _value(name: str, value: float, unit: str, words: Wording) -> str:
    # The sentence chooses between "an" and "a" as it would between singular and plural.
    vowels = int(name[0].lower() in "aeio")
    return words("designs.value", name=name, value=amount(value, unit), vowels=vowels)


def best_real(found: Found, words: Wording) -> str:
    if not found.real:
        return words("designs.no_whole_sample")
    if (best := found.best_real) is None:
        return words("designs.no_real")
    real = found.real.values
    named = {found.with_unit_apart(name): real[name][best] for name in _named(found)}
    values = [_value(name, value, unit, words) for (name, unit), value in named.items()]
    key = "designs.real_compromise" if found.has_front else "designs.real_best"
    said = words(
        key, count=len(real.x), row=int(found.real.rows[best]), values=clauses(values, words)
    )
    verdict = _dominated(found, words) if found.has_front else _gain(found, real, best, words)
    return words.join([said, verdict])


def _dominated(found: Found, words: Wording) -> str:
    assert found.real
    is_as_good = (found.real.values.losses <= found.values.losses[found.chosen]).all(axis=1)
    rows = first_few([*map(str, found.real.rows[is_as_good])], MOST_ROWS)
    return words("designs.dominated", rows=rows) if rows else ""


def _gain(found: Found, real: Values, best: int, words: Wording) -> str:
    (objective,) = found.problem.objectives
    if not (ends := interval_of(found, objective.name, found.chosen)):
        return ""
    if ends[0] <= (measured := real[objective.name][best]) <= ends[1]:
        return words("designs.gain_unclear")
    is_beaten = (measured < ends[0]) == objective.is_maximized
    return words("designs.gain_clear" if is_beaten else "designs.no_gain")


def at_ends(found: Found, words: Wording) -> str:
    """The free inputs that are within a hundredth of their range from one of its ends."""
    shares = {
        found.shown(each.name): (value - each.low) / (each.high - each.low)
        for each, value in zip(found.problem.inputs, found.values.x[found.chosen], strict=True)
        if each.is_free and not each.levels
    }
    ends = {
        "designs.at_low": [name for name, share in shares.items() if share <= 0.01],
        "designs.at_high": [name for name, share in shares.items() if share >= 0.99],
    }
    said = words.join(words(key, names=names) for key, names in ends.items() if names)
    return said or (words("designs.at_no_end") if shares else "")


def _named(found: Found) -> list[str]:
    """The objectives, and the predictions that a rule limits."""
    limited = {name for rule in found.problem.rules for name in rule.predictions}
    outputs = (name for each in found.problem.surrogates for name in each.kept.outputs)
    wanted = (n for n in outputs if limited & {n, *(end_of(end, n) for end in ENDS)})
    return list(dict.fromkeys([*(each.name for each in found.problem.objectives), *wanted]))


def uncertain(found: Found, words: Wording) -> str:
    rules = [typeset(rule.text, found) for rule in designs.uncertain_rules(found)]
    return words("designs.uncertain", rules=rules, level=percent(found)) if rules else ""


def advice(found: Found, words: Wording) -> list[str]:
    rules = designs.uncertain_rules(found)
    return [words("designs.use_an_end", target=rules[0].predictions[0])] if rules else []


def far(found: Found, words: Wording) -> str:
    is_far = designs.is_far(found)
    if is_far[found.chosen]:
        return words("designs.chosen_is_far")
    return words("designs.some_are_far", count=int(is_far.sum())) if is_far.any() else ""


def unseen(found: Found, words: Wording) -> str:
    key = "designs.some_unseen" if len(found.values.x) > 1 else "designs.unseen"
    return words.join(
        words(key, name=found.shown(name), count=count, low=low, high=high)
        for name, count, low, high in designs.unseen(found)
    )


def against_random(found: Found, words: Wording) -> str:
    if not (test := AgainstRandom.of(found)):
        return ""
    method, said = words.label(found.label), []
    if np.isfinite([*test.own, *test.random]).all():
        score = (
            words("designs.of_hypervolume") if found.has_front else found.shown(_named(found)[0])
        )
        means = {"own": float(test.own.mean()), "random": float(test.random.mean())}
        said.append(words("designs.means", method=method, score=score, **means))
    verdicts = {1: "designs.beat_random", 0: "designs.like_random", -1: "designs.behind_random"}
    key = "designs.too_few" if test.too_few else verdicts[test.sign]
    return words.join([*said, words(key, method=method, p=in_text(numeral(test.p, 3)))])


def limits(found: Found, words: Wording) -> str:
    has_intervals = any(each.kept.ends for each in found.problem.surrogates)
    intervals = words("designs.limit_intervals") if has_intervals else ""
    return words.join([words("designs.limit_untried"), intervals, words("designs.limit_causes")])
