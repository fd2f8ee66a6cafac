"""The parameters of optimizers and models: dataclass fields, checked against their annotations."""

import inspect
import json
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from types import GenericAlias
from typing import Annotated, Any, cast, get_type_hints

from annotated_types import Ge, Interval

from mhbench.errors import UserError, unknown
from mhbench.task import Optimizer
from mhbench.words import Message

Population = Annotated[int, Ge(2)]
PopulationOfFour = Annotated[int, Ge(4)]
Share = Annotated[float, Interval(ge=0, le=1)]
Weight = Annotated[float, Ge(0)]


class Checked(Optimizer):
    """An optimizer that refuses a wrong parameter as soon as it is made."""

    def __post_init__(self) -> None:
        for name, value in checked(type(self), vars(self)).items():
            object.__setattr__(self, name, value)

    def parameters(self) -> dict[str, Any]:
        return _fields(self)


def defaults(kind: type) -> dict[str, Any]:
    """Each parameter's default, or `MISSING`."""
    if not is_dataclass(kind):
        return {}
    return {field.name: field.default for field in fields(kind) if field.init}


def checked(kind: type, given: dict[str, Any]) -> dict[str, Any]:
    """The given parameters as their annotated types, or a `UserError` that says what is wrong."""
    known = defaults(kind)
    valid = {}
    for name, value in given.items():
        if not known:
            raise UserError.of(
                "searching.no_parameters", about="parameters", optimizer=kind.__name__, name=name
            )
        if name not in known:
            raise unknown(
                Message("options.a_parameter", owner=kind.__name__), name, known, about="parameters"
            )
        default = known[name]
        is_default = default is not MISSING and repr(plain(value)) == repr(plain(default))
        valid[name] = default if is_default else _converted(kind, name, value)
    return valid


def values(thing: Any) -> dict[str, Any]:
    """The parameters that a study file can hold, defaults included."""
    found = thing.parameters() if isinstance(thing, Checked) else _fields(thing)
    return {name: plain(value) for name, value in found.items() if plain(value) is not MISSING}


def label(thing: Any) -> str:
    """A subclass does not inherit its parent's label, so that the two are told apart."""
    kind = type(thing)
    is_own = "label" in vars(kind) or isinstance(getattr(kind, "label", None), property)
    return str(thing.label) if is_own else kind.__name__


def _fields(thing: Any) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in defaults(type(thing))}


def plain(value: Any) -> Any:
    """A value as JSON would give it back; `MISSING` for None and for what JSON cannot hold."""
    with suppress(TypeError, ValueError):
        if value is not None:
            return json.loads(json.dumps(value, allow_nan=False))
    return MISSING


def _converted(kind: type, name: str, value: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    from mhbench.options import why_invalid

    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    # pydantic would take no config for a bare dataclass.
    listed = GenericAlias(list, _annotation(kind, name))
    try:
        return TypeAdapter(cast(Any, listed), config=config).validate_python([value])[0]
    except ValidationError as error:
        why = why_invalid(error.errors()[0], _annotation(kind, name))
        raise UserError.of(
            "options.parameter_cannot_be",
            about="parameters",
            optimizer=kind.__name__,
            name=name,
            value=repr(value),
            why=why,
        ) from None


def _annotation(kind: Any, name: str) -> Any:
    # A user's file is not in sys.modules, so its names are found through one of its functions.
    namespace = getattr(inspect.unwrap(getattr(kind, "search", kind)), "__globals__", {})
    try:
        return get_type_hints(kind, localns=namespace, include_extras=True)[name]
    except NameError:
        return Any
