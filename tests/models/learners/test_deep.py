"""Deep networks: their equations, their windows, their training, and their place in a study."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

import mhbench
from mhbench import UserError
from mhbench.data import splitters
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models.deep import trained
from mhbench.models.deep.kinds import DEEP
from mhbench.models.deep.layout import Layout
from mhbench.models.forecasting import framed
from mhbench.study.options import Study
from mhbench.study.plan import Plan

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")


@pytest.fixture
def series():
    """The target is what its driver was five steps earlier, whatever that was."""
    driver = np.random.default_rng(0).normal(size=305)
    return pd.DataFrame({"driver": driver[5:], "y": np.abs(driver[:-5])})


def evaluated(method, table, settings=None, **options):
    options = DataOptions.parse(options)
    data = load(table, options)
    method = parse(method, settings or {})
    return Evaluation.of(method, data, splitters.choose(data, options), run=1, seed=0)


class Equations:
    """The manuscript's equations for one row, which draw their weights as they need them."""

    def __init__(self, units):
        self.units, self.drawn, self.rng = units, [], np.random.default_rng(0)

    def draw(self, *shape):
        self.drawn.append(self.rng.uniform(-0.7, 0.7, shape))
        return self.drawn[-1]

    def dense(self, x, size=None):
        size = size or self.units
        return x @ self.draw(size, x.shape[-1]).T + self.draw(size)

    def convolution(self, x, shifts=(-1, 0, 1)):
        def at(t):
            return x[t] if 0 <= t < len(x) else np.zeros(x.shape[1])

        taps = [np.concatenate([at(t + shift) for shift in shifts]) for t in range(len(x))]
        return self.dense(np.array(taps)).clip(0)

    def tcn(self, x):
        for d in 1, 2, 4:
            if d == 1 or len(x) > 1 + 4 * (d - 1):
                inner = self.convolution(self.convolution(x, (-2 * d, -d, 0)), (-2 * d, -d, 0))
                x = (inner + (x if x.shape[1] == self.units else self.dense(x))).clip(0)
        return x[-1]

    def recurrent(self, x, gates):
        size = gates * self.units
        w, u = self.draw(size, x.shape[1]), self.draw(size, self.units)
        b, c = self.draw(2, size)
        h = cell = np.zeros(self.units)
        for step in x:
            if gates == 4:
                i, f, g, o = np.split(w @ step + b + u @ h + c, 4)
                cell = expit(f) * cell + expit(i) * np.tanh(g)
                h = expit(o) * np.tanh(cell)
            else:
                (r, z, n), (hr, hz, hn) = np.split(w @ step + b, 3), np.split(u @ h + c, 3)
                h = (1 - expit(z + hz)) * np.tanh(n + expit(r + hr) * hn) + expit(z + hz) * h
            yield h

    def summary(self, name, x):
        if name == "tcn":
            return self.tcn(x)
        if name.startswith("cnn"):
            x = self.convolution(x)
            x = np.array([x[t : t + 2].max(axis=0) for t in range(0, len(x), 2)])
        if name == "cnn":
            return self.convolution(x).ravel()
        states = np.array([*self.recurrent(x, 3 if "gru" in name else 4)])
        final = states[-1]
        if "bilstm" in name:
            backwards = np.array([*self.recurrent(x[::-1], 4)])
            states, final = np.c_[states, backwards[::-1]], np.r_[final, backwards[-1]]
        if "attention" in name:
            return softmax(np.tanh(self.dense(states)) @ self.draw(self.units)) @ states
        return final

    def outputs(self, name, window, further):
        s = self.summary(name, window)
        if len(further):
            s = np.r_[self.dense(np.r_[s, further]).clip(0), further]
        return self.dense(s, 2)


@needs_torch
@given(
    name=st.sampled_from(list(DEEP)),
    steps=st.sampled_from([1, 2, 5, 6, 14]),
    channels=st.integers(1, 4),
    further=st.integers(0, 2),
)
def test_the_forward_pass_follows_the_equations(name, steps, channels, further):
    check_forward_pass(name, steps, channels, further)


