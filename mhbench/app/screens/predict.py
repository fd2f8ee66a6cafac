"""Using a kept model on new rows, or to forecast ahead."""

from asyncio import Lock
from base64 import b64encode
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from nicegui import ui

from mhbench.api.predicting import Prediction, prediction_of
from mhbench.app import form, home, jobs
from mhbench.app.naming import on_page
from mhbench.app.screens import widgets
from mhbench.app.screens.frame import address
from mhbench.data.notes import some
from mhbench.data.options import PredictOptions
from mhbench.errors import UserError
from mhbench.models.fitted import saved
from mhbench.report.kinds.model import forecast_files
from mhbench.report.render.excel import frame_to_xlsx
from mhbench.report.render.text import frame_to_csv
from mhbench.words import Wording

OF_FILE = ("sheet", "range", "transpose", "encoding", "decimal", "dates", "missing")
USUAL_INTERVAL, USUAL_STEPS, SHOWN_ROWS, SHOWN_COLUMNS = "0.9", "12", 20, 4
WRITERS = {"xlsx": frame_to_xlsx, "csv": frame_to_csv}


class Predict:
    def __init__(self, words: Wording, name: str) -> None:
        self._words, self._turn = words, Lock()
        models = {file.as_posix(): f"{file.parts[-3]}: {file.stem}" for file in home.models()}
        with widgets.part(words("app.predict")):
            if not models:
                ui.label(words("app.no_models"))
                ui.link(words("app.studies"), address("studies"))
                return
            self._model = name if name in models else next(iter(models))
            widgets.choice(
                words("app.kept_model"),
                models,
                self._model,
                lambda e: ui.navigate.to(address("predict", e.value)),
            ).classes("w-96")
            self._ask(Path(self._model))
        self._result = ui.column().classes("w-full items-stretch")
        ui.timer(0, self._refresh, once=True)

    def _ask(self, file: Path) -> None:
        model, words = saved.load(file), self._words
        schema, self._form = model.schema, form.Form()
        inputs = [name for name in schema.inputs if schema.lags or name not in schema.targets]
        ui.label(words("app.needs", targets=some(schema.targets), inputs=some(inputs))).classes(
            "soft"
        )
        study = form.Form(home.entries_of(file.parents[1]))
        # The study's own file is used until a later one is dropped.
        if schema.lags and study.entries:
            self._form.entries = study.of_file() | {"data": study.source()}
        self._inherited = list(self._form.entries)
        self._form.enter("steps", USUAL_STEPS * bool(schema.lags))
        self._form.enter("interval", USUAL_INTERVAL * bool(model.intervals))
        widgets.drop_zone(
            words("app.drop_series" if schema.lags else "app.drop_rows"), words, self._use
        )
        self._alert = widgets.alert()
        self._fields = widgets.Fields(PredictOptions, self._form.entries, words.lang, self._enter)
        self._fields.add(
            *(["steps", "drivers"] if schema.lags else []),
            *(["interval"] if model.intervals else []),
        )
        with ui.expansion(words("app.reading")).props("dense").classes("w-full"):
            self._fields.add(*OF_FILE)

    async def _use(self, path: str) -> None:
        for key in self._inherited:
            self._form.enter(key, None)
        self._fields.refill(*self._inherited)
        self._inherited = []
        await self._enter("data", path)

    async def _enter(self, key: str, value: Any) -> None:
        self._form.enter(key, value)
        await self._refresh()

    async def _refresh(self) -> None:
        async with self._turn:
            self._result.clear()
            self._alert.text, entries = "", self._form.entries
            if "".join(map(self._fields.blame, self._fields.check())) or "data" not in entries:
                return
            settings = {
                key: value for key, value in entries.items() if key in PredictOptions.model_fields
            }
            settings |= {"lang": "zh"} if self._words.lang == "zh" else {}
            try:
                source = self._form.source()
                made = await jobs.aside(prediction_of, self._model, source, settings)
                drawn = (
                    await jobs.aside(forecast_files, made.forecast, self._words.lang)
                    if made.forecast
                    else {}
                )
            except UserError as error:
                self._alert.text = on_page(error.message, self._words.lang)
                if (key := error.message.setting) in self._fields.inputs:
                    self._fields.blame(str(key), self._alert.text)
                return
            stem = f"{Path(source).stem}-predicted"
            with self._result, widgets.part(self._words("app.predictions", name=Path(source).name)):
                self._show(made, drawn, stem)
                ui.label(self._words("app.same_command")).classes("soft")
                line = form.command("predict", self._model, source, **settings, out=f"{stem}.xlsx")
                ui.label(line).classes("code").props("data-role=command")

    def _show(self, made: Prediction, drawn: dict[str, bytes], stem: str) -> None:
        words, frame = self._words, made.frame
        with ui.row():
            for suffix in WRITERS:
                widgets.button(
                    words(f"app.{suffix}"), partial(_download, frame, stem, suffix, words.lang)
                ).props("icon=download")
            for suffix, content in drawn.items():
                save = partial(ui.download.content, content, f"{stem}.{suffix}")
                widgets.button(words("app.figure", format=suffix.upper()), save, is_main=False)
        for note in made.notes:
            ui.label(f"• {on_page(note, words.lang)}").classes("soft")
        if made.outside:
            ui.label(words("commands.outside", count=made.outside)).classes("warning")
        if drawn:
            figure = ui.element("img").classes("w-full max-w-xl")
            image = f"data:image/png;base64,{b64encode(drawn['png']).decode()}"
            figure.props.update(src=image, alt=words("forecasts.past_the_end"))
        added = made.own_columns
        columns = [*range(min(added, SHOWN_COLUMNS)), *range(added, frame.shape[1])]
        widgets.table(frame.iloc[:SHOWN_ROWS, columns])
        ui.label(
            words("app.first_rows", shown=min(len(frame), SHOWN_ROWS), count=len(frame))
        ).classes("soft")


async def _download(frame: pd.DataFrame, stem: str, suffix: str, lang: str) -> None:
    try:
        ui.download.content(await jobs.aside(WRITERS[suffix], frame), f"{stem}.{suffix}")
    except UserError as error:
        ui.notify(on_page(error.message, lang), type="negative")
