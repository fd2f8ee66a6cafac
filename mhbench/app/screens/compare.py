"""The screen that sets up a comparison and starts it."""

from asyncio import Lock
from contextlib import suppress

from nicegui import ui

from mhbench.app import differences, home, jobs, noted, starting
from mhbench.app.drafts import Draft
from mhbench.app.naming import as_refusal, on_page
from mhbench.app.offers import offers_in
from mhbench.app.reading import Seen, look_at
from mhbench.app.screens import widgets
from mhbench.app.screens.controls import Controls
from mhbench.app.screens.frame import Visit, address
from mhbench.app.screens.methods import Methods
from mhbench.app.screens.roles import Roles
from mhbench.app.screens.source import Source
from mhbench.errors import UserError
from mhbench.study.options import Study
from mhbench.words import Message

REPORT_SECONDS = 20


class Compare:
    def __init__(self, visit: Visit) -> None:
        self._words, self._draft, self._turn = visit.words, _opened(visit), Lock()
        self._form, self._seen = self._draft.form, Seen()
        self._may_replace = ""
        """The study that the user has agreed to replace."""
        self._controls = controls = Controls(self._form, Study, visit.words, self._refresh)
        self._source = Source(controls, self._draft, self._turn)
        self._roles = Roles(controls)
        self._methods = Methods(controls, self._roles.names)
        with widgets.part(visit.words("app.step_start")) as part:
            self._expected, self._outlook = ui.label(), widgets.stack()
            with ui.row().classes("items-center"):
                controls.entry(widgets.typed(visit.words("settings.out")), "name", "")
                widgets.button(visit.words("app.start"), self._start).props("size=lg")
            self._alert = widgets.alert()
            self._recipe = widgets.stack()
        controls.only_if(part, self._form.has_subject)
        controls.fill()
        ui.timer(0, self._refresh, once=True)

    async def _refresh(self) -> starting.Ready | None:
        """Show what the entries come to, and give the study if it can run."""
        async with self._turn:
            self._expected.text, form = self._words("app.checking"), self._form.changed()
            self._recipe.clear()
            # The table stays in sight while one field is wrong.
            ready, refusals = None, list(self._controls.refusals())
            sound = form.changed(**{str(each.setting): None for each in refusals})
            self._seen = seen = await jobs.aside(look_at, sound)
            self._source.show(seen)
            self._roles.show(seen)
            self._controls.fill()
            if seen.succession and not (refusals or form.get("split")):
                refusals = [Message("app.in_time_first")]
            if form.has_subject() and not refusals:
                try:
                    ready = await jobs.aside(starting.prepare, form)
                except UserError as error:
                    refusals = [error.message]
            self._show_refusals(refusals)
            self._show_outlook(ready)
            self._controls.fill()
            return ready

    def _show_refusals(self, refusals: list[Message]) -> None:
        """Each stands beside its field, and again beside Start."""
        controls, seen = self._controls, self._seen
        if self._form.is_on_functions:
            otherwise = "functions"
        elif seen.table is None:
            otherwise = "data"
        else:
            otherwise = "columns" if seen.error or seen.succession else "methods"
        controls.alerts.clear()
        for message in refusals:
            offers = offers_in(message, self._form, seen)
            controls.alerts.show(message, otherwise, offers, controls.take)
        self._alert.text = self._words.join(as_refusal(m, self._words.lang) for m in refusals)

    def _show_outlook(self, ready: starting.Ready | None) -> None:
        words = self._words
        self._methods.show(ready.outlook.labels if ready else {})
        self._outlook.clear()
        self._expected.text = ""
        if not ready:
            return
        time = widgets.duration(ready.outlook.seconds + REPORT_SECONDS, words)
        self._expected.text = words(
            "app.expected", runs=ready.outlook.runs, time=time, out=ready.folder.as_posix()
        )
        with self._outlook:
            if few := ready.outlook.few_runs:
                ui.label(on_page(few.message, words.lang)).classes("warning")
            if ready.reuse:
                ui.label(words("app.reuses")).classes("soft")
            self._show_differences(ready)
        with self._recipe:
            widgets.recipe(ready.note.settings, words)

    def _show_differences(self, ready: starting.Ready) -> None:
        words, name = self._words, ready.folder.name
        other = name if ready.replaces else self._draft.base
        with suppress(UserError):
            before = noted.read(home.folder(other))
            if lines := before and list(differences.described(before, ready.note, words)):
                with widgets.stack().props("data-role=differences"):
                    ui.label(words("app.differences", name=other)).classes("font-bold")
                    for line in lines:
                        ui.label(f"• {line}")
        if ready.replaces:
            ui.label(words("app.replaces", name=name)).classes("warning")
        if ready.replaces and name != self._draft.base:
            tick = ui.checkbox(words("app.replace", name=name), value=self._may_replace == name)
            tick.on_value_change(lambda event: self._agree(name if event.value else ""))

    def _agree(self, name: str) -> None:
        self._may_replace = name

    async def _start(self) -> None:
        if not (ready := await self._refresh()):
            return
        name = ready.folder.name
        try:
            if ready.replaces and name not in (self._draft.base, self._may_replace):
                raise UserError.of("app.agree_first", name=name)
            starting.start(ready)
        except UserError as error:
            self._alert.text = on_page(error.message, self._words.lang)
        else:
            ui.navigate.to(address("study", name))


def _opened(visit: Visit) -> Draft:
    """A new draft begins with the named study's own settings, or else with none."""
    draft, lang = visit.draft, visit.words.lang
    if visit.name and not draft.lang:
        if not (note := noted.read(home.study(visit.name))):
            raise UserError.of("app.made_by_command", name=visit.name)
        draft.form, draft.base = note.form.changed(name=visit.name), visit.name
    elif draft.lang != lang and not draft.base:  # The report's language follows the page's.
        draft.form.enter(lang=None if lang == "en" else lang)
    draft.lang = lang
    return draft
