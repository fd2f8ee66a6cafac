"""A run's model comes from the store, and is not trained again."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mhbench
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.method import Method
from mhbench.methods.parsing import parse
from mhbench.study import store
from mhbench.study.record import DETAILED_RUNS, TEST
from mhbench.study.store import models

SMALL = {"budget": 20, "population": 5, "hidden": 5, "jobs": 1, "figures": "none", "out": "out"}


def forbid_training(monkeypatch):
    """As on a machine whose arithmetic gives another model."""

    def refuse(*_):
        raise AssertionError("A model was trained again.")

    monkeypatch.setattr(Method, "fit", refuse)


def kept():
    """The method and run of each stored model."""
    results = store.read(Path("out"))
    runs = results.runs[["method", "run"]].itertuples(index=False, name=None)
    return {(method, run) for method, run in runs if results.model("data", method, run)}


def sql(statement):
    with closing(sqlite3.connect("out/study.sqlite")) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("method", "own"),
    [("woa+select", {}), ("gradient", {"steps": 2}), ("pso-kelm", {}), ("forest", {"trees": 5})],
)
def test_a_run_is_kept_and_explained_without_training(here, cli, monkeypatch, method, own):
    mhbench.compare("data.csv", methods=[{"use": method} | own], runs=2, explain="none", **SMALL)
    forbid_training(monkeypatch)
    model = mhbench.fit("out", method, run=2, out="m")
    record = store.read(Path("out")).record("data", method, 2)
    assert_allclose(mhbench.predict(model, "data.csv").prediction, record["predicted"][:, 0])
    assert cli(f"report out --explain {method}")[0] == 0
    assert Path("out/tables/shap-data.csv").exists()


def test_a_stored_model_is_explained_as_one_that_is_trained_again(here, cli):
    mhbench.compare("data.csv", methods="woa+select", runs=3, **SMALL)
    stored = pd.read_csv("out/exports/shap-data.csv")
    sql("DELETE FROM models")
    for file in Path("out/.explanations").iterdir():
        file.unlink()
    assert cli("report out")[0] == 0
    pd.testing.assert_frame_equal(pd.read_csv("out/exports/shap-data.csv"), stored)


def test_a_full_store_keeps_each_first_run_and_then_those_of_the_explained(here, monkeypatch):
    mhbench.compare("data.csv", methods="ssa", runs=2, **SMALL)
    ((size,),) = sql("SELECT max(length(model)) FROM models")
    monkeypatch.setattr(models, "MOST_BYTES", int(5.5 * size))
    mhbench.compare("data.csv", methods="woa,pso,ga", reference="PSO-ELM", runs=6, **SMALL)
    assert kept() == {("woa", 1), ("ga", 1), ("pso", 1), ("pso", 2), ("pso", 3)}
    assert sql("SELECT sum(length(model)) FROM models")[0][0] <= models.MOST_BYTES
    assert len(mhbench.fit("out", "woa", run=6, out="m").scores) == 1


def test_a_run_beyond_the_detailed_ones_gives_its_model_and_importance_when_asked(here):
    runs = mhbench.compare("data.csv", methods="woa", runs=DETAILED_RUNS + 1, **SMALL)
    assert kept() == {("woa", run) for run in range(1, DETAILED_RUNS + 1)}
    last = mhbench.fit("out", "woa", run=DETAILED_RUNS + 1, out="m")
    assert last.scores.test_rmse[0] == runs.test_rmse.iloc[-1]
    (problem,), given = store.read(Path("out")).datasets, {"budget": 20, "population": 5}
    method = parse("woa", given | {"hidden": 5})
    again = Evaluation.of(method, problem.data, problem.splitter, len(runs), seed=0)
    assert_allclose(last.importance.iloc[0], again.importance())


def test_another_run_is_explained_where_the_typical_one_has_no_model(here, cli, monkeypatch):
    runs = mhbench.compare("data.csv", methods="woa", runs=5, explain="none", **SMALL)
    least_typical = np.abs(runs.test_rmse - runs.test_rmse.mean()).argmax() + 1
    sql(f"DELETE FROM models WHERE run != {least_typical}")
    forbid_training(monkeypatch)
    assert cli("report out --explain woa")[0] == 0
    assert f"of run {least_typical}," in Path("out/tables/shap-data.md").read_text("utf-8")


def test_a_damaged_model_is_trained_again(here):
    mhbench.compare("data.csv", methods="woa", runs=1, **SMALL)
    sql("UPDATE models SET model = substr(model, 1, 900)")
    record = store.read(Path("out")).record("data", "woa", 1)
    predicted = mhbench.predict(mhbench.fit("out", "woa", out="m"), "data.csv").prediction
    assert_allclose(predicted, record["predicted"][:, 0], atol=1e-6)


def test_a_kept_run_has_the_intervals_that_were_scored(here, table):
    runs = mhbench.compare("data.csv", methods="linear", runs=1, interval=0.8, **SMALL)
    said = mhbench.predict(mhbench.fit("out", "linear", out="m"), table)
    with store.reading(Path("out")) as results:
        said = said[results.record("data", "linear", 1)["sides"] == TEST]
    assert (said.upper - said.lower).mean() / np.ptp(said.y) == pytest.approx(runs.test_pinaw[0])


def test_classes_that_are_not_all_numbers_stay_text(here, table):
    table = table.assign(y=np.where(table.a > 3, "3a", "2"))
    model = mhbench.fit(table, "linear", out="m", runs=1, kind="classification")
    assert set(mhbench.predict(model, table).prediction) == {"2", "3a"}


def test_python_gets_numeric_classes_as_numbers(here, table):
    table = table.assign(y=np.where(table.a > 3, 7, 2)).set_axis(table.index + 5)
    model = mhbench.fit(table, "linear", out="m", runs=1, kind="classification")
    said = mhbench.predict(model, table)
    assert said.prediction.dtype == np.int64 and (said.prediction == table.y).mean() > 0.9
