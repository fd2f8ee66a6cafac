"""The pieces that several screens use."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Literal, get_args, get_origin

import pandas as pd
from nicegui import events, ui

from mhbench.app import home, jobs
from mhbench.app.naming import on_page, option_label
from mhbench.data import limits
from mhbench.errors import UserError
from mhbench.options import Options
from mhbench.words import Wording

Change = Callable[[str, Any], Awaitable[None]]
MOST_COLUMNS = 30


def heading(text: str, level: int = 2) -> None:
    with ui.element(f"h{level}"):
        ui.label(text)


@contextmanager
def part(title: str) -> Iterator[ui.element]:
    with ui.element("section").classes("part") as section:
        heading(title)
        yield section


def alert() -> ui.label:
    """For an error, beside the thing to change."""
    return ui.label().classes("error").props("role=alert")


def button(text: str, action: Callable[..., Any], is_main: bool = True) -> ui.button:
    return ui.button(text, on_click=action).props(
        "no-caps " + ("unelevated" if is_main else "outline")
    )


def choice(label: str, options: Any, value: Any = None, on_change: Any = None) -> ui.select:
    select = ui.select(options, label=label, value=value, on_change=on_change)
    return select.props("outlined dense options-dense stack-label").classes("min-w-56")


def table(frame: pd.DataFrame) -> None:
    """The first columns and the last. Fields are numbered, since a name could be taken for code."""
    half = MOST_COLUMNS // 2
    shown = (
        frame if frame.shape[1] <= MOST_COLUMNS else frame.iloc[:, [*range(half), *range(-half, 0)]]
    )
    heads = [
        {"name": str(n), "field": str(n), "label": str(h), "align": "left"}
        for n, h in enumerate(shown)
    ]
    rows = [
        {"id": place} | {str(n): _text(cell) for n, cell in enumerate(row)}
        for place, row in enumerate(shown.itertuples(index=False))
    ]
    ui.table(columns=heads, rows=rows).props("dense flat bordered").classes("w-full")


def _text(cell: Any) -> str:
    return (
        ""
        if pd.isna(cell)
        else f"{cell:.6g}"
        if isinstance(cell, float)
        else str(cell).removesuffix(" 00:00:00")
    )


def duration(seconds: float, words: Wording) -> str:
    if seconds > 5400:
        return words("app.hours", count=f"{seconds / 3600:.1f}")
    return (
        words("app.minutes", count=round(seconds / 60))
        if seconds > 50
        else words("app.under_a_minute")
    )


def drop_zone(label: str, words: Wording, then: Callable[[str], Awaitable[None]]) -> None:
    """`then` gets the path at which a file has been kept."""

    async def arrived(event: events.UploadEventArguments) -> None:
        zone.reset()
        refused.text, draft = "", home.incoming()
        try:
            await event.file.save(draft)
            kept = await jobs.aside(home.keep_upload, draft, event.file.name)
        except OSError as error:
            refused.text = f"{event.file.name}: {error.strerror}."
            with suppress(OSError):
                draft.unlink()
        else:
            await then(kept)

    def rejected() -> None:
        refused.text = words("app.too_large", limit=f"{limits.FILE_BYTES / 1e6:,.0f}")

    zone = ui.upload(
        label=label,
        auto_upload=True,
        max_file_size=limits.FILE_BYTES,
        on_upload=arrived,
        on_rejected=rejected,
    )
    zone.classes("drop").props("color=blue-1 text-color=dark no-thumbnails")
    refused = alert()


class Fields:
    """Inputs for settings, each with the help and the checks of the flag of the same name."""

    def __init__(self, kind: type[Options], entries: dict[str, Any], lang: str, changed: Change):
        self._kind, self._entries, self._changed = kind, entries, changed
        self._words = Wording(lang)
        self._alerts: dict[str, ui.label] = {}
        self._blanks: dict[str, Any] = {}
        self.inputs: dict[str, Any] = {}

    def add(self, *keys: str) -> None:
        with ui.element("div").classes("fields"):
            for key in keys:
                with ui.column().classes("gap-1 items-stretch"):
                    self.inputs[key] = self._input(key).props(f"data-setting={key}")
                    self._alerts[key] = alert()
                    ui.label(self._help(key)).classes("soft text-xs")

    def _help(self, key: str) -> str:
        if self._words.lang == "zh":
            return self._words(f"settings.{key}_help")
        return " ".join(str(self._kind.model_fields[key].description).split())

    def _input(self, key: str) -> ui.element:
        field, label = self._kind.model_fields[key], self._words(f"settings.{key}")
        default = (
            field.default[0]
            if isinstance(field.default, tuple) and field.default
            else field.default
        )

        async def changed(event: events.ValueChangeEventArguments) -> None:
            await self._changed(key, None if event.value == default else event.value)

        names = _options(field.annotation)
        self._blanks[key] = blank = False if field.annotation is bool else (names and default) or ""
        value = self._entries.get(key, blank)
        if field.annotation is bool:
            return ui.checkbox(label, value=bool(value), on_change=changed)
        if names:
            shown = {"": self._words("settings.detected")} if default is None else {}
            shown |= {name: option_label(name, self._words.lang) for name in names}
            return choice(label, shown, value if value in names else blank, changed)
        typed = ui.input(label, value=str(value), on_change=changed)
        typed.props["placeholder"] = "" if default in (None, ()) else str(default)
        return typed.props("outlined dense stack-label debounce=400")

    def refill(self, *keys: str) -> None:
        """Show these entries, which something else has changed."""
        for key in self.inputs.keys() & keys:
            self.inputs[key].value = self._entries.get(key, self._blanks[key])

    def check(self) -> list[str]:
        """Show each setting's own error, and give the keys of those that have one."""
        for key, label in self._alerts.items():
            try:
                self._kind.parse({key: self._entries.get(key)})
            except UserError as error:
                label.text = on_page(error.message, self._words.lang)
            else:
                label.text = ""
        return [key for key, label in self._alerts.items() if label.text]

    def blame(self, key: str, message: str | None = None) -> str:
        """Open whatever hides a setting, and give its message."""
        label = self._alerts[key]
        label.text = message or label.text
        for around in label.ancestors():
            if isinstance(around, ui.expansion):
                around.open()
        return label.text


def _options(annotation: Any) -> tuple[str, ...]:
    """The names that a setting takes, if it takes only one of some names."""
    kinds = [each for each in get_args(annotation) if each is not type(None)]
    alone = annotation if get_origin(annotation) is Literal or len(kinds) != 1 else kinds[0]
    return get_args(alone) if get_origin(alone) is Literal else ()
