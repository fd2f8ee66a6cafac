"""A results folder, held by one command at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mhbench.errors import UserError
from mhbench.study import store
from mhbench.study.resolved import HEADER

OUTPUTS = (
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


def check_is_ours(folder: Path) -> None:
    """Refuse a folder where results would overwrite the user's own files."""
    if folder.is_file():
        raise UserError(f"{folder} is a file, and results need a folder. Choose another --out.")
    study = folder / "study.toml"
    if study.is_file():
        taken = [] if study.read_bytes().startswith(HEADER.encode()) else [study.name]
    else:
        is_new = not (folder / store.FILE).exists()
        taken = [name for name in OUTPUTS if is_new and (folder / name).exists()]
    if taken:
        raise UserError(f"{folder / taken[0]} would be overwritten. Choose another --out.")
