"""A table's columns, where a click chooses the target and the inputs."""

from collections.abc import Awaitable
from functools import partial
from math import ceil
from typing import Any

from nicegui import ui

from mhbench.app.reading import Seen
from mhbench.app.screens.controls import Controls
from mhbench.data import limits
from mhbench.data.reading import inspection

PAGE = 20


class Columns:
    """It is built anew only for another table, so that a click keeps the keyboard's place."""

    def __init__(self, controls: Controls) -> None:
        self._controls, self._form, self._words = controls, controls.form, controls.words
        self._seen, self._names = Seen(), list[str]()
        self._described: dict[str, Any] = {}
        self._grid = ui.element("div").classes("columns")
        with ui.row().classes("items-center"):
            self._pages = ui.pagination(1, 1, on_change=self._turn_page).props("max-pages=9")
            controls.bind(
                ui.checkbox(self._words("app.several_targets")).props("dense"),
                lambda: "several" in self._form.entries,
                self._use_several,
            )

    def show(self, seen: Seen) -> None:
        self._seen, self._described = seen, {}
        if seen.reading:
            lines = inspection.columns(seen.reading, self._words.lang, limits.COLUMNS).values
            self._described = {line[1]: line[2:] for line in lines}
        if seen.columns != self._names:
            self._names, last = seen.columns, max(ceil(len(seen.columns) / PAGE), 1)
            self._pages.max, self._pages.visible, self._pages.value = last, last > 1, 1
            self._build()

    def _turn_page(self) -> None:
        self._build()
        self._controls.fill()

    def _build(self) -> None:
        start = ((self._pages.value or 1) - 1) * PAGE
        with self._grid.clear():
            for head in "target", "input", "column", "role", "values", "missing":
                ui.label(self._words(f"commands.{head}").capitalize()).classes("font-bold")
            for name in self._names[start : start + PAGE]:
                self._row(name)

    def _row(self, name: str) -> None:
        controls = self._controls
        target, given = self._box("commands.target", name), self._box("commands.input", name)
        controls.bind(target, lambda: name in self._targets(), partial(self._use_target, name))
        controls.bind(given, partial(self._is_input, name), partial(self._use_input, name))
        ui.label(name)
        labels = [ui.label().classes("soft") for _ in range(3)]

        def fill() -> None:
            given.enabled = name not in self._targets()
            for label, text in zip(labels, self._described.get(name, ("",) * 3), strict=True):
                label.text = text or " "

        controls.on_fill(given, fill)

    def _box(self, role: str, name: str) -> ui.checkbox:
        box = ui.checkbox().props("dense")
        box.props["aria-label"] = f"{self._words(role)}: {name}"
        return box

    def _targets(self) -> list[str]:
        if self._form.get("target") or self._form.get("several"):
            return list(self._form.get("target", []))
        reading = self._seen.reading
        return list(reading.dataset.schema.outputs) if reading else self._names[-1:]

    def _is_input(self, name: str) -> bool:
        is_input = self._form.get("inputs", {}).get(name, name in self._seen.usual_inputs)
        return is_input and name not in self._targets()

    def _use_target(self, name: str, is_ticked: bool) -> Awaitable[object]:
        if not self._form.get("several"):
            return self._controls.take({"target": [name]})
        chosen = {*self._targets(), name} if is_ticked else {*self._targets()} - {name}
        return self._controls.take({"target": [each for each in self._names if each in chosen]})

    def _use_input(self, name: str, is_ticked: bool) -> Awaitable[object]:
        clicked = self._form.get("inputs", {}) | {name: is_ticked}
        if is_ticked == (name in self._seen.usual_inputs):
            del clicked[name]
        return self._controls.take({"inputs": clicked})

    def _use_several(self, is_ticked: bool) -> Awaitable[object]:
        """Several targets begin with none, so that they are just those that are clicked."""
        targets = [] if is_ticked else self._form.get("target", [])[:1]
        taken = self._controls.take({"several": is_ticked, "target": targets})
        self._controls.fill()
        return taken
