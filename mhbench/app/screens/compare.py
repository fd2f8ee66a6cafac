"""The screen that sets up a comparison and starts it."""

from asyncio import Lock
from copy import deepcopy
from functools import partial
from typing import Any

from nicegui import events, ui

from mhbench.api.studies import Outlook, outlook
from mhbench.app import home, jobs
from mhbench.app.form import MORE, TYPED, Form
from mhbench.app.naming import on_page
from mhbench.app.reading import Seen, look_at
from mhbench.app.screens import widgets
from mhbench.app.screens.data import Data
from mhbench.app.screens.frame import address
from mhbench.app.screens.study import Recipe, launch
from mhbench.data.options import DataOptions
from mhbench.errors import UserError
from mhbench.models import DEFAULT, TUNED
from mhbench.optimizers import parameters
from mhbench.optimizers.registry import BUILT_IN
from mhbench.study.options import Study
from mhbench.words import Wording

REPORT_SECONDS = 20
_drafts: dict[str, dict[str, Any]] = {}
"""The latest entries, by the name of the study that they began from. A reload finds them here."""


class Compare:
    def __init__(self, words: Wording, name: str) -> None:
        stored = home.entries_of(home.study(name)) | {"name": name} if name else {}
        self._form = form = Form(deepcopy(_drafts.get(name, stored)))
        self._name, self._words, self._turn = name, words, Lock()
        self._seen, self._read_with = Seen(), dict[str, Any]()
        # The report's language follows the page's.
        if not name and form.entries.get("page_lang") != words.lang:
            form.entries |= {"page_lang": words.lang}
            form.enter("lang", words.lang if words.lang != "en" else None)
        self._fields = widgets.Fields(Study, form.entries, words.lang, self._enter)
        self._data = Data(form, self._fields, words, self._refresh)
        with widgets.part(words("app.step_methods")) as self._third:
            self._methods()
        with widgets.part(words("app.step_start")) as self._last:
            self._expected, self._replaces = ui.label(), ui.label().classes("warning")
            self._few_runs, self._alert = ui.label().classes("warning"), widgets.alert()
            with ui.row().classes("items-center"):
                self._typed("name", words("app.name"))
                widgets.button(words("app.start"), self._start).props("size=lg")
            self._recipe = Recipe(words)
        self._third.visible = self._last.visible = False
        ui.timer(0, self._refresh, once=True)

    def _methods(self) -> None:
        words, form = self._words, self._form

        async def ticked(name: str, event: events.ValueChangeEventArguments) -> None:
            chosen = {*form.optimizers} - {name} | ({name} if event.value else set())
            await self._enter("optimizers", [each for each in BUILT_IN if each in chosen])

        with ui.row().classes("gap-x-5 gap-y-2"):
            for name, kind in BUILT_IN.items():
                label = words.label(parameters.label(kind()))
                ui.checkbox(
                    label, value=name in form.optimizers, on_change=partial(ticked, name)
                ).props("dense")
        ui.label(words("app.baselines")).classes("soft")
        with ui.element("div").classes("fields"):
            widgets.choice(
                words("app.model"),
                {name: words.label(parameters.label(kind())) for name, kind in TUNED.items()},
                form.entries.get("model", DEFAULT),
                lambda event: self._enter("model", None if event.value == DEFAULT else event.value),
            )
            self._typed("others", words("app.others")).props(
                'placeholder="ssa+tent, woa-svr, forest"'
            )
        self._methods_alert = widgets.alert()
        with ui.expansion(words("app.more")).props("dense").classes("w-full"):
            for group, keys in MORE.items():
                widgets.heading(words(f"app.{group}"), 3)
                self._fields.add(*keys)

    def _typed(self, key: str, label: str) -> ui.input:
        typed = ui.input(label, value=self._form.entries.get(key, ""))
        typed.on_value_change(lambda event: self._enter(key, event.value))
        self._fields.inputs[key] = typed
        return typed.props("outlined dense stack-label debounce=400")

    async def _enter(self, key: str, value: Any) -> None:
        self._form.enter(key, value)
        await self._refresh()

    async def _refresh(self) -> tuple[Form, Outlook] | None:
        """Show what the entries come to, and give them if they can run."""
        async with self._turn:
            is_same = self._form.entries.get("name") == self._name
            _drafts[self._name * is_same] = deepcopy(self._form.entries)
            if "data" not in self._form.entries:
                return None
            if "name" not in self._form.entries:  # Another file begins another study.
                self._fields.inputs["name"].value = ""
            self._expected.text = self._words("app.checking")
            await self._read()
            data, form = self._data, Form(deepcopy(self._form.entries))
            alerts = data.alert, data.columns_alert, self._methods_alert, self._alert
            for label in (*alerts, self._expected, self._replaces, self._few_runs):
                label.text = ""
            self._third.visible = self._last.visible = True
            self._recipe.hide()
            if wrong := self._fields.check():
                self._alert.text = " ".join(map(self._fields.blame, wrong))
                return None
            if error := self._seen.error:
                self._refuse(error, data.columns_alert if self._seen.table else data.alert)
                return None
            if self._seen.succession and form.entries.get("split", "auto") == "auto":
                self._alert.text = self._words("app.in_time_first")
                return None
            try:
                settings = form.settings()
                expected = await jobs.aside(outlook, settings)
            except UserError as error:
                self._refuse(error, self._methods_alert)
                return None
            self._recipe.show(settings)
            time = widgets.duration(expected.seconds + REPORT_SECONDS, self._words)
            self._expected.text = self._words(
                "app.expected", runs=expected.runs, time=time, out=settings["out"]
            )
            if few := expected.few_runs:
                self._few_runs.text = on_page(few.message, self._words.lang)
            if form.folder().exists() and not form.is_in(form.folder()):
                self._replaces.text = self._words("app.replaces")
            return form, expected

    async def _read(self) -> None:
        """Only if a setting about the data has changed."""
        about = ("data", "series", *DataOptions.model_fields)
        wanted = {key: deepcopy(value) for key, value in self._form.entries.items() if key in about}
        if wanted != self._read_with:
            self._seen, self._read_with = await jobs.aside(look_at, self._form), wanted
        self._data.show(self._seen)

    def _refuse(self, error: UserError, beside: ui.label) -> None:
        self._alert.text = text = on_page(error.message, self._words.lang)
        has_field = error.message.setting in TYPED
        if has_field:
            self._fields.blame(str(error.message.setting), text)
        if not has_field or beside is not self._methods_alert:
            beside.text = text

    async def _start(self) -> None:
        if ready := await self._refresh():
            try:
                folder = launch(*ready)
            except UserError as error:
                self._alert.text = on_page(error.message, self._words.lang)
            else:
                _drafts.pop(self._name or folder.name, None)
                ui.navigate.to(address("study", folder.name))
