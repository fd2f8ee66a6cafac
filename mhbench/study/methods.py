"""A study's methods, with its sweeps and ablations spelt out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from mhbench.errors import UserError
from mhbench.models import recipes
from mhbench.models.elm import ElmSpace
from mhbench.optimizers import Improved, registry
from mhbench.options import ModelOptions, SearchOptions, Study
from mhbench.study.keys import digest
from mhbench.study.problems import Search
from mhbench.study.results import Method

ON_FUNCTIONS = ("woa", "ssa", "pso", "ga", "random")
ON_DATA = (*ON_FUNCTIONS, "elm", "linear")
SWEEPS = ("hidden", "activation", "ridge", "population")
SHARED = ("budget", "target_fitness")
"""Settings that no single method may change, or the comparison would not be fair."""
RESERVED = ("use", "name", "label", *ModelOptions.model_fields)
"""The keys of a method's table that are not its optimizer's parameters."""


@dataclass(frozen=True)
class Contestant:
    """A method as the results describe it, and the work that a worker is sent."""

    method: Method
    work: recipes.Recipe | Search
    fingerprint: str
    search: registry.Resolved | None
    entry: dict[str, Any]
    """The table in the study's `methods` that it comes from."""
    ablated: bool = False


def contestants(study: Study, on_functions: bool, forecasts: bool) -> list[Contestant]:
    entries = [
        _entry(spec) for spec in study.methods or (ON_FUNCTIONS if on_functions else ON_DATA)
    ]
    if forecasts and not any(str(entry["use"]).lower() == "persistence" for entry in entries):
        entries.append(_entry("persistence"))
    build = _on_functions if on_functions else _on_data
    found: dict[str, Contestant] = {}
    for entry in entries:
        for each in _swept(study, entry, build):
            if each.method.name in found:
                raise UserError(
                    f"The method '{each.method.name}' is there twice. Remove one, or give each a "
                    'name of its own: { use = "woa", name = "WOA-60", population_size = 60 }.'
                )
            found[each.method.name] = each
    if study.ablate:
        _ablate(study, found, build)
    return _with_distinct_labels(list(found.values()))


def _entry(spec: Any) -> dict[str, Any]:
    entry = dict(spec) if isinstance(spec, dict) else {"use": spec}
    if "use" not in entry:
        raise UserError(f'The method {entry} needs a key "use", such as use = "woa".')
    for key in SHARED:
        if key in entry:
            raise UserError(f"'{key}' is equal for all methods: set it for the whole study.")
    if "name" in entry:
        entry["name"] = str(entry["name"])
        entry.setdefault("label", entry["name"])
    return {"name": _typed(entry["use"])} | entry


def _typed(use: Any) -> str:
    """A method's name, also where it was given as a class or an object."""
    if isinstance(use, Improved):
        return "+".join([_typed(use.base), *use.improvements])
    return use if isinstance(use, str) else getattr(use, "__name__", type(use).__name__)


def _swept(study: Study, entry: dict[str, Any], build: Any) -> Iterator[Contestant]:
    """One contestant per combination of the swept values that makes a difference to it."""
    own = {key: value for key, value in entry.items() if key in ModelOptions.model_fields}
    axes = {key: getattr(study, key) for key in SWEEPS if getattr(study, key) and key not in own}

    def built(values: dict[str, Any]) -> Contestant:
        return build(entry, ModelOptions.parse(study.part(SearchOptions) | own | values))

    first = {key: values[0] for key, values in axes.items()}
    plain = built(first)
    varied = {
        key: dict.fromkeys(values)
        for key, values in axes.items()
        if any(built(first | {key: v}).fingerprint != plain.fingerprint for v in values[1:])
    }
    if not varied:
        yield plain
        return
    for values in product(*varied.values()):
        swept = dict(zip(varied, values, strict=True))
        each, shown = built(first | swept), ", ".join(f"{k}={v}" for k, v in swept.items())
        name, label = f"{each.method.name}[{shown}]", f"{each.method.label} ({shown})"
        yield replace(each, method=replace(each.method, name=name, label=label, swept=swept))


def _parameters(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in RESERVED}


def _on_data(entry: dict[str, Any], options: ModelOptions) -> Contestant:
    recipe = recipes.resolve(entry["use"], options, _parameters(entry))
    label = str(entry.get("label") or recipe.label)
    method = Method(
        entry["name"],
        label,
        recipe.role,
        recipe.model,
        budget=recipe.settings.get("budget"),
        parameters=recipe.parameters | recipe.settings,
        options=recipe.settings,
        citations=recipe.citations,
        family=label,
    )
    code = recipe.search and recipe.search.fingerprint
    fingerprint = digest(recipe.model, recipe.role, recipe.parameters, recipe.settings, code)
    return Contestant(method, recipe, fingerprint, recipe.search, entry)


def _on_functions(entry: dict[str, Any], options: ModelOptions) -> Contestant:
    typed = _typed(entry["use"]).lower()
    if typed in recipes.names() or re.search(r"(-k?elm|\+refine)(\+|$)", typed):
        raise UserError(f"'{entry['use']}' is a model, and test functions take only optimizers.")
    search = registry.resolve(entry["use"], _parameters(entry), options.population)
    work = Search(search.optimizer, options.budget or ElmSpace.budget, options.target_fitness)
    label = str(entry.get("label") or search.label)
    method = Method(
        entry["name"],
        label,
        recipes.search_role(search),
        model="",
        budget=work.budget,
        parameters=search.parameters | {"budget": work.budget},
        citations=search.citations,
        family=label,
    )
    fingerprint = digest(search.fingerprint, search.parameters, work.budget, work.target_fitness)
    return Contestant(method, work, fingerprint, search, entry)


def _ablate(study: Study, found: dict[str, Contestant], build: Any) -> None:
    """Add each improved method's base and leave-one-out variants, unless they are there."""
    improved = [each for each in found.values() if _improvements(each)]
    if not improved:
        raise UserError("--ablate needs a method with improvements, such as woa+tent+levy.")
    for full in improved:
        parts = _improvements(full)
        for removed in dict.fromkeys([parts, *((part,) for part in parts)]):
            entry = _without(full.entry, removed)
            variants: list[Contestant] = []
            with suppress(UserError):  # what is left may be unable to have any effect
                variants = list(_swept(study, entry, build))
            for variant in variants:
                if variant.method.swept.items() <= full.method.swept.items():
                    same = (e for e in found.values() if e.fingerprint == variant.fingerprint)
                    kept = next(same, None) or found.setdefault(
                        variant.method.name, replace(variant, ablated=True)
                    )
                    full.method.ablations[kept.method.name] = list(removed)


def _improvements(each: Contestant) -> tuple[str, ...]:
    if not each.search:
        return ()
    return each.search.improvements + (("refine",) if each.method.role == "gradient" else ())


def _without(entry: dict[str, Any], removed: tuple[str, ...]) -> dict[str, Any]:
    full = entry["use"]
    if isinstance(full, Improved):
        use = registry.with_improvements(
            full.base, (i for i in full.improvements if i not in removed)
        )
    else:
        use = recipes.without(full, removed)
    if entry["name"] == _typed(full):
        return entry | {"use": use, "name": _typed(use), "label": None}
    name = " − ".join([entry["name"], *removed])
    return entry | {"use": use, "name": name, "label": name}


def _with_distinct_labels(found: list[Contestant]) -> list[Contestant]:
    labels = [each.method.label for each in found]
    return [
        replace(each, method=replace(each.method, label=each.method.name))
        if labels.count(each.method.label) > 1
        else each
        for each in found
    ]
