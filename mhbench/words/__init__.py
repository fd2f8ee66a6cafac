"""Every sentence of a report, in English and Chinese: one TOML file per topic, beside this one."""

import tomllib
from functools import cache
from importlib.resources import files


def say(key: str, lang: str, /, **values: object) -> str:
    """The sentence `topic.name` in a language, with its {fields} filled in."""
    return in_both(key)[lang].format(**values)


def in_both(key: str) -> dict[str, str]:
    """The same sentence as it is written, by language."""
    topic, name = key.split(".", 1)
    return _sentences(topic)[name]


@cache
def _sentences(topic: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__name__).joinpath(f"{topic}.toml").read_text(encoding="utf-8"))
