"""One study: its progress while it runs, and then its report, downloads and models."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np
from nicegui import ui

from mhbench.api.studies import Outlook, outlook
from mhbench.app import form, home, jobs
from mhbench.app.form import Form
from mhbench.app.naming import on_page
from mhbench.app.reading import look_at
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import address
from mhbench.app.screens.keep import Keep
from mhbench.errors import UserError
from mhbench.report.plot.theme import COLOURS
from mhbench.study.folder.contents import SETTINGS
from mhbench.words import Wording

DOWNLOADS = {"word": "paper.docx", "excel": "tables.xlsx"}


def launch(entered: Form, expected: Outlook) -> Path:
    folder = entered.folder()
    jobs.start(
        jobs.BackgroundJob("compare", folder, entered.settings(), expected.labels, entered.entries)
    )
    return folder


class Recipe:
    """The command and the study file that do the same as the page."""

    def __init__(self, words: Wording) -> None:
        with ui.column().classes("w-full gap-2") as self._box:
            ui.label(words("app.same_command")).classes("soft")
            self._command = ui.label().classes("code").props("data-role=command")
            ui.label(words("app.same_file")).classes("soft")
            self._file = ui.label().classes("code").props("data-role=study-file")

    def show(self, settings: dict[str, Any]) -> None:
        self._command.text, self._file.text = (
            form.study_command(settings),
            form.study_file(settings),
        )
        self._box.visible = True

    def hide(self) -> None:
        self._box.visible = False


class Study:
    def __init__(self, words: Wording, name: str) -> None:
        self._words, self._folder = words, home.folder(name)
        if not jobs.of(self._folder):
            home.study(name)
        self._box = ui.column().classes("w-full items-stretch")
        self._shown: tuple[int, bool] | None = None
        self._tick()
        ui.timer(0.5, self._tick)

    def _tick(self) -> None:
        job = jobs.of(self._folder)
        job = job if job and job.kind == "compare" else None
        if (now := (id(job), not job or job.is_over)) != self._shown:
            # The job that has just ended only kept a model.
            is_same = self._shown and self._shown[1] and not job
            self._shown = now
            if not is_same:
                with self._box.clear():
                    self._running(job) if job and not job.is_over else self._at_rest(job)
        if job and not job.is_over:
            self._advance(job)

    def _running(self, job: jobs.BackgroundJob) -> None:
        with widgets.part(self._folder.name):
            with ui.row().classes("w-full items-center justify-between"):
                self._status = ui.label().props("role=status")
                widgets.button(
                    self._words("app.cancel"), partial(jobs.aside, job.cancel), is_main=False
                )
            self._bar = ui.linear_progress(0, show_value=False, size="10px")
            self._troubles = ui.label().classes("warning")
            self._chart = ui.echart(self._axes()).classes("w-full h-80")
            ui.label(self._words("app.live")).classes("soft")
        with widgets.part(self._words("app.recipe")):
            Recipe(self._words).show(job.settings)
        self._drawn = 0

    def _axes(self) -> dict[str, Any]:
        named = {"type": "value", "nameLocation": "middle"}
        return {
            "animation": False,
            "color": COLOURS,
            "legend": {"top": 0},
            "grid": {"top": 35, "bottom": 45, "left": 70, "right": 25},
            "xAxis": named | {"name": self._words("app.evaluations"), "nameGap": 28},
            "yAxis": named | {"name": self._words("app.fitness"), "nameGap": 50, "scale": True},
            "series": [],
        }

    def _advance(self, job: jobs.BackgroundJob) -> None:
        words, done = self._words, job.kept + job.ended
        said = [words(f"app.{job.state}", done=done, runs=job.runs)]
        if job.state == "running":
            if job.kept:
                said.append(words("app.kept", count=job.kept))
            said += [
                words("app.left", time=widgets.duration(job.seconds_left, words))
                if job.seconds_left
                else ""
            ]
        self._status.text, self._troubles.text = (
            words.join(said),
            words.join(each.text(words.lang) for each in job.troubles),
        )
        self._bar.value = done / (job.runs or 1)
        if job.ended > self._drawn and job.curves:
            self._drawn, curves = job.ended, dict(job.curves)
            first = next(iter(curves))[0]  # Of several horizons, only the first is drawn.
            self._chart.options["series"] = [
                {
                    "name": words.label(label),
                    "type": "line",
                    "symbol": "none",
                    "data": _median(runs),
                }
                for name, label in job.labels.items()
                if (runs := curves.get((first, name)))
            ]

    def _at_rest(self, job: jobs.BackgroundJob | None) -> None:
        words, folder = self._words, self._folder
        stored, files = home.entries_of(folder), f"../files/{quote(folder.name)}"
        # A study may have stopped before its form was stored.
        entries = job.entries if job else stored
        entered = Form(entries | {"name": folder.name}) if entries else None
        has_report = home.is_finished(folder) and (not job or job.state == "done")
        with widgets.part(folder.name):
            counts = {"done": job.kept + job.ended, "runs": job.runs} if job and job.runs else {}
            state = "finished" if has_report else "stopped_at" if counts else "stopped"
            ui.label(words(f"app.{state}", **counts)).props("role=status")
            for trouble in job.troubles if job else ():
                ui.label(trouble.text(words.lang)).classes("warning")
            self._alert = widgets.alert()
            with ui.row().classes("items-center"):
                for key, file in DOWNLOADS.items() if has_report else ():
                    _link(words(f"app.{key}"), f"{files}/{file}")
                if has_report:
                    _link(words("app.zip"), f"../zip/{quote(folder.name)}")
                elif entered:
                    widgets.button(words("app.resume"), partial(self._resume, entered))
                if entered:
                    ui.link(words("app.change"), address("compare", folder.name if stored else ""))
        if has_report:
            Keep(words, folder, entered)
            report = ui.element("iframe").classes("report")
            report.props.update(src=f"{files}/report.html", title=words("app.report_title"))
        with widgets.part(words("app.recipe")):
            if entered:
                Recipe(words).show(entered.settings())
            else:
                ui.label(words("app.made_elsewhere")).classes("soft")
                ui.label(form.command("run", (folder / SETTINGS).as_posix())).classes("code")

    async def _resume(self, entered: Form) -> None:
        try:
            if error := (await jobs.aside(look_at, entered)).error:
                raise error
            launch(entered, await jobs.aside(outlook, entered.settings()))
        except UserError as error:
            self._alert.text = on_page(error.message, self._words.lang)


def _link(text: str, target: str) -> None:
    link = ui.button(text, icon="download").props("no-caps unelevated download")
    link.props["href"] = target


def _median(runs: list[Any]) -> list[list[float]]:
    points = np.median(runs, axis=0).T
    return points[np.isfinite(points[:, 1])].tolist()
