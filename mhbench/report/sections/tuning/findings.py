"""Whether a search does better than random draws, and whether its gain reaches the test rows."""

from collections.abc import Iterator

import numpy as np

from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.sections.common.prose import clauses
from mhbench.report.sections.common.verdicts import allowed, challenge
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.wording import inline

SETTLED, MOST_CURVES = 0.95, 6


def against_random(outcome: Outcome, words: Wording) -> Iterator[str]:
    searches = outcome.having("search")
    baselines = {method.name: outcome.baseline(method, "random") for method in searches}
    for base in outcome.having("random"):
        if rivals := [method for method in searches if baselines[method.name] is base]:
            said = (
                words("tuning.ask_random", base=base.label),
                challenge(outcome, base, rivals, words),
            )
            yield words.join(said)


def without_random(outcome: DatasetOutcome, words: Wording) -> str:
    labels = [method.label for method in _unmatched(outcome)]
    return words("tuning.no_random", methods=labels) if labels else ""


def advice(analysis: DatasetAnalysis, words: Wording) -> str:
    unmatched = [method for outcome in analysis.outcomes for method in _unmatched(outcome)]
    wanted = list(dict.fromkeys(method.baseline for method in unmatched))
    return words("tuning.add_random", baseline=wanted) if wanted else ""


def _unmatched(outcome: DatasetOutcome) -> list[MethodInfo]:
    """The searches that have no random search beside them."""
    searches = outcome.having("search") if outcome.target is None else []
    return [method for method in searches if not outcome.baseline(method, "random")]


def transfer(outcome: DatasetOutcome, words: Wording) -> str:
    """Whether the search that reached the lowest fitness also gained on the test rows."""
    searches = outcome.having("search")
    if not searches or outcome.target is not None or not outcome.metric.startswith("test_"):
        return ""
    fitness = {name: float(sample.mean()) for name, sample in outcome.samples("fitness").items()}
    if len({(outcome.criterion(each), *each.refinements) for each in searches}) > 1:
        return ""  # Fitnesses of different kinds cannot be compared.
    method = min(searches, key=lambda method: fitness[method.name])
    bases = (outcome.baseline(method, role) for role in ("untuned", "random"))
    base = next((each for each in bases if each and np.isfinite(fitness[each.name])), None)
    if base is None or not fitness[method.name] < fitness[base.name]:
        return ""
    found, means = outcome.compare(method.name, base.name), outcome.matrix.mean()
    if found.too_few:
        return ""
    change = words(
        "tuning.transfer" if len(searches) > 1 else "tuning.transfer_alone",
        method=method.label,
        base=base.label,
        fitness=fitness[method.name],
        base_fitness=fitness[base.name],
        metric=inline(outcome.label),
        value=float(means[method.name]),
        base_value=float(means[base.name]),
    )
    answers = {2: "tuning.reached_surely", 1: "tuning.reached_here", 0: "tuning.not_shown"}
    said = [change, words(answers.get(found.level, "tuning.reversed"))]
    if not found.level and outcome.order[0] not in (method.name, base.name):
        # The best method's intervals stand with its verdicts.
        said.append(allowed(outcome, {base.label: found}, "over", words, method.label))
    return words.join(said)


def settling(outcome: Outcome, words: Wording) -> str:
    """When each median curve had made nearly all of its fall."""
    counts, level = {}, []
    for name, curves in outcome.convergence.items():
        median = curves["median"][curves["median"] < min(outcome.ceiling, 1e300)]
        if len(median) and (fall := median.iloc[0] - median.iloc[-1]) > outcome.least_fall:
            is_near = median <= median.iloc[-1] + (1 - SETTLED) * fall
            counts[outcome.labels[name]] = int(is_near.idxmax())
        elif len(median) > 1:
            level.append(outcome.labels[name])
    shown = sorted(counts, key=counts.__getitem__)
    shown = [shown[0], shown[-1]] if len(shown) > MOST_CURVES else shown
    each = [words("tuning.after", count=counts[label], method=label) for label in shown]
    key = "tuning.settled" if len(shown) == len(counts) else "tuning.settled_between"
    said = words(key, share=f"{SETTLED:.0%}", counts=clauses(each, words)) if each else ""
    return words.join([said, words("tuning.level_curves", methods=level) if level else ""])
