"""What users' names for metrics and methods mean."""

from collections.abc import Iterable
from typing import Literal

from mhbench import metrics
from mhbench.errors import unknown
from mhbench.report.parts.best import Best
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


def testable(problems: Iterable[ProblemInfo]) -> list[str]:
    return [column for problem in problems for column in (problem.metric, *COLUMNS[problem.kind])]


def metric_column(name: str, known: Iterable[str]) -> str:
    """The column that --metric means; `RMSE` is short for `test_rmse`."""
    known = list(known)
    for column in (name.lower(), f"test_{name.lower()}"):
        if column in known:
            return column
    raise unknown("options.a_metric", name, known, about="metric")


def metric_best(column: str) -> Best:
    name = column.removeprefix("train_").removeprefix("test_")
    return METRICS[name].best if name in METRICS else OF_FORECASTS.get(name, "lowest")


def method_name(given: str, labels: dict[str, str], setting: str = "reference") -> str:
    """The method that --reference means, by its name or its label, in any case."""
    if given in labels:
        return given
    for name, label in labels.items():
        if given.casefold() in (name.casefold(), label.casefold()):
            return name
    kind = "options.a_reference" if setting == "reference" else "options.an_explained"
    raise unknown(kind, given, labels, about=setting)


def explained_name(given: str | None, labels: dict[str, str]) -> str | None:
    return None if given in (None, "none") else method_name(str(given), labels, "explain")
