"""Test functions as their field prints them: by type and number, as values, and with times."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import compress, groupby
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.report.analysis.comparison import labels_of
from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome, by_dimension
from mhbench.report.analysis.ranking import means_of
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Column, Table, headed, per_method
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import mean_cells, p_value, problem_column, rank_cells
from mhbench.report.sections.functions import designs
from mhbench.study.results import FunctionInfo
from mhbench.words import Wording
from mhbench.words.numbers import SUPERSCRIPTS, in_text
from mhbench.words.wording import first_few


def numbered(table: Table, outcomes: Sequence[FunctionOutcome], words: Wording) -> Table:
    """A table whose rows begin with a function's name gets its type, number and dimension too."""
    first, *others = table.columns
    problems = {each.title: each.problem for each in outcomes if each.about.box}
    if first.key != "functions" or not problems:
        return table
    is_mixed = any(each.about.group for each in outcomes)
    labels = [_labels(problems.get(str(row[0])), row[0], is_mixed, words) for row in table.rows]
    kept = [any(column) for column in zip(*labels, strict=True)]
    kind, number = headed(words, "functions.type", "functions.number")
    # The table of functions has their types and dimensions, so other tables can do without.
    is_repeated = table.slug != "functions"
    is_fixed = not any(each.about.family for each in outcomes)
    dimension = Column("D", is_optional=is_repeated and is_fixed)
    heads = [kind._replace(is_optional=is_repeated), number, first, dimension]
    return replace(
        table,
        columns=[*compress(heads, kept), *others],
        rows=[
            [*compress(own, kept), *row[1:]] for own, row in zip(labels, table.rows, strict=True)
        ],
        label_columns=table.label_columns + sum(kept) - 1,
    )


def _labels(problem: FunctionInfo | None, name: Cell, is_mixed: bool, words: Wording) -> list[Cell]:
    if problem is None:
        return ["", "", name, ""]
    about = problem.about
    kind = about.group
    if is_mixed and not kind:
        kind = "design" if about.is_design else "other"
    group = words(f"functions.type_{kind}") if kind else ""
    number = f"F{about.number}" if about.number else ""
    return [group, number, about.family or name, problem.dim]


def _range(problem: FunctionInfo) -> str:
    pairs = [f"[{in_text(f'{low:g}')}, {in_text(f'{high:g}')}]" for low, high in problem.about.box]
    counts = ((pair, len(list(same))) for pair, same in groupby(pairs))
    powers = [pair + (str(n).translate(SUPERSCRIPTS) if n > 1 else "") for pair, n in counts]
    return " × ".join(first_few(powers, 8))


def _digits(outcome: FunctionOutcome) -> int:
    return designs.DIGITS if outcome.about.is_design else 5


