"""Scores of predictions, in the target's own units. One that is not defined is NaN."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mhbench.arrays import Bools, Floats


@dataclass(frozen=True)
class Metric:
    score: Callable[[Floats, Floats], float]
    """A function of the actual and the predicted values."""
    best: Literal["lowest", "highest", "zero"] = "lowest"
    extra: bool = False
    """Shown only on request."""
    of_probabilities: bool = False
    pooled: bool = False
    """Whether folds are scored together, since one fold may lack a class."""

    def read(self, arrays: Mapping[str, Floats], target: int) -> Floats:
        """What it scores, among a run's arrays."""
        return arrays["probabilities"] if self.of_probabilities else arrays["predicted"][:, target]


def mae(actual: Floats, predicted: Floats) -> float:
    return float(np.mean(np.abs(predicted - actual)))


def mape(actual: Floats, predicted: Floats) -> float:
    """In per cent; not defined where a target is zero."""
    return float(100 * np.mean(np.abs(predicted / actual - 1))) if actual.all() else np.nan


def mse(actual: Floats, predicted: Floats) -> float:
    return float(np.mean((predicted - actual) ** 2))


def rmse(actual: Floats, predicted: Floats) -> float:
    return mse(actual, predicted) ** 0.5


def r2(actual: Floats, predicted: Floats) -> float:
    """1 − SSE/SST, never the squared correlation. Hydrologists call it NSE."""
    return 1 - mse(actual, predicted) / float(actual.var()) if np.ptp(actual) else np.nan


def kge(actual: Floats, predicted: Floats) -> float:
    """Kling–Gupta efficiency (Gupta et al. 2009)."""
    if not (np.ptp(actual) and np.ptp(predicted) and actual.mean()):
        return np.nan
    mean, own_mean = actual.mean(), predicted.mean()
    spread, own_spread = actual.std(), predicted.std()
    correlation = (actual - mean) @ (predicted - own_mean) / (len(actual) * spread * own_spread)
    return 1 - math.dist((correlation, own_spread / spread, own_mean / mean), (1, 1, 1))


def rpd(actual: Floats, predicted: Floats) -> float:
    """The sample standard deviation of the target over the RMSE."""
    error = rmse(actual, predicted)
    return float(actual.std(ddof=1)) / error if error and len(actual) > 1 else np.nan


def bias(actual: Floats, predicted: Floats) -> float:
    """Positive when predictions are too high."""
    return float(np.mean(predicted - actual))


def smape(actual: Floats, predicted: Floats) -> float:
    """In per cent, from 0 to 200; a zero predicted as zero counts as no error."""
    size = np.abs(actual) + np.abs(predicted)
    return float(200 * np.mean(np.abs(predicted - actual) / np.where(size, size, 1)))


def vaf(actual: Floats, predicted: Floats) -> float:
    """The variance accounted for, in per cent. Unlike R², it forgives a constant offset."""
    return (
        float(100 * (1 - np.var(actual - predicted) / actual.var())) if np.ptp(actual) else np.nan
    )


def a20(actual: Floats, predicted: Floats) -> float:
    """The share of rows whose actual value over the predicted one is from 0.8 to 1.2."""
    return float(np.mean(np.abs(actual - predicted) <= 0.2 * np.abs(predicted) * (1 + 1e-12)))


def willmott(actual: Floats, predicted: Floats) -> float:
    """The index of agreement d (Willmott 1981)."""
    reach = np.abs(predicted - actual.mean()) + np.abs(actual - actual.mean())
    return 1 - mse(actual, predicted) / float(np.mean(reach**2)) if reach.any() else 1.0


def of_interval(actual: Floats, lower: Floats, upper: Floats, level: float) -> dict[str, float]:
    """Its coverage, its width over the targets' range, and its Winkler score."""
    width, miss = upper - lower, np.maximum(lower - actual, 0) + np.maximum(actual - upper, 0)
    return {
        "picp": float(np.mean(miss == 0)),
        "pinaw": float(width.mean() / (np.ptp(actual) or np.nan)),
        "winkler": float(np.mean(width + 2 / (1 - level) * miss)),
    }


