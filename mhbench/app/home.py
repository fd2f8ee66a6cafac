"""The results folder, which is all of the disk that the app can reach."""

import re
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import IO
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZipFile

from mhbench import files
from mhbench.errors import UserError
from mhbench.study import store
from mhbench.study.folder.contents import PAGE, RUNS
from mhbench.study.folder.naming import HOME

UPLOADS, MODELS, FORM = HOME / ".uploads", "models", ".form.json"
DESIGNS = "designs"
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


def plain_name(given: str) -> str:
    """A name that is one file or folder on every system, and needs no quotes in a command."""
    name = re.sub(r"[^\w.-]+", "_", given)[-60:].strip(".-") or "data"
    return f"_{name}" if _DEVICES.fullmatch(name) else name


def inside(path: Path) -> Path:
    """The same path, unless it or a link on its way leads out of the results folder."""
    is_below = path.parts[: len(HOME.parts)] == HOME.parts and ".." not in path.parts
    with suppress(OSError, ValueError):
        if is_below and HOME.resolve() in path.resolve().parents:
            return path
    raise UserError.of("app.outside_home", path=path, home=HOME)


def incoming() -> Path:
    return UPLOADS / f"{uuid4().hex}.tmp"


def keep_upload(draft: Path, name: str) -> str:
    """Under a hash of its content, so that no file replaces one that a study has read."""
    with draft.open("rb") as content:
        path = UPLOADS / file_digest(content, "sha256").hexdigest()[:10] / plain_name(name)
    path.parent.mkdir(exist_ok=True)
    if path.is_file():
        draft.unlink()
    else:
        draft.replace(path)
    return path.as_posix()


def folder(name: str) -> Path:
    """Where the study of this name is, or will be."""
    if not name or name.startswith(".") or re.search(r"[/\\:]", name):
        raise UserError.of("app.no_such_study", name=name)
    return inside(HOME / name)


def study(name: str) -> Path:
    if not is_study(folder(name)):
        raise UserError.of("app.no_such_study", name=name)
    return folder(name)


def is_study(folder: Path) -> bool:
    """One that was cancelled at once has only its form."""
    return (folder / store.FILE).is_file() or (folder / FORM).is_file()


def changed_at(folder: Path) -> float:
    paths = (folder / name for name in (store.FILE, FORM, RUNS))
    return max((path.stat().st_mtime for path in paths if path.is_file()), default=0)


def studies() -> list[Path]:
    """The latest first."""
    found = []
    for each in HOME.glob("*/"):
        with suppress(UserError, OSError):
            found.append(study(each.name))
    return sorted(found, key=changed_at, reverse=True)


def models_of(folder: Path) -> list[Path]:
    """The latest first."""
    found = [file for file in _files(folder / MODELS) if file.suffix == ".model"]
    return sorted(found, key=lambda file: -file.stat().st_mtime)


def designs_of(folder: Path) -> list[Path]:
    """The folders of its design searches, the latest first."""
    pages = [file for file in _files(folder / DESIGNS) if file.name == PAGE]
    return [page.parent for page in sorted(pages, key=lambda file: -file.stat().st_mtime)]


def file(name: str, relative: str) -> Path:
    if not (path := inside(study(name) / relative)).is_file():
        raise UserError.of("app.no_such_file", path=path)
    return path


def write_zip(folder: Path, out: IO[bytes]) -> None:
    with ZipFile(out, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in _files(folder):
            if path.name != ".lock":
                archive.write(path, path.relative_to(folder.parent))


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        with suppress(UserError):
            if inside(path).is_file():
                yield path


def numbered(stem: str) -> Iterator[str]:
    return files.numbered(plain_name(stem))
