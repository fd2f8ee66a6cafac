"""A sentence that is not worded yet, and how its fields are filled in."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from string import Formatter
from typing import Any

from mhbench.words.catalogue import SPACES, in_both

ON = "true"
"""The value that turns a switch on."""

JOINTS = {
    "and": {"en": (", ", " and "), "zh": ("、", "和")},
    "or": {"en": (", ", " or "), "zh": ("、", "或")},
    "clauses": {"en": ("; ", "; and "), "zh": ("；", "；")},
}
"""What stands between a list's items, and before its last."""


@dataclass(frozen=True)
class Setting:
    """A setting that a sentence names, and any value that it suggests for it."""

    name: str
    value: str = ""


Naming = Callable[[Setting, str], str]
"""How whoever shows a message names a setting, in a language."""


def as_flag(setting: Setting, lang: str) -> str:
    """For the terminal, and for a report."""
    flag = f"--{setting.name.replace('_', '-')}"
    if setting.value in ("", ON):
        return flag
    is_plain = re.fullmatch(r"[\w.,:/#+-]+", setting.value)
    return f"{flag} {setting.value}" if is_plain else f'{flag} "{setting.value}"'


def as_keyword(setting: Setting, lang: str) -> str:
    """For Python."""
    if not setting.value:
        return f"`{setting.name}`"
    if setting.value == ON:
        return f"`{setting.name}=True`"
    is_number = re.fullmatch(r"N|-?[\d.]+", setting.value)
    return f"`{setting.name}={setting.value if is_number else repr(setting.value)}`"


@dataclass(frozen=True, init=False)
class Message:
    """Its values are plain data, paths, settings, other messages, or lists of these."""

    key: str
    values: dict[str, Any] = field(hash=False)
    setting: str | None
    """The one that it is about, beside whose field the page shows it."""

    def __init__(self, key: str, /, *, about: str | None = None, **values: object) -> None:
        vars(self).update(key=key, values=values, setting=about)

    def text(self, lang: str, naming: Naming = as_flag) -> str:
        return _Filler(lang, naming).vformat(in_both(self.key)[lang], (), self.values)

    def __str__(self) -> str:
        return self.text("en", as_keyword)

    def in_both(self) -> dict[str, str]:
        """How it is stored: as text, which a later release can show whatever its keys are."""
        return {lang: self.text(lang) for lang in SPACES}

    @classmethod
    def verbatim(cls, en: str, zh: str | None = None) -> "Message":
        """Text that is worded already: a stored message, or one of the user's own."""
        return cls("commands.verbatim", en=en, zh=zh or en)


def say(key: str, lang: str, /, **values: object) -> str:
    """A sentence in a language, with its {fields} filled in.

    >>> say("report.counts", "en", methods=1, runs=30)
    '1 method, and 30 finished runs.'
    """
    return _Filler(lang, as_flag).vformat(in_both(key)[lang], (), values)


def listed(items: Sequence[str], lang: str, joint: str = "and") -> str:
    comma, last = JOINTS[joint][lang]
    return last.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


@dataclass(frozen=True)
class _Filler(Formatter):
    """`{runs:run|runs}` agrees with a number or a list, and `{--split:random}` names a setting.

    `{names:or}` joins a list by one of the `JOINTS`.
    """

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
            items = [self.format_field(each, "") for each in value]
            return listed(items, self.lang, format_spec or "and")
        if isinstance(value, Message):
            return value.text(self.lang, self.naming)
        return format(value, format_spec)