def at_level(level: float, levels: Sequence[float]) -> str:
    """What ends the name of an interval's score: nothing for the widest, else such as `_80`."""
    return "" if level == max(levels) else f"_{100 * level:g}"


def skill(actual: Floats, predicted: Floats, latest: Floats) -> float:
    """The share of persistence's squared error that a forecast removes."""
    return round(1 - mse(actual, predicted) / (mse(actual, latest) or np.nan), 12)


def confusion(actual: Floats, predicted: Floats, classes: int = 0) -> Floats:
    """Counts, with a row per actual class and a column per predicted one."""
    classes = classes or int(max(actual.max(), predicted.max())) + 1
    cells = (actual * classes + predicted).astype(int)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes).astype(float)


def accuracy(actual: Floats, predicted: Floats) -> float:
    return float(np.mean(actual == predicted))


def balanced_accuracy(actual: Floats, predicted: Floats) -> float:
    counts = confusion(actual, predicted)
    sizes = counts.sum(axis=1)
    return float(np.mean(counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def macro_f1(actual: Floats, predicted: Floats) -> float:
    counts = confusion(actual, predicted)
    sizes = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[sizes > 0] / sizes[sizes > 0]))


def mcc(actual: Floats, predicted: Floats) -> float:
    """Matthews' correlation; 0 where either side has only one class."""
    counts = confusion(actual, predicted)
    n, true, said = len(actual), counts.sum(axis=1), counts.sum(axis=0)
    spread = np.sqrt((n**2 - true @ true) * (n**2 - said @ said))
    return float((n * counts.trace() - true @ said) / spread) if spread else 0.0


def precision_and_recall(counts: Floats) -> tuple[Floats, Floats]:
    """Of each class in a confusion matrix. A class that is never predicted has precision 0."""
    said, true = counts.sum(axis=0), counts.sum(axis=1)
    return counts.diagonal() / np.maximum(said, 1), counts.diagonal() / np.where(true, true, np.nan)


def roc(is_member: Bools, probability: Floats) -> Floats:
    """The false and the true positive rate as two rows, from the highest threshold down."""
    _, place = np.unique(-probability, return_inverse=True)
    counts = [np.bincount(place + 1, side).cumsum() for side in (~is_member, is_member)]
    return np.array([each / (each[-1] or np.nan) for each in counts])


def area(is_member: Bools, probability: Floats) -> float:
    """Under one class's ROC curve; not defined without rows on both sides."""
    return float(np.trapezoid(*roc(is_member, probability)[::-1]))


def auc(actual: Floats, probabilities: Floats) -> float:
    """The mean over the classes that occur, each against the rest."""
    return float(np.mean([area(actual == c, probabilities[:, int(c)]) for c in np.unique(actual)]))


REGRESSION = {
    "mae": Metric(mae),
    "mape": Metric(mape),
    "mse": Metric(mse),
    "rmse": Metric(rmse),
    "r2": Metric(r2, "highest"),
    "nse": Metric(r2, "highest", extra=True),
    "kge": Metric(kge, "highest", extra=True),
    "rpd": Metric(rpd, "highest", extra=True),
    "bias": Metric(bias, "zero", extra=True),
    "smape": Metric(smape, extra=True),
    "vaf": Metric(vaf, "highest", extra=True),
    "a20": Metric(a20, "highest", extra=True),
    "willmott": Metric(willmott, "highest", extra=True),
}
CLASSIFICATION = {
    "accuracy": Metric(accuracy, "highest"),
    "balanced_accuracy": Metric(balanced_accuracy, "highest", pooled=True),
    "f1": Metric(macro_f1, "highest", pooled=True),
    "mcc": Metric(mcc, "highest", pooled=True),
    "auc": Metric(auc, "highest", of_probabilities=True, pooled=True),
}
