"""What the tables and figures of a series show."""

import pandas as pd

from mhbench.report.analysis import series
from mhbench.report.analysis.by_kind import ALL, ByKind
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.cells import Number
from mhbench.report.parts.table import Table
from mhbench.report.sections.common.prose import amount
from mhbench.words import Wording
from mhbench.words.wording import inline


def over_steps(outcome: DatasetOutcome, found: ByKind, words: Wording) -> str:
    metric = found.main(outcome)
    scores = found.scores[metric][outcome.order[0]].drop(ALL).sort_index()
    return _first_to_last(outcome, scores, f"test_{metric}", words)


def over_horizons(outcome: DatasetOutcome, words: Wording) -> str:
    best, metric = outcome.order[0], outcome.metric
    means = {
        h: runs[metric][runs.method == best].mean() for h, runs in series.horizons(outcome).items()
    }
    return _first_to_last(outcome, pd.Series(means).dropna().sort_index(), metric, words)


def _first_to_last(outcome: DatasetOutcome, scores: pd.Series, metric: str, words: Wording) -> str:
    if len(scores) < 2:
        return ""
    unit = outcome.target_unit if metric.endswith(("rmse", "mae")) else ""
    return words(
        "forecasts.first_to_last",
        method=outcome.labels[outcome.order[0]],
        metric=inline(words.metric(metric)),
        first=int(scores.index[0]),
        last=int(scores.index[-1]),
        start=amount(scores.iloc[0], unit),
        end=amount(scores.iloc[-1], unit),
    )


def over_strata(outcome: DatasetOutcome, table: Table | None, words: Wording) -> str:
    """By the table's first metric."""
    method = outcome.labels[outcome.order[0]]
    if not table or len(table.columns) < 4:
        return ""
    metric, _, *cells = next(row for row in table.rows if row[1] == method)
    scores = pd.Series([c.value for c in cells if isinstance(c, Number)], table.header[2:])
    least, most = (amount(value, outcome.target_unit) for value in scores.agg(["min", "max"]))
    ends = {"low": scores.idxmin(), "high": scores.idxmax(), "least": least, "most": most}
    return words("forecasts.over_strata", method=method, metric=inline(str(metric)), **ends)


def hardest_component(table: Table | None, words: Wording) -> str:
    """Of the table's first method, by its first metric."""
    if not table:
        return ""
    *parts, _sum = (row for row in table.rows if row[0] == table.rows[0][0])
    scores = pd.Series({row[1]: row[2].value for row in parts if isinstance(row[2], Number)})
    named = {"method": table.rows[0][0], "metric": table.header[2], "part": scores.idxmax()}
    return words("forecasts.hardest_component", value=float(scores.max()), **named)
