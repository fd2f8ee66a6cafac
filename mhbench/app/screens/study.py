"""One study: its progress while it runs, and then its state, report, downloads and models."""

from functools import partial
from urllib.parse import quote

from nicegui import ui

from mhbench import shell
from mhbench.app import home, jobs, standing, starting
from mhbench.app.naming import on_page
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import Visit, address
from mhbench.app.screens.keep import Keep
from mhbench.app.screens.progress import Progress
from mhbench.app.standing import Standing
from mhbench.errors import UserError
from mhbench.study.folder.contents import PAGE, SETTINGS

DOWNLOADS = {"app.word": "paper.docx", "app.excel": "tables.xlsx"}


class Study:
    def __init__(self, visit: Visit) -> None:
        self._words, self._folder = visit.words, home.study(visit.name)
        self._box = ui.column().classes("w-full items-stretch")
        self._show()
        ui.timer(0.5, self._tick)

    def _job(self) -> jobs.BackgroundJob | None:
        """The latest, if it ran this study."""
        job = jobs.latest
        return job if job and (job.folder, job.kind) == (self._folder, "compare") else None

    def _running(self) -> jobs.BackgroundJob | None:
        return job if (job := self._job()) and not job.is_over else None

    def _tick(self) -> None:
        if self._running() is not self._watched:
            self._show()

    def _show(self) -> None:
        self._watched = job = self._running()
        with self._box.clear():
            if not job:
                self._at_rest(standing.of(self._folder))
                return
            with widgets.part(self._folder.name):
                Progress(self._words, job)
            with widgets.part(self._words("app.recipe")):
                settings = {key: job.settings[key] for key in job.settings if key != "reuse"}
                widgets.recipe(settings, self._words)

    def _at_rest(self, found: Standing) -> None:
        words, folder, note = self._words, self._folder, found.note
        with widgets.part(folder.name):
            self._state(found)
            self._alert = widgets.alert()
            with ui.row().classes("items-center"):
                self._resume = widgets.button(words("app.resume"), partial(self._go_on, found))
                self._resume.visible = note is not None and found.state != "finished"
                if found.has_report:
                    self._downloads(found, "")
                    save = partial(ui.download.from_url, f"../zip/{quote(folder.name)}")
                    widgets.button(words("app.zip"), save).props("icon=download")
                if note:
                    ui.link(words("app.change"), address("compare", folder.name))
        for report in found.earlier_reports():
            within = "" if report == folder else f"{report.name}/"
            with widgets.part(words("app.earlier_title")):
                ui.label(words("app.earlier")).classes("soft")
                with ui.row().classes("items-center"):
                    ui.link(words("app.open_earlier"), self._url(within + PAGE), new_tab=True)
                    self._downloads(found, within)
        Keep(words, found)
        if found.has_report:
            frame = ui.element("iframe").classes("report")
            frame.props.update(src=self._url(PAGE), title=words("app.report_title"))
        with widgets.part(words("app.recipe")):
            if note:
                widgets.recipe(note.settings | {"out": folder.as_posix()}, words)
            else:
                line = shell.command("run", (folder / SETTINGS).as_posix())
                widgets.code(words("app.made_elsewhere"), line, "command")

    def _state(self, found: Standing) -> None:
        words, runs, job = self._words, found.runs, self._job()
        counts = {"done": runs.done, "failed": runs.failed, "runs": runs.planned} if runs else {}
        said = [words(f"app.state_{found.state}", **counts)]
        if found.has_report and found.state in ("stopped", "failed"):
            said.append(words("app.partial_report"))
        ui.label(words.join(said)).props("role=status")
        for trouble in filter(None, [found.trouble, *(job.troubles if job else ())]):
            ui.label(on_page(trouble, words.lang)).classes("warning")

    def _url(self, file: str) -> str:
        return f"../files/{quote(self._folder.name)}/{quote(file)}"

    def _downloads(self, found: Standing, within: str) -> None:
        for key, file in DOWNLOADS.items():
            save = partial(self._download, found, within + file)
            widgets.button(self._words(key), save, is_main=not within).props("icon=download")

    def _download(self, found: Standing, file: str) -> None:
        """A file may have been moved since the report was written."""
        if (self._folder / file).is_file():
            ui.download.from_url(self._url(file))
        else:
            key = "app.moved_resume" if found.note and "/" not in file else "app.moved"
            self._alert.text = self._words(key, file=file)
            self._resume.visible = found.note is not None

    async def _go_on(self, found: Standing) -> None:
        assert found.note  # Without one, the button is hidden.
        try:
            starting.start(await jobs.aside(starting.prepare, found.note.form, self._folder))
        except UserError as error:
            self._alert.text = on_page(error.message, self._words.lang)
