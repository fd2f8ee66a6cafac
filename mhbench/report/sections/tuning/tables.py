"""What the searches chose: each model's values, and with +select its inputs."""

import numpy as np

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.tuned import Parameter
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed, per_method
from mhbench.report.sections.forecasts.findings import component_name
from mhbench.report.sections.tuning.sentences import name_of, range_of
from mhbench.words import Wording


def tuned(outcome: DatasetOutcome, words: Wording) -> Table | None:
    """Left out where only weights are searched, whose range the methods text gives."""
    found = [
        (method, parameter)
        for method in outcome.methods
        for parameter in Parameter.all_of(outcome.tunings.get(method.name, []))
    ]
    if not any(parameter.values for _, parameter in found):
        return None
    rows: list[list[Cell]] = []
    for method, parameter in found:
        name = name_of(parameter, method, words)
        if part := parameter.part:
            name += f" ({component_name(part, words) if method.decomposition else part})"
        rows.append([method.label, name, range_of(parameter, words), *_chosen(parameter)])
    notes = [words("tuning.tuned_note", runs=max(map(len, outcome.tunings.values())))]
    if not all(parameter.is_number for _, parameter in found):
        notes.append(words("tuning.tuned_options"))
    return Table(
        f"tuned-{outcome.slug}",
        words("tuning.tuned", problem=outcome.title),
        headed(
            words,
            "report.method",
            "tuning.parameter",
            "report.range",
            "report.median",
            "report.minimum",
            "report.maximum",
        ),
        rows,
        words.join(notes),
        label_columns=2,
    )


def _chosen(parameter: Parameter) -> list[Cell]:
    found = parameter.values
    if not found:
        return ["", "", ""]
    if not parameter.is_number:
        return [f"{parameter.typical} ({found.count(parameter.typical)}/{len(found)})", "", ""]
    figures = parameter.typical, min(found), max(found)
    return [
        int(v) if isinstance(found[0], int) and not v % 1 else Number(v, digits=3) for v in figures
    ]


def selections(outcome: DatasetOutcome, words: Wording) -> Table | None:
    if not (found := outcome.selections):
        return None
    shares = outcome.kept_shares
    order = shares.mean(axis=1).sort_values(ascending=False, kind="stable").index
    rows: list[list[Cell]] = [[name, *map(round, shares.loc[name])] for name in order]
    counts = [Number.mean(kept.sum(axis=1).to_numpy(float)) for kept in found.values()]
    most = list(shares.index[np.isclose(shares.mean(axis=1), shares.mean(axis=1).max())])
    in_parts = any(each.decomposition for each in outcome.methods if each.name in found)
    has_base = outcome.data.schema.is_framed and not outcome.data.schema.classes
    return Table(
        f"selected-{outcome.slug}",
        words("tuning.selected", problem=outcome.title),
        headed(words, "report.input") + per_method({name: outcome.labels[name] for name in found}),
        [*rows, [words("tuning.inputs_kept"), *counts]],
        words.join(
            [
                words("tuning.selected_note"),
                words("tuning.selected_parts") if in_parts else "",
                words("tuning.selected_beside_base") if has_base else "",
            ]
        ),
        finding=words("tuning.kept_most", inputs=most) if len(most) <= len(order) / 2 else "",
    )
