"""The shapes in which people keep results, brought to one: dataset, run, method and value."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from mhbench.data.notes import Notes, some
from mhbench.data.options import FileOptions
from mhbench.data.reading.sources import about, read_table
from mhbench.data.reading.variables import Reader
from mhbench.errors import UserError, unknown

MOST_METHODS = 100
KEYS = {
    "method": r"(method|algo(rithm)?|optimi[sz]er|model|classifier)s?( name)?"
    r"|(方法|算法|模型)(名称?)?",
    "dataset": r"(data( ?set)?|problem|(test )?func(tion)?|benchmark|instance)s?( name| no| id)?"
    r"|(数据集|(测试)?函数|问题)(名称?|编号)?",
    "run": r"(run|seed|trial|fold|rep(eat|licate)?)s?( no| id| number)?|no|id|index|#"
    r"|(运行|实验)?(次数|序号|编号)|运行",
}
"""The headers by which a column is known to say what a row is."""
DIMENSION = r"dim(ension)?s?|维[数度]"
MEASURE = r"(metric|measure|statistic|indicator)s?|(评价|性能)?指标|统计量"
MEAN = r"mean|ave?g?|average|平均值?|均值"
QUANTITY = (
    rf"{MEAN}|std|stdev|sd|var|median|best|worst|min|max|rank|r?mse|map?e|r\^?[2²]|acc(uracy)?|auc"
    "|标准差|方差|中位数|最[优差大小]值?|排名|准确率"
)
"""A column of such cells, or with a `MEASURE` as its header, says what each row's numbers are."""


def read(source: str, options: FileOptions) -> tuple[pd.DataFrame, Notes]:
    """Each column as numbers, or else as labels."""
    notes = Notes()
    columns: dict[str, Any] = {}
    with about(source):
        reader = Reader(read_table(source, options, notes), options, notes)
        for name in reader.table.columns:
            if reader.kind(name) == "number":
                columns[name] = reader.numbers(name)
            else:
                codes, labels = reader.labels(name)
                columns[name] = pd.Series(codes).map(dict(enumerate(labels)))
    frame = pd.DataFrame(columns).set_axis(reader.table.rows)
    if unfilled := reader.table.unfilled:
        # A row with only a recurring name is a blank score: without it, later runs would shift.
        names = {k: cells.as_written().to_numpy() for k, cells in unfilled.columns.items()}
        blanks = pd.DataFrame(names, unfilled.rows)[frame.select_dtypes(exclude="number").columns]
        both = pd.concat([frame, blanks])
        recurs = both.duplicated(list(blanks), keep=False) if blanks.shape[1] else False
        frame = both[both.index.isin(frame.index) | recurs].sort_index()
    return frame, notes


def lengthen(
    table: pd.DataFrame,
    title: str,
    metric: str | None,
    methods: Sequence[str],
    rows_are: str | None,
    notes: Notes,
) -> tuple[pd.DataFrame, str | None]:
    """A row per value or blank, and the name of the metric if the table or the user gives one."""
    table, named = _of_one_quantity(_with_dimensions(table), metric, notes)
    if named and metric and named.casefold() == metric.casefold():
        metric = None
    keys = _keys(table)
    columns = [c for c in table if c not in keys.values() and _key(c) is None]
    if "method" in keys:
        metric = _value_column(list(table[columns].select_dtypes("number")), metric)
        table, columns = _once_per_repeat(table, metric, notes), [metric]
    else:
        columns = _chosen(columns, methods)
        _require_numbers(table[columns])
    rows = _identified(table, keys, title, rows_are)
    parts = [rows.assign(method=rows.get("method", name), value=table[name]) for name in columns]
    values = pd.concat(parts, ignore_index=True)
    values = values[values.method.isin(_chosen(list(values.method.unique()), methods))]
    _check(values.dropna(subset="value"))
    return values, named if named and not _is(named, MEAN) else metric


def _is(text: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, text.casefold().replace("_", " ").rstrip(".")))


def _key(column: str) -> str | None:
    return next((key for key, pattern in KEYS.items() if _is(column, pattern)), None)


def _with_dimensions(table: pd.DataFrame) -> pd.DataFrame:
    """A function in another dimension is another problem, and no further run."""
    dim, dataset = next((c for c in table if _is(c, DIMENSION)), None), _keys(table).get("dataset")
    if not dim or not dataset or dim == dataset:
        return table
    names, dims = _labels(table[dataset]), _labels(table[dim])
    if dims.groupby(names).nunique().max() > 1:
        table = table.assign(**{dataset: names + " (D=" + dims + ")"})
    return table.drop(columns=dim)


