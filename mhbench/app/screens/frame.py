"""What stands around every screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from nicegui import ui

from mhbench.words import Wording

LANGUAGES: dict[str, Any] = {"en": "en-US", "zh": "zh-CN"}
MENU = ("compare", "studies", "predict")


def address(screen: str, name: str = "") -> str:
    """Relative, so that it keeps the token and the language."""
    return f"{screen}?{urlencode({'name': name})}" if name else screen


@contextmanager
def frame(screen: str, name: str, words: Wording) -> Iterator[None]:
    ui.add_css(files(__package__).joinpath("app.css").read_text(encoding="utf-8"))
    ui.colors(primary="#16598f", negative="#b3261e")
    with ui.element("header").classes("bar"):
        ui.label("mhbench").classes("text-lg font-bold")
        for each in MENU:
            ui.link(words(f"app.{each}"), address(each)).props(
                "aria-current=page" if each == screen else ""
            )
        ui.space()
        other = next(lang for lang in LANGUAGES if lang != words.lang)
        ui.link(words("app.other_language"), f"../{other}/{address(screen, name)}")
    with ui.element("main").classes("screen"):
        yield
