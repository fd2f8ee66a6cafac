"""The ranges, the rules, the chosen designs with their nearest samples, and the searches."""

from collections.abc import Iterator

import numpy as np

from mhbench.arrays import Floats
from mhbench.designs.found import NEAREST, RANDOM, Found
from mhbench.designs.inputs import Input
from mhbench.designs.problem import Values
from mhbench.headers import name_and_unit
from mhbench.report.analysis.designs import interval_of
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.sections.common.prose import amount, span
from mhbench.report.sections.designs.sentences import label, percent, typeset
from mhbench.words import Wording
from mhbench.words.numbers import exact, in_text, numeral
from mhbench.words.wording import first_few

MOST_LEVELS = 8


def ranges(found: Found, words: Wording) -> Table:
    rows: list[list[Cell]] = []
    for each in found.problem.inputs:
        kind = "text" if each.levels else "whole" if each.is_whole else "real"
        ends = each.seen, (each.low, each.high)
        seen, searched = (span(exact(low), exact(high), words) for low, high in ends)
        if each.levels:
            seen, searched = (
                ", ".join(first_few(own, MOST_LEVELS))
                for own in (sorted(each.levels), each.allowed)
            )
        searched = searched if each.is_free else words("designs.fixed", value=searched)
        rows.append([found.shown(each.name), words(f"designs.kind_{kind}"), seen, searched])
    columns = headed(words, "report.input", "designs.kind", "designs.seen", "designs.range")
    return Table("ranges", words("designs.ranges"), columns, rows)


def rules(found: Found, words: Wording) -> Table | None:
    if not found.problem.rules:
        return None
    rows: list[list[Cell]] = []
    for rule in found.problem.rules:
        sides = (side.at(found.values) + np.zeros(len(found.values.x)) for side in rule.sides)
        first, *others = (exact(float(f"{side[found.chosen]:.4g}")) for side in sides)
        held = (f"{sign} {side}" for sign, side in zip(rule.relations, others, strict=True))
        rows.append([typeset(rule.text, found), " ".join([first, *held])])
    columns = headed(words, "designs.rule", "designs.at_chosen")
    return Table("rules", words("designs.rules"), columns, rows)


def designs(found: Found, words: Wording) -> Table:
    """The recommended one, the best in each objective, and the best real sample."""
    problem, values = found.problem, found.values
    places = {words("designs.chosen"): found.chosen}
    for objective, place in zip(problem.objectives, values.losses.argmin(axis=0), strict=True):
        if len(values.x) > 1:
            key = "designs.highest" if objective.is_maximized else "designs.lowest"
            places[words(key, name=found.shown(objective.name))] = int(place)
    columns = {head: _column(found, values, place, words) for head, place in places.items()}
    note = words("designs.designs_note")
    if found.real and (best := found.best_real) is not None:
        head = words("designs.best_real", row=int(found.real.rows[best]))
        columns[head] = _column(found, found.real.values, best, words)
        loosely = words("designs.real_equations") if problem.has_equations else ""
        note = words.join([note, words("designs.real_note"), loosely])
    keys = next(iter(columns.values()))
    rows = [
        [found.shown(key[0]), *(column.get(key, "") for column in columns.values())] for key in keys
    ]
    heads = headed(words, "designs.quantity") + named(columns)
    return Table("designs", words("designs.designs"), heads, rows, note)


def _column(
    found: Found, values: Values, place: int, words: Wording
) -> dict[tuple[str, str], Cell]:
    """Each cell by its row's heading, and by what that is about."""
    problem, is_design = found.problem, values is found.values
    cells = {(i.name, ""): _cell(i, values[i.name][place]) for i in problem.inputs}
    outputs = [name for each in problem.surrogates for name in each.kept.outputs]
    for name in dict.fromkeys([*(each.name for each in problem.objectives), *outputs]):
        cells.setdefault((name, ""), Number(float(values[name][place])))
        if is_design and (ends := interval_of(found, name, place)):
            low, high = (in_text(numeral(end)) for end in ends)
            cells[words("designs.interval", level=percent(found)), name] = span(low, high, words)
    if is_design:
        distance = max(each.distance(values.x[[place]])[0] for each in problem.surrogates)
        cells[words("designs.distance"), "distance"] = f"{distance:.2f}"
    return cells


def _cell(of: Input, value: float) -> Cell:
    if np.isnan(value):
        return ""
    if of.levels:
        return of.levels[int(value)]
    return int(value) if of.is_whole and not value % 1 else Number(float(value))


def nearest(found: Found, words: Wording) -> Iterator[Table]:
    """One for each model, with the recommended design in its first column."""
    for number, surrogate in enumerate(found.problem.surrogates, 1):
        kept, x = surrogate.kept, found.values.x[[found.chosen]][:, surrogate.places]
        (distances,), (places,) = surrogate.region.nearest(x, NEAREST)
        points, measured = np.vstack([x, surrogate.samples[places]]), kept.measured()
        rows: list[list[Cell]] = [
            [found.shown(each.name), *(_cell(each, value) for value in column)]
            for each, column in zip(surrogate.inputs, points.T, strict=True)
        ]
        for name in kept.outputs:
            own = found.values[name][found.chosen], *measured[name][places]
            rows.append([found.shown(name), *(Number(float(value)) for value in own)])
        rows.append([words("designs.distance_to_chosen"), "", *(f"{d:.2f}" for d in distances)])
        heads = (words("designs.row", row=int(row)) for row in kept.samples.rows[places])
        yield Table(
            f"nearest-{number}",
            words("designs.nearest"),
            headed(words, "designs.quantity", "designs.chosen") + named(heads),
            rows,
            words("designs.nearest_note"),
            finding=words.join(
                _measured(found.shown(name), measured[name][places], words)
                for name in kept.schema.targets
                if name in measured
            ),
        )


def _measured(header: str, values: Floats, words: Wording) -> str:
    name, unit = name_and_unit(header)
    return words("designs.nearest_found", name=name, value=amount(values[0], unit))


def searches(found: Found, words: Wording) -> Table:
    rows: list[list[Cell]] = []
    for method in dict.fromkeys([found.label, RANDOM]):
        last = found.curves[found.runs.method == method, -1]
        known = last[np.isfinite(last)]
        found_one = np.count_nonzero(last) if found.has_front else len(known)
        rows.append([label(method, words), len(last), int(found_one), *_summary(known)])
    counted = "designs.with_volume" if found.has_front else "designs.with_design"
    keys = "report.runs", counted, "designs.mean", "report.minimum", "report.maximum"
    title = words("designs.searches_table", score=score_name(found, words))
    return Table("searches", title, headed(words, "report.method", *keys), rows)


def score_name(found: Found, words: Wording) -> str:
    name = found.shown(found.problem.objectives[0].name)
    return words("designs.hypervolume") if found.has_front else words("designs.best_of", name=name)


def _summary(scores: Floats) -> list[Cell]:
    if not len(scores):
        return ["", "", ""]
    return [Number.mean(scores), Number(float(scores.min())), Number(float(scores.max()))]
