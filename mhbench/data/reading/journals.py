"""What a journal's table of results has besides its values: dimensions, spreads and ranks."""

import math
from collections.abc import Sequence

import pandas as pd

from mhbench.data.notes import Notes, some
from mhbench.data.reading.headings import RUN, is_among, is_score, key_of, keys_of, labels_of, says
from mhbench.errors import UserError, unknown

DIMENSION = r"dim(ension)?s?|维[数度]"
MEASURE = r"(metric|measure|statistic|indicator)s?|(评价|性能)?指标|统计量"
MEAN = r"(mean|ave?g?|average)( value)?|平均值?|均值"
STD = r"(std?|standard)\.? ?dev(iation)?|std|标准差"
STATISTIC = rf"{MEAN}|{STD}|sd|var|median|best|worst|min|max|rank|方差|中位数|最[优差大小]值?|排名"
METRIC = r"r?mse|map?e|r\^?[2²]|acc(uracy)?|auc|error|fitness|准确率|误差|适应度"
QUANTITY = rf"{STATISTIC}|{METRIC}"
"""A column of such cells, or with a `MEASURE` as its header, says what each row's numbers are."""
SPREAD = rf"(.*\b)?({STD})(\b.*)?|.*标准差.*|.+ sd|sd \(\d+\)|(rank|排名)( \(\d+\))?"
"""A column of this name is no method's. SD alone may be steepest descent."""
RANKS = r"(.* )?rank(s|ing)?( .*)?|friedman (test|value|score)|.*(排[名序]|秩).*"
FOOT = rf"{RANKS}|{MEAN}|overall|total|[合总]计"
ALSO_A_DATASET = r"friedman|(.* )?(low|full) rank( .*)?|rank (\d+|one|deficient)( .*)?|.*[低满]秩.*"
UNNAMED = r"(val(ue)?|score|result)s?|数?值|结果|得分"


