"""Columns that are not what their place or name suggests, and values that were never measured."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import make_interp_spline
from scipy.io import loadmat

import mhbench
from mhbench.errors import UserError

QUICK = {"methods": "linear", "runs": 1, "figures": "none", "explain": "none", "jobs": 1}


def test_a_counter_is_never_the_default_target(cases, read, table):
    with pytest.raises(UserError, match="'column 2', counts the rows"):
        read(cases / "counter_last.csv", lags=3)
    assert read(cases / "counter_last.csv", lags=3, drop="2").schema.targets == ("column 1",)
    with pytest.raises(UserError, match="'n', counts the rows"):
        read(table.assign(n=range(80)))
    assert read(table.assign(time=np.arange(80) / 2)).schema.targets == ("y",)
    assert read(table.assign(life=range(80, 0, -1))).schema.targets == ("life",)
    assert read(table[:10].assign(dose=range(10))).schema.targets == ("dose",)


def test_the_header_of_a_saved_pandas_series_is_read(cases, read, save, dated):
    assert read(cases / "index_and_one_name.csv", lags=3, target="price").y[0, 0] > 70
    by_date = [["", "level"], *([day, level % 7] for day, _, level in dated[1:])]
    assert read(save(by_date), lags=3).schema.targets == ("level",)
    unnamed = [["", 0], *([n, n * 7 % 11 + 1] for n in range(30))]
    assert len(read(save(unnamed), lags=1)) == 29


def test_constant_targets_are_predicted_as_they_are_and_not_scored(cases, here):
    path = cases / "night_targets.mat"
    y = loadmat(path)["y"]
    is_constant = np.ptp(y, axis=0) == 0
    runs = mhbench.compare(path, **QUICK)
    assert runs.filter(like="test_rmse[").shape[1] == np.sum(~is_constant) < 24
    mhbench.fit(path, "linear", runs=1, out="m")
    predicted = mhbench.predict("m", path).filter(like="prediction").to_numpy()
    assert np.array_equal(predicted[:, is_constant], y[:, is_constant])
    assert predicted.mean(axis=0) == pytest.approx(y.mean(axis=0))


@pytest.mark.parametrize("name", ["SPT No.", "Grade no."])
def test_a_measured_number_is_an_input(cases, here, name):
    frame = pd.read_csv(cases / "spt.csv").rename(columns={"SPT No.": name})
    assert mhbench.compare(frame, **QUICK | {"methods": "elm", "runs": 5}).test_r2.mean() > 0.9


@pytest.mark.parametrize("shares_an_input", [True, False])
def test_a_shuffled_identifier_still_keeps_its_rows_together(read, table, shares_an_input):
    number, rng = np.arange(80) // 4, np.random.default_rng(0)
    y = number + table.b if shares_an_input else rng.normal(size=20)[number] + table.b / 9
    frame = table.assign(y=y, a=np.sin(number) if shares_an_input else table.a)
    frame.insert(0, "Mix No.", number)
    assert read(frame.sample(frac=1, random_state=0)).schema.group == "Mix No."


def test_the_targets_running_total_cannot_be_known(cases, read):
    frame = pd.read_csv(cases / "rate_from_total.csv")
    yearly = frame.rate.abs().groupby(frame.date.str[:4]).cumsum()
    for given_away in frame, frame.assign(rate=frame.rate.abs(), disp=yearly):
        with pytest.raises(UserError, match="running total"):
            read(given_away, lags=3, known="disp")
    rain = frame.assign(rain=frame.rain.cumsum())
    assert read(rain, lags=3, known="rain,level").schema.known == ("rain", "level")


def test_an_outage_is_named_and_no_model_explodes_on_it(cases, here, read, said):
    path = cases / "sensor_outage.csv"
    assert "'pressure' drops out or sticks at about 0.001" in said(read(path, lags=2))
    assert said(read(path, lags=2)).count("row 522–533") == 2  # the wind has that reading too
    for settings in {"lags": 2}, {}:
        assert mhbench.compare(path, out="o", **QUICK, **settings).test_rmse[0] < 10
        mhbench.fit(path, "linear", runs=1, out="m", **settings)
        assert mhbench.predict("m", path).prediction.abs().max() < 150
    assert np.nanmin(read(path, lags=2, markers="keep").x[:, 2]) == 0.001


def test_a_targets_outage_is_named_and_kept(cases, read, said):
    data = read(cases / "sensor_outage.csv", lags=2, target="pressure")
    assert (data.y.min(), "The target 'pressure' drops out" in said(data)) == (0.001, True)


@given(st.integers(0, 999))
def test_rain_calm_and_a_slow_start_are_no_outages(read, seed):
    rng = np.random.default_rng(seed)
    rain = (rng.lognormal(0, 2, 300) * (rng.random(300) < 0.2)).round(1)
    wind = np.maximum(rng.normal(5, 3, 300), 0)
    frame = pd.DataFrame({"rain": rain, "total": rain.cumsum(), "wind": wind, "y": wind**2})
    assert not np.isnan(read(frame, lags=1).x).any()


@pytest.mark.parametrize(
    ("degree", "apart", "places"), [(1, 2, 9), (1, 7, 3), (3, 12, 4), (3, 30, 14)]
)
def test_an_interpolated_series_is_told_from_a_measured_one(read, degree, apart, places):
    rng = np.random.default_rng(0)
    measured = 100 + 5 * rng.normal(size=60).cumsum()
    spline = make_interp_spline(np.arange(60) * apart, measured, degree)
    values = spline(np.arange(59 * apart))
    assert read(values.round(places), lags=2).note("notes.interpolated")
    noisy = values + rng.normal(0, 0.02, len(values))
    assert not read(noisy.round(places), lags=2).note("notes.interpolated")
    assert not read(values.round(0), lags=2).note("notes.interpolated")


@pytest.mark.parametrize(("lang", "words"), [("en", "hold its future"), ("zh", "含有未来信息")])
def test_the_manuscript_says_that_a_series_is_interpolated(cases, here, lang, words):
    mhbench.compare(cases / "splined_daily.csv", lags=3, lang=lang, out="o", **QUICK)
    for file in "report.html", "paper.tex":
        assert words in (here / "o" / file).read_text("utf-8")
