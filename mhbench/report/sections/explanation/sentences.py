"""What SHAP values are of, and what they rest on."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from mhbench.models.fitted.explanation import LEADING, background_size, cancels
from mhbench.report.analysis.datasets import DatasetAnalysis
from mhbench.report.analysis.explained import Explained, attempt
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.study.record import TEST, TRAIN
from mhbench.words import Message, Wording

STEADY = 0.6
"""From this rank correlation with its SHAP values on, an input is said to push one way."""
MINOR = 0.05
"""An input with less than this share of the leading one's values is not named beside it."""
MOST_CLASSES = 8


def explained_quantity(found: Explained, words: Wording) -> str:
    """What the values are contributions to."""
    schema = found.data.schema
    if schema.classes:
        return words("explanation.probability_of", name=schema.classes[found.output])
    is_change = found.whole.is_of_change[found.output]
    return words(
        "explanation.change_of" if is_change else "explanation.prediction_of",
        name=schema.targets[found.output],
    )


def all_quantities(found: Explained, words: Wording) -> str:
    """What its `sizes` are contributions to."""
    return words("explanation.all_classes") if found.is_of_all else explained_quantity(found, words)


def basis(found: Explained, words: Wording) -> str:
    """Which rows they rest on."""
    outcome, shown = found.outcome, len(found.whole.rows)
    record = outcome.results.record(outcome.problem.name, outcome.explained, found.run)
    tested, trained = (int(np.sum(record["sides"] == side)) for side in (TEST, TRAIN))
    background = min(background_size(len(found.data.schema.inputs)), trained)
    counts = {"shown": shown, "count": tested, "background": background}
    said = words(
        "explanation.shap_sample" if shown < tested else "explanation.shap_all",
        run=found.run,
        **counts,
    )
    lags = words("explanation.shap_lags") if found.data.schema.lags else ""
    steps = words("explanation.shap_steps") if found.data.schema.every_step else ""
    return words.join([said, lags, steps, caveat(found, words)])


def caveat(found: Explained, words: Wording) -> str:
    """On inputs that determine each other, if they matter."""
    inputs, said = found.data.schema.inputs, []
    if tied := [name for name, is_tied in zip(inputs, found.whole.tied, strict=True) if is_tied]:
        is_past = {*tied} == {*found.data.schema.targets}
        said.append(
            words("explanation.one_past" if is_past else "explanation.shap_tied", names=tied)
        )
    if cancels(found.values):
        said.append(words("explanation.shap_cancels"))
    return words.join(said)


def leading(found: Explained, words: Wording) -> str:
    """The first three inputs, as far as each has a value of its own."""
    if not (inputs := [found.data.schema.inputs[place] for place in _leading(found)]):
        return ""
    own = found.data.schema.targets
    inputs = [words("explanation.own_past", name=name) if name in own else name for name in inputs]
    key = "explanation.leading_of_all" if found.is_of_all else "explanation.leading"
    return words(key, method=found.label, what=all_quantities(found, words), inputs=inputs)


def _leading(found: Explained) -> list[int]:
    places = found.sizes[found.sizes > MINOR * found.sizes.max()].index[:3]
    return list(takewhile(lambda place: not found.whole.tied[place], places))


def directions(found: Explained, words: Wording) -> str:
    """Which way the leading inputs push the prediction; with many classes, each class's own."""
    if not found.is_of_all:
        return _pushed(
            found, _leading(found), found.output, explained_quantity(found, words), words
        )
    sizes, classes = found.sizes_by_output, found.data.schema.classes
    said = (
        words(
            "explanation.of_class",
            name=name,
            input=_with_trend(found, int(sizes[:, k].argmax()), k, words),
        )
        for k, name in enumerate(classes)
        if sizes[:, k].any()
    )
    fits = len(classes) <= MOST_CLASSES and not found.whole.tied.any()
    return words("explanation.by_class", inputs=clauses(list(said), words)) if fits else ""


def _with_trend(found: Explained, place: int, output: int, words: Wording) -> str:
    name, trend = found.data.schema.inputs[place], found.trend(place, output)
    if not abs(trend) >= STEADY:
        return name
    return words("explanation.when_high" if trend > 0 else "explanation.when_low", name=name)


def _in_prose(found: Explained, place: int, words: Wording) -> str:
    column = found.column(place)
    if column.lag is None or column.lag > 0 or found.whole.is_change[place]:
        return found.value_label(place)
    return words("explanation.ahead" if column.lag else "explanation.latest", name=column.name)


def _pushed(found: Explained, places: list[int], output: int, what: str, words: Wording) -> str:
    trends = {_in_prose(found, place, words): found.trend(place, output) for place in places}
    groups = {
        "explanation.raised": [name for name, trend in trends.items() if trend >= STEADY],
        "explanation.lowered": [name for name, trend in trends.items() if trend <= -STEADY],
        "explanation.unsteady": [name for name, trend in trends.items() if abs(trend) < STEADY],
    }
    return words.join(words(key, names=names, what=what) for key, names in groups.items() if names)


def reach(found: Explained, words: Wording) -> str:
    """The input whose partial dependence spans most."""
    means = pd.DataFrame(found.whole.dependence[:, :, found.output]).reindex(found.sizes.index)
    drawn = means.dropna(how="all")[:LEADING]
    place, unit = (drawn.max(axis=1) - drawn.min(axis=1)).idxmax(), found.outcome.target_unit
    low, high = (amount(end, unit, 3) for end in drawn.loc[place].agg(["min", "max"]))
    key = "explanation.reach" if len(drawn) > 1 else "explanation.reach_alone"
    return words(key, name=_in_prose(found, place, words), low=low, high=high)


def whose(found: Explained, words: Wording) -> str:
    """Why the explained method is not the best one."""
    outcome = found.outcome
    best, is_reference = outcome.order[0], outcome.explained == outcome.reference
    if outcome.mean_losses[best] == outcome.mean_losses[outcome.explained]:
        return ""
    key = "explanation.of_reference" if is_reference else "explanation.of_another"
    return words(key, method=found.label, best=outcome.labels[best])


def advice(analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    """Why a method could not be explained."""
    for outcome in analysis.outcomes:
        if isinstance(why := attempt(outcome)[1], Message):
            method = outcome.labels[outcome.explained]
            yield words("explanation.unexplained", method=method, problem=outcome.title, why=why)
