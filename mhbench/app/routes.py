"""The app's addresses: each screen in each language, and a study's files."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import quote

from fastapi import HTTPException, Request
from fastapi.responses import FileResponse, RedirectResponse, Response, StreamingResponse
from nicegui import app, ui

from mhbench.app import home
from mhbench.app.naming import on_page
from mhbench.app.screens import compare, predict, studies, study
from mhbench.app.screens.frame import LANGUAGES, frame
from mhbench.errors import UserError
from mhbench.words import Wording

SCREENS: dict[str, Callable[[Wording, str], object]] = {
    "compare": compare.Compare,
    "study": study.Study,
    "studies": studies.show,
    "predict": predict.Predict,
}
"""Each takes the words, and the `name` in its address."""
STORED = "sandbox allow-downloads; default-src 'none'; img-src data:; style-src 'unsafe-inline'"
"""A results folder may be somebody else's, so nothing in it may run."""


def register() -> None:
    app.get("/")(_front)
    app.get("/files/{name}/{file:path}")(_file)
    app.get("/zip/{name}")(_zip)
    for lang, tag in LANGUAGES.items():
        for screen in SCREENS:
            ui.page(f"/{lang}/{screen}", language=tag)(_page(screen, lang))


def _page(screen: str, lang: str) -> Callable[..., Any]:
    def page(name: str = "") -> None:
        words = Wording(lang)
        with frame(screen, name, words):
            try:
                SCREENS[screen](words, name)
            except UserError as error:
                ui.label(on_page(error.message, lang)).classes("error")

    return page


def _front(request: Request) -> Response:
    is_chinese = request.headers.get("accept-language", "").lower().startswith("zh")
    return RedirectResponse(f"{'zh' if is_chinese else 'en'}/compare")


def _file(name: str, file: str) -> Response:
    path = _found(lambda: home.file(name, file))
    shown = None if path.suffix == ".html" else path.name
    headers = {"Content-Security-Policy": STORED, "Cache-Control": "no-store"}
    return FileResponse(path, filename=shown, headers=headers)


def _zip(name: str) -> Response:
    archive = TemporaryFile()  # noqa: SIM115  # It is deleted when the response has been sent.
    home.write_zip(_found(lambda: home.study(name)), archive)
    archive.seek(0)
    headers = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name)}.zip"}
    return StreamingResponse(
        iter(lambda: archive.read(2**20), b""), 200, headers, "application/zip"
    )


def _found(find: Callable[[], Path]) -> Path:
    try:
        return find()
    except UserError:
        raise HTTPException(404) from None
