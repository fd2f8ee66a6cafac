"""A results folder, held by one command at a time."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from mhbench.errors import UserError
from mhbench.files import Owned
from mhbench.study import store
from mhbench.study.folder import earlier, file
from mhbench.study.folder.contents import DOCUMENTS, HOMES, RUNS, SETTINGS
from mhbench.study.options import RunOptions, Study
from mhbench.study.store.encoding import to_json


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """The system drops the lock with the process, so a killed command leaves none behind."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise UserError.of("running.folder_in_use", about="out", folder=folder) from None
    with lock:
        yield


def check_is_for_results(folder: Path) -> None:
    """Refuse a folder of the user's in which results would mingle with their own."""
    if folder.is_file():
        raise UserError.of("running.results_need_folder", about="out", folder=folder)
    if (folder / store.FILE).exists() or _has_our_header(folder):
        return
    for name in SETTINGS, RUNS, *DOCUMENTS, *HOMES:
        if (folder / name).exists():
            raise UserError.of("running.would_overwrite", about="out", file=folder / name)


def check_is_unedited(folder: Path, study: Study | None, inputs: Iterable[Any] = ()) -> None:
    """runs.csv, and for a new `study` study.toml, unless it was edited into this very study."""
    owned = Owned(folder, "study")
    owned.require([RUNS], "running.move_or_copy", inputs)
    if study and not _describes(folder / SETTINGS, study):
        owned.require([SETTINGS], "running.run_as_it_stands")


def begin(folder: Path, settings: bytes) -> list[Path]:
    """Make way for a new study. Returns the files of the last report that would not go."""
    stuck, study = earlier.set_aside(folder), Owned(folder, "study")
    if study.is_free(SETTINGS):
        study.write(SETTINGS, settings)
    return stuck


def _describes(path: Path, study: Study) -> bool:
    def essence(each: Study) -> str:
        return to_json({key: value for key, value in each if key not in RunOptions.model_fields})

    with suppress(UserError):
        return essence(Study.parse(file.read(path))) == essence(study)
    return False


def _has_our_header(folder: Path) -> bool:
    path = folder / SETTINGS
    return path.is_file() and path.read_text("utf-8-sig", "replace").startswith(file.HEADER)
