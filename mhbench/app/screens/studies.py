"""The list of earlier studies."""

from datetime import datetime

from nicegui import ui

from mhbench.app import home, jobs
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import address
from mhbench.study import store
from mhbench.study.folder.naming import HOME
from mhbench.words import Wording


def show(words: Wording, _name: str) -> None:
    with widgets.part(words("app.studies")):
        ui.label(words("app.where", folder=HOME.resolve())).classes("soft")
        if not (folders := home.studies()):
            ui.label(words("app.no_studies"))
        with ui.grid(columns="auto auto auto").classes("justify-start gap-x-10 gap-y-2"):
            for folder in folders:
                job, changed = jobs.of(folder), (folder / store.FILE).stat().st_mtime
                state = "is_finished" if home.is_finished(folder) else "is_stopped"
                ui.link(folder.name, address("study", folder.name))
                ui.label(f"{datetime.fromtimestamp(changed):%Y-%m-%d %H:%M}").classes("soft")
                ui.label(words("app.is_running" if job and not job.is_over else f"app.{state}"))
