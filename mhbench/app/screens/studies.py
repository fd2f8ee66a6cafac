"""The list of earlier studies."""

from datetime import datetime

from nicegui import ui

from mhbench.app import home, jobs, standing
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import Visit, address
from mhbench.study.folder.naming import HOME


class Studies:
    def __init__(self, visit: Visit) -> None:
        self._words, self._shown = visit.words, object()
        with widgets.part(visit.words("app.studies")):
            ui.label(visit.words("app.where", folder=HOME.resolve())).classes("soft")
            self._grid = ui.grid(columns="auto auto auto").classes("justify-start gap-x-10 gap-y-2")
        self._tick()
        ui.timer(1, self._tick)

    def _tick(self) -> None:
        """The stores are read only when a folder has changed."""
        running = (job := jobs.running()) and job.folder
        changed = {folder: home.changed_at(folder) for folder in home.studies()}
        now = running, {folder: folder != running and time for folder, time in changed.items()}
        if now == self._shown:
            return
        self._shown = now
        with self._grid.clear():
            if not changed:
                ui.label(self._words("app.no_studies"))
            for folder, time in changed.items():
                ui.link(folder.name, address("study", folder.name))
                ui.label(f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}").classes("soft")
                ui.label(self._words(f"app.is_{standing.of(folder).state}"))
