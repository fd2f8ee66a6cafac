"""study.sqlite: every run ever finished in a folder, and the study that is shown now."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from mhbench.errors import UserError
from mhbench.study.options import Study
from mhbench.study.pooling import pooled
from mhbench.study.record import Record
from mhbench.study.results import MethodInfo, ProblemInfo, Results
from mhbench.study.store import encoding, format1, format2, format3, format4, models
from mhbench.words import Message

FILE = "study.sqlite"
FORMAT = 4
READERS = {1: format1.Reader(), 2: format2.Reader(), 3: format3.Reader(), 4: format4.Reader()}

_RUNS = """
CREATE TABLE runs (cell TEXT, run INTEGER, checksum INTEGER, versions TEXT, scores BLOB,
    arrays BLOB, PRIMARY KEY (cell, run));
"""
_FROM_FORMAT = {
    0: f"""CREATE TABLE failures (cell TEXT, run INTEGER, error TEXT, PRIMARY KEY (cell, run));
    CREATE TABLE problems (key TEXT PRIMARY KEY, problem BLOB);
    CREATE TABLE study (outline TEXT); {_RUNS} {models.TABLE}""",
    # The old runs are kept, and no key of today's names them.
    1: f"ALTER TABLE runs RENAME TO old_runs; {_RUNS} {models.TABLE}",
    2: models.TABLE,
    3: models.TABLE,
}
_ADD_RUN = "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)"


class Damaged(UserError):
    """A store that can be repaired."""


@dataclass(frozen=True)
class Overview:
    """How far a folder's current study has come, in runs."""

    planned: int
    done: int
    failed: int
    begun: list[tuple[str, MethodInfo]]
    """Each problem's name and method that has a finished run."""


