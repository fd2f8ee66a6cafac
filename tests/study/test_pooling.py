"""With folds, the scores that need every class are of a repeat's predictions together."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import mhbench
from mhbench.report.kinds import kind_of
from mhbench.study import store
from mhbench.study.record import TEST

RARE = Path(__file__).parents[1] / "data" / "cases" / "rare_class.csv"
QUICK = {"figures": "none", "explain": "none", "jobs": 1, "out": "out"}
SCORES = {
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "f1": lambda *both: metrics.f1_score(*both, average="macro"),
    "mcc": metrics.matthews_corrcoef,
}


def predictions(results, method, runs):
    records = [results.record("rare_class", method, run) for run in runs]
    y = results.problems[0].data.y
    pairs = [np.c_[y, each["predicted"]][each["sides"] == TEST] for each in records]
    return np.vstack(pairs).T


def test_a_rare_class_counts_though_most_folds_lack_it(here):
    pytest.importorskip("lightgbm")
    runs = mhbench.compare(RARE, methods="lightgbm", split="kfold", runs=5, **QUICK)
    recalls = pd.read_csv("out/tables/classes-rare_class.csv").filter(like="Recall").iloc[:, 0]
    table = pd.read_csv("out/tables/test-rare_class.csv").filter(like="Balanced").iloc[0, 0]
    assert runs.test_balanced_accuracy.mean() == pytest.approx(0.56, abs=0.01)
    assert [recalls.mean(), table] == pytest.approx([runs.test_balanced_accuracy.mean()] * 2)


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("split", ["kfold", pytest.param("rolling", marks=pytest.mark.slow)])
@pytest.mark.parametrize("metric", SCORES)
def test_each_repeat_has_scikit_learns_score_and_the_test_follows_it(here, split, metric):
    settings = {"methods": "elm,kelm", "split": split, "runs": 10, "metric": metric}
    runs = mhbench.compare(RARE, **settings, **QUICK).set_index(["method", "run"])
    results, column = store.read(Path("out")), runs[f"test_{metric}"]
    for repeat in range(1, 6), range(6, 11):
        expected = SCORES[metric](*predictions(results, "elm", repeat))
        assert column["elm"].loc[list(repeat)].tolist() == pytest.approx([expected] * 5)
    found = kind_of(results).analysis.outcomes[0].compare("elm", "kelm")
    assert found.expected.gain == pytest.approx(column["elm"].mean() - column["kelm"].mean())
    assert "pooled predictions" in Path("out/paper.tex").read_text("utf-8")


def test_fit_pools_as_a_study_does(here):
    runs = mhbench.compare(RARE, methods="elm", split="kfold", runs=5, **QUICK)
    kept = mhbench.fit(RARE, "elm", split="kfold", out="m")
    assert kept.scores.test_f1.tolist() == pytest.approx(runs.test_f1.tolist())
