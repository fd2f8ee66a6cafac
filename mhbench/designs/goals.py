"""The objectives and the rules of a design, from what was typed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mhbench.arrays import Floats
from mhbench.designs import formulas
from mhbench.designs.formulas import Formula, plain
from mhbench.designs.inputs import Input, named, number
from mhbench.designs.kept import ENDS, Kept, end_of, share_of
from mhbench.designs.options import DesignSearch
from mhbench.errors import UserError

MOST_OBJECTIVES = 6
CHOSEN, CLOSENESS = "chosen", "closeness"
"""Columns of designs.csv."""
ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Objective:
    name: str
    text: str
    formula: Formula
    is_maximized: bool
    weight: float = 1


@dataclass(frozen=True, eq=False)
class Rule:
    text: str
    sides: list[Formula]
    relations: list[str]
    predictions: list[str]
    """Those that it reads, itself or through an objective."""

    def gaps(self, values: Mapping[str, Floats], relation: str) -> list[Floats]:
        """The left side less the right, for each of its relations of this kind."""
        pairs = zip(pairwise(self.sides), self.relations, strict=True)
        return [a.at(values) - b.at(values) for (a, b), own in pairs if own == relation]

    def excess(self, values: Mapping[str, Floats], tolerance: float = ROUNDING) -> Floats:
        """By how much it is broken: 0 where it holds, and NaN where it is not defined.

        The sides of an equation may differ by the share `tolerance`.
        """
        sides, total = [side.at(values) for side in self.sides], np.zeros(1)
        for (left, right), relation in zip(pairwise(sides), self.relations, strict=True):
            size = np.maximum(np.abs(left), np.abs(right))
            rounding = size * ROUNDING + 1e-300
            gap = right - left if relation in ("≥", ">") else left - right
            if relation == "=":
                gap, slack = np.abs(gap), size * tolerance + 1e-15
            elif relation in ("<", ">"):
                slack = -rounding
            else:
                slack = 1e-6 * rounding
            total = total + np.maximum(gap - slack, 0)
        return total


def goals_of(
    models: Sequence[Kept], inputs: Sequence[Input], options: DesignSearch
) -> tuple[list[Objective], list[Rule]]:
    known = _names(models, inputs)
    given = [(text, key) for key in ("maximize", "minimize") for text in getattr(options, key)]
    if not 0 < len(given) <= MOST_OBJECTIVES:
        raise UserError.of("designing.objectives", about="maximize", most=MOST_OBJECTIVES)
    titled = [(*_titled(text, known), key) for text, key in given]
    own = {plain(name): name for name, _, _ in titled if name}
    _require_distinct([*known.keys(), *(plain(name) for name, _, _ in titled if name)])
    known |= own
    objectives = []
    for name, text, key in titled:
        made = formulas.formula(text, known, key)
        objectives.append(Objective(name or made.name or text, text, made, key == "maximize"))
    _require_distinct(each.name for each in objectives)
    _require_distinct([*{*known.values()}, CHOSEN, CLOSENESS])
    defined = {each.name: each.formula for each in objectives if each.name in own.values()}
    for each in objectives:
        _require_numbers(_reached([each.formula], defined), each.text, models, inputs)
    rules = []
    for text in options.where:
        sides, relations = formulas.comparison(text, known, "where")
        _require_numbers(read := _reached(sides, defined), text, models, inputs)
        predictions = [n for kept in models for n in (*kept.outputs, *kept.ends) if n in read]
        if predictions and "=" in relations:
            raise UserError.of("designing.exact_prediction", about="where", text=text)
        rules.append(Rule(text.strip(), sides, relations, predictions))
    return _weighted(objectives, options), rules


def _names(models: Sequence[Kept], inputs: Sequence[Input]) -> dict[str, str]:
    """All that a formula can read, by their spellings."""
    levels = {each.name: each.levels for each in inputs}
    targets = [(target, kept.schema.classes) for kept in models for target in kept.schema.targets]
    _require_distinct([*levels, *(target for target, _ in targets)])
    levels |= targets
    known = formulas.spellings(levels)
    for typed, name in list(known.items()):
        known |= {plain(share_of(typed, each)): share_of(name, each) for each in levels[name]}
        if (name, ()) in targets:
            known |= {end_of(end, typed): end_of(end, name) for end in ENDS}
    return known


def _titled(text: str, known: Mapping[str, str]) -> tuple[str, str]:
    """Any name before an equals sign, and the formula."""
    if plain(text) in known:
        return "", f"`{plain(text)}`" if plain(text)[0].isdigit() else text.strip()
    name, sign, rest = text.replace("＝", "=").partition("=")
    is_title = sign and not name.endswith(("<", ">", "!"))
    return (name.strip(), rest.strip()) if is_title else ("", text.strip())


def _reached(
    read: Iterable[Formula], defined: Mapping[str, Formula], within: tuple[str, ...] = ()
) -> set[str]:
    """The names in these formulas, with each objective replaced by those in its own."""
    found = set()
    for name in {name for formula in read for name in formula.names.values()}:
        if name in within:
            raise UserError.of("designing.circular", about="maximize", name=name)
        found |= _reached([defined[name]], defined, (*within, name)) if name in defined else {name}
    return found


def _require_distinct(names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise UserError.of("designing.name_taken", name=name)
        seen.add(name)


def _require_numbers(
    read: set[str], text: str, models: Sequence[Kept], inputs: Sequence[Input]
) -> None:
    levels = {kept.schema.targets[0]: kept.schema.classes for kept in models}
    for name, own in (levels | {each.name: each.levels for each in inputs}).items():
        if own and name in read:
            example = share_of(name, own[0])
            raise UserError.of("designing.is_text", text=text, name=name, example=example)
    if not read:
        raise UserError.of("designing.constant", text=text)


def _weighted(objectives: list[Objective], options: DesignSearch) -> list[Objective]:
    """With weights that add up to 1."""
    given = named(options.weight, [each.name for each in objectives], "weight")
    weights = [number(given.get(each.name, 1), each.name, "weight") for each in objectives]
    if min(weights) < 0 or not sum(weights):
        raise UserError.of("designing.weights", about="weight")
    pairs = zip(objectives, weights, strict=True)
    return [replace(each, weight=weight / sum(weights)) for each, weight in pairs]