@needs_torch
@pytest.mark.parametrize("name", DEEP)
def test_every_network_follows_them(name):
    check_forward_pass(name, 7, 2, 1)


def check_forward_pass(name, steps, channels, further):
    size, equations = steps * channels, Equations(units=3)
    x = np.random.default_rng(1).normal(size=size + further)
    expected = equations.outputs(name, x[:size].reshape(steps, channels), x[size:])
    layout = np.arange(size).reshape(steps, channels), np.arange(size, size + further)
    weights = np.concatenate(equations.drawn, axis=None).astype(np.float32)
    network = trained.TrainedNetwork(name, 3, *layout, 1, 2, np.ones(2), 5, False, weights)
    assert_allclose(network.predict(2 * x[None] + 1)[0], 5 * expected + 1, atol=1e-4)


@pytest.mark.parametrize("options", [{}, {"steps": 3}])
def test_a_window_has_its_oldest_step_first_and_a_channel_for_each_column(series, options):
    data = load(series, DataOptions.parse({"lags": 4, "known": "driver"} | options))
    model = DEEP["lstm"]()
    rows = framed.table_of(data, "auto", has_window=True)[0] if options else data
    training = model.prepare(rows, splitters.OrderedSplit(), seed=0)
    layout = Layout.of(training, convolves=False)
    window, further = layout.apply(rows.x)
    assert np.array_equal(window[-1], series.iloc[-5:-1]) and further[-1, 0] == series.driver[299]


def test_a_series_that_climbs_is_read_as_its_changes(series):
    data = load(series.assign(y=series.y.cumsum()), DataOptions.parse({"lags": 4, "steps": 1}))
    rows, framing, limits = framed.table_of(data, "auto", has_window=True)
    frame = replace(framing, units=()).frame(data.schema, data.x, data.past, limits)
    window = [
        e.values[-1] for e in frame.inputs if e.column.name == "y" and e.column.lag is not None
    ]
    assert_allclose(window, series.y.to_numpy()[-2:-5:-1])
    assert (
        not DEEP["gru"]().prepare(rows, splitters.OrderedSplit(), 0).preparation.anchors.max() + 1
    )


@pytest.mark.parametrize(("name", "shape"), [(False, (1, 3)), (True, (3, 1))])
def test_a_tables_row_is_one_step_or_a_step_for_each_column(table, name, shape):
    training = DEEP["lstm"]().prepare(load(table, DataOptions()), splitters.RandomSplit(), 0)
    assert Layout.of(training, convolves=name).window.shape == shape


@pytest.mark.parametrize(
    ("typed", "label", "population"),
    [
        ("cnn-lstm", "CNN-LSTM", None),
        ("GRU-Attention", "GRU-Attention", None),
        ("ssa-cnn+tent", "SSA+tent-CNN", 7),
        ("vmd-cnn-gru", "VMD-CNN-GRU", None),
        ("vmd-ssa-cnn-bilstm-attention", "VMD-SSA-CNN-BiLSTM-Attention", 4),
    ],
)
def test_names_are_read_as_people_write_them(typed, label, population):
    method = parse(typed, {})
    assert (method.label, method.parameters.get("population_size")) == (label, population)


def test_without_pytorch_the_message_says_what_to_install(here, cli, monkeypatch):
    monkeypatch.setattr(trained, "find_spec", lambda name: None)
    status, _, errors = cli("compare data.csv --methods ssa-lstm")
    said = " ".join(errors.split())
    assert status == 2 and '".[deep]"' in said and "/whl/cpu" in said


@pytest.mark.slow
def test_nothing_else_imports_pytorch(here):
    code = (
        "import sys, mhbench; mhbench.compare('data.csv', methods='elm', runs=1, figures='none');"
    )
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)


