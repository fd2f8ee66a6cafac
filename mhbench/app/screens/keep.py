"""Keeping one method of a finished study as a model."""

import asyncio
from pathlib import Path
from typing import Any

import pandas as pd
from nicegui import ui

from mhbench.app import home, jobs
from mhbench.app.form import Form, built_in
from mhbench.app.naming import on_page
from mhbench.app.reading import look_at
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import address
from mhbench.errors import UserError
from mhbench.study.folder.contents import RUNS
from mhbench.words import Wording


class Keep:
    """The page's own studies are trained again on all rows. Any other gives its first run."""

    def __init__(self, words: Wording, folder: Path, entered: Form | None) -> None:
        runs = pd.read_csv(home.inside(folder / RUNS), dtype=str, keep_default_na=False)
        if "train_rows" not in runs:
            return
        self._words, self._folder = words, folder
        self._entered = entered if entered and entered.to_fit() is not None else None
        with widgets.part(words("app.keep_title")):
            ui.label(words("app.all_rows" if self._entered else "app.first_run")).classes("soft")
            with ui.row().classes("items-center"):
                datasets, methods = (list(runs[key].unique()) for key in ("dataset", "method"))
                self._dataset = widgets.choice(words("app.dataset"), datasets, datasets[0])
                self._dataset.visible = len(datasets) > 1
                self._method = widgets.choice(words("app.method"), methods, methods[0])
                self._button = widgets.button(words("app.keep"), self._keep)
                self._cancel = widgets.button(words("app.cancel"), self._stop, is_main=False)
            self._tick()
            ui.timer(0.5, self._tick)
            self._alert = widgets.alert()

    def _job(self) -> jobs.BackgroundJob | None:
        job = jobs.of(self._folder)
        return job if job and job.kind == "fit" and not job.is_over else None

    def _tick(self) -> None:
        self._cancel.visible = self._button.props["loading"] = bool(self._job())

    async def _stop(self) -> None:
        if job := self._job():
            await jobs.aside(job.cancel)

    async def _keep(self) -> None:
        try:
            self._alert.text, job = (
                "",
                jobs.BackgroundJob("fit", self._folder, await self._settings()),
            )
            jobs.start(job)
            while not job.is_over:
                await asyncio.sleep(0.2)
            if job.state != "done":
                self._alert.text = self._words.join(
                    each.text(self._words.lang) for each in job.troubles
                )
                return
            ui.navigate.to(address("predict", job.settings["out"]))
        except UserError as error:
            self._alert.text = on_page(error.message, self._words.lang)

    async def _settings(self) -> dict[str, Any]:
        method, entered = self._method.value, self._entered
        stem = f"{self._dataset.value}-{method}" if self._dataset.visible else method
        out = home.inside(self._folder / home.MODELS / f"{home.plain_name(stem)}.model")
        common = {"method": method, "out": out.as_posix()}
        if not entered:
            return common | {"data": self._folder.as_posix(), "dataset": self._dataset.value}
        if error := (await jobs.aside(look_at, entered)).error:
            raise error
        return (
            common
            | {"data": entered.source(), "method": built_in(method)}
            | (entered.to_fit() or {})
        )
