"""The sentences as they are written: a TOML file for each topic."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

SPACES = {"en": " ", "zh": ""}
"""Each language, and what stands between two of its sentences."""


def has(key: str) -> bool:
    topic, name = key.split(".", 1)
    return name in entries(topic)


def in_both(key: str) -> dict[str, Any]:
    """A sentence as it is written, by language."""
    topic, name = key.split(".", 1)
    return entries(topic)[name]


def joined(sentences: Iterable[dict[str, str]]) -> dict[str, str]:
    """Several from `in_both` as one text."""
    found = list(sentences)
    return {lang: space.join(each[lang] for each in found) for lang, space in SPACES.items()}


@cache
def topics() -> dict[str, Path]:
    return {file.stem: file for file in Path(__file__).parent.rglob("*.toml")}


@cache
def entries(topic: str) -> dict[str, dict[str, Any]]:
    return tomllib.loads(topics()[topic].read_text(encoding="utf-8"))
