"""+select."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.splitters import RandomSplit
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models import ELM, KernelELM, TunableModel
from mhbench.models.selection import Selecting


@pytest.fixture
def noisy():
    """Two numbers and a text matter, among nine columns of noise."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((160, 11))).add_prefix("x")
    frame["site"] = rng.choice(list("ABC"), 160)
    signal = 3 * frame.x2 + 2 * np.sin(3 * frame.x7) + (frame.site == "B")
    return frame.assign(y=signal + rng.normal(0, 0.1, 160))


def test_it_finds_the_real_inputs_and_the_report_counts_them(noisy, here):
    methods = ["pso-kelm+select", "pso-kelm"]
    runs = mhbench.compare(noisy, methods=methods, runs=4, figures="selection", out="out")
    kept = runs.selected.dropna().str.split(";").explode().value_counts()
    assert list(kept[["x2", "x7", "site"]]) == [4, 4, 4]
    assert kept.sum() - 12 <= 6  # of 36
    errors = runs.groupby("method").test_rmse.mean()
    assert errors["pso-kelm+select"] < 0.7 * errors["pso-kelm"]
    table = pd.read_csv("out/tables/selected-data.csv", index_col=0)["PSO-KELM+select"]
    assert (table[kept.index] == 25 * kept).all()
    assert Path("out/figures/data_selection.png").is_file()
    assert "random-kelm+select" in str(runs.attrs["findings"])


def test_test_rows_do_not_steer_it_and_inputs_left_out_are_never_read(noisy):
    data, method = load(noisy, DataOptions()), parse("ga-kelm+select", {"budget": 40})
    first = Evaluation.of(method, data, RandomSplit(repeats="apart"), run=1, seed=0)
    y = data.y.copy()
    y[first.test] = 100 * data.x[first.test, :1]
    again = Evaluation.of(method, replace(data, y=y), RandomSplit(repeats="apart"), run=1, seed=0)
    assert again.model.fit.chosen == first.model.fit.chosen
    off = ~first.model.fit.selected
    assert off.any()
    assert (first.model.predict(np.where(off, 1, data.x)) == first.predicted).all()


@pytest.mark.parametrize("model", [ELM(hidden=5, ridge=0.01), KernelELM()], ids=["elm", "kelm"])
def test_a_masks_fitness_is_that_of_the_table_without_those_columns(model, noisy):
    training = model.prepare(load(noisy, DataOptions()), RandomSplit(), seed=0)
    selecting, own = Selecting(model=model), model.space(training)
    vector = np.random.default_rng(0).uniform(own.lower, own.upper)
    switches = np.isin(training.data.schema.inputs, ["x2", "site"]) + 0.5
    features = np.isin(np.arange(14), [2, 11, 12, 13])
    narrow, part = replace(training, x=training.x[:, features]), vector
    if isinstance(model, ELM):
        part = vector[np.r_[np.tile(features, 5), [True] * 5]]
    (plain,) = TunableModel.objective(model, narrow, model.space(narrow))(part[None])
    found = selecting.objective(training, selecting.space(training))(np.r_[vector, switches][None])
    assert found == pytest.approx([plain * np.exp(2 * np.log(160) / 320)], rel=1e-3)


def test_an_ablation_takes_it_away(here):
    runs = mhbench.compare(
        "data.csv", methods="woa-kelm+select", ablate=True, runs=1, budget=9, figures="none"
    )
    assert list(runs.method) == ["woa-kelm+select", "woa-kelm"]


@pytest.mark.parametrize("method", ["pso+select", "woa-kelm+select"])
def test_an_input_that_acts_only_through_its_square_is_found_among_much_noise(method):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 20))).add_prefix("x")
    frame["y"] = 2 * frame.x3 + 2 * np.sin(1.5 * frame.x8) + frame.x15**2 + rng.normal(0, 0.3, 300)
    fit = parse(method, {}).fit(load(frame, DataOptions()), RandomSplit(), 0).fit
    assert fit.selected[[3, 8, 15]].all() and fit.selected.sum() <= 7
    assert fit.search.evaluations == parse(method, {}).budget
