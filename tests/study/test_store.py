import importlib
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from mhbench.errors import UserError
from mhbench.study import store
from mhbench.words import Message

FILE = Path("out", store.FILE)


def test_only_what_is_new_is_computed_and_nothing_is_destroyed(study, numbers):
    first = study(out="out").runs
    study(out="out", methods="woa,pso,elm,ssa", runs=4)
    assert len(study.done) == 3 + 4
    assert list(study(out="out", methods="pso", runs=1, budget=30).runs.evaluations) == [30]
    assert numbers(study(out="out")) == numbers(first)
    assert study.done == []


@pytest.mark.parametrize(
    ("change", "recomputed"),
    [
        ({"seed": 1}, 9),
        ({"test_size": 0.2}, 9),
        ({"hidden": 4}, 9),
        ({"budget": 61}, 6),
        ({"population": 10}, 6),
        ({"methods": [{"use": "woa", "variant": "authors"}, "pso", "elm"]}, 3),
        ({"kernel": "linear", "lang": "zh", "jobs": 1}, 0),
    ],
)
def test_a_change_recomputes_the_runs_that_depend_on_it(study, change, recomputed):
    study(out="out")
    study(out="out", **change)
    assert len(study.done) == recomputed


def test_changed_data_is_never_served_old_runs(study, table):
    study(out="out")
    table.loc[5, "y"] += 1e-6
    table.to_csv("data.csv", index=False)
    study(out="out")
    assert len(study.done) == 9


def test_editing_an_optimizer_recomputes_its_runs_alone(study, optimizer):
    study(out="out", methods=[optimizer(), "woa"])
    study(out="out", methods=[optimizer("task.sample(1)"), "woa"])
    assert study.done == ["my.py:Mine"] * 3


def test_a_reloaded_module_reaches_workers_that_knew_the_old_one(study, optimizer, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    optimizer()
    module = importlib.import_module("my")
    try:
        before = study(out="out", methods=[module.Mine]).runs
        optimizer("task.sample(50)")
        after = study(out="out", methods=[importlib.reload(module).Mine]).runs
    finally:
        del sys.modules["my"]
    assert (before.fitness != after.fitness).any()


def test_an_import_that_edits_would_escape_is_refused(study, optimizer):
    Path("helper.py").touch()
    with pytest.raises(UserError, match="Move that import to the top"):
        study(methods=optimizer("import helper"))


def flip_a_number(content, record):
    at = content.index(record["predicted"].tobytes()[:8])
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


@pytest.mark.parametrize(
    ("damage", "most_lost"),
    [
        (flip_a_number, 1),
        (lambda content, record: content[:-4096], 4),
        (lambda content, record: content[:-12288] + b"\xff" * 4096 + content[-8192:], 4),
        (lambda content, record: b"not a database" * 99, 30),
    ],
)
def test_a_damaged_store_gives_up_its_sound_runs(study, numbers, damage, most_lost):
    whole = study(out="out", runs=10)
    damaged = damage(FILE.read_bytes(), whole.record("data", "pso", 2))
    whole = whole.runs
    FILE.write_bytes(damaged)
    with pytest.raises(UserError, match="damaged"):
        store.read(Path("out"))
    assert numbers(study(out="out", runs=10)) == numbers(whole)
    assert len(study.done) <= most_lost
    assert Path("out/study.damaged-1.sqlite").read_bytes() == damaged


def test_a_full_disk_loses_no_finished_run(study, numbers, monkeypatch):
    connect = store._connect

    def nearly_full(path):
        db = connect(path)
        db.execute("PRAGMA max_page_count = 16")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(store, "_connect", nearly_full)
        with pytest.raises(UserError, match="disk is full"):
            study(out="out", runs=10)
    resumed = study(out="out", runs=10)
    assert 0 < len(study.done) < 30
    assert numbers(resumed) == numbers(study(runs=10))


def test_a_newer_format_is_refused_and_left_alone(study):
    study(out="out")
    with closing(sqlite3.connect(FILE)) as db:
        db.execute("PRAGMA user_version = 99")
    before = FILE.read_bytes()
    with pytest.raises(UserError, match="newer mhbench"):
        study(out="out")
    assert FILE.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="every Windows VFS offers shared memory")
def test_a_killed_study_opens_on_a_drive_without_shared_memory(study, cli, monkeypatch):
    study(out="out")
    with store.writing(Path("out")) as live:
        live.add("other", 1, Message.verbatim("so that the log is not empty"), {})
        for name in "resumed", "reported":
            shutil.copytree("out", name)
    assert Path("resumed/study.sqlite-wal").stat().st_size
    connect = sqlite3.connect

    def without_shared_memory(path, **options):
        return connect(f"file:{path}?vfs=unix-none", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", without_shared_memory)
    assert cli("report reported --figures none")[0] == 0
    assert (len(study(out="resumed", runs=4).runs), len(study.done)) == (12, 3)


def test_a_store_set_aside_replaces_no_earlier_one(study):
    study(out="out")
    earlier = Path("out/study.damaged-2.sqlite")
    earlier.write_text("earlier")
    FILE.write_bytes(b"not a database" * 99)
    store.repair(Path("out"))
    assert earlier.read_text() == "earlier"
