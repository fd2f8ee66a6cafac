"""The second step of a comparison: what kind of table it is, and what its columns are for."""

from collections.abc import Awaitable

from nicegui import ui

from mhbench.app.form import OF_SERIES, USUAL_LAGS
from mhbench.app.naming import on_page
from mhbench.app.reading import Seen
from mhbench.app.screens import widgets
from mhbench.app.screens.columns import Columns
from mhbench.app.screens.controls import Controls

ANSWERS = {"ordered": "ordered", "rolling": "ordered", "random": "random", "kfold": "random"}
"""What each split says of whether the rows are in time order."""


class Roles:
    def __init__(self, controls: Controls) -> None:
        self._controls, self._form, self._seen = controls, controls.form, Seen()
        form, words = controls.form, controls.words
        with widgets.part(words("app.step_columns")) as part:
            kinds = {kind: words(f"app.{kind}") for kind in ("table", "series", "classes")}
            controls.bind(ui.radio(kinds).props("inline dense"), self._kind, self._use_kind)
            with controls.only_if(widgets.grid(), lambda: form.is_series):
                fields = {key: controls.setting(key) for key in OF_SERIES}
                fields["lags"].props["placeholder"] = USUAL_LAGS
                with controls.field("known") as label:
                    controls.entry(widgets.choices(label), "known", [], self.names)
            with controls.only_if(widgets.stack(), lambda: self._seen.succession):
                self._evidence = ui.label().classes("warning")
                ui.label(words("app.in_time")).classes("font-bold")
                answers = {split: words(f"app.in_time_{split}") for split in ("ordered", "random")}
                controls.bind(
                    ui.radio(answers).props("dense"),
                    lambda: ANSWERS.get(form.get("split")),
                    lambda split: controls.take({"split": split}),
                )
            controls.alerts.place("columns", "target", "inputs", "drop", "kind")
            self._columns = Columns(controls)
        controls.only_if(part, lambda: self._seen.table is not None)

    def names(self) -> dict[str, str]:
        """The table's columns, as a field's options."""
        return {name: name for name in self._seen.columns}

    def show(self, seen: Seen) -> None:
        self._seen, evidence = seen, seen.succession
        lang = self._controls.words.lang
        self._evidence.text = on_page(evidence.message, lang) if evidence else ""
        self._columns.show(seen)

    def _has_classes(self) -> bool:
        if self._form.get("kind") or not self._seen.reading:
            return bool(self._form.get("kind") == "classification")
        return bool(self._seen.reading.dataset.schema.classes)

    def _kind(self) -> str:
        if self._form.is_series:
            return "series"
        return "classes" if self._has_classes() else "table"

    def _use_kind(self, kind: str) -> Awaitable[object]:
        changes: dict[str, object] = {"series": kind == "series", "kind": None}
        if kind == "classes":
            changes["kind"] = "classification"
        elif kind == "table" and self._has_classes():
            changes["kind"] = "regression"
        elif kind == "series" and ANSWERS.get(self._form.get("split")) == "random":
            changes["split"] = None
        return self._controls.take(changes)
