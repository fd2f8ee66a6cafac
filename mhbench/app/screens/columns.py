"""A table's columns, where a click chooses the target and the inputs."""

from collections.abc import Awaitable, Callable
from functools import partial
from math import ceil

from nicegui import ui

from mhbench.app.form import Form
from mhbench.app.reading import Seen
from mhbench.data import limits
from mhbench.data.reading import inspection
from mhbench.words import Wording

PAGE = 20


class Columns:
    """It is built anew only for another table, so that a click keeps the keyboard's place."""

    def __init__(
        self, form: Form, words: Wording, changed: Callable[[], Awaitable[object]]
    ) -> None:
        self._form, self._words, self._changed = form, words, changed
        self._names: list[str] = []
        self._rows: dict[str, tuple[ui.checkbox, ui.checkbox, list[ui.label]]] = {}
        self._seen = Seen()
        self._grid = ui.element("div").classes("columns")
        with ui.row().classes("items-center"):
            self._pages = ui.pagination(1, 1, on_change=self._build).props("max-pages=9")
            is_several = len(form.entries.get("target", ())) > 1
            self._several = ui.checkbox(words("app.several_targets"), value=is_several).props(
                "dense"
            )

    def show(self, seen: Seen) -> None:
        self._seen, names = seen, list(seen.table.columns) if seen.table else []
        if names != self._names:
            self._names, last = names, max(ceil(len(names) / PAGE), 1)
            self._pages.max, self._pages.visible, self._pages.value = last, last > 1, 1
            self._build()
        self._fill()

    def _build(self) -> None:
        said, start = self._words, ((self._pages.value or 1) - 1) * PAGE
        self._rows = {}
        with self._grid.clear():
            for head in "target", "input", "column", "role", "values", "missing":
                ui.label(said(f"commands.{head}").capitalize()).classes("font-bold")
            for name in self._names[start : start + PAGE]:
                boxes = [ui.checkbox().props("dense") for _ in range(2)]
                for box, role in zip(boxes, ("target", "input"), strict=True):
                    box.props["aria-label"] = f"{said(f'commands.{role}')}: {name}"
                    box.on("update:model-value", partial(self._clicked, role, name))
                ui.label(name)
                self._rows[name] = (
                    boxes[0],
                    boxes[1],
                    [ui.label().classes("soft") for _ in range(3)],
                )
        self._fill()

    def _roles(self) -> tuple[list[str], list[str]]:
        """The targets and the inputs: as read, or else as far as they were chosen."""
        if reading := self._seen.reading:
            schema = reading.dataset.schema
            return list(schema.targets), [n for n in schema.inputs if n not in schema.targets]
        table, entries = self._seen.table, self._form.entries
        targets, inputs, dropped = (
            table.select(entries.get(key, ())) if table else []
            for key in ("target", "inputs", "drop")
        )
        targets = targets or self._names[-1:]
        return targets, [n for n in inputs or self._names if n not in (*targets, *dropped)]

    def _fill(self) -> None:
        (targets, inputs), reading = self._roles(), self._seen.reading
        lines = (
            inspection.columns(reading, self._words.lang, limits.COLUMNS).values if reading else ()
        )
        described = {line[1]: line[2:] for line in lines}
        for name, (target, given, labels) in self._rows.items():
            target.value, given.value = name in targets, name in inputs
            given.enabled = name not in targets
            for label, text in zip(labels, described.get(name, ("",) * 3), strict=True):
                label.text = text or " "

    async def _clicked(self, role: str, name: str) -> None:
        form, key = self._form, self._seen.column_key(name)
        targets, inputs = ([*map(self._seen.column_key, each)] for each in self._roles())
        dropped, chosen = (
            [each for each in form.entries.get(entry, ()) if each != key]
            for entry in ("drop", "inputs")
        )
        if role == "target":
            others = [each for each in targets if each != key] if self._several.value else []
            is_removed = key in targets and bool(others)
            form.enter("target", others if is_removed else [*others, key])
        elif key in inputs:
            if len(inputs) == 1 and "series" not in form.entries:
                self._fill()  # With no input left, every column would be an input again.
                return
            if not chosen:
                dropped.append(key)
        elif chosen or key not in form.entries.get("drop", ()):
            # The reader left it out, so it must be asked for by name.
            chosen = [*inputs, key]
        form.enter("drop", dropped)
        form.enter("inputs", chosen)
        await self._changed()
