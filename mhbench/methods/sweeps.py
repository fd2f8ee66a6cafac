"""A study's methods, with its sweeps and ablations spelt out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from mhbench.errors import UserError
from mhbench.methods.method import Method
from mhbench.methods.options import SWEEPS
from mhbench.methods.parsing import parse, typed
from mhbench.optimizers import registry

Ablations = dict[str, dict[str, list[str]]]
"""By a method's name, the names of its variants, each with the improvements that it lacks."""


def expand(
    entries: Sequence[Any], settings: dict[str, Any], on_functions: bool, seed: int = 0
) -> list[Method]:
    """Each entry, once for every combination of the swept values that it reads."""
    axes = {key: list(dict.fromkeys(settings[key])) for key in SWEEPS}
    first = settings | {key: values[0] if values else None for key, values in axes.items()}
    found: dict[str, Method] = {}
    for entry in entries:
        for method in _swept(parse(entry, first, on_functions, seed), axes):
            if found.setdefault(method.name, method) is not method:
                raise UserError(
                    f"The method '{method.name}' is there twice. Remove one, or give each a "
                    'name of its own: { use = "woa", name = "WOA-60", population_size = 60 }.'
                )
    return list(found.values())


def _swept(method: Method, axes: dict[str, list[Any]]) -> Iterator[Method]:
    read = set(method.settings)
    if "population_size" in method.parameters and "population_size" not in method.table:
        read.add("population")
    varied = {k: v for k, v in axes.items() if len(v) > 1 and k in read - method.table.keys()}
    for values in product(*varied.values()):
        swept = dict(zip(varied, values, strict=True))
        own, optimizer, model = dict(swept), method.plain_optimizer, method.plain_model
        if size := own.pop("population", None):
            optimizer = registry.create(optimizer, {}, size)
        model = model and replace(model, **own)
        yield replace(method, plain_optimizer=optimizer, plain_model=model, swept=swept)


def ablate(methods: list[Method]) -> tuple[list[Method], Ablations]:
    """Each improved method's base and leave-one-out variants that are not there yet."""
    if not any(method.additions for method in methods):
        raise UserError("--ablate needs a method with improvements, such as woa+tent+levy.")
    added: list[Method] = []
    ablations: Ablations = {}
    for full in (method for method in methods if method.additions):
        for removed in dict.fromkeys([full.additions, *((part,) for part in full.additions)]):
            with suppress(UserError):  # what is left may be unable to have any effect
                variant = _renamed(full.without(removed), removed)
                there = [*methods, *added]
                same = [each for each in there if each.fingerprint == variant.fingerprint]
                same += [each for each in there if each.name == variant.name]
                added += [] if same else [variant]
                ablations.setdefault(full.name, {})[[*same, variant][0].name] = list(removed)
    return added, ablations


def _renamed(variant: Method, removed: tuple[str, ...]) -> Method:
    table = variant.table
    if table["name"] == typed(table["use"]):
        return replace(variant, table=table | {"name": str(variant), "label": None})
    name = " − ".join([table["name"], *removed])
    return replace(variant, table=table | {"name": name, "label": name})
