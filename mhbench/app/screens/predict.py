"""Using a kept model on new rows, or to forecast ahead."""

from asyncio import Lock
from base64 import b64encode
from collections.abc import Awaitable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

from mhbench import shell
from mhbench.api.predicting import WRITERS, Prediction, prediction_of
from mhbench.app import jobs, keeping, noted
from mhbench.app.form import Form
from mhbench.app.naming import on_page
from mhbench.app.offers import offers_in
from mhbench.app.reading import Seen, sheet_key
from mhbench.app.screens import widgets
from mhbench.app.screens.controls import Controls
from mhbench.app.screens.frame import Visit, address
from mhbench.app.tidying import tidied
from mhbench.data.notes import some
from mhbench.data.options import PredictOptions
from mhbench.data.reading import sources
from mhbench.errors import UserError
from mhbench.models.fitted import saved
from mhbench.models.fitted.intervals import USUAL_LEVEL, require
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.report.kinds.model import forecast_files

OF_FILE = ("range", "transpose", "encoding", "decimal", "dates", "missing", "markers")
USUAL_STEPS, SHOWN_ROWS, SHOWN_COLUMNS = 12, 20, 4


class Predict:
    def __init__(self, visit: Visit) -> None:
        self._words, self._form, self._turn = visit.words, visit.draft.form, Lock()
        self._sheets: list[str] = []
        words = visit.words
        models = keeping.kept_models(words)
        with widgets.part(words("app.predict")):
            if not (models or visit.name):
                ui.label(words("app.no_models"))
                ui.link(words("app.studies"), address("studies"))
                return
            # The draft keeps its model, whatever is kept later.
            self._model = visit.name or self._form.get("file") or next(iter(models))
            picker = widgets.choice(
                words("app.kept_model"), models, self._model if self._model in models else None
            )
            picker.classes("w-full").on_value_change(
                lambda event: ui.navigate.to(address("predict", event.value))
            )
            if self._model not in models:
                raise UserError.of("app.no_such_model", name=self._model)
            model = saved.load(Path(self._model))
            if not self._form.entries:
                self._form.enter(file=self._model, **_usual(model, Path(self._model)))
            self._ask(model)
            if not model.schema.lags:
                ui.link(words("app.to_design"), address("design", self._model))
        self._result = ui.column().classes("w-full items-stretch")
        self._controls.fill()
        ui.timer(0, self._refresh, once=True)

    def _ask(self, model: Pipeline) -> None:
        words, schema, form = self._words, model.schema, self._form
        self._controls = controls = Controls(form, PredictOptions, words, self._refresh)
        inputs = [name for name in schema.inputs if schema.lags or name not in schema.targets]
        needs = words("app.needs", targets=some(schema.targets), inputs=some(inputs))
        ui.label(needs).classes("soft")
        label = words("app.drop_series" if schema.lags else "app.drop_rows")
        widgets.drop_zone(label, words, self._use)
        with controls.only_if(ui.row(), lambda: len(self._sheets) > 1):
            usual = {"": words("app.first_sheet")}
            controls.bind(
                widgets.choice(words("settings.sheet")),
                lambda: form.get("sheet", ""),
                lambda name: controls.take({"sheet": name, "range": None}),
                lambda: usual | {name: name for name in self._sheets},
            )
        with controls.only_if(ui.row(), lambda: form.get("data", "").lower().endswith(".mat")):
            controls.entry(widgets.typed(words("app.sheet_variables"), "x"), "sheet", "")
        controls.alerts.place("data", "sheet")
        controls.settings(
            *(["steps", "drivers"] if schema.lags else []),
            *(["interval"] if model.intervals else []),
        )
        with ui.expansion(words("app.reading")).props("dense").classes("w-full"):
            controls.settings(*OF_FILE)

    def _use(self, path: str) -> Awaitable[object]:
        """How one file was read says nothing of the next."""
        if path == self._form.get("data"):
            return self._refresh()
        return self._controls.take(dict.fromkeys(["sheet", *OF_FILE]) | {"data": path})

    async def _refresh(self) -> None:
        async with self._turn:
            controls, form = self._controls, self._form.changed()
            self._result.clear()
            refusals = list(controls.refusals())
            if form.get("data") and not refusals:
                try:
                    await self._predict(form)
                except UserError as error:
                    refusals = [error.message]
            controls.fill()
            controls.alerts.clear()
            for message in refusals:
                controls.alerts.show(
                    message, "data", offers_in(message, form, Seen()), controls.take
                )

    async def _predict(self, form: Form) -> None:
        words, source = self._words, form.source()
        with sources.about(source):
            self._sheets = await jobs.aside(sources.sheets_of, source)
        typed = {
            key: tidied(key, form.get(key)) for key in (*OF_FILE, "steps", "drivers", "interval")
        }
        settings = {"sheet": sheet_key(form.get("sheet", ""), self._sheets)} | typed
        settings = {key: value for key, value in settings.items() if value}
        if words.lang == "zh":
            settings["lang"] = "zh"
        made = await jobs.aside(prediction_of, self._model, source, settings)
        drawn = await jobs.aside(forecast_files, made.forecast, words.lang) if made.forecast else {}
        stem = words("app.predicted_file", name=Path(source).stem)
        with self._result, widgets.part(words("app.predictions", name=Path(source).name)):
            self._show(made, drawn, stem)
            line = shell.command("predict", self._model, source, **settings, out=f"{stem}.xlsx")
            widgets.code(words("app.same_command"), line, "command")

    def _show(self, made: Prediction, drawn: dict[str, bytes], stem: str) -> None:
        words, frame = self._words, made.frame
        with ui.row():
            for suffix in WRITERS:
                save: Any = partial(self._download, made, stem, suffix)
                widgets.button(words(f"app.{suffix}"), save).props("icon=download")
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
        shown = min(len(frame), SHOWN_ROWS)
        ui.label(words("app.first_rows", shown=shown, count=len(frame))).classes("soft")

    async def _download(self, made: Prediction, stem: str, suffix: str) -> None:
        try:
            ui.download.content(await jobs.aside(WRITERS[suffix], made), f"{stem}.{suffix}")
        except UserError as error:
            ui.notify(on_page(error.message, self._words.lang), type="negative")


def _usual(model: Pipeline, file: Path) -> dict[str, Any]:
    """The model's own level where its errors allow one, and for a series the study's own file."""
    entries: dict[str, Any] = {}
    if intervals := model.intervals:
        with suppress(UserError):
            levels = intervals.levels or (USUAL_LEVEL,)
            for part in model, *model.onward:
                require(len(part.intervals.residuals) if part.intervals else 0, max(levels))
            entries["interval"] = ",".join(f"{level:g}" for level in levels)
    if (schema := model.schema).lags:
        reach = max([USUAL_STEPS, *(part.schema.horizon for part in model.onward)])
        entries["steps"] = str(schema.horizon if schema.every_step else reach)
        if note := noted.read(file.parents[1]):
            entries |= {key: note.form.get(key) for key in ("data", "sheet", *OF_FILE)}
    return entries
