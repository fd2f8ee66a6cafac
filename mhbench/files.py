"""The one rule for files: a command replaces or removes only what it wrote, as it wrote it."""

import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any
from uuid import uuid4

from mhbench.errors import UserError
from mhbench.words import Message
from mhbench.words.wording import first_few

MOST_NAMED = 8
LEDGER = ".mhbench-files"
"""A line per file ever written from this folder: its SHA-256, its writer and its name."""


class Owned:
    """The files in and below a folder that one writer, such as `predict`, has written."""

    def __init__(self, folder: Path, writer: str) -> None:
        self.folder, self._writer = folder, writer
        ledger = folder / LEDGER
        lines = ledger.read_text("utf-8", "replace").split("\n") if ledger.is_file() else []
        rows = [line.split(" ", 2) for line in lines]
        self._written = {(row[0], row[2]) for row in rows if row[1:-1] == [writer]}
        self._replaceable = {digest for digest, _ in self._written}

    @property
    def names(self) -> list[str]:
        """Those that are still there, edited or not."""
        there = {name for _, name in self._written if (self.folder / name).is_file()}
        # The ledger may have come with somebody else's results, and lead out of the folder.
        home = self.folder.resolve()
        return sorted(name for name in there if home in (self.folder / name).resolve().parents)

    def is_free(self, name: str) -> bool:
        """Whether nothing of the user's would be lost with the file."""
        file = self.folder / name
        return not (file.is_file() and file.stat().st_size) or _digest(file) in self._replaceable

    def require(self, names: Iterable[str], advice: str, inputs: Iterable[Any] = ()) -> None:
        """Refuse, before any work, if some of these are the user's or among the command's inputs.

        `advice` is the key of what to do about it.
        """
        sources, files = _files_among(inputs), {name: self.folder / name for name in names}
        for file in files.values():
            if file.is_file() and any(map(file.samefile, sources)):
                raise UserError.of("running.out_is_input", about="out", file=file)
        if edited := [str(file) for name, file in files.items() if not self.is_free(name)]:
            shown = ", ".join(first_few(edited, MOST_NAMED))
            raise UserError.of(
                "running.edited",
                about="out",
                files=shown,
                count=len(edited),
                advice=Message(advice),
            )

    def claim(self, name: str, overwrite: bool, inputs: Iterable[Any] = ()) -> None:
        """`require`, for a command that has --overwrite."""
        file = self.folder / name
        if file.exists() and not file.is_file():
            raise UserError.of("running.out_is_folder", about="out", path=file)
        if any(map(Path.is_file, file.parents)):
            raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(file))
        if overwrite and file.is_file():
            self._replaceable.add(_digest(file))
        self.require([name], "running.or_overwrite", inputs)

    def write(self, name: str, content: bytes) -> None:
        """Whatever was there stays until its replacement is complete."""
        file, digest = self.folder / name, hashlib.sha256(content).hexdigest()
        self._replaceable.add(digest)
        if not self.is_free(name):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(file))
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f".{uuid4().hex}.tmp")
        try:
            draft.write_bytes(content)
            # The ledger comes first, so that a kill leaves no file unlisted.
            self._note(digest, name)
            draft.replace(file)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(file)) from None
        finally:
            draft.unlink(missing_ok=True)

    def remove(self, names: Iterable[str]) -> list[Path]:
        """Remove those that are unedited, and return the ones that the system would not let go."""
        stuck = []
        for name in names:
            try:
                if self.is_free(name):
                    (self.folder / name).unlink(missing_ok=True)
            except OSError:
                stuck.append(self.folder / name)
        return stuck

    def _note(self, digest: str, name: str) -> None:
        if (digest, name) not in self._written:
            with (self.folder / LEDGER).open("a", encoding="utf-8", errors="replace") as ledger:
                ledger.write(f"\n{digest} {self._writer} {name}")
        self._written.add((digest, name))
        self._replaceable.add(digest)


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _files_among(inputs: Iterable[Any]) -> list[Path]:
    named = [str(each) for each in inputs if isinstance(each, str | Path)]
    files: list[Path] = []
    for name in *named, *(name.rpartition("#")[0] for name in named):  # FILE#SHEET
        with suppress(OSError, RuntimeError):  # If it is no file's name, its reader will say so.
            files += filter(Path.is_file, [Path(name).expanduser()])
    return files


def numbered(name: str) -> Iterator[str]:
    """NAME, NAME-2, NAME-3 and so on, for whoever needs the first that is free."""
    return chain([name], (f"{name}-{number}" for number in count(2)))
