"""The first part of a comparison: the file, how it was read, and what its columns are for."""

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import events, ui

from mhbench.app.form import COLUMNS, OF_FILE, OF_SERIES, USUAL_LAGS, Form
from mhbench.app.naming import on_page
from mhbench.app.reading import Seen
from mhbench.app.screens import widgets
from mhbench.app.screens.columns import Columns
from mhbench.data.catalogue import catalogue
from mhbench.data.reading import inspection
from mhbench.words import Wording

OF_ONE_FILE = ("sheet", "test", "kind", "series", "group", "split", *COLUMNS, *OF_FILE, *OF_SERIES)
ANSWERS = {"ordered": "ordered", "rolling": "ordered", "random": "random", "kfold": "random"}
"""What each split says of whether the rows are in time order."""
_by_file: dict[str, dict[str, Any]] = {}
"""Those entries of the earlier files, by their names. They come back with the file."""


class Data:
    def __init__(
        self,
        form: Form,
        fields: widgets.Fields,
        words: Wording,
        changed: Callable[[], Awaitable[object]],
    ) -> None:
        self._form, self._fields, self._words, self._changed = form, fields, words, changed
        self._seen, self._source = Seen(), ""
        with widgets.part(words("app.step_data")):
            ui.label(words("app.welcome")).classes("soft")
            with ui.row().classes("w-full items-center no-wrap"):
                with ui.column().classes("grow gap-1"):
                    widgets.drop_zone(words("app.drop"), words, self._use)
                sets = {name: f"{name}: {self._about(name)}" for name in catalogue()}
                self._bundled = widgets.choice(
                    words("app.bundled"), sets, None, self._on(self._use)
                )
                self._bundled.classes("w-80")
            self.alert = widgets.alert()
            with ui.column().classes("w-full gap-2") as self._found:
                self._headline = ui.label().classes("font-bold")
                with ui.row() as self._sheets:
                    self._sheet = widgets.choice(
                        words("app.sheet"), [], None, self._on(self._use_sheet)
                    )
                    self._test_sheet = widgets.choice(
                        words("app.test_sheet"), [], None, self._on(self._test_on)
                    )
                with ui.element("div").classes("fields") as self._matlab:
                    self._variables = {
                        key: ui.input(words(f"app.{key}_variables"), placeholder="x,y")
                        .on_value_change(self._on(partial(self._use_variables, key)))
                        .props("outlined dense stack-label debounce=400")
                        for key in ("sheet", "test")
                    }
                self._rows = ui.element("div").classes("w-full")
                self._notes = ui.column().classes("gap-1")
                with ui.expansion(words("app.reading")).props("dense").classes("w-full"):
                    fields.add(*OF_FILE)
                    self._test_file()
        with widgets.part(words("app.step_columns")) as self._second:
            kinds = {kind: words(f"app.{kind}") for kind in ("table", "series", "classes")}
            self._kind = ui.radio(kinds, on_change=self._on(self._use_kind)).props("inline dense")
            with ui.element("div").classes("w-full") as self._series:
                fields.add(*OF_SERIES)
                fields.inputs["lags"].props["placeholder"] = USUAL_LAGS
            with ui.column().classes("gap-1") as self._question:
                self._evidence = ui.label().classes("warning")
                ui.label(words("app.in_time")).classes("font-bold")
                answers = {split: words(f"app.in_time_{split}") for split in ("ordered", "random")}
                self._answer = ui.radio(answers, on_change=self._on(self._use_split)).props("dense")
            self.columns_alert = widgets.alert()
            self._columns = Columns(form, words, changed)
        self._is_filling = False
        self.show(Seen())

    def _about(self, name: str) -> str:
        return self._words(f"listing.dataset_{name}")

    def _test_file(self) -> None:
        widgets.drop_zone(self._words("app.drop_test"), self._words, self._test_on)
        self._test = widgets.button("", partial(self._test_on, ""), is_main=False)

    async def _test_on(self, source: str) -> None:
        self._form.enter("test", source)
        await self._changed()

    def _on(self, use: Callable[[Any], Awaitable[None]]) -> Callable[..., Any]:
        """A handler that is deaf while the page itself fills in values."""

        def handle(event: events.ValueChangeEventArguments) -> Any:
            return None if self._is_filling else use(event.value)

        return handle

    async def _use(self, source: str) -> None:
        entries, entry = self._form.entries, catalogue().get(source)
        earlier = entries.get("data", "")
        _by_file[Path(earlier).name] = {k: entries.pop(k) for k in OF_ONE_FILE if k in entries}
        usual = {"series": True} if entry and entry.kind == "series" else {}
        entries |= _by_file.get(Path(source).name, usual) | {"data": source}
        if Path(earlier).name != Path(source).name:
            entries.pop("name", None)
        if "#" in entries.get("test", ""):  # The test rows were a sheet of the earlier file.
            entries["test"] = f"{source}#{entries['test'].partition('#')[2]}"
        self._fields.refill(*OF_ONE_FILE)
        await self._changed()

    async def _use_variables(self, key: str, names: str) -> None:
        is_test = key == "test" and names.strip()
        self._form.enter(key, f"{self._form.entries['data']}#{names.strip()}" if is_test else names)
        await self._changed()

    async def _use_sheet(self, name: str) -> None:
        for key in COLUMNS:
            self._form.enter(key, None)
        self._form.enter("sheet", self._seen.sheet_key(name))
        await self._changed()

    async def _use_split(self, split: str) -> None:
        self._form.enter("split", split)
        self._fields.refill("split")
        await self._changed()

    async def _use_kind(self, kind: str) -> None:
        self._form.enter("series", kind == "series")
        for key in () if kind == "series" else OF_SERIES:
            self._form.enter(key, None)
        if kind == "series" and ANSWERS.get(self._form.entries.get("split", "")) == "random":
            self._form.enter("split", None)
        self._fields.refill(*OF_SERIES, "split")
        was_classes = self._seen.reading and self._seen.reading.dataset.schema.classes
        numbers = "regression" if was_classes and kind == "table" else None
        self._form.enter("kind", "classification" if kind == "classes" else numbers)
        await self._changed()

    def show(self, seen: Seen) -> None:
        self._seen, self._is_filling = seen, True
        entries, reading, lang = self._form.entries, seen.reading, self._words.lang
        source = entries.get("data", "")
        self._bundled.value = source if source in catalogue() else None
        self._found.visible, self._second.visible = bool(source), seen.table is not None
        name = source.rpartition("/")[2]
        self._headline.text = inspection.headline(reading, lang) if reading else name
        self._sheet.set_options(seen.sheets, value=seen.table and seen.table.details.get("sheet"))
        self._sheets.visible = len(seen.sheets) > 1
        tested = {f"{source}#{seen.sheet_key(name)}": name for name in seen.sheets}
        chosen = entries["test"] if entries.get("test") in tested else ""
        self._test_sheet.set_options({"": self._words("app.no_test_sheet")} | tested, value=chosen)
        self._matlab.visible = source.lower().endswith(".mat")
        named = {
            "sheet": entries.get("sheet", ""),
            "test": entries.get("test", "").partition("#")[2],
        }
        for key, box in self._variables.items() if source != self._source else ():
            box.value = named[key]
        self._source = source
        with self._rows.clear():
            widgets.table(inspection.first_rows(seen.table, lang)) if seen.table else None
        with self._notes.clear():
            for note in reading.dataset.notes if reading else ():
                if note is not seen.succession:
                    style = "warning" if note.warning else "soft"
                    ui.label(f"• {on_page(note.message, lang)}").classes(style)
        self._question.visible = seen.succession is not None
        self._evidence.text = on_page(seen.succession.message, lang) if seen.succession else ""
        self._answer.value = ANSWERS.get(entries.get("split", ""))
        self._test.visible = "test" in entries
        self._test.text = self._words("app.forget", name=entries.get("test", "").rpartition("/")[2])
        has_classes = (
            reading.dataset.schema.classes if reading else entries.get("kind") == "classification"
        )
        self._series.visible = "series" in entries
        self._kind.value = (
            "series" if self._series.visible else "classes" if has_classes else "table"
        )
        self._columns.show(seen)
        self._is_filling = False
