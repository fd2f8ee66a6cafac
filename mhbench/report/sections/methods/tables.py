"""What was compared, and what it cost."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import assignments
from mhbench.study.results import MethodInfo
from mhbench.words import Wording

CONDITIONAL = {"changes", "class_weight"}
"""Settings that every model has, but that only a series or classes read."""
OF_SEARCHES = {"searched_rows", "search_steps", "most_units"}


def settings(methods: Sequence[MethodInfo], read: Collection[str], words: Wording) -> Table:
    """Each method's own parameters, then once the model's settings that do not differ."""
    unshown = {"budget", *CONDITIONAL.difference(read)}
    methods = list(map(_with_effect, methods))
    given = [item for method in methods for item in method.options.items()]
    shared = {k: v for k, v in given if all(v == w for key, w in given if key == k)}

    def shown(values: dict[str, object], but: Collection[str] = ()) -> str:
        return assignments(
            {k: v for k, v in values.items() if k not in unshown and k not in but}, words
        )

    rows: list[list[Cell]] = [
        [
            method.label,
            method.allowance
            if method.role in ("search", "random")
            else words(f"methods.role_{method.role}"),
            shown(method.parameters, but=shared.keys() & method.options.keys()),
        ]
        for method in methods
    ]
    if shown(shared):
        rows.append([words("methods.all_methods"), "", shown(shared)])
    header = headed(words, "report.method", "methods.budget", "methods.parameters")
    return Table(
        "settings", words("methods.settings"), header, rows, footnotes.budgets(methods, words)
    )


def _with_effect(method: MethodInfo) -> MethodInfo:
    """Without the settings that did nothing, and those whose choices the text gives."""
    values, unused = method.parameters, {"device"}
    unused |= {key for key, value in values.items() if value == "auto"}
    if method.naive:
        unused |= method.options.keys() - {"period"}
    if not method.budget:
        unused |= OF_SEARCHES
    if values.get("kernel", "polynomial") != "polynomial":
        unused.add("degree")
    unused |= {key for key in ("straightens", "variant") if values.get(key) in (False, "paper")}
    if values.get("class_weight") == "none":
        unused.add("class_weight")
    unused -= method.swept.keys()
    options, parameters = (
        {k: v for k, v in each.items() if k not in unused} for each in (method.options, values)
    )
    return replace(method, options=options, parameters=parameters)


def cost(outcomes: Sequence[Outcome], words: Wording) -> Table:
    """Runs, evaluations and seconds, and the network's size where there is one."""
    columns = [c for c in ("evaluations", "seconds", "hidden") if c in outcomes[0].scores]
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        samples = [outcome.samples(column) for column in columns]
        for name, label in outcome.labels.items():
            cells = (_typical(sample[name]) for sample in samples)
            rows.append([outcome.title, label, len(samples[0][name]), *cells])
    header = headed(
        words,
        "report.problem",
        "report.method",
        "report.runs",
        *(f"methods.spent_{each}" for each in columns),
    )
    return Table(
        "cost", words("methods.cost"), header, rows, words("methods.cost_note"), label_columns=2
    )


def _typical(sample: Floats) -> Cell:
    if np.isnan(sample).all():
        return ""
    whole = sample[0].is_integer() and not np.ptp(sample)
    return int(sample[0]) if whole else replace(Number.mean(sample), digits=3)
