from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.cli import main
from mhbench.data.history import History
from mhbench.errors import UserError
from mhbench.models.fitted import adapting
from mhbench.models.fitted.intervals import Intervals
from mhbench.models.forecasting.feeding import widening
from mhbench.study import store
from mhbench.study.record import TEST

QUIET = {"jobs": 1, "figures": "none", "explain": "none"}


def test_the_half_width_is_the_conformal_quantile():
    errors = np.arange(1.0, 25)[:, None] * [1, -2]  # the ⌈25 × 0.9⌉ = 23rd of 24
    assert Intervals(errors).quantiles(0.9).tolist() == [23, 46]
    with pytest.raises(UserError, match="100 held-out rows"):
        Intervals(errors).quantiles(0.99)


def test_a_random_walks_intervals_widen_as_the_root_of_the_distance():
    walk = np.random.default_rng(0).normal(size=(20_000, 1)).cumsum(axis=0)
    found = widening(History(np.arange(len(walk)), walk), 0, 1, 9)
    assert found == pytest.approx(np.arange(1, 10) ** 0.5, rel=0.05)


def test_a_search_that_overfits_keeps_its_coverage_and_its_predictions(tmp_path):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 5))).add_prefix("x")
    settings = QUIET | {"methods": ["pso"], "runs": 4, "budget": 60, "test_size": 0.8}
    settings |= {"hidden": 40, "ridge": 1e-6, "fitness": "train"}
    plain = mhbench.compare(noise, out=tmp_path / "a", **settings)
    bounded = mhbench.compare(noise, out=tmp_path / "b", interval=0.8, **settings)
    assert bounded.test_rmse.tolist() == plain.test_rmse.tolist()
    assert (bounded.test_rmse > 1.25 * bounded.train_rmse).all()
    assert 0.76 < bounded.test_picp.mean() < 0.92


def test_predict_widens_a_forecasts_interval_and_speaks_chinese(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"y": np.random.default_rng(0).normal(size=200).cumsum()}).to_csv(
        "w.csv", index=False
    )
    for command in (
        "inspect w.csv --lags 2",
        "fit w.csv --lags 2 --method linear --jobs 1 --out w.model",
        "predict w.model w.csv --steps 5 --interval 0.9 --out ahead.csv",
    ):
        assert main([*command.split(), "--lang", "zh"]) == 0
        assert any("一" <= letter <= "鿿" for letter in capsys.readouterr().out)
    ahead = pd.read_csv("ahead.csv").tail(5)
    assert (ahead.上限 - ahead.预测值).to_numpy() == pytest.approx(ahead.预测值 - ahead.下限)
    assert (np.diff(ahead.上限 - ahead.下限) > 0).all()


def test_each_third_of_a_table_with_unequal_noise_is_covered(here):
    rng = np.random.default_rng(0)
    x = pd.DataFrame(rng.uniform(size=(3000, 5))).add_prefix("x")
    table = x.assign(y=5 * x.x1 + rng.normal(size=3000) * (0.1 + 2 * x.x0**2))
    mhbench.fit(table[:600], "linear", out="m", runs=2)
    rows = mhbench.predict("m", table[600:], interval=0.9)
    thirds = pd.qcut(rows.x0, 3)
    covered = rows.y.between(rows.lower, rows.upper).groupby(thirds, observed=True).mean()
    widths = (rows.upper - rows.lower).groupby(thirds, observed=True).mean()
    assert covered.min() > 0.8
    assert 0.87 < covered.mean() < 0.93
    assert widths.iloc[-1] > 3 * widths.iloc[0]


def test_intervals_keep_up_with_a_growing_series(here):
    growth = Path(__file__).parents[1] / "data" / "cases" / "growth.csv"
    runs = mhbench.compare(growth, lags=3, methods="linear", runs=1, interval=0.9, **QUIET)
    assert runs.test_picp.min() > 0.8
    table = pd.read_csv(growth)
    mhbench.fit(table[:210], "linear", out="m", lags=3, runs=1, interval=0.9)
    later = mhbench.predict("m", table[210:])
    assert later.y.between(later.lower, later.upper).mean() > 0.8


def test_each_step_has_the_width_of_its_own_errors(here):
    walk = pd.DataFrame({"y": np.random.default_rng(0).normal(size=4000).cumsum()})
    mhbench.fit(walk, "persistence", out="m", steps=16, runs=1)
    rows = mhbench.predict("m", walk, steps=64, interval="0.5,0.9")
    widths = (rows.upper_90 - rows.lower_90).to_numpy()
    assert widths / widths[0] == pytest.approx(np.arange(1, 65) ** 0.5, rel=0.2)
    assert widths[0] == pytest.approx(2 * 1.645, rel=0.25)
    assert (rows.upper_50 - rows.lower_50).to_numpy() == pytest.approx(0.41 * widths, rel=0.15)


def test_a_width_follows_only_the_errors_that_are_known_at_its_origin():
    steps, start = np.arange(3, 9), np.ones(2)
    sizes = np.array([1, 1, 9, 1, np.nan, 1.0])
    lately, _ = adapting.running(sizes, steps, steps - 3, start, horizon=3)
    assert lately == pytest.approx([1, 1, 1, 1, 1, 1 + 8 * (0.3 / 8 + 0.7 / 42)])
    factors = adapting.tracking(sizes[None] / 2, np.array([0.9]), steps, steps - 1, horizon=1)
    assert np.log(factors[0]) / 0.05 == pytest.approx([0, -0.1, -0.2, 0.7, 0.6, 0.6])


def test_several_levels_are_nested_scored_and_drawn(here, cli):
    line = "compare data.csv --methods linear --runs 2 --interval 0.5,0.9 --figures band --out o"
    status, said, _ = cli(f"{line} --jobs 1")
    assert (status, "50%" in said, "90%" in said) == (0, True, True)
    results = store.read(Path("o"))
    record = results.record("data", "linear", 1)
    (low, high), actual = record.bounds[:, 0].T, results.problems[0].data.y[record["sides"] == TEST]
    assert (low[0] <= low[1]).all()
    assert (high[1] <= high[0]).all()
    covered = ((low <= actual.T) & (high >= actual.T)).mean(axis=1)
    assert [record.scores["test_picp"], record.scores["test_picp_50"]] == covered.tolist()
    assert list(Path("o/figures").glob("*band.png"))


def test_the_report_says_when_coverage_fell_far_short(here, cli, table):
    table[:50].to_csv("train.csv", index=False)
    table[50:].assign(y=table.y + 400).to_csv("shifted.csv", index=False)
    line = "compare train.csv --methods linear --runs 1 --interval 0.8 --figures none --jobs 1"
    assert "fell well short" in cli(f"{line} --test shifted.csv --out a")[1]
    assert "fell well short" not in cli(f"{line} --test data.csv --out b")[1]
