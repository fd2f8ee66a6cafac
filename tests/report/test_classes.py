"""AUC, each class's scores and the ROC curves, against scikit-learn; and tables of mixed models."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score, roc_curve

import mhbench
from mhbench import metrics
from mhbench.study import store
from mhbench.study.record import TEST


@given(seed=st.integers(0, 999), classes=st.integers(3, 5))
def test_auc_and_roc_with_ties(seed, classes):
    rng = np.random.default_rng(seed)
    actual, counts = np.arange(40.0) % classes, rng.integers(1, 4, (40, classes))
    shares = counts / counts.sum(axis=1, keepdims=True)
    theirs = roc_auc_score(actual, shares, multi_class="ovr")
    assert metrics.auc(actual, shares) == pytest.approx(theirs)
    curve = roc_curve(actual == 1, shares[:, 1], drop_intermediate=False)[:2]
    assert metrics.roc(actual == 1, shares[:, 1]) == pytest.approx(np.array(curve))
    assert np.isnan(metrics.auc(np.zeros(40), shares))


def test_a_study_of_classes_and_its_kept_model(here, table, cli):
    table["y"] = pd.qcut(table.y + 300 * table.noise, [0, 0.2, 0.6, 1], ["low", "mid", "top"])
    table.drop(columns="noise").to_csv("data.csv", index=False)
    line = "compare data.csv --methods pso-kelm,pso-svm,linear --budget 9 --runs 3 --split ordered"
    assert cli(f"{line} --metric auc --figures roc --out out")[0] == 0
    results, found = store.read(Path("out")), []
    for run in 1, 2, 3:
        record = results.record("data", "pso-svm", run)
        test = record["sides"] == TEST
        actual, said = results.problems[0].data.y[test, 0], record["probabilities"][test]
        assert record.scores["test_auc"] == pytest.approx(
            roc_auc_score(actual, said, multi_class="ovr")
        )
        chosen = said.argmax(axis=1)
        found.append(precision_recall_fscore_support(actual, chosen, average=None, zero_division=0))
    shown = pd.read_csv("out/tables/classes-data.csv").query("Method == 'PSO-SVM'")
    columns = shown[["Precision", "Recall", "F1", "Test samples"]].to_numpy().T
    assert columns == pytest.approx(np.mean(found, axis=0))
    assert Path("out/figures/data_roc.png").is_file()

    tested = pd.read_csv("out/tables/test-data.csv")
    assert list(tested["Evaluations allowed"].fillna(0)) == [9, 9, 0]
    seconds = results.runs.groupby("method", sort=False).seconds.mean()
    assert list(tested["Seconds per run"]) == pytest.approx(list(seconds))

    mhbench.fit("out", "pso-svm", run=3, out="m")
    rows = mhbench.predict("m", "data.csv")
    assert list(rows)[-4:] == [*(f"probability[{c}]" for c in ("low", "mid", "top")), "prediction"]
    assert rows.iloc[:, -4:-1].to_numpy() == pytest.approx(record["probabilities"])
