"""Settings: each field of an `Options` class is a flag, a study-file key and a Python keyword."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mhbench.errors import UserError, unknown

T = TypeVar("T")
LARGEST_BUDGET = 10_000_000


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
Count = Annotated[int, Field(ge=1)]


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
                raise unknown("setting", key, cls.model_fields)
            if isinstance(value, bool) and cls.model_fields[key].annotation is not bool:
                raise UserError(f"'{key}' cannot be {value}: it is not a switch.")
        try:
            return cls(**{key: value for key, value in values.items() if value is not None})
        except ValidationError as error:
            fault = error.errors()[0]
            key, given = str(fault["loc"][0]), fault["input"]
            if fault["type"] == "literal_error":
                raise unknown(key, str(given), re.findall("'(.*?)'", fault["msg"])) from None
            why = fault["msg"].replace("Input", "it", 1).partition(", unable")[0]
            raise UserError(f"'{key}' cannot be {given!r}: {why}.") from None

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
    """The language of tables, figures and sentences."""

    @classmethod
    def among(cls, settings: dict[str, Any]) -> str:
        return Language.parse({"lang": settings.get("lang")}).lang
