"""A study's folder as the page sees it: its true state, its runs and its models."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import mhbench
from mhbench.app import home, jobs, keeping, noted, standing, starting
from mhbench.app.form import Form
from mhbench.study.events import Planned
from mhbench.words import Wording

QUICK = {"optimizers": ["pso"], "runs": "2", "budget": "20", "hidden": "4", "jobs": "1"}


def run(events=None, **entries):
    """As the page's job does, but in this process and with no figures."""
    ready = starting.prepare(Form({"data": "yacht"} | QUICK | entries))
    settings = ready.note.settings | {"reuse": ready.reuse, "figures": "none"}
    heard = [] if events is None else events
    mhbench.compare(*settings.pop("datasets"), on_event=heard.append, **settings)
    noted.write(ready.folder, noted.Noted(**vars(ready.note) | {"has_begun": True}))
    return ready.folder


def keep(folder, method="pso"):
    settings = keeping.settings(standing.of(folder), "yacht", method)
    mhbench.fit(settings.pop("data"), **settings)
    return Path(settings["out"])


def change(folder, statement):
    with closing(sqlite3.connect(folder / "study.sqlite")) as store, store:
        store.execute(statement)


def test_fewer_runs_and_another_method_leave_the_report_and_reuse_its_runs(here):
    first, events = run(runs="3"), []
    report = (first / "report.html").read_bytes()
    second = run(events, optimizers=["pso", "de"])
    assert (second.name, (first / "report.html").read_bytes()) == ("yacht-2", report)
    assert [(e.runs, e.missing) for e in events if isinstance(e, Planned)] == [(8, 2)]
    old, new = (pd.read_csv(each / "runs.csv") for each in (first, second))
    assert len(old.merge(new, on=["method", "run", "test_rmse", "seconds"])) == 6


def test_the_state_comes_from_the_store(here, cli):
    folder = run()
    (folder / "runs.csv").write_bytes("数据集\n".encode("gbk"))
    assert standing.of(folder).state == "finished"
    assert keep(folder).is_file()
    (folder / "runs.csv").unlink()
    assert standing.of(folder).state == "unreported"
    change(folder, "DELETE FROM runs WHERE run = 2")
    assert cli(f"report {folder} --figures none")[0] == 0
    found = standing.of(folder)
    assert (found.state, found.runs.done, found.runs.planned) == ("stopped", 3, 6)
    change(folder, "INSERT INTO failures SELECT cell, 2, '{}' FROM runs LIMIT 1")
    assert standing.of(folder).state == "failed"


def test_a_study_that_is_cancelled_at_once_stays_with_the_earlier_report(here):
    folder = run()
    changed = noted.read(folder).form.changed(optimizers=["pso", "gwo"], name="yacht")
    starting.start(starting.prepare(changed))
    jobs.latest.cancel()
    found = standing.of(folder)
    assert (found.state, found.has_report, found.earlier_reports()) == ("waiting", False, [folder])
    assert found.note.form.optimizers == ["pso", "gwo"]


def test_a_model_replaces_no_other_and_is_listed_with_its_target(here):
    first = keep(folder := run(name="mine"))
    target = mhbench.predict(first, "yacht").columns[0]
    second = keep(run(name="mine", target=[target]))
    assert set(home.models_of(folder)) == {first, second} != {first}
    assert f"PSO-ELM for {target}. Test RMSE " in keeping.described(second, Wording("en"))


def test_a_model_of_a_study_with_a_test_file_has_intervals(here, table):
    home.UPLOADS.mkdir(parents=True)
    files = {key: home.UPLOADS / f"{key}.csv" for key in ("data", "test")}
    table[:60].to_csv(files["data"], index=False)
    table[60:].to_csv(files["test"], index=False)
    model = keep(run(**{key: file.as_posix() for key, file in files.items()}))
    assert set(mhbench.predict(model, files["test"]).interval_level) == {0.9}


def test_a_short_series_is_forecast_without_intervals(here):
    pytest.importorskip("nicegui")
    from mhbench.app.screens import predict
    from mhbench.models.fitted import saved

    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    series = pd.DataFrame({"month": months, "y": [n + n * n % 7 for n in range(30)]})
    mhbench.fit(series, "linear", lags=6, runs=1, out=(file := Path("results/a/models/m.model")))
    assert predict._usual(saved.load(file), file) == {"steps": "12"}