@needs_torch
class TestWithPyTorch:
    @pytest.mark.parametrize("name", ["lstm", "tcn", "cnn-bilstm-attention"])
    def test_it_remembers_what_no_linear_model_can_learn(self, series, name):
        assert evaluated("linear", series, lags=6).scores()["test_r2"] < 0.1
        assert evaluated(name, series, lags=6).scores()["test_r2"] > 0.3

    @pytest.mark.parametrize("options", [{"lags": 4}, {"steps": 2}])
    def test_test_rows_change_neither_the_search_nor_the_stop(self, series, options):
        other = series.copy()
        other.iloc[-80:] = other.iloc[-80:].to_numpy()[::-1]
        settings = {"budget": 2, "epochs": 15}
        fits = [evaluated("pso-gru", e, settings, **options).model.fit for e in (series, other)]
        assert fits[0].chosen == fits[1].chosen
        assert np.array_equal(fits[0].arrays["losses"], fits[1].arrays["losses"])

    def test_it_is_validated_on_the_latest_training_rows_and_stops_early(self, series):
        done = evaluated({"use": "lstm", "patience": 3}, series.assign(driver=0), lags=2)
        fit, y = done.model.fit, done.data.y[done.train]
        losses = fit.arrays["losses"][:, 1]
        assert fit.chosen["best_epoch"] == losses.argmin() + 1 and len(losses) < 30
        assert fit.search.fitness == pytest.approx(np.sqrt(losses.min()) * y.std(), rel=1e-4)
        series.loc[185:205, "y"] += 50
        worse = evaluated("lstm", series.assign(driver=0), {"changes": "no"}, lags=2).model.fit
        assert worse.arrays["losses"][0, 1] > 10 * worse.arrays["losses"][0, 0]

    def test_a_candidate_that_diverges_is_infinitely_bad(self, table):
        from mhbench.models.common.candidates import Guarded
        from mhbench.models.space import Real, Space

        model = DEEP["cnn"](epochs=5)
        training = model.prepare(load(table, DataOptions()), splitters.RandomSplit(), 0)
        space = Space(**model.space(training).dimensions | {"learning_rate": Real(0, 1e30)})
        objective = Guarded(model.objective(training, space))
        found = objective(np.array([[1e30, 4, -10, 0], [0.01, 4, -10, 0]]))
        assert found[0] == np.inf > found[1] and "diverged" in objective.cause

    @pytest.mark.parametrize("options", [{}, {"lags": 1}, {"steps": 3}, {"lags": 2, "horizon": 3}])
    def test_few_rows_with_blanks_and_text_on_the_five_folds(self, table, options):
        table = table[:40].assign(shift=["day", "night"] * 20, a=table.a.where(table.a > 1.5))
        settings = {"fitness": "cv", "epochs": 2, "budget": 2}
        done = evaluated("pso-cnn-lstm", table, settings, target="y", **options)
        assert done.model.fit.tuning["criterion"] == "cv" and not done.model.fit.tuning["failure"]

    @pytest.mark.parametrize("options", [{"lags": 3}, {"steps": 2, "lags": 3}])
    def test_a_series_of_classes(self, series, options):
        series["y"] = np.where(series.driver.shift(2).fillna(0) > 0, "up", "down")
        assert evaluated("gru", series, **options).scores()["test_accuracy"] > 0.85

    def test_a_given_value_is_not_searched(self, table):
        method = {"use": "woa-gru", "units": 5, "penalty": 0}
        chosen = evaluated(method, table, {"budget": 3, "epochs": 2}).model.fit.chosen
        assert (chosen["units"], chosen["penalty"]) == (5, 0)
        given = {"learning_rate": 0.2, "units": 100, "dropout": 0}
        chosen = evaluated({"use": "gru"} | given, table, {"epochs": 2}).model.fit.chosen
        assert {name: chosen[name] for name in given} == given
        assert chosen["penalty"] == pytest.approx(1e-4)

    def test_the_users_own_pytorch_is_left_as_it_was(self, table):
        import torch

        before = torch.get_rng_state(), torch.get_num_threads()
        evaluated("lstm", table, {"epochs": 2})
        assert (
            torch.equal(torch.get_rng_state(), before[0]) and torch.get_num_threads() == before[1]
        )
        assert np.float64(1e-300) / 1e20 > 0

    def test_default_runs_and_the_ladder(self, series):
        def plan(**settings):
            return Plan.of(Study.parse({"datasets": [series], "lags": 3} | settings))

        runs = [plan(methods="elm,lstm"), plan(model="lstm"), plan(model="lstm", runs=30)]
        assert [each.study.runs for each in runs] == [30, 12, 30]
        whole = "vmd-ssa-cnn-bilstm-attention+tent"
        found = plan(methods=[whole, "ssa-cnn-bilstm-attention"], ablate=True)
        assert found.described[0].ladder == {
            "bilstm": "",
            "cnn-bilstm": "cnn",
            "cnn-bilstm-attention": "attention",
            "ssa-cnn-bilstm-attention": "optimizer",
            "ssa-cnn-bilstm-attention+tent": "improvements",
            whole: "decomposition",
        }
        cells = {cell.method.name: cell.method for cell in found.cells}
        for name in found.described[0].ladder:
            assert cells[name].fingerprint == parse(name, {}).fingerprint
        assert not found.described[1].ladder
        with pytest.raises(UserError, match="needs a method with improvements"):
            plan(methods="lstm", ablate=True)

    def test_a_device_that_is_not_there_is_refused(self, here, cli, monkeypatch):
        from mhbench.models.deep import learning

        monkeypatch.setattr(learning, "best_device", lambda: "cpu")
        status, _, errors = cli("compare data.csv --methods lstm --device cuda")
        assert status == 2 and "--device auto" in errors

    @pytest.mark.slow
    def test_the_numbers_depend_on_neither_the_workers_nor_the_order(self, here):
        methods, small = ["pso-bilstm", "tcn", "elm"], {"runs": 2, "budget": 3, "epochs": 5}
        found = [
            mhbench.compare("data.csv", methods=m, jobs=j, out=f"out{j}", figures="none", **small)
            for m, j in [(methods, 1), (methods[::-1], 2)]
        ]
        first, second = (each.set_index(["method", "run"]).test_rmse.sort_index() for each in found)
        assert first.equals(second)

    @pytest.mark.slow
    @pytest.mark.parametrize("lang", ["en", "zh"])
    def test_from_a_series_to_a_manuscript_and_a_forecast(self, series, here, cli, lang):
        series.to_csv("series.csv", index=False)
        method = "trend-ssa-cnn-bilstm-attention"
        given = f"--steps 3 --period 4 --budget 4 --epochs 3 --interval 0.8 --lang {lang}"
        line = f"compare series.csv --methods {method} --ablate --runs 2 --out out {given}"
        assert cli(f"{line} --figures network,loss")[0] == 0
        paper = Path("out/paper.tex").read_text("utf-8")
        assert (
            all(f"series_{name}.pdf" in paper for name in ("network", "loss")) and "SHAP" in paper
        )
        assert r"\mathbf{c}_t" in paper
        assert "hochreiter" in Path("out/paper.bib").read_text("utf-8").lower()
        ladder = pd.read_csv(next(Path("out/tables").glob("ladder-*.csv")))
        means = pd.read_csv("out/runs.csv").groupby("method").test_rmse.mean()
        change = 100 * (means["cnn-bilstm"] / means["bilstm"] - 1)
        assert len(ladder) == 5 and ladder.iloc[1, -3] == pytest.approx(change)
        assert cli(f"fit series.csv --method {method} --runs 1 --out kept {given}")[0] == 0
        with np.load("kept", allow_pickle=False) as arrays:
            assert all(arrays[name].dtype != object for name in arrays)
        ahead = mhbench.predict("kept", "series.csv", steps=3, interval=0.8)
        assert len(ahead) == 3 and (ahead.lower <= ahead.prediction).all()
