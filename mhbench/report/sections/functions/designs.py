"""The best design that each method found. An infeasible point is never a result."""

import numpy as np

from mhbench.report.analysis.functions import FunctionOutcome
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Table, headed, named
from mhbench.words import Wording
from mhbench.words.numbers import in_text

DIGITS = 7


def feasible_shares(outcome: FunctionOutcome) -> dict[str, Number]:
    """In per cent; empty for a function without constraints."""
    if not outcome.about.is_constrained:
        return {}
    runs = outcome.samples("feasible")
    return {name: Number(100 * each.mean(), digits=3) for name, each in runs.items()}


def variant(outcome: FunctionOutcome, words: Wording) -> str:
    """Which of the published forms a built-in problem is."""
    is_built_in = outcome.about.suite == "engineering"
    return words(f"functions.variant_{outcome.problem.name}") if is_built_in else ""


def best(outcome: FunctionOutcome, words: Wording) -> Table:
    problem, about = outcome.problem, outcome.about
    finals, known = outcome.values("fitness"), problem.optimum
    records = {
        name: outcome.results.record(problem.name, name, finals[name].idxmin())
        for name in outcome.labels
    }
    found = {name: each for name, each in records.items() if each.scores["fitness"] < np.inf}
    # Values that are printed alike are equally bold.
    rounded = (float(f"{each.scores['fitness']:.{DIGITS}g}") for each in found.values())
    lowest = [Number(value, digits=DIGITS) for value in rounded]
    lowest = embolden(lowest, "lowest") if lowest else []
    columns: dict[str, dict[str, Cell]] = {
        words("functions.best_value_column"): dict.fromkeys(records, words("functions.none"))
        | dict(zip(found, lowest, strict=True)),
        words("functions.gap"): {
            name: Number(max(100 * (each.value - known) / abs(known), 0), digits=3)
            for name, each in zip(found, lowest, strict=True)
            if known
        },
        words("functions.feasible"): dict(feasible_shares(outcome)),
    }
    for name, record in found.items():
        for place, x in enumerate(record["best_x"].tolist()):
            head = about.variables[place] if about.variables else f"x{place + 1}"
            columns.setdefault(head, {})[name] = _coordinate(x)
        for place, g in enumerate(record.arrays.get("constraints", ()), 1):
            columns.setdefault(f"g{place}", {})[name] = Number(float(g), digits=3)
    shown = {head: cells for head, cells in columns.items() if cells}
    notes = [
        variant(outcome, words),
        words("functions.known", value=in_text(f"{known:.10g}")) if known else "",
        words("functions.limits") if about.is_constrained else "",
        words("functions.rounded"),
    ]
    return Table(
        f"design-{outcome.slug}",
        words("functions.design", problem=outcome.title),
        headed(words, "report.method") + named(shown),
        [
            [label, *(c.get(name, "") for c in shown.values())]
            for name, label in outcome.labels.items()
        ],
        words.join(notes),
    )


def _coordinate(x: float) -> Cell:
    return int(x) if x.is_integer() and abs(x) < 1e9 else Number(x, digits=DIGITS - 1)
