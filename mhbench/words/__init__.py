"""Every sentence of a report, in English and Chinese: one TOML file per topic, beside this one."""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `topic.name` in a language, with its {fields} filled in."""
    return in_both(key)[lang].format(**values)


def in_both(key: str) -> dict[str, str]:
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
