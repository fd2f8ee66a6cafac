"""From what a user types, or passes, to an optimizer."""

from dataclasses import replace
from importlib.metadata import entry_points
from typing import Any

from mhbench import optimizers, usercode
from mhbench.errors import UserError, unknown
from mhbench.optimizers import parameters as fields
from mhbench.optimizers.adapters import ADAPTERS, Adapter
from mhbench.task import Optimizer

PLUG_INS = "mhbench.optimizers"
"""The entry-point group in which installed packages offer optimizers."""
BUILT_IN: dict[str, type[Optimizer]] = {
    vars(kind).get("label", kind.__name__).lower().replace("-", ""): kind
    for kind in vars(optimizers).values()
    if isinstance(kind, type) and kind is not optimizers.Improved
}
"""The classes that `optimizers/__init__.py` imports, by their labels: L-SHADE is lshade."""


def names() -> dict[str, str]:
    """Every optimizer's name, with a line about it."""
    return {
        **{name: summary(kind) for name, kind in BUILT_IN.items()},
        **{f"{name}:NAME": summary(kind) for name, kind in ADAPTERS.items()},
        **{
            point.name: f"Installed: {point.value}"
            for point in entry_points(group=PLUG_INS)
            if point.name.lower() not in BUILT_IN
        },
    }


def create(base: Any, parameters: dict[str, Any], population: int | None) -> Optimizer:
    """The optimizer for a name, a class or an instance, without improvements."""
    if isinstance(base, Adapter):  # its library tries the new values
        own = {"population_size": population or base.population_size}
        base, parameters = base.label, own | base.settings | parameters
    if not isinstance(base, str):
        made = _configured(base, parameters, population)
        return usercode.sendable(made, fields.label(made))
    library, colon, name = base.partition(":")
    if not colon:
        return _configured(_named(base), parameters, population)
    if library.lower() not in ADAPTERS:
        adapters = ", ".join(f"{adapter}:NAME" for adapter in ADAPTERS)
        raise UserError(f"'{base}' is neither FILE.py:Class nor one of {adapters}.")
    kind = ADAPTERS[library.lower()]
    sized = {"population_size": population} if population and kind.population_size else {}
    return kind.create(name, sized | parameters)


def accepted(optimizer: Optimizer) -> list[str]:
    """The names of its parameters."""
    if isinstance(optimizer, Adapter):
        return ["population_size", *optimizer.accepted()]
    return list(fields.defaults(type(optimizer)))


def _named(name: str) -> Any:
    if name.lower() in BUILT_IN:
        return BUILT_IN[name.lower()]
    for point in entry_points(group=PLUG_INS):
        if point.name.lower() == name.lower():
            try:
                return point.load()
            except Exception as error:
                raise UserError(
                    f"{name} could not be loaded. {usercode.describe(error)}"
                ) from error
    raise unknown("method", name, names())


def _configured(found: Any, parameters: dict[str, Any], population: int | None) -> Optimizer:
    kind = found if isinstance(found, type) else type(found)
    if not issubclass(kind, Optimizer):
        raise UserError(
            f"{getattr(found, '__name__', repr(found))} is not an optimizer. Write a subclass of "
            "mhbench.Optimizer; `mhbench new-optimizer NAME` gives you one to start from."
        )
    if population and (
        "population_size" in fields.defaults(kind) or hasattr(found, "population_size")
    ):
        parameters = {"population_size": population} | parameters
    given = fields.checked(kind, parameters)
    try:
        if found is kind:
            return kind(**given)
        return replace(found, **given) if given else found
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"{kind.__name__} cannot be made. {usercode.describe(error)}") from error


def summary(kind: Any) -> str:
    return (kind.__doc__ or "").partition("\n")[0]
