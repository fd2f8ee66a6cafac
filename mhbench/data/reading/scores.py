"""The shapes in which people keep results, brought to one: dataset, run, method and value."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mhbench.data.notes import Notes
from mhbench.data.options import FileOptions
from mhbench.data.reading import journals
from mhbench.data.reading.headings import KEYS, is_among, key_of, keys_of, labels_of
from mhbench.data.reading.sources import about, read_table
from mhbench.data.reading.variables import Reader
from mhbench.errors import UserError, unknown

MOST_METHODS = 100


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
    table = journals.with_dimensions(journals.without_foot(table, notes))
    table, labels = journals.of_one_quantity(table, metric, notes)
    if metric and is_among(metric, labels):
        metric = None
    keys = keys_of(table)
    columns = [c for c in table if c not in keys.values() and key_of(c) is None]
    if "method" in keys:
        metric = _value_column(list(table[columns].select_dtypes("number")), metric)
        table, columns = _once_per_repeat(table, metric, notes), [metric]
    else:
        columns = _chosen(columns, methods)
        _require_numbers(table[columns])
        if not methods:
            journals.refuse_spreads(columns)
    rows = _identified(table, keys, title, rows_are)
    parts = [rows.assign(method=rows.get("method", name), value=table[name]) for name in columns]
    values = pd.concat(parts, ignore_index=True)
    values = values[values.method.isin(_chosen(list(values.method.unique()), methods))]
    _check(values.dropna(subset="value"))
    return values, journals.name_of(metric, labels)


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


def _identified(
    table: pd.DataFrame, keys: dict[str, str], title: str, rows_are: str | None
) -> pd.DataFrame:
    """Each row's dataset and run, and in a long table its method. Unnumbered runs are in order."""
    rows = pd.DataFrame(
        {key: labels_of(table[column]) for key, column in keys.items()}, table.index
    )
    named = rows.get("dataset")
    rows["dataset"] = title if named is None else named
    if "run" not in rows:
        rows["run"] = (rows.groupby(list(rows)).cumcount() + 1).astype(str)
    if rows_are == "datasets" and named is None:
        return rows.assign(dataset=rows.run, run="1")
    if rows_are == "runs" and (rows.run == "1").all():
        return rows.assign(dataset=title, run=rows.dataset)
    return rows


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
