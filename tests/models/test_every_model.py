"""Each model that can be tuned, on each kind of data, from a search to a saved file."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat

import mhbench
from mhbench.data import splitters
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models import TUNED
from mhbench.models.deep.kinds import DEEP
from mhbench.models.fitted import saved
from mhbench.models.fitted.writing import to_bytes
from mhbench.models.trees import libraries
from mhbench.study import store

JOBS = {
    "several targets": {"target": ["y", "b"]},
    "classes": {"target": "size", "drop": "y"},
    "series": {"target": "y", "lags": 2},
}


def installed(name):
    if name in DEEP:
        pytest.importorskip("torch")
    return pytest.importorskip(name) and name if name in ("xgboost", "lightgbm") else name


@pytest.mark.parametrize("name", [n for n in TUNED if "-" not in n] + ["cnn-gru-attention"])
@pytest.mark.parametrize("job", JOBS)
def test_it_learns_and_its_file_predicts_the_same(name, job, table, tmp_path):
    table["size"] = pd.qcut(table.y, 3, labels=["small", "medium", "large"]).astype(str)
    if job == "series":
        table["y"] = table.y.shift(1).bfill()
    options = DataOptions.parse(JOBS[job])
    data = load(table, options)
    settings = {"budget": 2 if TUNED[name].budget < 100 else 20, "fitness": "holdout"}
    method = parse(f"pso-{installed(name)}", settings)
    done = Evaluation.of(method, data, splitters.choose(data, options), run=1, seed=0)
    scores = done.scores()
    assert scores.get("test_auc", scores.get("test_r2", scores.get("test_r2[y]"))) > 0.6
    (file := tmp_path / "model").write_bytes(to_bytes(done.model, {}))
    assert_allclose(saved.load(file).predict(data.x, data.past), done.predicted)
    if job == "classes":
        assert_allclose(saved.load(file).predict_proba(data.x), done.probabilities)


@pytest.mark.parametrize("name", ["hkelm", "ardkelm", "lssvm", "delm", "bp", "svm"])
@pytest.mark.slow
def test_a_stored_run_gives_its_model_again(name, here):
    methods = [f"pso-{name}+select", name]
    mhbench.compare("data.csv", methods=methods, runs=1, budget=8, figures="none", out="out")
    for method in methods:
        expected = store.read(Path("out")).record("data", method, 1)["predicted"][:, 0]
        kept = mhbench.fit("out", method, out="model")
        assert_allclose(mhbench.predict(kept, "data.csv").prediction, expected, rtol=1e-5)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
@pytest.mark.parametrize(
    "method",
    [
        *(f"pso-{name}+select" for name in ("hkelm", "ardkelm", "lssvm", "delm", "bp", "svr")),
        {"use": "ardkelm", "components": 2},
        {"use": "delm", "layers": 1},
    ],
    ids=str,
)
def test_the_matlab_lines_predict_the_same(method, here, table, cli):
    mhbench.fit(table[:50], method, out="m", runs=1, budget=12, jobs=1)
    assert cli("export m --out m.mat")[0] == 0
    np.savetxt("raw.txt", table.iloc[50:, :3] * 1.1)
    script = "load m.mat; load raw.txt; eval(script); save -v7 out.mat prediction"
    subprocess.run(["octave", "--no-gui", "--eval", script], check=True)
    expected = mhbench.predict("m", table.iloc[50:, :3] * 1.1).prediction
    assert_allclose(loadmat("out.mat")["prediction"][:, 0], expected, rtol=1e-4)


def test_names_budgets_and_populations():
    methods = [
        parse(name, {}) for name in ("ssa-svm", "ga-rf", "woa-ardkelm", "woa-kelm", "pso-bp")
    ]
    assert [(m.label, m.budget, m.parameters["population_size"]) for m in methods] == [
        ("SSA-SVM", 100, 10),
        ("GA-RF", 60, 8),
        ("WOA-ARD-KELM", 300, 17),
        ("WOA-KELM", 300, 30),
        ("PSO-BP", 3000, 30),
    ]
    assert parse("woa-svr", {"population": 20}).optimizer.population_size == 20
    alone = parse("svm", {})
    assert (alone.role, alone.parameters["epsilon"]) == ("conventional", 0.05)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--model xgboost", "Install it with: pip install xgboost"),
        ("--methods ssa-svn", "Unknown model 'svn'"),
        ("--methods ssa-linear", "no space for an optimizer"),
        ("--model bp --activation hardlim", "no gradient"),
        ("--model delm --fitness loo", "no quick leave-one-out"),
        ("--methods svr+select", "needs an optimizer"),
    ],
)
def test_refusals(flags, message, here, cli, monkeypatch):
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    status, _, errors = cli(f"compare data.csv {flags}")
    assert (status, message in errors) == (2, True), errors
