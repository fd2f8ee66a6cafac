"""Every sentence of a report, in English and Chinese: one TOML file per topic, beside this one."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any, Self


class Listed(str):
    """Items joined for a sentence, which still knows how many they are."""

    size: int

    def __new__(cls, items: Sequence[str], lang: str) -> Self:
        comma, last = ("、", "和") if lang == "zh" else (", ", " and ")
        text = last.join(filter(None, [comma.join(items[:-1]), *items[-1:]]))
        made = super().__new__(cls, text)
        made.size = len(items)
        return made


class _Plurals(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        one, is_choice, several = format_spec.partition("|")
        if not is_choice:
            return format(value, format_spec)
        return one if (value.size if isinstance(value, Listed) else value) == 1 else several


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `topic.name` in a language, with its {fields} filled in.

    `{runs:run|runs}` agrees with a number or a list.

    >>> say("page.counts", "en", methods=1, runs=30)
    '1 method, and 30 finished runs.'
    """
    shown = {k: Listed(v, lang) if isinstance(v, list) else v for k, v in values.items()}
    return _Plurals().format(in_both(key)[lang], **shown)


def has(key: str) -> bool:
    topic, name = key.split(".", 1)
    return name in _sentences(topic)


def in_both(key: str) -> dict[str, Any]:
    """The same sentence as it is written, by language."""
    topic, name = key.split(".", 1)
    return _sentences(topic)[name]


def joined(sentences: Iterable[dict[str, str]]) -> dict[str, str]:
    """Several from `in_both` as one text."""
    found = list(sentences)
    return {lang: gap.join(each[lang] for each in found) for lang, gap in (("en", " "), ("zh", ""))}


@cache
def _sentences(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__name__).joinpath(f"{topic}.toml").read_text(encoding="utf-8"))
