"""The first step of a comparison: a file and how it is read, or else test functions."""

from asyncio import Lock
from collections.abc import Awaitable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from mhbench import functions
from mhbench.app import jobs, moving
from mhbench.app.drafts import Draft
from mhbench.app.form import OF_FILE, OF_FUNCTIONS
from mhbench.app.naming import as_refusal, on_page
from mhbench.app.offers import offers_in
from mhbench.app.reading import Seen
from mhbench.app.screens import alerts, widgets
from mhbench.app.screens.controls import Controls
from mhbench.data.catalogue import catalogue
from mhbench.data.reading import inspection
from mhbench.functions.listing import described


class Source:
    def __init__(self, controls: Controls, draft: Draft, turn: Lock) -> None:
        """The form's file is read by whoever has the `turn`."""
        self._controls, self._draft, self._turn = controls, draft, turn
        self._form, self._words, self._seen = controls.form, controls.words, Seen()
        form, words = self._form, self._words
        with widgets.part(words("app.step_data")):
            subjects = {False: words("app.on_data"), True: words("app.on_functions")}
            controls.entry(ui.radio(subjects).props("inline dense"), "on_functions", False)
            with controls.only_if(widgets.stack(), lambda: not form.is_on_functions):
                self._pickers()
                with controls.only_if(widgets.stack(), lambda: form.get("data")):
                    self._found()
            with controls.only_if(widgets.stack(), lambda: form.is_on_functions):
                self._functions()

    def _pickers(self) -> None:
        controls, words = self._controls, self._words
        ui.label(words("app.welcome")).classes("soft")
        with ui.row().classes("w-full items-center no-wrap"):
            with ui.column().classes("grow gap-1"):
                widgets.drop_zone(words("app.drop"), words, self._use)
            sets = {name: f"{name}: {words(f'listing.dataset_{name}')}" for name in catalogue()}
            controls.bind(
                widgets.choice(words("app.bundled"), sets).classes("w-80"),
                lambda: self._form.get("data") if self._form.get("data") in sets else None,
                self._use,
            )
        self._refused = ui.element("div").classes("alerts")
        controls.alerts.place("data")

    def _found(self) -> None:
        controls, form, words = self._controls, self._form, self._words
        self._headline = ui.label().classes("font-bold")
        self._lapsed = ui.label().classes("warning").props("data-role=lapsed")
        with controls.only_if(ui.row(), lambda: len(self._seen.sheets) > 1):
            controls.bind(
                widgets.choice(words("settings.sheet")),
                self._sheet,
                lambda name: self._move({"sheet": name}, is_sure=True),
                self._sheets,
            )
            usual = {"": words("app.no_test_sheet")}
            controls.bind(
                widgets.choice(words("settings.test_sheet")),
                lambda: form.get("test_sheet", ""),
                lambda name: controls.take({"test_sheet": name, "test": None}),
                lambda: usual | self._sheets(),
            )
        with controls.only_if(widgets.grid(), self._is_matlab):
            controls.entry(widgets.typed(words("app.sheet_variables"), "x,y"), "sheet", "")
            controls.entry(widgets.typed(words("app.test_variables"), "x,y"), "test_sheet", "")
        controls.alerts.place("sheet", "test_sheet", "test")
        self._rows, self._notes = ui.element("div").classes("w-full"), widgets.stack()
        with ui.expansion(words("app.reading")).props("dense").classes("w-full"):
            controls.settings(*OF_FILE)
            widgets.drop_zone(words("app.drop_test"), words, self._test_on)
        self._forget = widgets.button("", partial(self._test_on, ""), is_main=False)
        controls.only_if(self._forget, lambda: form.get("test"))

    def _functions(self) -> None:
        controls, about = self._controls, dict(described(self._words))
        ui.label(self._words("app.about_functions")).classes("soft")
        names = {name: f"{name}: {about[name]}" for name in functions.names()}
        picker = widgets.choices(self._words("settings.functions"), names).classes("w-full")
        controls.entry(picker, "functions", [])
        controls.alerts.place("functions")
        controls.settings(*OF_FUNCTIONS)

    def _sheets(self) -> dict[str, str]:
        return {name: name for name in self._seen.sheets}

    def _sheet(self) -> str | None:
        table = self._seen.table
        return self._form.get("sheet", table.details.get("sheet") if table is not None else None)

    def _is_matlab(self) -> bool:
        return str(self._form.get("data", "")).lower().endswith(".mat")

    def _test_on(self, source: str) -> Awaitable[object]:
        return self._controls.take({"test": source, "test_sheet": None})

    async def _use(self, source: str) -> None:
        self._refused.clear()
        if source != self._form.get("data"):
            await self._move({"data": source})

    async def _move(self, wanted: dict[str, Any], is_sure: bool = False) -> None:
        """Unless the user `is_sure`, a file that cannot be used does not replace one that can."""
        async with self._turn:
            move = await jobs.aside(partial(moving.to, self._form.changed(), **wanted))
            self._refused.clear()
            if not (is_sure or move.is_usable) and self._seen.table is not None:
                self._refuse(wanted, move)
                return
            self._draft.lapsed = move.lapsed
            self._form.enter(**move.changes)
            if not move.is_same_table and self._form.get("name") == self._draft.base:
                # Other data make another study.
                self._form.enter(name=None)
                self._draft.base = ""
        await self._controls.take({})

    def _refuse(self, wanted: dict[str, Any], move: moving.Move) -> None:
        assert move.seen.error
        words, message = self._words, move.seen.error.message

        def take(changes: dict[str, Any]) -> Awaitable[object]:
            return self._move(wanted | changes, is_sure=True)

        with self._refused:
            stays = words("app.file_stays", name=Path(self._form.get("data")).name)
            widgets.alert(words.join([as_refusal(message, words.lang), stays]))
            alerts.buttons(
                offers_in(message, self._form.changed(**move.changes), move.seen), words, take
            )
            label = words("app.use_anyway", name=Path(wanted["data"]).name)
            widgets.button(label, partial(take, {}), is_main=False).props("dense")

    def show(self, seen: Seen) -> None:
        words, reading, form = self._words, seen.reading, self._form
        self._seen, name = seen, Path(form.get("data", "")).name
        self._headline.text = inspection.headline(reading, words.lang) if reading else name
        self._lapsed.text = words.join(on_page(each, words.lang) for each in self._draft.lapsed)
        self._forget.text = words("app.forget", name=Path(form.get("test", "")).name)
        with self._rows.clear():
            if seen.table is not None:
                widgets.table(inspection.first_rows(seen.table, words.lang))
        with self._notes.clear():
            for note in reading.dataset.notes if reading else ():
                if note is not seen.succession:
                    style = "warning" if note.warning else "soft"
                    with ui.row().classes("items-center gap-x-2 gap-y-0"):
                        ui.label(f"• {on_page(note.message, words.lang)}").classes(style)
                        offers = offers_in(note.message, form, seen)
                        alerts.buttons(offers, words, self._controls.take)