def without_foot(table: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """The last rows often rank the methods over all the problems above them."""
    if not (dataset := keys_of(table).get("dataset")) or _names_quantities(table, dataset):
        return table
    names = labels_of(table[dataset])
    is_unsure = names.map(lambda name: says(name, ALSO_A_DATASET))
    is_foot = names.map(lambda name: says(name, FOOT)) & ~is_unsure
    is_foot |= is_unsure & _are_ranks(table[is_unsure])
    is_foot = is_foot[::-1].cummin()[::-1]
    if is_foot.all():
        return table
    notes.about_rows("notes.totals", table.index[is_foot].to_numpy())
    return table[~is_foot]


def _are_ranks(rows: pd.DataFrame) -> bool:
    """Ranks, and mean ranks too, add up to 1 + 2 + ... + k."""
    values = pd.Series(rows.select_dtypes("number").to_numpy(float).ravel()).dropna()
    return math.isclose(values.mean(), (len(values) + 1) / 2, rel_tol=0.005)


def with_dimensions(table: pd.DataFrame) -> pd.DataFrame:
    """A function in another dimension is another problem, and no further run."""
    if not (dim := next((column for column in table if _is_dimension(table, column)), None)):
        return table
    if _is_setting(table, dim):
        return table
    dims, table = "D=" + labels_of(table[dim]), table.drop(columns=dim)
    dataset = keys_of(table).get("dataset")
    if not dataset or _names_quantities(table, dataset):
        return table.assign(dataset=dims)
    names = labels_of(table[dataset])
    is_varied = dims.groupby(names).nunique().max() > 1
    return table.assign(**{dataset: names + " (" + dims + ")"}) if is_varied else table


def _is_dimension(table: pd.DataFrame, column: str) -> bool:
    """A column D is one only if it holds sizes, and stands before all the methods."""
    if not says(column, "d"):
        return says(column, DIMENSION)
    numbers = table.select_dtypes("number").drop(
        columns=[*keys_of(table).values()], errors="ignore"
    )
    if list(numbers)[:1] != [column] or numbers.shape[1] < 2:
        return False
    sizes = numbers[column].dropna()
    return bool(((sizes % 1 == 0) & (sizes > 1)).all())


def _is_setting(table: pd.DataFrame, dim: str) -> bool:
    """A model may have a dimension too. Only a problem's is the same for all the methods."""
    keys = keys_of(table)
    if "method" not in keys:
        return False
    labels = {key: labels_of(table[column]) for key, column in keys.items()}
    rows = pd.DataFrame({"dataset": "", "dim": labels_of(table[dim])} | labels)
    if "run" in keys and rows.duplicated([*keys]).any():
        return False
    sharing = rows.groupby([key for key in rows if key != "method"]).method.transform("nunique")
    return bool((sharing == rows.groupby("dataset").method.transform("nunique")).mean() < 0.75)


def of_one_quantity(
    table: pd.DataFrame, metric: str | None, notes: Notes
) -> tuple[pd.DataFrame, list[str]]:
    """Of rows such as Mean and Std, or RMSE and MAE, one kind; and the labels that they have."""
    offered: list[str] = []
    taken: list[str] = []
    texts = table.select_dtypes(exclude="number")
    for column in [each for each in texts if _names_quantities(table, each, metric)]:
        labels = list(table[column].dropna().unique())
        asked = [label for label in labels if is_among(metric, [label])]
        chosen, *rivals = asked or [label for label in labels if says(label, MEAN)] or labels
        if rivals:
            raise UserError.of(
                "reading.which_rows", about="metric", name=column, names=some(labels)
            )
        if len(labels) > 1:
            notes.add("reading.only_rows", name=column, label=chosen)
            offered += labels
        if len(labels) > 1 and says(chosen, STATISTIC):
            table = _with_problems(table, column)
        # The name in a merged cell stands in its first row, which may not be kept.
        table = table.fillna(table[list(keys_of(table).values())].ffill())
        table = table[table[column].ffill() == chosen].drop(columns=column)
        taken.append(chosen)
    if metric and offered and "method" not in keys_of(table):
        names_values = is_score(metric) or says(metric, METRIC)
        if not names_values and not is_among(metric, taken):
            raise unknown("options.a_metric", metric, offered, about="metric")
    return table, taken


def _with_problems(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """A mean is already over runs, so numbers that stand before it are those of problems."""
    first = table.columns[0]
    if first == column or says(first, RUN) or key_of(first) == "method":
        return table
    is_named = any(key_of(other) == "dataset" for other in table)
    is_number = pd.api.types.is_numeric_dtype(table[first])
    return table.rename(columns={first: "dataset"}) if is_number and not is_named else table


def _names_quantities(table: pd.DataFrame, column: str, metric: str | None = None) -> bool:
    """Not if the other columns tell the rows apart: a tuned value may be named mean or metric."""
    labels = [str(label) for label in table[column].dropna().unique()]
    others = [each for each in keys_of(table).values() if each != column]
    is_needed = not others or table[others].ffill().duplicated().any()
    known = sum(says(label, QUANTITY) for label in labels)
    if says(column, MEASURE):
        is_sure = is_needed or is_among(metric, labels) or "method" not in keys_of(table)
        return len(labels) > 0 and bool(is_sure or known or any(map(is_score, labels)))
    return is_needed and key_of(column) != "method" and known >= max(2, len(labels) / 2)


def refuse_spreads(columns: Sequence[str]) -> None:
    if spreads := [column for column in columns if says(column, SPREAD)]:
        raise UserError.of("reading.spread_column", about="methods", name=spreads[0])


def name_of(column: str | None, labels: Sequence[str]) -> str | None:
    """Of the values, from their column's name and their rows' labels.

    >>> name_of("Accuracy", ["Best"]), name_of("value", ["R2", "Mean"])
    ('Accuracy, Best', 'R2')
    """
    names = [label for label in labels if not says(label, MEAN)]
    if column and not (names and says(column, UNNAMED)):
        names.insert(0, column)
    return ", ".join(names) or None