class Store:
    """The writer. Only the process that holds the folder's lock has one."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._models = models.Shelf(connection, current=(), explained=())

    def finished(self) -> set[tuple[str, int]]:
        return set(self._connection.execute("SELECT cell, run FROM runs"))

    def prefer_models_of(self, cells: list[tuple[str, str, str]], explained: str) -> None:
        """Say which models to keep when there is no room for all."""
        wanted = [key for _, method, key in cells if method == explained]
        self._models = models.Shelf(self._connection, [key for *_, key in cells], wanted)

    def take_over(self, folder: Path, cells: Iterable[str]) -> None:
        """Copy another store's runs of these cells, with their models."""
        path, finished = require(folder), self.finished()
        with _explained(path), closing(_connect(path)) as other, self._connection as db:
            stored_as = _format(other)
            for cell in cells if stored_as > 1 else ():
                for row in other.execute("SELECT * FROM runs WHERE cell = ?", [cell]):
                    if row[:2] not in finished and _is_whole(row):
                        db.execute(_ADD_RUN, row)
                        if model := READERS[stored_as].model(other, cell, row[1]):
                            self._models.add(cell, row[1], model)

    def show(
        self,
        settings: dict[str, Any],
        problems: tuple[ProblemInfo, ...],
        methods: list[MethodInfo],
        cells: list[tuple[str, str, str]],
    ) -> None:
        """Make this the study that reports show. `cells` are (problem, method, key)."""
        blobs = [encoding.pack_problem(problem) for problem in problems]
        keys = [hashlib.sha256(blob).hexdigest() for blob in blobs]
        outline = {"format": FORMAT, "settings": settings, "problems": keys, "cells": cells}
        outline["methods"] = list(map(asdict, methods))
        with self._connection as db:
            rows = zip(keys, blobs, strict=True)
            db.executemany("INSERT OR IGNORE INTO problems VALUES (?, ?)", rows)
            db.execute("DELETE FROM study")
            db.execute("INSERT INTO study VALUES (?)", [encoding.to_json(outline)])

    def add(self, cell: str, run: int, outcome: Record | Message, versions: dict[str, str]) -> None:
        """Keep a run for good, or note why it failed."""
        with self._connection as db:
            db.execute("DELETE FROM failures WHERE cell = ? AND run = ?", (cell, run))
            if isinstance(outcome, Message):
                cause = json.dumps(outcome.in_both())
                db.execute("INSERT INTO failures VALUES (?, ?, ?)", (cell, run, cause))
            else:
                scores, arrays = encoding.to_json(outcome.scores), encoding.pack(outcome.arrays)
                db.execute(_ADD_RUN, _row(cell, run, json.dumps(versions), scores.encode(), arrays))
                if outcome.model:
                    self._models.add(cell, run, outcome.model)


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    path = folder / FILE
    with _explained(path), closing(_connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
        if _format(db) < FORMAT:
            steps = _FROM_FORMAT[_format(db)]
            db.executescript(f"BEGIN; {steps} PRAGMA user_version = {FORMAT}; COMMIT;")
        try:
            yield Store(db)
        finally:
            with suppress(sqlite3.Error):  # On a full disk the log stays, and is read next time.
                db.execute("PRAGMA journal_mode = DELETE")


def repair(folder: Path) -> Path | None:
    """If the store is damaged, set it aside, start a new one with its sound runs, and say where."""
    path = folder / FILE
    try:
        with _explained(path), closing(_connect(path)) as db:
            _verify(db, path)
        return None
    except Damaged:
        names = (folder / f"study.damaged-{number}.sqlite" for number in count(1))
        aside = next(name for name in names if not name.exists())
    for suffix in ("-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    with writing(folder) as store, store._connection as db:
        runs = _readable(aside, "runs")
        db.executemany(_ADD_RUN, (row for row in runs if len(row) == 6 and _is_whole(row)))
        # A model's file has checksums of its own, which are checked when it is read.
        db.executemany(models.ADD, _readable(aside, "models"))
    return aside


def require(folder: Path) -> Path:
    if not (folder / FILE).is_file():
        raise UserError.of("running.no_store", folder=folder, file=FILE)
    return folder / FILE


@contextmanager
def reading(folder: Path) -> Iterator[Results]:
    """The folder's current study, whose records can be read until the block ends."""
    path = require(folder)
    with _explained(path), closing(_connect(path)) as db:
        yield _results(db, path)


def read(folder: Path) -> Results:
    """The same from a copy in memory, which lasts and keeps no file open."""
    path, copy = require(folder), sqlite3.connect(":memory:")
    with _explained(path), closing(_connect(path)) as db:
        _verify(db, path)
        db.backup(copy)
        return _results(copy, path)


def overview(folder: Path) -> Overview:
    """It reads no run's numbers, so it is quick on any store."""
    path = require(folder)
    with _explained(path), closing(_connect(path)) as db:
        reader, outline = _shown(db, path)
        runs, cells = outline["settings"]["runs"], outline["cells"]

        def counts(table: str) -> list[int]:
            query = f"SELECT cell, count(*) FROM {table} WHERE run <= ? GROUP BY cell"
            found = dict(db.execute(query, [runs]))
            return [found.get(key, 0) for *_, key in cells]

        done, failed = counts(reader.table(_format(db))), counts("failures")
    methods = {method["name"]: MethodInfo(**method) for method in outline["methods"]}
    begun = [(cell[0], methods[cell[1]]) for cell, count in zip(cells, done, strict=True) if count]
    return Overview(len(cells) * runs, sum(done), sum(failed), begun)


def _shown(db: sqlite3.Connection, path: Path) -> tuple[format4.Reader, dict[str, Any]]:
    """The reader of the current study, and its outline."""
    shown = _format(db) and db.execute("SELECT outline FROM study").fetchone()
    if not shown:
        raise UserError.of("running.empty_store", path=path)
    stored = json.loads(shown[0])
    reader = READERS[stored.get("format", 1)]
    return reader, reader.outline(stored)


def _results(db: sqlite3.Connection, path: Path) -> Results:
    _verify(db, path)
    reader, outline = _shown(db, path)
    table = reader.table(_format(db))
    study = Study.parse(outline["settings"])
    cells = {(problem, method): key for problem, method, key in outline["cells"]}
    runs, failures, versions = [], [], set()
    for (problem, method), key in cells.items():
        names, wanted = {"dataset": problem, "method": method}, (key, study.runs)
        where = "WHERE cell = ? AND run <= ? ORDER BY run"
        found = db.execute(f"SELECT run, scores, versions FROM {table} {where}", wanted)
        for run, scores, used in found:
            runs.append(names | {"run": run} | json.loads(scores))
            versions.add(used)
        failed = db.execute(f"SELECT run, error FROM failures {where}", wanted)
        failures += [(problem, method, run, reader.failure(error)) for run, error in failed]

    def problem_of(key: str) -> ProblemInfo:
        (blob,) = db.execute("SELECT problem FROM problems WHERE key = ?", [key]).fetchone()
        return reader.problem(blob)

    def record(problem: str, method: str, run: int) -> Record:
        query = f"SELECT * FROM {table} WHERE cell = ? AND run = ?"
        with _explained(path):
            (row,) = db.execute(query, (cells[problem, method], int(run))).fetchall()
        return Record(json.loads(row[4]), reader.arrays(*row[5:]))

    def model(problem: str, method: str, run: int) -> bytes | None:
        with _explained(path):
            return reader.model(db, cells[problem, method], int(run))

    results = Results(
        study,
        tuple(map(problem_of, outline["problems"])),
        tuple(MethodInfo(**method) for method in outline["methods"]),
        pd.DataFrame(runs, columns=None if runs else ["dataset", "method", "run"]),
        pd.DataFrame(failures, columns=["dataset", "method", "run", "error"]),
        _merged([json.loads(used) for used in sorted(versions)]),
        record,
        model=model,
        planned=len(cells) * study.runs,
    )
    return pooled(results)


def _merged(versions: list[dict[str, str]]) -> dict[str, str]:
    """Every version of each library that some run was made with."""
    names = dict.fromkeys(name for each in versions for name in each)
    return {n: ", ".join(dict.fromkeys(v[n] for v in versions if n in v)) for n in names}


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=1, check_same_thread=False)
    # Set before the first access, this spares the log shared memory, which network drives lack.
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


def _format(db: sqlite3.Connection) -> int:
    (found,) = db.execute("PRAGMA user_version").fetchone()
    if found > FORMAT:
        raise UserError.of("running.newer_store", format=found)
    return found


def _row(*values: Any) -> tuple[Any, ...]:
    """A run's values, with their checksum after the cell and the number."""
    whole = b"".join(v if isinstance(v, bytes) else str(v).encode() for v in values)
    return *values[:2], zlib.crc32(whole), *values[2:]


def _is_whole(row: tuple[Any, ...]) -> bool:
    return row == _row(*row[:2], *row[3:])


def _verify(db: sqlite3.Connection, path: Path) -> None:
    if _format(db) and not _is_sound(db):
        raise Damaged.of("running.damaged_store", path=path)


def _is_sound(db: sqlite3.Connection) -> bool:
    """SQLite checks its structure, but not the numbers inside."""
    problems = db.execute("SELECT key, CAST(problem AS BLOB) FROM problems").fetchall()
    return (
        db.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        and all(key == hashlib.sha256(blob or b"").hexdigest() for key, blob in problems)
        and all(map(_is_whole, db.execute("SELECT * FROM runs")))
    )


def _readable(path: Path, table: str) -> Iterator[tuple[Any, ...]]:
    """Row by row, since a scan would end at the first bad page."""
    with closing(_connect(path)) as db:
        db.execute("PRAGMA writable_schema = ON")  # This lets a truncated file be read.
        for rowid in range(1, path.stat().st_size // 200):
            with suppress(sqlite3.Error, UnicodeError):
                yield from db.execute(f"SELECT * FROM {table} WHERE rowid = ?", [rowid]).fetchall()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, json.JSONDecodeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
            raise UserError.of("running.store_in_use", path=path) from None
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")):
            raise UserError.of("running.disk_full", path=path, error=str(error)) from None
        raise Damaged.of("running.damaged_store", path=path) from error
