"""How large the differences between methods are."""

import numpy as np

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.steps import best_baseline
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.words import Wording
from mhbench.words.wording import inline

MOST = 5


def of_verdicts(outcome: DatasetOutcome, words: Wording) -> str:
    """The best method against those that it was found to beat, the nearest first."""
    first, *others = outcome.order
    beaten = [name for name in others if outcome.compare(first, name).level > 0]
    return _against(outcome, first, beaten[:MOST], words) or against_plain(outcome, words)


def against_plain(outcome: DatasetOutcome, words: Wording) -> str:
    """The best method against the best baseline, or else the best model without a search."""
    first, *others = outcome.order
    plain = [method.name for method in outcome.methods if not method.budget]
    base = best_baseline(outcome)
    rivals = [base.name] if base else [name for name in others if name in plain] or others
    return _against(outcome, first, [name for name in rivals[:1] if name != first], words)


def _against(outcome: DatasetOutcome, first: str, others: list[str], words: Wording) -> str:
    sizes = list(filter(None, (_size(outcome, first, other, words) for other in others)))
    metric = inline(outcome.label)
    said = words(
        "accuracy.sizes", method=outcome.labels[first], metric=metric, sizes=clauses(sizes, words)
    )
    return said if sizes else ""


def _size(outcome: DatasetOutcome, first: str, other: str, words: Wording) -> str:
    """An error in per cent of the other's; a share in points; any other score as it is."""
    found, means = outcome.compare(first, other), outcome.matrix.mean()
    if outcome.best == "lowest":
        kind, scale, unit = "lower", 100 / (means[other] or np.inf), "%"
    elif outcome.metric.endswith("accuracy"):
        kind, scale, unit = "points", 100, ""
    else:
        kind, scale, unit = "higher", 1, ""
    gain = outcome.mean_losses[other] - outcome.mean_losses[first]
    if outcome.best == "zero" or not 0 < gain * scale < np.inf:
        return ""
    said = words(
        f"accuracy.{kind}_than", size=amount(gain * scale, unit, 3), other=outcome.labels[other]
    )
    low, high = found.allowed
    # No error can fall by more than all of it.
    most = 100 / scale if kind == "lower" else np.inf
    if not (found.expected and -np.inf < low <= gain <= high < most):
        return said
    ends = {"low": amount(low * scale, unit, 3), "high": amount(high * scale, unit, 3)}
    if kind == "points":
        ends["high"] = words("accuracy.points", value=ends["high"])
    level = footnotes.confidence(outcome.options)
    return words("accuracy.with_interval", size=said, level=level, **ends)
