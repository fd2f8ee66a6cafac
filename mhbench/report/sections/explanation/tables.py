"""How much each input matters to the explained method."""

import numpy as np

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.explained import Explained
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.sections.explanation.sentences import basis, explained_quantity
from mhbench.words import Wording
from mhbench.words.wording import inline


def shap(found: Explained, words: Wording) -> Table:
    outcome, schema, sizes = found.outcome, found.data.schema, found.sizes
    heads = headed(words, "explanation.mean_shap_column", "explanation.share")
    note = words("explanation.shap_note", what=explained_quantity(found, words))
    columns = np.c_[sizes, 100 * sizes / (sizes.sum() or 1)]
    if found.is_of_all:
        heads, note = named(schema.classes), words("explanation.shap_classes")
        columns = found.sizes_by_output[sizes.index]
    return Table(
        f"shap-{outcome.slug}",
        words("explanation.shap_table", problem=outcome.title, method=found.label),
        headed(words, "report.input") + heads,
        [
            [schema.inputs[i], *(Number(v, digits=3) for v in row)]
            for i, row in zip(sizes.index, columns, strict=True)
        ],
        words.join([note, basis(found, words)]),
    )


def importance(outcome: DatasetOutcome, words: Wording) -> Table | None:
    found = outcome.importance
    if found.empty:
        return None
    rows: list[list[Cell]] = [
        [name, Number.mean(found[name].to_numpy()), int((found[name] > 0).sum())]
        for name in found.mean().sort_values(ascending=False, kind="stable").index
    ]
    score, schema = inline(words.metric(outcome.problem.metric)), outcome.data.schema
    has_one_past = schema.is_framed and len(schema.targets) > 1
    shared = words("explanation.one_past", names=list(schema.targets)) if has_one_past else ""
    return Table(
        f"importance-{outcome.slug}",
        words(
            "explanation.importance_table",
            problem=outcome.title,
            method=outcome.labels[outcome.explained],
        ),
        headed(words, "report.input", "explanation.worsening_column", "explanation.runs_worse"),
        rows,
        words.join([words("explanation.importance_note", metric=score, runs=len(found)), shared]),
    )
