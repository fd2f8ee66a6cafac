"""Reading a study file, whose paths start from its own folder."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import KeyAlreadyPresent, ParseError

from mhbench.errors import UserError, speaking
from mhbench.study.options import Study

HEADER = "# Written by mhbench"
"""The start of a results folder's study.toml."""


def read(path: Path) -> dict[str, Any]:
    """A study file's settings. Files that it names are taken from its own folder."""
    if not path.is_file():
        raise UserError.of("running.no_study_file", path=path)
    try:
        settings = tomlkit.parse(path.read_text(encoding="utf-8-sig")).unwrap()
    except ParseError as error:
        raise UserError.of(
            "running.not_toml", path=path, line=error.line, column=error.col + 1
        ) from None
    except KeyAlreadyPresent:
        raise UserError.of("running.repeated_key", path=path) from None
    except UnicodeError:
        raise UserError.of("running.not_utf8", path=path) from None
    if isinstance(labels := settings.get("labels"), str):
        settings["labels"] = moved(labels, lambda file: path.parent / file, os.path.normpath)
    with speaking(settings.get("lang")):
        study = Study.parse(settings)
    named = {key: list(getattr(study, key)) for key in ("datasets", "methods")}
    return relocated(settings | named, lambda file: path.parent / file, os.path.normpath)


def relocated(
    settings: dict[str, Any], find: Callable[[str], Path], spell: Callable[[Path], str]
) -> dict[str, Any]:
    """The settings with each file that `find` finds spelt anew; other names stay as they are."""

    def move(text: Any) -> Any:
        return moved(text, find, spell) if isinstance(text, str) else text

    def table(entry: Any, *keys: str) -> Any:
        if not isinstance(entry, dict):
            return entry if move(entry) == entry else table({keys[0]: entry}, *keys)
        found = entry | {key: move(entry[key]) for key in keys if key in entry}
        target = entry.get("target", ())
        text = ",".join(map(str, target)) if isinstance(target, list | tuple) else str(target)
        # A column's name may be a file's by chance, but hardly with a suffix.
        return found | ({"target": [move(text)]} if "." in text and move(text) != text else {})

    return table(settings, "test", "model") | {
        "datasets": [table(entry, "path", "test") for entry in settings["datasets"]],
        "methods": [_as_typed(each, table(each, "use", "model")) for each in settings["methods"]],
    }


def moved(text: str, find: Callable[[str], Path], spell: Callable[[Path], str]) -> str:
    # A file's name may be followed by :Class or #sheet, and NGO.m by -kelm or +levy.
    ends = [len(text), *(mark.start() for mark in re.finditer(r"[:#]|(?<=\.[mM])[-+ ]", text))]
    for end in ends:
        file = find(text[:end])
        with suppress(OSError):  # Labels or a list of columns may be too long for a file's name.
            if file.is_file():
                return spell(file) + text[end:]
    return text


def _as_typed(entry: Any, found: Any) -> Any:
    """A method keeps the name that was typed, wherever its file is found."""
    if entry == found or (isinstance(entry, dict) and "name" in entry):
        return found
    return found | {"name": entry["use"] if isinstance(entry, dict) else entry, "label": None}
