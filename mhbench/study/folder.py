"""A results folder, held by one command at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mhbench.errors import UserError
from mhbench.study import store
from mhbench.study.file import HEADER

OUTPUTS = (
    "study.toml",
    "runs.csv",
    "report.html",
    "tables.xlsx",
    "tables.docx",
    "tables",
    "figures",
    "exports",
)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """The system drops the lock with the process, so a killed command leaves none behind."""
    _check_is_ours(folder)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"{folder} is in use by another mhbench command. Wait for it, or choose another --out."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _check_is_ours(folder: Path) -> None:
    if folder.is_file():
        raise UserError(f"{folder} is a file, and results need a folder. Choose another --out.")
    study = folder / "study.toml"
    if study.is_file():
        taken = [] if study.read_bytes().startswith(HEADER.encode()) else [study.name]
    else:
        taken = [name for name in OUTPUTS if (folder / name).exists()]
    if taken and not (folder / store.FILE).exists():
        raise UserError(f"{folder / taken[0]} would be overwritten. Choose another --out.")
