"""What the methods text says of a design search."""

import re
from collections.abc import Iterator
from typing import Any

from mhbench.designs.formulas import plain, spellings
from mhbench.designs.found import RANDOM, Found
from mhbench.designs.kept import Kept
from mhbench.headers import Renaming
from mhbench.models.stack.model import Stack
from mhbench.report.parts.section import Citation, Sentence
from mhbench.report.sections.common.prose import amount
from mhbench.words import Message, Wording


def label(method: str, words: Wording) -> str:
    return words("designs.random") if method == RANDOM else words.label(method)


def _in_full(found: Found, words: Wording) -> str:
    return words("designs.nsga2") if found.label == "NSGA-II" else label(found.label, words)


def percent(found: Found) -> str:
    return f"{100 * found.problem.level:g}%"


def models(found: Found, words: Wording) -> Iterator[Sentence]:
    kept = [each.kept for each in found.problem.surrogates]
    for each in kept:
        targets, count = list(map(found.shown, each.schema.targets)), len(each.samples.y)
        is_stack = each.label == Stack.label
        method = words("designs.a_stack") if is_stack else words.label(each.label)
        yield words("designs.model", targets=targets, method=method, count=count)
        if is_stack:
            yield Message("designs.stack_is", source=Citation(Stack.citations))
        yield from _errors(each, found, words)
    if any(each.ends for each in kept):
        yield Message("designs.intervals", level=percent(found), source=Citation(["lei2018"]))


def _errors(kept: Kept, found: Found, words: Wording) -> Iterator[str]:
    scores, targets = kept.scores, kept.schema.targets
    if "test_accuracy" in scores:
        yield words("designs.accuracy", value=float(scores.test_accuracy.mean()))
    for target in targets:
        ending = f"[{target}]" if len(targets) > 1 else ""
        if f"test_rmse{ending}" in scores:
            means = {key: float(scores[f"test_{key}{ending}"].mean()) for key in ("rmse", "r2")}
            name, unit = found.with_unit_apart(target)
            yield words(
                "designs.errors", target=name, rmse=amount(means["rmse"], unit), r2=means["r2"]
            )


def objectives(found: Found, words: Wording) -> Iterator[str]:
    aims = [
        words(
            "designs.to_maximize" if each.is_maximized else "designs.to_minimize",
            name=found.shown(each.name),
        )
        for each in found.problem.objectives
    ]
    yield words("designs.aims", aims=aims)
    for each in found.problem.objectives:
        if each.name not in (each.text, each.formula.name):
            yield words(
                "designs.defined", name=found.shown(each.name), formula=typeset(each.text, found)
            )


def abstract(found: Found, words: Wording) -> list[str]:
    """Its opening sentences."""
    kept = [each.kept for each in found.problem.surrogates]
    targets = [found.shown(name) for each in kept for name in each.schema.targets]
    named = {"targets": targets, "count": len(kept), "method": _in_full(found, words)}
    near = words("designs.kept_near") if found.problem.stays_near else ""
    return [words("designs.opening", **named), next(objectives(found, words)), near]


def typeset(formula: str, found: Found) -> str:
    """With the names and signs that are printed, and not those that are typed."""
    known = spellings(found.names).items()
    labels = {typed: found.with_unit_apart(n)[0] for typed, n in known if found.shown(n) != n}
    formula = Renaming(labels)(plain(formula))
    signs = {"**": "^", "*": "×", "<=": "≤", ">=": "≥", "==": "=", "`": ""}
    for typed, printed in signs.items():
        formula = formula.replace(typed, printed)
    # A line may break at these spaces. A minus gets none, since it may be a name's hyphen.
    return re.sub(r"\s*((?<!\d[eE])\+|[×≤≥<>=])\s*", r" \1 ", formula).strip()


def searches(found: Found, words: Wording) -> Iterator[Sentence]:
    options, problem = found.options, found.problem
    sizes: dict[str, Any] = {"runs": options.runs, "budget": options.budget}
    if found.label == RANDOM:
        yield words("designs.only_random", **sizes)
    else:
        method = _in_full(found, words)
        named = Message("methods.with_citation", label=method, source=Citation(found.sources))
        yield Message("designs.searched", method=named if found.sources else method, **sizes)
        yield words("designs.population", size=found.population) if found.population else ""
    if (problem.is_whole & problem.is_free).any():
        yield words("designs.rounded")
    if problem.has_equations:
        yield words("designs.projected")
    if problem.rules or problem.stays_near:
        yield words("designs.feasible_first")
    if found.label != RANDOM:
        yield Message("designs.control", source=Citation(["wilcoxon1945"]))
    yield words("designs.pooled_front" if found.has_front else "designs.pooled")
