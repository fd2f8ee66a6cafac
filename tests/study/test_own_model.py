"""A model in one file outside the package, as docs/architecture.md shows it."""

import re
from pathlib import Path

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler

import mhbench
from mhbench import usercode
from mhbench.data.options import DataOptions
from mhbench.functions import FunctionOptions
from mhbench.methods.options import SearchOptions
from mhbench.models import MODELS
from mhbench.models.base import settings_of
from mhbench.study import store
from mhbench.study.options import DesignOptions, ReportOptions, RunOptions
from mhbench.study.record import TEST, TRAIN

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
QUICK = "--runs 2 --budget 12 --population 4 --jobs 2 --figures none"


@pytest.fixture
def model(here):
    code = re.search(r"# file: knn.py\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1]
    Path("knn.py").write_text(code, encoding="utf-8")
    return "knn.py:Neighbours"


def test_it_runs_in_workers_and_appears_in_the_report(model, cli, table):
    assert cli(f"compare data.csv --model {model} {QUICK}")[0] == 0
    runs = pd.read_csv("results/data/runs.csv")
    assert list(runs.method[::2]) == ["woa", "ssa", "pso", "ga", "random", model, "linear"]
    assert list(runs.evaluations[::2]) == [12] * 5 + [1, 0]
    page = Path("results/data/report.html").read_text(encoding="utf-8")
    assert "SSA-KNN" in page
    assert f"averaged {runs.k.min():g} to {runs.k.max():g} neighbours" in page

    record = store.read(Path("results/data")).record("data", "pso", 1)
    train, test = (table[record["sides"] == side] for side in (TRAIN, TEST))
    scaled = MinMaxScaler().fit(train.iloc[:, :3]).transform
    knn = KNeighborsRegressor(record.scores["k"], weights=record.scores["weights"])
    expected = knn.fit(scaled(train.iloc[:, :3]), train.y).predict(scaled(test.iloc[:, :3]))
    assert_allclose(record["predicted"][record["sides"] == TEST, 0], expected)


def test_an_object_from_python_is_repeated_by_its_study_file(model, numbers):
    own = usercode.load(model)(most=3, fitness="holdout")
    methods = [{"use": "pso", "model": own}, "woa"]
    first = mhbench.compare("data.csv", methods=methods, runs=2, budget=30, figures="none")
    assert first.k.max() <= 3
    assert '{ use = "random", model = "Neighbours.py:Neighbours" }' in str(first.attrs["findings"])
    Path("knn.py").rename("results/data/Neighbours.py")
    assert numbers(mhbench.run("results/data", out="again")) == numbers(first)


def test_editing_it_recomputes_its_runs_alone(model, study):
    study(out="out", methods=[model, "elm"])
    study(out="out", methods=[model, "elm"])
    assert study.done == []
    Path("knn.py").write_text(Path("knn.py").read_text("utf-8").replace("30", "9"), "utf-8")
    study(out="out", methods=[model, "elm"])
    assert study.done == [model] * 3


def test_what_needs_pickle_or_its_code_is_refused(model, cli):
    assert "without pickle" in cli(f"fit data.csv --model {model} --out m")[2]
    assert cli(f"compare data.csv --methods {model} {QUICK}")[0] == 0
    Path("knn.py").unlink()
    assert cli("report results/data")[0] == 0
    assert "never runs code" in cli(f"fit results/data --method {model} --out m")[2]


@pytest.mark.parametrize(
    ("flags", "message"),
    [("--model kelmm", "Did you mean 'kelm'"), ("--model linear", "no space for an optimizer")],
)
def test_a_model_that_cannot_be_searched(here, cli, flags, message):
    status, _, errors = cli(f"compare data.csv {flags}")
    assert (status, message in errors) == (2, True)


RIDGE = """
from dataclasses import dataclass
from types import SimpleNamespace
from sklearn.linear_model import Ridge
from mhbench import Fit, Model

@dataclass(frozen=True)
class Plain(Model):
    flat: bool = False
    column: str = "penalty"

    def fit(self, training):
        ridge = Ridge(1e-6).fit(training.x, training.y[:, 0])
        shape = (-1,) if self.flat else (-1, 1)
        predictor = SimpleNamespace(predict=lambda x: ridge.predict(x).reshape(shape))
        return Fit(predictor, {self.column: 1e-6})
"""


def test_flat_outputs_count_as_a_column_and_other_slips_are_named(here):
    Path("ridge.py").write_text(RIDGE, encoding="utf-8")
    changes = {"tall": {}, "flat": {"flat": True}, "clash": {"column": "method"}}
    methods = [{"use": "ridge.py:Plain", "name": name} | own for name, own in changes.items()]
    datasets = ["yacht", "penguins"]
    with pytest.warns(RuntimeWarning, match="failed in 1 run"):
        runs = mhbench.compare(datasets, methods=methods, runs=1, figures="none", out="out")
    assert list(runs.method) == ["tall", "flat"]
    assert runs.test_rmse[0] == runs.test_rmse[1]
    failures = store.read(Path("out")).failures.set_index(["dataset", "method"]).error.map(str)
    assert "has a column 'method' already" in failures["yacht", "clash"]
    assert "a column for each target or class" in failures["penguins", "flat"]


def test_no_built_in_models_setting_is_taken_for_another():
    """A study's `alpha`, for one, would fill a model's field of that name."""
    others = RunOptions, ReportOptions, FunctionOptions, DataOptions, DesignOptions, SearchOptions
    taken = {name for kind in others for name in kind.model_fields}
    assert not taken & {name for kind in MODELS.values() for name in settings_of(kind)}
