"""What users' names for metrics and methods mean, and safe names for files."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from mhbench import metrics
from mhbench.errors import unknown
from mhbench.words import say

if TYPE_CHECKING:
    from mhbench.study.results import ProblemInfo

SIDES = ("train", "test")
METRICS = metrics.REGRESSION | metrics.CLASSIFICATION
OF_FORECASTS: dict[str, Literal["lowest", "highest"]] = {
    "mase": "lowest",
    "skill": "highest",
    "r2_change": "highest",
}
"""These order the methods as MAE and RMSE do, so they are shown but not tested."""
COLUMNS = {
    "regression": [f"{side}_{name}" for name in metrics.REGRESSION for side in SIDES],
    "classification": [f"{side}_{name}" for name in metrics.CLASSIFICATION for side in SIDES],
    "function": ["fitness", "error"],
}
"""The columns of runs.csv that can be tested, for each kind of problem."""


def testable(problems: Iterable["ProblemInfo"]) -> list[str]:
    return [column for problem in problems for column in (problem.metric, *COLUMNS[problem.kind])]


def metric_column(name: str, known: Iterable[str]) -> str:
    """The column that --metric means; `RMSE` is short for `test_rmse`."""
    known = list(known)
    for column in (name.lower(), f"test_{name.lower()}"):
        if column in known:
            return column
    raise unknown("metric", name, known)


def metric_label(column: str, lang: str) -> str:
    """`test_rmse` as Test RMSE, and `rmse` as RMSE."""
    side, _, name = column.partition("_")
    if side in SIDES:
        return say(f"metrics.{side}", lang, metric=inline(metric_label(name, lang)))
    if column in metrics.REGRESSION and column not in ("bias", "a20", "willmott"):
        return METRICS[column].label
    return say(f"metrics.{column}", lang)


def inline(label: str) -> str:
    """A label inside a sentence: test RMSE, but RMSE."""
    return re.sub(r"^(?!Willmott|Winkler)[A-Z](?=[a-z])", lambda first: first[0].lower(), label)


def metric_best(column: str) -> Literal["lowest", "highest", "zero"]:
    name = column.removeprefix("train_").removeprefix("test_")
    return METRICS[name].best if name in METRICS else OF_FORECASTS.get(name, "lowest")


def method_name(given: str, labels: dict[str, str], kind: str = "reference method") -> str:
    """The method that --reference means, by its name or its label, in any case."""
    if given in labels:
        return given
    for name, label in labels.items():
        if given.casefold() in (name.casefold(), label.casefold()):
            return name
    raise unknown(kind, given, labels)


def explained_name(given: str | None, labels: dict[str, str]) -> str | None:
    return None if given in (None, "none") else method_name(str(given), labels, "method to explain")


def slugs(titles: Iterable[str]) -> list[str]:
    """A part of a file name for each title: short, free of paths, and distinct in any case."""
    found: dict[str, str] = {}
    for title in titles:
        stem = slug = re.sub(r"\W+", "-", title)[:40].strip("-") or "unnamed"
        count = 1
        while slug.casefold() in found:
            count += 1
            slug = f"{stem}-{count}"
        found[slug.casefold()] = slug
    return list(found.values())
