"""The shapes in which people keep results, brought to one: dataset, run, method and value."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from mhbench.errors import UserError
from mhbench.report import names

Rows = Literal["runs", "datasets"]

MOST_METHODS = 100
KEYS = {
    "method": r"(method|algo(rithm)?|optimi[sz]er|model|classifier)s?( name)?"
    r"|(方法|算法|模型)(名称?)?",
    "dataset": r"(data( ?set)?|problem|(test )?func(tion)?|benchmark|instance)s?( name| no\.?| id)?"
    r"|(数据集|(测试)?函数|问题)(名称?|编号)?",
    "run": r"(run|seed|trial|fold|rep(eat|licate)?)s?( no\.?| id| number)?|no\.?|id|index|#"
    r"|(运行|实验)?(次数|序号|编号)|运行",
}
"""The headers by which a column is known to say what a row is."""


def lengthen(
    table: pd.DataFrame, title: str, metric: str | None, rows: Rows | None
) -> tuple[pd.DataFrame, str | None]:
    """A row per value, and the name of the metric if the table or the user gives one."""
    keys = _keys(table)
    numeric = [c for c in table.select_dtypes("number") if c not in keys.values()]
    if "method" in keys:
        metric = _value_column(numeric, metric)
        numeric = [metric]
    else:
        _require_methods(table, keys, numeric)
    long = pd.DataFrame({key: _labels(table[column]) for key, column in keys.items()}, table.index)
    within = [long[key] for key in ("dataset", "method") if key in long] or [np.zeros(len(long))]
    counted = (long.groupby(within).cumcount() + 1).astype(str)
    if rows == "datasets" and "dataset" not in long:
        long = (
            long.rename(columns={"run": "dataset"})
            if "run" in long
            else long.assign(dataset=counted)
        )
        long["run"] = "1"
    elif rows == "runs" and "run" not in long and counted.eq("1").all():
        long = long.rename(columns={"dataset": "run"})
    defaults = {"dataset": title, "run": counted}
    long = long.assign(**{key: value for key, value in defaults.items() if key not in long})
    parts = [long.assign(method=long.get("method", name), value=table[name]) for name in numeric]
    return _checked(pd.concat(parts, ignore_index=True).dropna(subset="value")), metric


def _keys(table: pd.DataFrame) -> dict[str, str]:
    keys: dict[str, str] = {}
    for key, pattern in KEYS.items():
        named = (c for c in table if re.fullmatch(pattern, c.casefold().replace("_", " ")))
        if column := next(named, None):
            keys[key] = column
    first = table.iloc[:, 0]
    if first.name not in keys.values():
        if not pd.api.types.is_numeric_dtype(first):
            keys.setdefault("dataset", first.name)
        elif len(first) > 2 and first.iloc[0] in (0, 1) and (first.diff().iloc[1:] == 1).all():
            keys.setdefault("run", first.name)
    return keys


def _labels(column: pd.Series) -> pd.Series:
    """As text. A blank repeats the label above, as under a merged cell."""
    filled = column.ffill().fillna("")
    return filled.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell))


def _value_column(numeric: list[str], metric: str | None) -> str:
    by_fold = {column.casefold(): column for column in numeric}
    if metric is not None:
        return by_fold[names.metric_column(metric, by_fold)]
    usual = [by_fold[c] for c in ("test_rmse", "test_accuracy", "error") if c in by_fold]
    if len(usual) == 1 or len(numeric) == 1:
        return (usual or numeric)[0]
    raise UserError(
        f"The table has a column of methods, and {len(numeric)} of numbers "
        f"({', '.join(numeric[:8])}). Name the one to test with --metric. If those columns are "
        "datasets, transpose the table, so that each method has a column."
    )


def _require_methods(table: pd.DataFrame, keys: dict[str, str], numeric: list[str]) -> None:
    for column in table:
        if column not in (*keys.values(), *numeric):
            raise UserError(
                f"The column '{column}' holds text. A method's column needs one number in each "
                "cell; in a long table, head the columns method, dataset and run."
            )


def _checked(values: pd.DataFrame) -> pd.DataFrame:
    if not 2 <= (count := values.method.nunique()) <= MOST_METHODS:
        raise UserError(
            f"The table holds {count} method(s), and 2 to {MOST_METHODS} can be compared. Give "
            "each method a column of numbers, or name them in a column headed method."
        )
    repeats = values[values.duplicated(["dataset", "run", "method"])]
    if len(repeats):
        row = repeats.iloc[0]
        raise UserError(
            f"'{row.method}' has more than one value for run {row.run} of '{row.dataset}'. Remove "
            "the repeat, or tell the rows apart in a column headed dataset."
        )
    if values.groupby("method").size().max() < 2:
        raise UserError("Each method has one value, and a test needs several runs or datasets.")
    return values
