"""Who did best on one problem."""

import numpy as np
import pandas as pd

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.names import SIDES
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.sections.common.baselines import against_baseline
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.common.verdicts import by_verdict, winner
from mhbench.words import Wording
from mhbench.words.wording import inline

MOST_PAIRS = 3


def opening(outcome: Outcome, words: Wording) -> str:
    said = verdict(outcome, words), _best_search(outcome, words), _drifting(outcome, words)
    return words.join(said)


def verdict(outcome: Outcome, words: Wording, short: bool = False) -> str:
    """A forecast is first held against the best baseline."""
    first = against_baseline(outcome, words, short)
    apart = [method.name for method in outcome.methods if method.naive and first]
    if outcome.order[0] in apart:
        return words.join([first, words("accuracy.baseline_best")])
    return words.join([first, winner(outcome, words, short, apart)])


def declined(outcome: Outcome, words: Wording) -> str:
    """Where the metric that was asked for could not be tested."""
    if not outcome.declined:
        return ""
    asked = inline(words.metric(outcome.declined))
    return words("accuracy.declined", asked=asked, metric=inline(outcome.label))


def _best_search(outcome: Outcome, words: Wording) -> str:
    """Where the winner is outside the equal budget, the best of those within it."""
    searches = {method.name for method in outcome.having("search", "random")}
    within = [name for name in outcome.order if name in searches]
    if len(within) < 2 or outcome.order[0] in searches:
        return ""
    (first, *others), means = within, outcome.matrix.mean()
    tested = [other for other in others if not outcome.compare(first, other).too_few]
    best = words(
        "accuracy.best_search",
        methods=[outcome.labels[name] for name in _level_with(means[within], means[first])],
        value=amount(means[first], outcome.unit),
    )
    return words.join([best, *by_verdict(outcome, first, tested, words)])


def _level_with(values: pd.Series, value: float) -> list[str]:
    return values.index[np.isclose(values, value, rtol=1e-9, atol=0)].tolist()


def _drifting(outcome: Outcome, words: Wording) -> str:
    """Why some pairs of forecasts cannot have a double sign."""
    labels, pairs = outcome.labels, outcome.drifting
    named = [words("accuracy.pair", one=labels[one], other=labels[other]) for one, other in pairs]
    if len(pairs) > MOST_PAIRS:
        key = "accuracy.every_pair" if len(pairs) == outcome.pairs else "accuracy.many_pairs"
        named = [words(key, count=len(pairs), of=outcome.pairs)]
    return words("accuracy.drifting", pairs=named) if pairs else ""


def fit(outcome: DatasetOutcome, words: Wording) -> str:
    """The best method's score on its training rows, beside that on its test rows."""
    best, key = outcome.order[0], outcome.metric.partition("_")[2]
    train, test = (outcome.samples(f"{side}_{key}")[best].mean() for side in SIDES)
    values = {"train": amount(train, outcome.unit), "test": amount(test, outcome.unit)}
    metric = inline(words.metric(key))
    said = words("accuracy.fit", method=outcome.labels[best], metric=metric, **values)
    is_odd = outcome.data.schema.is_framed and outcome.best == "lowest" and train > test
    return words.join([said, words("accuracy.early_forecasts") if is_odd else ""])


def spread(outcome: Outcome, words: Wording) -> str:
    """Among the methods whose runs differ."""
    spreads = outcome.matrix.std().rename(outcome.labels)
    spreads = spreads[spreads > 1e-12 * outcome.matrix.abs().max(axis=None)].sort_values()
    if len(_level_with(spreads, spreads.min())) == len(spreads):
        return ""
    least, most = spreads.iloc[[0, -1]]
    steadiest, wildest = _level_with(spreads, least), _level_with(spreads, most)
    values = {"least": amount(least, outcome.unit, 3), "most": amount(most, outcome.unit, 3)}
    is_all = len(spreads) == len(outcome.labels)
    key = "accuracy.spread" if is_all else "accuracy.spread_of_some"
    return words(key, steadiest=steadiest, wildest=wildest, **values)
