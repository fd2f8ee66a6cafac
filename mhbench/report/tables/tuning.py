"""What the searches chose: each model's values, and with +select its inputs."""

from collections.abc import Iterator

import pandas as pd

from mhbench.report import series
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table
from mhbench.report.tuned import Parameter
from mhbench.report.wording import Wording


def values(outcome: Outcome, words: Wording) -> Iterator[Table]:
    """Left out where only weights are searched, whose range the methods text gives."""
    rows: list[list[Cell]] = []
    notes = [words("tuned_note", runs=max(map(len, outcome.tunings.values()), default=0)), ""]
    for method in outcome.methods if outcome.target is None else ():
        for each in Parameter.all_of(outcome.tunings.get(method.name, [])):
            part = series.component(each.part, words) if method.decomposition else each.part
            name = each.term(method, words) + f" ({part})" * bool(each.part)
            notes[1] = notes[1] if each.is_number else words("tuned_options")
            rows.append([method.label, name, each.span(words), *_chosen(each)])
    if any(row[3] != "" for row in rows):
        yield Table(
            f"tuned-{outcome.slug}",
            words("tuned", problem=outcome.title),
            words.each("method", "parameter", "range", "median", "minimum", "maximum"),
            rows,
            words.join(notes),
            keys=2,
            outcome=outcome.title,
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


def selections(outcome: Outcome, words: Wording) -> Iterator[Table]:
    if not (found := outcome.selections):
        return
    shares = pd.DataFrame({name: 100 * kept.mean() for name, kept in found.items()})
    order = shares.mean(axis=1).sort_values(ascending=False, kind="stable").index
    rows: list[list[Cell]] = [[name, *map(round, shares.loc[name])] for name in order]
    counts = [Number.mean(kept.sum(axis=1).to_numpy(float)) for kept in found.values()]
    in_parts = any(each.decomposition for each in outcome.methods if each.name in found)
    yield Table(
        f"selected-{outcome.slug}",
        words("selected", problem=outcome.title),
        [words("input"), *(outcome.labels[name] for name in found)],
        [*rows, [words("inputs_kept"), *counts]],
        words.join([words("selected_note"), words("selected_parts") if in_parts else ""]),
        outcome=outcome.title,
    )
