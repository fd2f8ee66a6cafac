import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.cli import main
from mhbench.data.history import History
from mhbench.errors import UserError
from mhbench.models.fitted.intervals import Intervals, widening

QUIET = {"jobs": 1, "figures": "none", "explain": "none"}


def test_the_half_width_is_the_conformal_quantile():
    errors = np.arange(1.0, 25)[:, None] * [1, -2]  # the ⌈25 × 0.9⌉ = 23rd of 24
    assert Intervals(errors).half_widths(0.9).tolist() == [23, 46]
    with pytest.raises(UserError, match="100 held-out rows"):
        Intervals(errors).half_widths(0.99)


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