def _of_one_quantity(
    table: pd.DataFrame, metric: str | None, notes: Notes
) -> tuple[pd.DataFrame, str | None]:
    """Of rows such as Mean and Std, or RMSE and MAE, one kind; and its name."""
    named = None
    for column in [c for c in table.select_dtypes(exclude="number") if _names_quantities(table, c)]:
        labels = list(table[column].dropna().unique())
        asked = [label for label in labels if label.casefold() == (metric or "").casefold()]
        chosen, *rivals = asked or [label for label in labels if _is(label, MEAN)] or labels
        if rivals:
            raise UserError.of(
                "reading.which_rows", about="metric", name=column, names=some(labels)
            )
        if len(labels) > 1:
            notes.add("reading.only_rows", name=column, label=chosen)
        # The name in a merged cell stands in its first row, which may not be kept.
        table = table.fillna(table[list(_keys(table).values())].ffill())
        table = table[table[column].ffill() == chosen].drop(columns=column)
        named = named if named and _is(chosen, MEAN) else chosen
    return table, named


def _names_quantities(table: pd.DataFrame, column: str) -> bool:
    """By its header; or by its cells, unless the other columns tell the rows apart."""
    labels = table[column].dropna().unique()
    if _is(column, MEASURE):
        return len(labels) > 0
    others = [each for each in _keys(table).values() if each != column]
    is_needed = not others or table[others].ffill().duplicated().any()
    known = sum(_is(label, QUANTITY) for label in labels)
    return is_needed and _key(column) != "method" and known >= max(2, len(labels) / 2)


def _once_per_repeat(table: pd.DataFrame, metric: str, notes: Notes) -> pd.DataFrame:
    """A study's runs.csv has a score that is pooled over folds in the row of each fold."""
    if not {"run", "fold"} <= {*table.select_dtypes("number")} or not {*KEYS} <= {*table}:
        return table
    repeats = table.assign(run=table.run - table.fold.fillna(1) + 1)
    once = repeats.drop_duplicates([*KEYS, metric])
    if len(once) == len(table) or once.duplicated([*KEYS]).any():
        return table
    notes.add("reading.once_per_repeat")
    return once


def _keys(table: pd.DataFrame) -> dict[str, str]:
    """The first column with each key's header. A first column may also be known by its cells."""
    keys = {key: column for column in reversed(table.columns) if (key := _key(column))}
    first = table.iloc[:, 0]
    if first.name not in keys.values():
        if not pd.api.types.is_numeric_dtype(first):
            keys.setdefault("dataset", first.name)
        elif len(first) > 2 and first.iloc[0] in (0, 1) and (first.diff().iloc[1:] == 1).all():
            keys.setdefault("run", first.name)
    return keys


def _identified(
    table: pd.DataFrame, keys: dict[str, str], title: str, rows_are: str | None
) -> pd.DataFrame:
    """Each row's dataset and run, and in a long table its method. Unnumbered runs are in order."""
    rows = pd.DataFrame({key: _labels(table[column]) for key, column in keys.items()}, table.index)
    named = rows.get("dataset")
    rows["dataset"] = title if named is None else named
    if "run" not in rows:
        rows["run"] = (rows.groupby(list(rows)).cumcount() + 1).astype(str)
    if rows_are == "datasets" and named is None:
        return rows.assign(dataset=rows.run, run="1")
    if rows_are == "runs" and (rows.run == "1").all():
        return rows.assign(dataset=title, run=rows.dataset)
    return rows


def _labels(column: pd.Series) -> pd.Series:
    """As text. A blank repeats the label above, as under a merged cell."""
    filled = column.ffill().fillna("")
    return filled.map(lambda cell: f"{cell:.15g}" if isinstance(cell, float) else str(cell))


def _chosen(methods: list[str], asked: Sequence[str]) -> list[str]:
    for name in asked:
        if name not in methods:
            raise unknown("options.a_method", name, methods, about="methods")
    chosen = list(dict.fromkeys(asked or methods))
    if not 2 <= len(chosen) <= MOST_METHODS:
        raise UserError.of(
            "reading.method_count", about="methods", most=MOST_METHODS, count=len(chosen)
        )
    return chosen


def _value_column(numeric: list[str], metric: str | None) -> str:
    by_fold = {column.lower(): column for column in numeric}
    if metric is not None:
        for column in metric.lower(), f"test_{metric.lower()}":
            if column in by_fold:
                return by_fold[column]
        raise unknown("options.a_metric", metric, by_fold, about="metric")
    usual = [
        by_fold[c] for c in ("test_rmse", "test_nrmse", "test_accuracy", "error") if c in by_fold
    ]
    if len(usual) == 1 or len(numeric) == 1:
        return (usual or numeric)[0]
    raise UserError.of(
        "reading.which_metric", about="metric", count=len(numeric), names=", ".join(numeric[:8])
    )


def _require_numbers(table: pd.DataFrame) -> None:
    if texts := list(table.select_dtypes(exclude="number")):
        raise UserError.of("reading.text_column", about="methods", name=texts[0])


def _check(values: pd.DataFrame) -> None:
    repeats = values[values.duplicated(["dataset", "run", "method"])]
    if len(repeats):
        row = repeats.iloc[0]
        raise UserError.of(
            "reading.repeated_score", method=row.method, run=row.run, dataset=row.dataset
        )
    if values.method.nunique() < 2:
        raise UserError.of("reading.one_method")
    if values.groupby("method").size().max() < 2:
        raise UserError.of("reading.one_value")