def listing(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table:
    """A column that would be empty is left out."""
    problems = [each.problem for each in outcomes]
    has_designs = any(each.about.is_design for each in outcomes)
    found: dict[str, list[Cell]] = {
        "functions.dimension": [each.dim for each in problems if not each.about.box],
        "report.range": list(map(_range, problems)),
        "functions.optimum_column": [
            "" if each.optimum is None else Number(each.optimum, digits=_digits(each))
            for each in outcomes
        ],
        "functions.ranked_as": [each.shifted_as or "" for each in problems],
    }
    columns = {key: cells for key, cells in found.items() if any(cells)}
    heads = [Column(words(key), key, is_optional=key == "functions.ranked_as") for key in columns]
    return Table(
        "functions",
        words("functions.problems_heading" if has_designs else "functions.functions_title"),
        [problem_column("functions", words), *heads],
        list(zip([each.title for each in outcomes], *columns.values(), strict=True)),
        words.join(designs.variant(each, words) for each in outcomes),
    )


def values(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table:
    """The function's own values, with a column per method."""
    labels = labels_of(outcomes)
    ranges = {each: _range(each.problem) if len(each.about.box) < 3 else "" for each in outcomes}
    heads = (
        ["report.range", "functions.statistic"] if any(ranges.values()) else ["functions.statistic"]
    )
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        start = [outcome.title, ranges[outcome]] if "report.range" in heads else [outcome.title]
        for key, cells in _statistics(outcome).items():
            rows.append([*start, words(key), *(cells.get(name, "") for name in labels)])
    return Table(
        "values",
        words("functions.values"),
        [problem_column("functions", words), *headed(words, *heads), *per_method(labels)],
        rows,
        words("functions.of_feasible") if any(map(designs.feasible_shares, outcomes)) else "",
        label_columns=1 + len(heads),
    )


def _statistics(outcome: FunctionOutcome) -> dict[str, dict[str, Number]]:
    """By the key of a statistic's name, its value for each method with a feasible run."""
    found, digits = outcome.feasible_values, _digits(outcome)

    def of_each(statistic: Callable[[Floats], Any], has_best: bool = False) -> dict[str, Number]:
        numbers = [Number(float(statistic(each)), digits=digits) for each in found.values()]
        if has_best and numbers:
            numbers = embolden(numbers, "lowest")
        return dict(zip(found, numbers, strict=True))

    statistics = {
        "report.best": of_each(np.min, has_best=True),
        "report.mean": of_each(np.mean, has_best=True),
        "report.sd": {
            name: Number(Number.mean(each).spread, digits=3) for name, each in found.items()
        },
        "report.worst": of_each(np.max),
    }
    if shares := designs.feasible_shares(outcome):
        statistics["functions.feasible"] = shares
    return statistics


def types(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table | None:
    """Mean ranks on each type of function."""
    labels = labels_of(outcomes)
    if len(labels) < 2 or len({each.about.group for each in outcomes} - {""}) < 2:
        return None
    rows: list[list[Cell]] = []
    for dim, alike in by_dimension(outcomes).items():
        for group in dict.fromkeys(filter(None, (each.about.group for each in alike))):
            members = [each for each in alike if each.about.group == group]
            name = words(f"functions.type_{group}")
            title = f"{name} (D={dim})" if any(each.about.family for each in members) else name
            ranked = len(means_of(members, list(labels)))
            rows.append([title, ranked, *rank_cells(members, labels)])
    columns = headed(words, "functions.type", "functions.count") + per_method(labels)
    return Table("types", words("functions.types"), columns, rows, words("functions.ranks_note"))


def dimensions(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table | None:
    """Each function's dimensions one below the other, and the mean ranks in each."""
    if not (varied := [each for each in outcomes if each.about.family]):
        return None
    labels, families = labels_of(varied), list(dict.fromkeys(each.about.family for each in varied))
    rows: list[list[Cell]] = []
    for outcome in sorted(varied, key=lambda each: families.index(each.about.family)):
        rows.append([outcome.title, *mean_cells(outcome, labels)])
    if len(families) > 1 and len(labels) > 1:
        mean_rank = words("report.mean_rank")
        for dim, alike in by_dimension(varied).items():
            rows.append([f"{mean_rank} (D={dim})", *rank_cells(alike, labels)])
    return Table(
        "dimensions",
        words("functions.dimensions_table", metrics=footnotes.tested_metrics(varied)),
        [problem_column("functions", words), *per_method(labels)],
        rows,
        footnotes.verdicts(varied, words),
    )


def p_values(outcomes: Sequence[FunctionOutcome], reference: str, words: Wording) -> Table | None:
    """A row per function, and a column for each method that is held against the reference."""
    tested = [each for each in outcomes if each.reference == reference and each.pairs]
    labels = labels_of(tested)
    if not tested:
        return None
    against = labels.pop(reference)

    def cell(outcome: FunctionOutcome, name: str) -> Cell:
        if name not in outcome.labels:
            return ""
        found = outcome.compare(name, reference)
        return p_value(found.p_holm, found.verdict)

    return Table(
        "p-values",
        words("functions.p_values", reference=against),
        [problem_column("functions", words), *per_method(labels)],
        [[each.title, *(cell(each, name) for name in labels)] for each in tested],
    )


def as_published(analysis: FunctionAnalysis, words: Wording) -> Table | None:
    """Each function that has a shifted form, above that form."""
    by_name = {each.problem.name: each for each in analysis.described}
    shown: list[FunctionOutcome] = []
    for each in analysis.described:
        if shifted := by_name.get(each.problem.shifted_as or ""):
            shown += [each, shifted]
    if not shown:
        return None
    labels = labels_of(shown)
    return Table(
        "as-published",
        words("functions.as_published", metrics=footnotes.tested_metrics(shown)),
        [problem_column("functions", words), *per_method(labels)],
        [[each.title, *mean_cells(each, labels)] for each in shown],
        footnotes.verdicts(shown, words),
    )


def centre_bias(analysis: FunctionAnalysis, words: Wording) -> Table | None:
    ratios = analysis.shift_ratios
    if ratios.empty:
        return None
    rows = [*ratios.iterrows(), (words("functions.geometric_mean"), analysis.centre_bias)]
    labels = {name: analysis.labels[name] for name in ratios}
    return Table(
        "centre-bias",
        words("functions.centre_bias"),
        [problem_column("functions", words), *per_method(labels)],
        [[title, *(Number(value, digits=3) for value in row)] for title, row in rows],
        words("functions.centre_bias_note"),
    )


def complexity(outcomes: Sequence[FunctionOutcome], words: Wording) -> Table | None:
    """The time of the evaluations against that of whole runs."""
    groups = by_dimension(outcomes)
    rows: list[list[Cell]] = []
    for dim, alike in groups.items():
        times = pd.DataFrame(
            (each.title, name, r["objective_seconds"], r.scores["seconds"], r.scores["evaluations"])
            for each in alike
            for name in each.labels
            for r in each.records(name)
            if "objective_seconds" in r.arrays
        )
        for name, figures in _times(times).iterrows() if len(times) else ():
            row: list[Cell] = [labels_of(alike)[str(name)], *(Number(f, digits=3) for f in figures)]
            rows.append([dim, *row] if dim else row)
    if not rows:
        return None
    labels = headed(words, "report.method")
    if any(groups):
        labels.insert(0, Column("D"))
    columns = labels + headed(
        words, "functions.t1", "functions.t2", "functions.ratio", "functions.own_time"
    )
    note = words("functions.complexity_note")
    return Table("complexity", words("functions.complexity"), columns, rows, note, len(labels))


def _times(runs: pd.DataFrame) -> pd.DataFrame:
    """T1, T2, their ratio and the microseconds between them, with a row for each method.

    Evaluating points one by one is slow, and is the method's own cost. So T1 is the same for all:
    on each function, that of the method whose evaluations took least time.
    """
    runs = runs.set_axis(["function", "method", "evaluating", "whole", "count"], axis=1)
    sums = runs.groupby(["method", "function"], sort=False).sum()
    each = sums.div(sums["count"], axis=0)
    count = runs.groupby("function")["count"].max()
    t1 = (each.evaluating.groupby("function").min() * count).mean()
    t2 = each.whole.mul(count, level="function").groupby("method", sort=False).mean()
    own = 1e6 * (t2 - t1) / count.mean()
    return pd.DataFrame({"t1": t1, "t2": t2, "ratio": (t2 - t1) / t1, "own": own})
