"""What SHAP values are of, and what they rest on."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from mhbench.models.fitted.explanation import BACKGROUND, cancels
from mhbench.report.analysis.datasets import DatasetAnalysis
from mhbench.report.analysis.explained import Explained, attempt
from mhbench.study.record import TEST, TRAIN
from mhbench.words import Message, Wording


def explained_quantity(found: Explained, words: Wording) -> str:
    """What the values are contributions to."""
    schema = found.data.schema
    if schema.classes:
        return words("explanation.probability_of", name=schema.classes[found.output])
    is_change = np.ptp(found.whole.base[:, found.output]) > 0
    return words(
        "explanation.change_of" if is_change else "explanation.prediction_of",
        name=schema.targets[found.output],
    )


def basis(found: Explained, words: Wording) -> str:
    """Which rows they rest on."""
    outcome, shown = found.outcome, len(found.whole.rows)
    record = outcome.results.record(outcome.problem.name, outcome.explained, found.run)
    tested, trained = (int(np.sum(record["sides"] == side)) for side in (TEST, TRAIN))
    counts = {"shown": shown, "count": tested, "background": min(BACKGROUND, trained)}
    said = words(
        "explanation.shap_sample" if shown < tested else "explanation.shap_all",
        run=found.run,
        **counts,
    )
    lags = words("explanation.shap_lags") if found.data.schema.lags else ""
    return words.join([said, lags, caveat(found, words)])


def caveat(found: Explained, words: Wording) -> str:
    """On inputs that determine each other, if they matter."""
    inputs, said = found.data.schema.inputs, []
    if tied := [name for name, is_tied in zip(inputs, found.whole.tied, strict=True) if is_tied]:
        said.append(words("explanation.shap_tied", names=tied))
    if cancels(found.values):
        said.append(words("explanation.shap_cancels"))
    return words.join(said)


def leading(found: Explained, words: Wording) -> str:
    """The first three inputs, as far as each has a value of its own."""
    places = takewhile(lambda i: not found.whole.tied[i], found.sizes[found.sizes > 0].index[:3])
    if not (inputs := [found.data.schema.inputs[place] for place in places]):
        return ""
    return words(
        "explanation.leading",
        method=found.label,
        what=explained_quantity(found, words),
        inputs=inputs,
    )


def advice(analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    """Why a method could not be explained."""
    for outcome in analysis.outcomes:
        if isinstance(why := attempt(outcome)[1], Message):
            method = outcome.labels[outcome.explained]
            yield words("explanation.unexplained", method=method, problem=outcome.title, why=why)
