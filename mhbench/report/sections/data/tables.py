"""The datasets' sizes, splits and variables."""

from collections.abc import Sequence

import pandas as pd

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.variables import variables
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed
from mhbench.report.sections.common.cells import problem_column
from mhbench.words import Wording

USUAL = "report.mean", "report.sd", "report.minimum", "report.median", "report.maximum"


def datasets(outcomes: Sequence[DatasetOutcome], words: Wording) -> Table:
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        data, schema, splitter = outcome.data, outcome.data.schema, outcome.splitter
        kind = "forecast" if schema.lags else outcome.problem.kind
        task = words(f"data.task_{kind}", classes=len(schema.classes))
        sides = [round(outcome.scores[f"{side}_rows"].mean()) for side in ("train", "test")]
        split = words(f"data.splitter_{splitter.name}", folds=splitter.folds)
        if schema.group:
            split = words("data.grouped_by", split=split, group=schema.group)
        rows.append([outcome.title, task, len(data), len(schema.inputs), split, *sides])
    heads = headed(
        words,
        "data.task",
        "data.rows",
        "data.inputs",
        "data.split",
        "report.train_rows",
        "report.test_rows",
    )
    columns = [problem_column("datasets", words), *heads]
    return Table("datasets", words("data.datasets_title"), columns, rows, words("data.sizes"))


def targets(outcomes: Sequence[DatasetOutcome], words: Wording) -> Table | None:
    """The range of each target that is a number."""
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        if not outcome.data.schema.classes:
            for name, y in zip(outcome.data.schema.targets, outcome.data.y.T, strict=True):
                figures = (y.min(), y.max(), y.mean(), y.std(ddof=1))
                rows.append([outcome.title, name, *(Number(float(each)) for each in figures)])
    if not rows:
        return None
    heads = headed(
        words, "data.target", "report.minimum", "report.maximum", "report.mean", "report.sd"
    )
    columns = [problem_column("datasets", words), *heads]
    return Table("targets", words("data.targets_title"), columns, rows, label_columns=2)


def statistics(outcome: DatasetOutcome, words: Wording) -> Table | None:
    if not (found := variables(outcome)):
        return None
    rows: list[list[Cell]] = []
    for each in found:
        if each.levels:
            counts = zip(each.levels, each.counts, strict=True)
            rows += [[f"{each.name} = {level}", count, *[""] * 7] for level, count in counts]
        else:
            values = pd.Series(each.values)
            usual = values.mean(), values.std(), values.min(), values.median(), values.max()
            shape = (Number(round(float(v), 9), digits=3) for v in (values.skew(), values.kurt()))
            rows.append([each.name, len(values), *(Number(float(v)) for v in usual), *shape])
    return Table(
        f"statistics-{outcome.slug}",
        words("data.statistics", problem=outcome.name),
        headed(words, "data.variable", "data.count", *USUAL, "data.skewness", "data.kurtosis"),
        rows,
        words("data.statistics_note") if any(each.levels for each in found) else "",
    )
