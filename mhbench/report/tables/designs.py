"""The best design that each method found. An infeasible point is never a result."""

from collections.abc import Iterator

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table, embolden
from mhbench.report.wording import Wording, in_text

DIGITS = 7


def results(outcome: Outcome) -> dict[str, Floats]:
    """The final values of each method's feasible runs, if it has any."""
    values = outcome.samples("fitness")
    if outcome.problem.about.is_constrained:
        values = {
            name: values[name][kept == 1] for name, kept in outcome.samples("feasible").items()
        }
    return {name: each for name, each in values.items() if len(each)}


def feasible_shares(outcome: Outcome) -> dict[str, Number]:
    """In per cent; empty for a function without constraints."""
    if not outcome.problem.about.is_constrained:
        return {}
    runs = outcome.samples("feasible")
    return {name: Number(100 * each.mean(), digits=3) for name, each in runs.items()}


def variant(outcome: Outcome, words: Wording) -> str:
    """Which of the published forms a built-in problem is."""
    is_built_in = outcome.problem.about.suite == "engineering"
    return words(f"variant_{outcome.title.partition(' ')[0]}") if is_built_in else ""


def best(outcome: Outcome, words: Wording) -> Iterator[Table]:
    problem, own = outcome.problem, words.of_functions
    if not problem.about.is_design:
        return
    finals, known = outcome.values("fitness"), problem.optimum
    records = {
        name: outcome.results.record(problem.name, name, finals[name].idxmin())
        for name in outcome.labels
    }
    found = {name: each for name, each in records.items() if each.scores["fitness"] < np.inf}
    lowest = [Number(each.scores["fitness"], digits=DIGITS) for each in found.values()]
    lowest = embolden(lowest, "lowest") if lowest else []
    columns: dict[str, dict[str, Cell]] = {
        own("best_value"): dict.fromkeys(records, own("none"))
        | dict(zip(found, lowest, strict=True)),
        own("gap"): {
            name: Number(max(100 * (each.value - known) / abs(known), 0), digits=3)
            for name, each in zip(found, lowest, strict=True)
            if known
        },
        own("feasible"): dict(feasible_shares(outcome)),
    }
    for name, record in found.items():
        for place, x in enumerate(record["best_x"].tolist()):
            head = problem.about.variables[place] if problem.about.variables else f"x{place + 1}"
            columns.setdefault(head, {})[name] = _coordinate(x)
        for place, g in enumerate(record.arrays.get("constraints", ()), 1):
            columns.setdefault(f"g{place}", {})[name] = Number(float(g), digits=3)
    shown = {head: cells for head, cells in columns.items() if cells}
    notes = [variant(outcome, own), own("known", value=in_text(f"{known or 0:.10g}")) * bool(known)]
    notes += [own("limits") * problem.about.is_constrained, own("rounded")]
    yield Table(
        f"design-{outcome.slug}",
        own("design", problem=outcome.title),
        [words("method"), *shown],
        [
            [label, *(c.get(name, "") for c in shown.values())]
            for name, label in outcome.labels.items()
        ],
        words.join(notes),
        outcome=outcome.title,
    )


def _coordinate(x: float) -> Cell:
    return int(x) if x.is_integer() and abs(x) < 1e9 else Number(x, digits=DIGITS - 1)
