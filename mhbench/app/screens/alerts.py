"""Messages, each beside the field to change, with the answers that it knows as buttons."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from mhbench.app.naming import as_choice, as_refusal
from mhbench.app.offers import Offer
from mhbench.app.screens import widgets
from mhbench.words import Message, Wording

Take = Callable[[dict[str, Any]], Awaitable[object]]
"""Makes these changes to the form."""


class Alerts:
    def __init__(self, words: Wording) -> None:
        self._words = words
        self._places: dict[str, list[ui.element]] = {}

    def place(self, *settings: str) -> None:
        """Messages about these will stand here, while it is shown."""
        box = ui.element("div").classes("alerts")
        for setting in settings:
            self._places.setdefault(setting, []).append(box)

    def clear(self) -> None:
        for boxes in self._places.values():
            for box in boxes:
                if box.default_slot.children:
                    box.clear()

    def show(self, message: Message, otherwise: str, offers: list[Offer], take: Take) -> None:
        """`otherwise` is its place if the field that it is about is not on the screen."""
        boxes = [*self._places.get(message.setting or "", []), *self._places[otherwise]]
        box = next(filter(_is_shown, boxes), boxes[-1])
        with box:
            widgets.alert(as_refusal(message, self._words.lang))
            buttons(offers, self._words, take)
        for around in box.ancestors():
            if isinstance(around, ui.expansion):
                around.open()


def buttons(offers: list[Offer], words: Wording, take: Take) -> None:
    if offers:
        with ui.row().classes("gap-2"):
            for offer in offers:
                label = words.listed([as_choice(each, words.lang) for each in offer.settings])
                widgets.button(label, partial(take, offer.changes), is_main=False).props("dense")


def _is_shown(element: ui.element) -> bool:
    return all(each.visible for each in element.ancestors(include_self=True))
