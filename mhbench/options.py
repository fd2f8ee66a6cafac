"""Settings: each field of an `Options` class is a flag, a study-file key and a Python keyword."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from mhbench.errors import UserError, cannot_be, hint, unknown
from mhbench.words import Message, Setting, has

T = TypeVar("T")
LARGEST_BUDGET = 10_000_000
REPEATED = "repeated"
"""Marks the type of a setting whose flag may be given many times."""
LIMITS = "greater_than", "greater_than_equal", "less_than", "less_than_equal", "finite_number"


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple | range) else [value]


def listed(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.replace("，", ",").split(",") if part.strip()]
    return as_list(value)


Several = Annotated[tuple[T, ...], BeforeValidator(listed)]
"""One value, a list, or a text with commas."""

Folder = Annotated[Path, AfterValidator(Path.expanduser)]
Level = Annotated[float, Field(gt=0, lt=1)]
Levels = Annotated[Several[Level], AfterValidator(lambda levels: tuple(sorted({*levels})[::-1]))]
"""The widest first."""
Count = Annotated[int, Field(ge=1)]


def literals(annotation: Any) -> list[Any]:
    """The fixed values that a type allows, however deep they lie in it."""
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [value for inner in get_args(annotation) for value in literals(inner)]


def why_invalid(fault: ErrorDetails, annotation: Any) -> Message:
    """What pydantic found, in our own words."""
    kind = fault["type"]
    if kind == "literal_error":
        return Message("options.one_of", names=", ".join(map(repr, literals(annotation))))
    if kind in LIMITS:
        return Message(
            f"options.must_{kind}",
            **{name: f"{limit:.12g}" for name, limit in fault.get("ctx", {}).items()},
        )
    key = f"options.type_{kind.partition('_')[0]}"
    if has(key) and (names := literals(annotation)):
        return Message("options.type_or", why=Message(key), names=[*map(str, names)])
    return Message(key if has(key) else "options.wrong_form")


class Options(BaseModel):
    """Validated settings, where a misspelt key is an error."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, values: dict[str, Any]) -> Self:
        """Settings from what a user typed, or a `UserError` that says what is wrong."""
        for key, value in values.items():
            if key not in cls.model_fields:
                raise unknown("options.a_setting", key, cls.model_fields)
            if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                raise cannot_be(key, value, "options.no_switch")
        try:
            return cls(**{key: value for key, value in values.items() if value is not None})
        except ValidationError as error:
            raise cls._refusal(error.errors()[0]) from None

    @classmethod
    def _refusal(cls, fault: ErrorDetails) -> UserError:
        key, given = str(fault["loc"][0]), fault["input"]
        annotation = cls.model_fields[key].annotation
        if isinstance(own := fault.get("ctx", {}).get("error"), UserError):
            return own
        if fault["type"] == "literal_error":
            advice = hint(str(given), map(str, literals(annotation)))
            return UserError.of(
                "options.not_a_choice",
                about=key,
                setting=Setting(key),
                value=str(given),
                hint=advice,
            )
        why = why_invalid(fault, annotation)
        return cannot_be(key, repr(given), why.key, **why.values)

    def changed(self, *kinds: type["Options"]) -> list[str]:
        """Those of these classes' settings that are not at their defaults."""
        fields = type(self).model_fields
        return [
            key
            for key, value in self
            if any(key in kind.model_fields for kind in kinds)
            and (value is not None if fields[key].default is None else value != fields[key].default)
        ]

    def part(self, kind: type["Options"]) -> dict[str, Any]:
        """The values of the settings that another class of options has too."""
        return {key: value for key, value in self if key in kind.model_fields}


class Language(Options):
    """The language."""

    lang: Literal["en", "zh"] = "en"
    """The language of tables, figures and messages."""

    @classmethod
    def among(cls, settings: dict[str, Any]) -> str:
        return Language.parse({"lang": settings.get("lang")}).lang
