"""The pieces that several screens use."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pandas as pd
from nicegui import events, ui

from mhbench.app import home, jobs
from mhbench.app.recipe import study_command, study_file
from mhbench.data import limits
from mhbench.errors import UserError, reason
from mhbench.words import Wording

MOST_COLUMNS = 30


def heading(text: str, level: int = 2) -> None:
    with ui.element(f"h{level}"):
        ui.label(text)


@contextmanager
def part(title: str) -> Iterator[ui.element]:
    with ui.element("section").classes("part") as section:
        heading(title)
        yield section


def stack() -> ui.element:
    return ui.element("div").classes("stack")


def grid() -> ui.element:
    """For fields, as many abreast as fit."""
    return ui.element("div").classes("fields")


def alert(text: str = "") -> ui.label:
    return ui.label(text).classes("error").props("role=alert")


def button(text: str, action: Callable[..., Any], is_main: bool = True) -> ui.button:
    return ui.button(text, on_click=action).props(
        "no-caps " + ("unelevated" if is_main else "outline")
    )


def choice(label: str, options: Any = None, value: Any = None) -> ui.select:
    select = ui.select(options or {}, label=label, value=value)
    return select.props("outlined dense options-dense stack-label").classes("min-w-56")


def choices(label: str, options: Any = None) -> ui.select:
    select = ui.select(options or {}, label=label, value=[], multiple=True)
    return select.props("outlined dense options-dense stack-label use-chips").classes("min-w-56")


def typed(label: str, hint: str = "") -> ui.input:
    return ui.input(label, placeholder=hint).props("outlined dense stack-label debounce=400")


def code(about: str, text: str | None, role: str) -> None:
    if text:
        ui.label(about).classes("soft")
        ui.label(text).classes("code").props(f"data-role={role}")


def recipe(settings: dict[str, Any], words: Wording) -> None:
    """The command and the study file that do the same as the page."""
    with suppress(UserError):  # A folder's note may be somebody else's.
        code(words("app.same_command"), study_command(settings), "command")
        code(words("app.same_file"), study_file(settings), "study-file")


def table(frame: pd.DataFrame) -> None:
    """The first columns and the last. Fields are numbered, since a name could be taken for code."""
    half = MOST_COLUMNS // 2
    if frame.shape[1] > MOST_COLUMNS:
        frame = frame.iloc[:, [*range(half), *range(-half, 0)]]
    heads = [
        {"name": str(n), "field": str(n), "label": str(h), "align": "left"}
        for n, h in enumerate(frame)
    ]
    rows = [
        {"id": place} | {str(n): _text(cell) for n, cell in enumerate(row)}
        for place, row in enumerate(frame.itertuples(index=False))
    ]
    ui.table(columns=heads, rows=rows).props("dense flat bordered").classes("w-full")


def _text(cell: Any) -> str:
    if pd.isna(cell):
        return ""
    return f"{cell:.6g}" if isinstance(cell, float) else str(cell).removesuffix(" 00:00:00")


def duration(seconds: float, words: Wording) -> str:
    if seconds > 5400:
        return words("app.hours", count=f"{seconds / 3600:.1f}")
    if seconds > 50:
        return words("app.minutes", count=round(seconds / 60))
    return words("app.under_a_minute")


def drop_zone(label: str, words: Wording, then: Callable[[str], Awaitable[object]]) -> None:
    """`then` gets the path at which a file has been kept."""

    async def arrived(event: events.UploadEventArguments) -> None:
        zone.reset()
        refused.text, draft = "", home.incoming()
        try:
            await event.file.save(draft)
            kept = await jobs.aside(home.keep_upload, draft, event.file.name)
        except OSError as error:
            refused.text = words("app.not_saved", name=event.file.name, reason=reason(error))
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
