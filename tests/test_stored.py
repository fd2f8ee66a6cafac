"""What a released version stored must open, whole, in every later one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mhbench
from mhbench.study import store
from mhbench.study.record import TEST

STORED = Path(__file__).with_name("stored")
EVERY_MODEL = STORED / "format-1-models"
SKEWED = STORED / "format-2-skewed"
FORMATS = pytest.mark.parametrize("stored", sorted(STORED.glob("format-?")), ids=lambda p: p.name)


def opened(stored):
    Path("old").mkdir()
    shutil.copy(stored / store.FILE, "old")
    return store.read(Path("old"))


@pytest.mark.parametrize("stored", sorted(STORED.iterdir()), ids=lambda folder: folder.name)
def test_a_study_gives_its_runs_and_its_report_and_stays_as_it_is(stored, here, cli):
    opened(stored)
    assert cli("report old --figures convergence")[0] == 0
    expected = pd.read_csv(stored / "runs.csv")
    pd.testing.assert_frame_equal(pd.read_csv("old/runs.csv")[list(expected)], expected)
    assert "hidden nodes with sigmoid" in Path("old/report.html").read_text(encoding="utf-8")
    assert Path("old", store.FILE).read_bytes() == (stored / store.FILE).read_bytes()


@FORMATS
def test_a_run_gives_its_arrays_and_its_model(stored, here):
    results, expected = opened(stored), pd.read_csv(stored / "runs.csv")
    record, actual = results.record("yacht", "woa", 1), results.problems[0].data.y
    errors = (record["predicted"] - actual)[record["sides"] == TEST]
    assert np.abs(errors).mean() == pytest.approx(expected.test_mae[0])
    assert record["curve"][1, -1] == pytest.approx(expected.fitness[0])
    kept = mhbench.fit("old", "woa", dataset="yacht", out="m")
    assert_allclose(mhbench.predict(kept, "yacht").prediction, record["predicted"][:, 0], atol=1e-6)


@FORMATS
def test_a_model_predicts_as_it_did(stored):
    expected = pd.read_csv(stored / "predicted.csv")
    predicted = mhbench.predict(stored / "abalone.model", expected.iloc[:, :8])
    assert_allclose(predicted.prediction, expected.prediction)


@pytest.mark.parametrize("file", sorted(EVERY_MODEL.glob("*.model")), ids=lambda file: file.stem)
def test_every_kind_of_model_predicts_as_it_did(file):
    expected = pd.read_csv(EVERY_MODEL / "predicted.csv")
    assert_allclose(mhbench.predict(file, expected.iloc[:, :3]).prediction, expected[file.stem])


@pytest.mark.parametrize("method", ["woa", "elm", "ssa-kelm", "kelm", "linear"])
def test_a_stored_run_gives_the_model_that_it_gave(method, here):
    """The others repeat only with the same scikit-learn, or the same single-precision BLAS."""
    opened(EVERY_MODEL)
    expected = pd.read_csv(EVERY_MODEL / "predicted.csv")
    kept = mhbench.fit("old", method, dataset="table", out="m")
    assert_allclose(mhbench.predict(kept, expected.iloc[:, :3]).prediction, expected[method])
    for dataset in "classes", "series":  # a model that predicted otherwise would be refused
        assert len(mhbench.fit("old", method, dataset=dataset, out="m").scores) == 1


@pytest.mark.parametrize("method", ["woa", "pso-ardkelm", "linear"])
def test_skewed_inputs_are_taken_as_they_were_in_format_2(method, here):
    """Only `ardkelm` straightened them. The first two rows lie outside the training range."""
    opened(SKEWED)
    expected = pd.read_csv(SKEWED / "predicted.csv")
    for model in SKEWED / f"{method}.model", mhbench.fit("old", method, out="m"):
        assert_allclose(mhbench.predict(model, expected.iloc[:, :3]).prediction, expected[method])


def test_a_straightened_run_gives_the_model_that_it_gave(here):
    results = opened(STORED / "format-3")
    kept = mhbench.fit("old", "woa", dataset="concrete", out="m")
    assert kept.model.preparation.bend.any()
    predicted = results.record("concrete", "woa", 1)["predicted"][:, 0]
    assert_allclose(mhbench.predict(kept, "concrete").prediction, predicted, atol=1e-6)


def test_a_report_says_of_format_2_only_what_its_runs_did(here, cli):
    opened(SKEWED)
    assert cli("report old --figures none")[0] == 0
    page = Path("old/report.html").read_text(encoding="utf-8")
    assert "In ARD-KELM, an input with a skewness beyond" in page
    assert "An input whose skewness" not in page
    assert Path("old/tables/shap-table.csv").exists()


def test_a_study_file_of_format_2_repeats_its_study_after_the_upgrade_steps(here):
    opened(SKEWED)
    text = (SKEWED / "study.toml").read_text(encoding="utf-8")
    text = text.replace('use = "pso-ardkelm"', 'use = "pso-ardkelm", straightens = true')
    Path("old/study.toml").write_text(text, encoding="utf-8")
    shutil.copy(SKEWED / "table.csv", ".")
    runs = mhbench.run("old", out="again", skew="keep", explain="none", jobs=1)
    assert_allclose(runs.test_rmse, pd.read_csv(SKEWED / "runs.csv").test_rmse, rtol=1e-6)


def test_a_store_of_format_2_stays_whole_when_it_is_opened_for_writing(here):
    before = opened(SKEWED)
    with store.writing(Path("old")):
        pass
    after = store.read(Path("old"))
    pd.testing.assert_frame_equal(after.runs, before.runs)
    assert (after.methods, after.study.skew) == (before.methods, "keep")


def test_an_old_store_stays_whole_when_it_is_opened_for_writing(here):
    before = opened(EVERY_MODEL)
    keys = list(before.runs[["dataset", "method", "run"]].itertuples(index=False))
    arrays = [dict(before.record(*key).arrays) for key in keys]
    with store.writing(Path("old")):
        pass
    with closing(sqlite3.connect(Path("old", store.FILE))) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (store.FORMAT,)
    after = store.read(Path("old"))
    pd.testing.assert_frame_equal(after.runs, before.runs)
    for key, old in zip(keys, arrays, strict=True):
        new = after.record(*key).arrays
        assert {"sides", "predicted", "importance"} <= set(new) == set(old)
        for name in old:
            assert_array_equal(new[name], old[name])
    kinds = [type(problem.splitter).__name__ for problem in after.problems]
    assert kinds == ["RandomSplit", "RandomSplit", "FixedOrderedSplit"]
    assert [m.name for m in after.methods if m.naive] == ["persistence"]
    assert [m.name for m in after.methods if m.parameters.get("solver") == "0.1"] == [
        "gradient",
        "woa+refine",
    ]


def test_a_released_model_continues_a_series_as_it_did():
    stored = STORED / "format-2-series"
    found = mhbench.predict(stored / "linear.model", stored / "series.csv", steps=14)
    expected = pd.read_csv(stored / "predicted.csv")
    ends = ["lower", "upper", "prediction"]
    assert_allclose(found[ends], expected[ends])
    assert expected.prediction.min() < 0
    assert list(found.assumed_inputs) == list(expected.assumed_inputs.fillna(""))


def test_a_released_run_of_a_series_keeps_its_predictions_and_its_intervals(here, cli):
    stored = STORED / "format-2-series"
    record = opened(stored).record("series", "linear", 1)
    assert record["predicted"].min() < 0
    kept = mhbench.fit("old", "linear", out="m")
    rows = mhbench.predict(kept, stored / "series.csv")
    assert_allclose(rows.prediction[2:], record["predicted"][:, 0], atol=1e-6)
    assert len(mhbench.predict("m", stored / "series.csv", steps=5).dropna()) == 5
    assert cli("report old --figures band")[0] == 0
    table = pd.read_csv("old/exports/predictions-series.csv").dropna(subset="Linear upper")
    assert_allclose(table["Linear upper"] - table["Linear lower"], 2 * record["half_widths"][0])


def test_a_model_of_format_4_forecasts_as_it_did():
    stored = STORED / "format-4-series"
    expected = pd.read_csv(stored / "predicted.csv").filter(regex="^(lower|upper|prediction)")
    recent = pd.read_csv(STORED / "format-2-series" / "series.csv")[-3:]
    found = mhbench.predict(stored / "trend-woa.model", recent, steps=14)
    assert_allclose(found.prediction, expected.prediction, atol=1e-6)
    # Its intervals were stored before they allowed for the driver that is assumed.
    assert (found.filter(like="lower") <= expected.filter(like="lower") + 1e-6).all(axis=None)
    assert (found.filter(like="upper") >= expected.filter(like="upper") - 1e-6).all(axis=None)
    assert_allclose(found[list(expected)], expected, rtol=0.01)
