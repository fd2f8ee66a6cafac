"""What a released version stored must open, whole, in every later one."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mhbench
from mhbench.study import store
from mhbench.study.record import TEST

FORMATS = sorted(Path(__file__).with_name("stored").glob("format-*"))
pytestmark = pytest.mark.parametrize("stored", FORMATS, ids=lambda folder: folder.name)


def test_a_study_gives_its_runs_its_report_and_its_models(stored, here, cli):
    Path("old").mkdir()
    shutil.copy(stored / store.FILE, "old")
    assert cli("report old --figures convergence")[0] == 0
    expected = pd.read_csv(stored / "runs.csv")
    pd.testing.assert_frame_equal(pd.read_csv("old/runs.csv")[list(expected)], expected)

    results = store.read(Path("old"))
    record, actual = results.record("yacht", "woa", 1), results.problems[0].data.y
    errors = (record.predicted - actual)[record.sides == TEST]
    assert np.abs(errors).mean() == pytest.approx(expected.test_mae[0])
    assert record.curve[1, -1] == pytest.approx(expected.fitness[0])
    kept = mhbench.fit("old", "woa", dataset="yacht", out="m")
    assert_allclose(mhbench.predict(kept, "yacht").prediction, record.predicted[:, 0], atol=1e-6)


def test_a_model_predicts_as_it_did(stored):
    expected = pd.read_csv(stored / "predicted.csv")
    predicted = mhbench.predict(stored / "abalone.model", expected.iloc[:, :8])
    assert_allclose(predicted.prediction, expected.prediction)
