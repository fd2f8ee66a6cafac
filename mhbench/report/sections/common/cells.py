"""Cells that more than one table has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mhbench.models import LINEAR
from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.ranking import mean_ranks
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Column, headed, per_method
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.numbers import in_text


def p_value(p: float, mark: str = "") -> Number:
    return Number(p, digits=3, mark=mark)


def rank(place: float) -> Cell:
    return int(place) if place == int(place) else Number(place, digits=len(f"{place:g}") - 1)


def mean_cells(comparison: Comparison, names: Iterable[str], signed: bool = True) -> list[Cell]:
    """Each method's mean, with the best in bold and its sign against the reference."""
    means = [Number.mean(runs.dropna().to_numpy()) for _, runs in comparison.matrix.items()]
    cells = {
        name: replace(mean, mark=comparison.verdict(name) if signed else "")
        for name, mean in zip(comparison.labels, embolden(means, comparison.best), strict=True)
    }
    return [cells.get(name, "") for name in names]


def rank_cells(comparisons: Sequence[Comparison], names: Iterable[str]) -> list[Number]:
    """These methods' mean ranks among themselves."""
    return embolden([Number(r, digits=3) for r in mean_ranks(comparisons, list(names))], "lowest")


def square(
    labels: dict[str, str], cell: Callable[[str, str], Cell], words: Wording
) -> tuple[list[Column], list[list[Cell]]]:
    """The columns and rows of a table of every pair."""
    rows = [[labels[a], *("" if a == b else cell(a, b) for b in labels)] for a in labels]
    return [*headed(words, "report.method"), *per_method(labels)], rows


def costs_of(
    methods: Sequence[MethodInfo], runs: pd.DataFrame, words: Wording
) -> dict[str, list[Cell]]:
    """Each method's budget and mean seconds, if they mix models beyond the usual baselines."""
    if len({m.model for m in methods if not m.naive} - {LINEAR}) < 2:
        return {}
    seconds = runs.groupby("method").seconds.mean()
    return {
        words("report.short_budget"): [m.budget or "" for m in methods],
        words("report.seconds"): [Number(seconds.get(m.name, np.nan), digits=3) for m in methods],
    }


def assignments(values: dict[str, object], words: Wording) -> str:
    shown = {
        words.term(key): _value(value, words) for key, value in values.items() if value is not None
    }
    return ("，" if words.lang == "zh" else ", ").join(
        f"{key} = {value}" for key, value in shown.items()
    )


def _value(value: object, words: Wording) -> str:
    if isinstance(value, bool):
        return words("report.on" if value else "report.off")
    return in_text(f"{value:g}") if isinstance(value, float) else words.term(value)


def problem_column(noun: str, words: Wording) -> Column:
    """The first column of a table with a row for each problem."""
    return Column(words(f"report.one_of_{noun}"), key=noun)
