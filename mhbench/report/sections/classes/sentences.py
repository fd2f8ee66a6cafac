"""Which classes are confused, and which are found best and worst."""

import numpy as np

from mhbench import metrics
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.cells import Number
from mhbench.report.parts.table import Table
from mhbench.words import Wording
from mhbench.words.wording import inline


def commonest_mistake(outcome: DatasetOutcome, words: Wording) -> str:
    run, classes = TypicalRun.of(outcome), outcome.data.schema.classes
    test, method = run.samples(run.lead), run.labels[run.lead]
    wrong = metrics.confusion(test["actual"], test["predicted"], len(classes)).astype(int)
    np.fill_diagonal(wrong, 0)
    if not wrong.any():
        return words("classes.no_mistake", method=method, count=len(test))
    said = words("classes.mistakes", method=method, wrong=int(wrong.sum()), count=len(test))
    (actual, predicted), *others = np.argwhere(wrong == wrong.max())
    named = {"actual": classes[actual], "predicted": classes[predicted], "count": int(wrong.max())}
    key = "classes.commonest" if wrong.max() < wrong.sum() else "classes.only_mistake"
    return said if others else words.join([said, words(key, **named)])


def weakest(table: Table, method: str, key: str, words: Wording) -> str:
    """A method's lowest and highest score among the classes of a table."""
    if key not in (column.key for column in table.columns):
        return ""
    scores = {
        name: score.value
        for label, name, score in table.select("report.method", "classes.class", key).rows
        if label == method and isinstance(score, Number) and np.isfinite(score.value)
    }
    if len({round(value, 3) for value in scores.values()}) < 2:
        return ""
    low, high = (pick(scores, key=scores.__getitem__) for pick in (min, max))
    values = {"least": f"{scores[low]:.3f}", "most": f"{scores[high]:.3f}"}
    return words(
        "classes.weakest", method=method, score=inline(words(key)), low=low, high=high, **values
    )
