"""A study's models: those that were kept, and keeping another."""

import asyncio

from nicegui import ui

from mhbench.app import home, jobs, keeping
from mhbench.app.naming import on_page
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import address
from mhbench.app.standing import Standing
from mhbench.errors import UserError
from mhbench.words import Wording


class Keep:
    """The page's own studies are trained again. Any other gives its first run."""

    def __init__(self, words: Wording, standing: Standing) -> None:
        self._words, self._standing = words, standing
        begun = standing.runs.begun if standing.runs and standing.has_report else []
        labels = {method.name: words.label(method.label) for _, method in begun if method.model}
        files = home.models_of(standing.folder)
        if not (labels or files):
            return
        with widgets.part(words("app.keep_title")):
            for file in files:
                ui.link(keeping.described(file, words), address("predict", file.as_posix()))
            if labels:
                self._ask(list(dict.fromkeys(dataset for dataset, _ in begun)), labels)

    def _ask(self, datasets: list[str], labels: dict[str, str]) -> None:
        words = self._words
        self._how = ui.label().classes("soft")
        with ui.row().classes("items-center"):
            self._dataset = widgets.choice(words("app.dataset"), datasets, datasets[0])
            self._dataset.visible = len(datasets) > 1
            self._method = widgets.choice(words("app.method"), labels, next(iter(labels)))
            self._button = widgets.button(words("app.keep"), self._keep)
            self._cancel = widgets.button(words("app.cancel"), self._stop, is_main=False)
        self._alert = widgets.alert()
        self._tick()
        ui.timer(0.5, self._tick)

    def _tick(self) -> None:
        is_running = jobs.running(self._standing.folder) is not None
        self._cancel.visible = self._button.props["loading"] = is_running
        if not (form := keeping.form_to_fit(self._standing, self._method.value)):
            self._how.text = self._words("app.first_run")
        elif form.get("test") or form.get("test_sheet"):
            self._how.text = self._words("app.training_rows")
        else:
            self._how.text = self._words("app.all_rows")

    async def _stop(self) -> None:
        if job := jobs.running(self._standing.folder):
            await jobs.aside(job.cancel)

    async def _keep(self) -> None:
        words, chosen = self._words, (self._dataset.value, self._method.value)
        self._alert.text = ""
        try:
            settings = await jobs.aside(keeping.settings, self._standing, *chosen)
            jobs.start(job := jobs.BackgroundJob("fit", self._standing.folder, settings))
        except UserError as error:
            self._alert.text = on_page(error.message, words.lang)
            return
        while not job.is_over:
            await asyncio.sleep(0.2)
        if job.state == "done":
            ui.navigate.to(address("predict", settings["out"]))
        else:
            self._alert.text = words.join(each.text(words.lang) for each in job.troubles)
