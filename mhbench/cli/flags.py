"""Turn classes of options into a command's flags, so that each setting is written once."""

import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from cyclopts import Group, Parameter
from pydantic.fields import FieldInfo

from mhbench.options import Options

Command = TypeVar("Command", bound=Callable[..., Any])
NEGATIVE_VALUES = ("bounds", "missing", "target_fitness")


def with_flags(*kinds: type[Options]) -> Callable[[Command], Command]:
    """Replace a command's `**given` by a flag per setting. Only the typed ones are passed on.

    Values stay text: they are validated in the same place as those of a study file.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        flags = {flag.name: flag for flag in _flags(kinds)}
        added = [flag for name, flag in flags.items() if name not in signature.parameters]
        command.__signature__ = signature.replace(parameters=own + added)  # type: ignore[attr-defined]
        command.__annotations__ |= {flag.name: flag.annotation for flag in added}
        return command

    return decorate


def _flags(kinds: tuple[type[Options], ...]) -> Iterator[inspect.Parameter]:
    homes = dict.fromkeys(home for kind in kinds for home in reversed(kind.__mro__))
    for home in (home for home in homes if issubclass(home, Options)):
        group = Group.create_ordered((home.__doc__ or "").split(".")[0])
        for name in inspect.get_annotations(home):
            if field := home.model_fields.get(name):
                yield _flag(name, field, group)


def _flag(name: str, field: FieldInfo, group: Group) -> inspect.Parameter:
    text, is_switch = field.description or "", field.annotation is bool
    if get_origin(field.annotation) is Literal:
        text += f" One of: {', '.join(get_args(field.annotation))}."
    default = field.default if isinstance(field.default, tuple) else (field.default,)
    if default not in ((), (None,)) and not is_switch:
        text += f" Default: {default[0]}."
    flag = Parameter(
        help=text,
        group=group,
        metavar="",
        negative=(),
        show_default=False,
        allow_leading_hyphen=name in NEGATIVE_VALUES,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if is_switch else None,
        annotation=Annotated[bool, flag] if is_switch else Annotated[str | None, flag],
    )
