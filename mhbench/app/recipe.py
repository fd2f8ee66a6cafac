"""The command and the study file that do the same as the page."""

import re
from typing import Any

import tomlkit

from mhbench.study.options import Study

_BARE = re.compile(r"[\w./:+=-]+")
_SPECIAL = re.compile(r'["“”„$`%!\\\x00-\x1f]')
"""What bash, cmd or PowerShell reads even between double quotes."""


def is_quotable(text: str) -> bool:
    return not _SPECIAL.search(text)


def command(name: str, *arguments: str, **settings: Any) -> str | None:
    """One line for bash, cmd and PowerShell alike; None if no such line exists."""
    words = ["mhbench", name, *arguments]
    for key, value in settings.items():
        flag = f"--{key.replace('_', '-')}"
        text = ",".join(value) if isinstance(value, list) else str(value)
        if value is True:
            words.append(flag)
        elif text.startswith("-"):
            words.append(f"{flag}={text}")
        else:
            words += [flag, text]
    if not all(map(is_quotable, words)):
        return None
    return " ".join(word if _BARE.fullmatch(word) else f'"{word}"' for word in words)


def study_command(settings: dict[str, Any]) -> str | None:
    flags = {key: value for key, value in settings.items() if key != "datasets"}
    return command("compare", *settings["datasets"], **flags)


def study_file(settings: dict[str, Any]) -> str:
    typed = Study.parse(settings).model_dump(mode="json", include=set(settings), warnings=False)
    return tomlkit.dumps({key: typed[key] for key in settings} | {"out": settings["out"]})
