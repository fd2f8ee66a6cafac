"""The inputs: what they are like, and how much each matters to the explained method."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mhbench.report import names, series
from mhbench.report.explained import Explained
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table
from mhbench.report.variables import variables
from mhbench.report.wording import Wording


def statistics(outcome: Outcome, words: Wording) -> Iterator[Table]:
    found, rows = variables(outcome), list[list[Cell]]()
    for each in found:
        for level, count in zip(each.levels, each.counts, strict=True) if each.levels else ():
            rows.append([f"{each.name} = {level}", count, *[""] * 7])
        if not each.levels:
            figures = pd.Series(each.values).agg(
                ["mean", "std", "min", "median", "max", "skew", "kurt"]
            )
            rows.append([each.name, len(each.values), *map(Number, figures[:5])])
            rows[-1] += [Number(round(value, 9), digits=3) for value in figures[5:]]
    heads = ("count", "mean", "sd", "minimum", "median", "maximum", "skewness", "kurtosis")
    if found:
        yield Table(
            f"statistics-{outcome.slug}",
            words("statistics", problem=series.title(outcome)),
            words.each("variable", *heads),
            rows,
            words("statistics_note") if any(each.levels for each in found) else "",
        )


def shap(outcome: Outcome, words: Wording) -> Iterator[Table]:
    if not (found := Explained.of(outcome)):
        return
    schema, sizes = found.data.schema, found.sizes
    heads, note = words.each("mean_shap", "share"), words("shap_note", what=found.what(words))
    columns = np.c_[sizes, 100 * sizes / (sizes.sum() or 1)]
    if len(schema.classes) > 2:
        heads, note = list(schema.classes), words("shap_classes")
        columns = np.abs(found.whole.values).mean(axis=0)[sizes.index]
    yield Table(
        f"shap-{outcome.slug}",
        words("shap", problem=outcome.title, method=found.label),
        [words("input"), *heads],
        [
            [schema.inputs[i], *(Number(v, digits=3) for v in row)]
            for i, row in zip(sizes.index, columns, strict=True)
        ],
        words.join([note, found.scope(words)]),
        outcome=outcome.title,
    )


def importance(outcome: Outcome, words: Wording) -> Iterator[Table]:
    found = outcome.importance
    if found.empty:
        return
    rows: list[list[Cell]] = [
        [name, Number.mean(found[name].to_numpy()), int((found[name] > 0).sum())]
        for name in found.mean().sort_values(ascending=False, kind="stable").index
    ]
    score = names.inline(words.metric(outcome.problem.metric))
    yield Table(
        f"importance-{outcome.slug}",
        words("importance", problem=outcome.title, method=outcome.labels[outcome.explained]),
        words.each("input", "worsening", "runs_worse"),
        rows,
        words("importance_note", metric=score, runs=len(found)),
        outcome=outcome.title,
    )
