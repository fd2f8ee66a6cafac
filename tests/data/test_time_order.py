"""A table that is a record in time is never shuffled without the user's word."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mhbench
from mhbench.data.catalogue import catalogue
from mhbench.errors import UserError

QUICK = {"methods": "elm", "runs": 1, "figures": "none", "explain": "none", "jobs": 1}


def walks(seed=0, rows=300):
    steps = np.random.default_rng(seed).normal(size=(rows, 4))
    return pd.DataFrame(steps.cumsum(axis=0), columns=[*"abcy"])


@pytest.mark.parametrize(
    ("file", "time", "inputs"),
    [
        ("ymdh_columns", "Year", "Hour pressure air"),
        ("walks_ymd", "year", "a b c"),
        ("walks_time", "time", "a b c"),
        ("cycles_in_order", "cycle", "volts temp seconds"),
    ],
)
def test_what_orders_a_series_orders_a_table(cases, read, file, time, inputs):
    data = read(cases / f"{file}.csv")
    assert (data.schema.time, data.schema.inputs) == (time, tuple(inputs.split()))
    assert data.steps.tolist() == list(range(len(data)))


@pytest.mark.parametrize("file", ["walks_ymd", "walks_time"])
def test_independent_walks_do_not_predict_each_other(cases, here, file):
    assert mhbench.compare(cases / f"{file}.csv", **QUICK).test_r2.item() < 0


@pytest.mark.parametrize("name", ["t", "Time (s)", "time_h", "Cycle No.", "循环次数", "day"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_clock_has_many_names_and_may_run_back(read, name, way):
    frame = walks()
    frame.insert(0, name, np.arange(300.0) * 2)
    frame.iloc[7, 0] = frame.iloc[6, 0]
    np.testing.assert_array_equal(read(frame[::way]).y[:, 0], frame.y)


def test_a_time_is_an_input_if_it_is_named_or_alone_or_the_split_is_random(cases, read):
    path = cases / "walks_time.csv"
    assert read(path, inputs="time,a").schema.inputs == ("time", "a")
    assert read(path, drop="a,b,c").schema.inputs == ("time",)
    numbered = pd.read_csv(path).assign(a=range(300)).drop(columns=["b", "c"])
    assert read(numbered).schema.inputs == ("time",)
    shuffled = read(cases / "walks_ymd.csv", split="random")
    assert (shuffled.schema.inputs[:2], shuffled.steps) == (("month", "day"), None)


@pytest.mark.parametrize(("file", "time"), [("walks_time", "time"), ("cycles_in_order", "cycle")])
def test_a_record_without_a_time_is_refused_with_both_ways_on(cases, here, cli, file, time):
    pd.read_csv(cases / f"{file}.csv").drop(columns=time).to_csv("bare.csv", index=False)
    for command in "compare bare.csv", "fit bare.csv --out m":
        status, _, error = cli(command)
        said = " ".join(error.split())
        assert status == 2
        assert all(part in said for part in ("correlation", "--split ordered", "--split random"))
    assert cli("inspect bare.csv")[0] == 0
    for split in "ordered", "random":
        mhbench.compare("bare.csv", split=split, out=split, **QUICK)
        paper = (here / split / "paper.tex").read_text("utf-8")
        assert ("flatter every method" in paper) == (split == "random")


def test_the_evidence_is_spearmans_correlation(read, said):
    ranks = walks().apply(lambda column: column.corr(column.shift(), method="spearman"))
    evidence = f"is {ranks.y:.2f} for the target and {ranks[:3].median():.2f} for the median"
    assert evidence in said(read(walks()))


def test_a_record_of_classes_is_noticed(read):
    frame = walks()
    assert read(frame.assign(y=np.where(frame.y > frame.y.median(), "on", "off"))).note(
        "notes.rows_follow"
    )


def test_a_counter_or_a_switch_beside_a_record_hides_nothing(here):
    frame = walks().assign(a=np.linspace(0, 1, 300) ** 2, b=np.arange(300) // 100)
    with pytest.raises(UserError, match="follow one another"):
        mhbench.compare(frame, **QUICK)


@given(st.integers(0, 999), st.sampled_from(["a", "y", "T"]), st.sampled_from([0.01, 0.1, 1]))
def test_a_sorted_table_is_split_at_random(read, seed, key, noise):
    rng = np.random.default_rng(seed)
    size = rng.normal(size=(200, 1))
    frame = pd.DataFrame(size + rng.normal(0, noise, (200, 4)), columns=[*"Taby"])
    data = read(frame.sort_values(key))
    assert (data.steps, data.note("notes.rows_follow")) == (None, None)


@pytest.mark.parametrize("levels", [(60, 60), (4, 5, 40), (3, 3, 3, 3)])
def test_a_designed_experiment_is_split_at_random(read, levels):
    grid = np.indices(levels).reshape(len(levels), -1).T * 0.1
    data = read(np.c_[grid, np.sin(grid / 3).sum(axis=1)])
    assert (data.steps, data.note("notes.rows_follow")) == (None, None)


@pytest.mark.parametrize("name", [n for n, each in catalogue().items() if each.kind != "series"])
def test_a_bundled_table_is_split_at_random(read, name):
    data = read(name)
    assert (data.steps, data.note("notes.rows_follow")) == (None, None)


def test_a_class_that_comes_only_in_the_test_period_is_named(cases, here, cli):
    (here / "late.csv").write_bytes((cases / "late_class.csv").read_bytes())
    printed = cli("compare late.csv --methods elm --runs 1 --figures none --explain none --out o")
    assert "'alarm'" in printed[1] + printed[2]
    assert "no method can predict them" in (here / "o" / "paper.tex").read_text("utf-8")
    mhbench.compare("late.csv", split="random", out="r", **QUICK)
    assert "no method can predict them" not in (here / "r" / "report.html").read_text("utf-8")


def spelt_times(how):
    """The columns that tell 300 moments, as people keep them."""
    hours = pd.Series(pd.date_range("2021-03-01", periods=300, freq="h"))
    day = hours.dt.strftime("%Y-%m-%d").where(hours.dt.hour == 0)
    year, quarter = np.arange(300) // 4 + 1940, pd.Series(np.arange(300) % 4 + 1)
    minutes = pd.date_range("2021-03-01 22:00", periods=300, freq="min")
    return {
        "times past midnight": {"clock": minutes.strftime("%H:%M")},
        "a date over its hours": {"date": day, "hour": hours.dt.hour},
        "a date over its times": {"date": day, "at": hours.dt.strftime("%H:%M")},
        "quarters": {"Year": year, "Quarter": quarter},
        "spelt quarters": {"year": year, "qtr": "Q" + quarter.astype(str)},
        "Chinese quarters": {"年份": year, "季度": [f"第{n}季度" for n in "一二三四"] * 75},
    }[how]


@pytest.mark.parametrize(
    "how",
    [
        "times past midnight",
        "a date over its hours",
        "a date over its times",
        "quarters",
        "spelt quarters",
        "Chinese quarters",
    ],
)
def test_times_as_people_keep_them_order_a_table(read, how):
    frame = pd.DataFrame(spelt_times(how)).join(walks().diff().fillna(0))
    data = read(frame)
    assert data.schema.time == frame.columns[0] and data.steps.tolist() == list(range(300))
    np.testing.assert_array_equal(data.y[:, 0], frame.y)
    tested = read(frame[:240], test=frame[240:])
    np.testing.assert_array_equal(tested.y[:, 0], frame.y)


@pytest.mark.parametrize("step", ["D", "h", "30min"])
@pytest.mark.parametrize("name", ["DOY", "Day of year", "年积日"])
def test_a_year_and_its_day_are_a_date(read, name, step):
    moments = pd.date_range("2020-12-29", periods=300, freq=step)
    clocks = {"h": moments.hour, "30min": 100 * moments.hour + moments.minute}
    columns = {"YEAR": moments.year, name: moments.day_of_year}
    columns |= {"HR": clocks[step]} if step in clocks else {}
    frame = pd.DataFrame(columns).join(walks().diff().fillna(0))
    data = read(frame.sample(frac=1, random_state=0))
    np.testing.assert_array_equal(data.times, moments)
    np.testing.assert_array_equal(data.y[:, 0], frame.y)
    assert name not in data.schema.inputs and ("HR" in data.schema.inputs) == (step in clocks)


def test_a_series_of_weeks_may_have_its_year_and_quarter(read):
    week = np.arange(300)
    frame = pd.DataFrame({"Year": 2015 + week // 52, "Quarter": week % 52 // 13 + 1}).join(walks())
    np.testing.assert_array_equal(read(frame, lags=4).y[:, 0], frame.y[4:])


def test_uneven_times_are_a_clock_only_if_they_are_named_as_one(read):
    seconds = 7500 + np.random.default_rng(0).integers(1, 90, 300).cumsum()
    times, frame = pd.to_datetime(seconds, unit="s").strftime("%H:%M:%S"), walks().diff().fillna(0)
    assert read(frame.assign(Finish=times), target="y").steps is None
    assert read(frame.assign(采样时间=times), target="y").schema.time == "采样时间"


def test_times_of_day_in_no_order_or_at_a_few_levels_are_no_clock(read):
    times = pd.DataFrame(spelt_times("times past midnight"))
    for column in times.sample(frac=1, random_state=0).clock, ["08:00", "16:00", "23:00"] * 100:
        assert read(walks().diff().fillna(0).assign(at=list(column)), target="y").steps is None
