"""From what a user types to an optimizer."""

from dataclasses import dataclass, replace
from typing import Any

from mhbench import optimizers, usercode
from mhbench.errors import unknown
from mhbench.optimizers import parameters as fields
from mhbench.task import Optimizer

BUILT_IN = {
    getattr(kind, "label", kind.__name__).lower(): kind
    for kind in (getattr(optimizers, name) for name in optimizers.__all__)
}


@dataclass(frozen=True)
class Resolved:
    optimizer: Optimizer
    label: str
    parameters: dict[str, Any]
    fingerprint: str
    citations: tuple[str, ...]
    base: Any
    improvements: tuple[str, ...]


def names() -> dict[str, str]:
    return {name: kind.__doc__.splitlines()[0] for name, kind in BUILT_IN.items()}


def improvement_names() -> dict[str, str]:
    return {}


def resolve(
    spec: Any, parameters: dict[str, Any] | None = None, population: int | None = None
) -> Resolved:
    if isinstance(spec, str) and spec.lower() not in BUILT_IN:
        raise unknown("method", spec, BUILT_IN)
    found = BUILT_IN[spec.lower()] if isinstance(spec, str) else spec
    optimizer = found() if isinstance(found, type) else found
    kind, given = type(optimizer), dict(parameters or {})
    if population and "population_size" in fields.defaults(kind):
        given.setdefault("population_size", population)
    optimizer = replace(optimizer, **fields.checked(kind, given))
    cited = (kind.citation,) if hasattr(kind, "citation") else ()
    label = getattr(kind, "label", kind.__name__)
    return Resolved(
        optimizer, label, fields.values(optimizer), usercode.fingerprint(kind), cited, spec, ()
    )
