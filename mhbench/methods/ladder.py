"""The ablation of a deep network: each step from the plain network to the whole method."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from mhbench.methods.method import Method
from mhbench.models.decomposition import DECOMPOSITIONS
from mhbench.models.deep.model import DeepNetwork
from mhbench.models.reduction import REDUCTIONS
from mhbench.optimizers import registry

Ladder = dict[str, str]
"""The names of its methods, upwards, each with the part that it adds to the one before."""


def ladders(
    methods: list[Method], variants: list[Method], population: int | None
) -> tuple[list[Method], dict[str, Ladder]]:
    """The methods that are not there yet, and each ladder by the name of its whole method."""
    added: list[Method] = []
    found: dict[str, Ladder] = {}
    for full in methods:
        if not isinstance(full.model, DeepNetwork) or full.role == "random":
            continue
        names, parts = [full.name], []
        for part, lower in _downwards(full, population):
            there = [*methods, *variants, *added]
            if (rung := _among(there, lower, full)) not in there:
                added.append(rung)
            names.append(rung.name)
            parts.append(part)
        if parts:
            found[full.name] = dict(zip(names[::-1], ["", *parts[::-1]], strict=True))
    lower_rungs = {name for ladder in found.values() for name in list(ladder)[:-1]}
    return added, {name: ladder for name, ladder in found.items() if name not in lower_rungs}


def _downwards(method: Method, population: int | None) -> Iterator[tuple[str, Method]]:
    """Each part that is taken away, and the method that is then left."""
    if method.decomposition:
        optimizer = method.plain_optimizer
        # One search has the whole budget now, and the population that suits it.
        if optimizer and not (population or {"population", "population_size"} & set(method.table)):
            optimizer = registry.create(optimizer, {}, method.model.population(method.budget))
        stem = _without_prefix(method.stem, DECOMPOSITIONS)
        method = replace(method, stem=stem, plain_optimizer=optimizer, decomposition=None)
        yield "decomposition", method
    if method.reduction:
        method = replace(method, stem=_without_prefix(method.stem, REDUCTIONS), reduction=None)
        yield "reduction", method
    if method.additions:
        yield "improvements", (method := method.without(method.additions))
    network = method.model
    if method.optimizer:
        yield "optimizer", _untuned(method, network)
    for part in reversed(network.optional_parts):
        yield part, _untuned(method, network := network.without([part]))


def _without_prefix(stem: str, names: Iterable[str]) -> str:
    return re.sub(rf"(?i)\b({'|'.join(names)})-", "", stem, count=1)


def _untuned(method: Method, network: DeepNetwork) -> Method:
    swept = {key: value for key, value in method.swept.items() if hasattr(network, key)}
    return Method(network.name, None, network, swept=swept, interval=method.interval)


def _among(methods: list[Method], wanted: Method, full: Method) -> Method:
    """The same method if the study has it, and otherwise it under a name of its own."""
    for method in methods:
        if method.fingerprint == wanted.fingerprint:
            return method
    table = wanted.table | {"name": str(wanted), "label": None}
    if replace(wanted, table=table).name in (method.name for method in methods):
        table |= dict.fromkeys(["name", "label"], f"{wanted} ({full.table['name']})")
    return replace(wanted, table=table)
