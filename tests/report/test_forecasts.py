"""A study of a series: its baselines, horizons, scores and figures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import r2_score

import mhbench
from mhbench.report.analysis import series
from mhbench.report.kinds import kind_of
from mhbench.report.parts.figure import Figure
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.data.figures import _as_modelled
from mhbench.report.sections.forecasts.history import autocorrelations
from mhbench.study import store


@pytest.fixture
def slope():
    rng, t = np.random.default_rng(0), np.arange(70)
    rain = 80 + 60 * np.sin(2 * np.pi * t / 12) + rng.normal(0, 10, 70)
    moved = np.roll(rain, 1) / 5 + rng.normal(0, 1, 70)
    dates = pd.date_range("2010-01-01", periods=70, freq="MS")
    return pd.DataFrame({"date": dates, "rain": rain, "y": moved.cumsum()})


@pytest.mark.slow
def test_later_horizons_get_their_predictions_and_the_figures_that_are_named(slope, here):
    settings = {"methods": "linear", "lags": 2, "runs": 2, "explain": "none", "out": "out"}
    mhbench.compare(slope, horizon="1,3", figures="all,scatter", **settings)
    first, later = (
        {file.stem.rpartition("_")[2] for file in Path("out/figures").glob(f"*h-{h}_*.png")}
        for h in (1, 3)
    )
    assert later == {"predictions", "scatter"}
    assert first > later | {"box"}


def test_of_many_later_horizons_the_last_and_a_middle_one_are_drawn(slope, here):
    settings = {"methods": "linear", "lags": 2, "runs": 2, "explain": "none", "out": "out"}
    mhbench.compare(slope, horizon="1,2,3,4,5", figures="none", **settings)
    results = store.read(Path("out"))
    kind = kind_of(results)
    report = kind.report(Theme("en", "two", kind.analysis.labels, ["predictions"]))
    drawn = {figure.stem for figure in report.on_page(Figure)}
    assert drawn == {f"data-h-{h}_predictions" for h in (1, 3, 5)}


def test_horizons_share_their_test_rows_and_are_scored_by_hand(slope, here):
    drawn = "horizons,changes,series,autocorrelation,correlations"
    settings = {"methods": "linear", "lags": 2, "runs": 2, "out": "out"}
    runs = mhbench.compare(slope, horizon="1,3,6", figures=drawn, **settings)
    assert (runs.test_rows == 20).all()
    y, shown = (
        slope.y,
        pd.read_csv("out/tables/horizons-data-h-1.csv").set_index(["Metric", "Method"]),
    )
    for h in 1, 3, 6:
        said = y.shift(h) + y.shift(12) - y.shift(12 + h)
        errors, changes = (said - y)[-20:], y.diff(h)[-20:]
        run = runs[(runs.dataset == f"data (h={h})") & (runs.method == "seasonal")].iloc[0]
        assert run.test_mase == pytest.approx(errors.abs().mean() / y[: 51 - h].diff().abs().mean())
        assert run.test_skill == pytest.approx(1 - (errors**2).mean() / (changes**2).mean())
        assert run.test_r2_change == pytest.approx(r2_score(changes, changes + errors))
        rmse = shown[f"h = {h}"]["Test RMSE", "Seasonal naive"]
        assert rmse == pytest.approx(np.sqrt((errors**2).mean()))
    assert not Path("out/tables/ranks.csv").exists()  # horizons are no independent datasets
    assert len(list(Path("out/figures").glob("*_series.png"))) == 1
    alone = mhbench.compare(slope, figures="none", **settings)
    assert list(alone.test_rmse) == list(runs.test_rmse[:6])


def test_beyond_one_period_the_seasonal_forecast_goes_back_two(slope, here):
    runs = mhbench.compare(
        slope[["date", "rain"]],
        methods="seasonal",
        lags=1,
        horizon=5,
        period=4,
        runs=1,
        figures="none",
    )
    assert runs.test_mae[0] == pytest.approx(slope.rain.diff(8)[-runs.test_rows[0] :].abs().mean())


def test_a_level_repeats_its_season_and_a_series_without_one_has_no_such_baseline(slope, here):
    noise = pd.DataFrame({"y": np.random.default_rng(1).normal(size=70)})
    runs = mhbench.compare(
        [slope[["date", "rain"]], noise],
        methods="linear",
        lags=2,
        runs=1,
        figures="none",
        out="out",
    )
    assert list(runs.method) == [
        *("linear", "persistence", "seasonal"),
        *("linear", "persistence", "mean"),
    ]
    assert runs.test_mae[2] == pytest.approx(slope.rain.diff(12)[-20:].abs().mean())
    assert runs.test_r2_change[3:].isna().all()


def test_screening_and_the_heat_map_are_against_the_change_on_training_rows(slope, here):
    slope.loc[55:, "rain"] = 0.0
    runs = mhbench.compare(
        slope, methods="linear", lags=2, known="rain", runs=1, figures="none", out="out"
    )
    expected = slope.rain.shift()[2:50].corr(slope.y.diff())
    assert pd.read_csv("out/tables/screening-data.csv", index_col=0)["Pearson r"][
        "rain(t)"
    ] == pytest.approx(expected)
    (outcome,) = kind_of(store.read(Path("out"))).analysis.outcomes
    names, x, targets, y = _as_modelled(outcome, series.training(outcome))
    assert (names, targets) == (["rain(t+1)", "rain(t)", "rain(t−1)", "Δy(t)"], ["Δy(t+1)"])
    assert np.corrcoef(x[:, 1], y[:, 0])[0, 1] == pytest.approx(expected)
    assert "conditional on the true values of rain" in str(runs.attrs["findings"])


def test_a_manuscript_names_the_screened_factors_by_its_own_labels(slope, here):
    slope = slope.rename(columns={"rain": "rain_fall"})
    mhbench.compare(
        slope, methods="linear", lags=2, known="rain_fall", runs=1, figures="none", out="out"
    )
    assert pd.read_csv("out/tables/screening-data.csv").Factor[0] == "rain_fall(t)"
    paper = (here / "out/paper.tex").read_text("utf-8")
    assert "rain fall(t)" in paper and "rain\\_fall(t" not in paper


def test_autocorrelations_of_a_known_process():
    values = np.random.default_rng(0).normal(size=20_000)
    for i in range(2, len(values)):
        values[i] += 0.5 * values[i - 1] + 0.3 * values[i - 2]
    plain, partial = autocorrelations(pd.Series(values), 3)
    assert_allclose(plain, [5 / 7, 0.5 * 5 / 7 + 0.3, 0.5 * 0.657 + 0.3 * 5 / 7], atol=0.02)
    assert_allclose(partial, [5 / 7, 0.3, 0], atol=0.02)


def test_classes_are_forecast_too(slope, here):
    frame = slope.assign(y=np.where(slope.y.diff() > 16, "fast", "slow"))
    runs = mhbench.compare(
        frame, methods="kelm", lags=2, runs=1, figures="series,roc,correlations", out="out"
    ).set_index("method")
    for method, back in ("persistence", 1), ("seasonal", 12):
        expected = (frame.y == frame.y.shift(back))[-20:].mean()
        assert runs.test_accuracy[method] == pytest.approx(expected)
    assert runs.test_accuracy["kelm"] > 0.8
    ahead = mhbench.predict(mhbench.fit(frame, "kelm", lags=2, out="m", runs=1), frame, steps=12)
    assert (ahead.prediction.to_numpy() == frame.y[-12:].to_numpy()).mean() > 0.8
