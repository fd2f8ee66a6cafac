"""A sentence that is not worded yet, and how its fields are filled in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any

from mhbench.words.catalogue import in_both


@dataclass(frozen=True)
class Setting:
    """A setting that a sentence names, and any value that it suggests for it."""

    name: str
    value: str = ""


Naming = Callable[[Setting, str], str]
"""How whoever shows a message names a setting, in a language."""


def as_flag(setting: Setting, lang: str) -> str:
    """For the terminal, and for a report."""
    return f"--{setting.name.replace('_', '-')} {setting.value}".rstrip()


@dataclass(frozen=True, init=False)
class Message:
    key: str
    values: dict[str, Any]
    setting: str | None
    """The one that it is about, beside whose field the page shows it."""

    def __init__(self, key: str, /, *, about: str | None = None, **values: object) -> None:
        vars(self).update(key=key, values=values, setting=about)

    def text(self, lang: str, naming: Naming = as_flag) -> str:
        return _Filler(lang, naming).vformat(in_both(self.key)[lang], (), self.values)


def say(key: str, lang: str, /, **values: object) -> str:
    """A sentence in a language, with its {fields} filled in.

    >>> say("report.counts", "en", methods=1, runs=30)
    '1 method, and 30 finished runs.'
    """
    return _Filler(lang, as_flag).vformat(in_both(key)[lang], (), values)


def listed(items: Sequence[str], lang: str) -> str:
    comma, last = ("、", "和") if lang == "zh" else (", ", " and ")
    return last.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class _Filler(Formatter):
    """`{runs:run|runs}` agrees with a number or a list, and `{--split:random}` names a setting."""

    lang: str
    naming: Naming

    def get_value(self, key: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        return Setting(key[2:].replace("-", "_")) if key.startswith("--") else kwargs[key]

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Setting):
            return self.naming(Setting(value.name, format_spec or value.value), self.lang)
        one, is_choice, several = format_spec.partition("|")
        if is_choice:
            return one if (len(value) if isinstance(value, list) else value) == 1 else several
        if isinstance(value, list):
            return listed([self.format_field(each, "") for each in value], self.lang)
        if isinstance(value, Message):
            return value.text(self.lang, self.naming)
        return format(value, format_spec)
