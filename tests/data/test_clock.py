"""A series keeps its file's own clock, from reading to the forecast's dates."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import mhbench
from mhbench.data.notes import Notes
from mhbench.data.options import FileOptions
from mhbench.data.parsing import spelling
from mhbench.data.reading.matching import match
from mhbench.data.reading.sources import read_table
from mhbench.data.series import seasons
from mhbench.errors import UserError


def at(times):
    return pd.DataFrame({"time": times, "y": np.random.default_rng(0).normal(size=len(times))})


@pytest.fixture
def coming(tmp_path):
    """The times of a forecast past the end."""

    def continued(source, count):
        kept = mhbench.fit(source, "persistence", out=tmp_path / "m", lags=2, runs=1)
        return pd.DatetimeIndex(mhbench.predict(kept, source, steps=count).iloc[:, 0])

    return continued


@pytest.mark.parametrize(
    ("file", "lags", "windows"),
    [
        ("spaced_dates", 3, 1994),
        ("weekdays_plus8", 5, 195),
        ("midnight_last", 3, 285),
        ("solar_daylight", 12, 288),
        ("market_holidays", 20, 738),
        ("day_per_row", 24, 936),
    ],
)
def test_no_window_is_lost_to_the_clock(cases, read, file, lags, windows):
    assert len(read(cases / f"{file}.csv", lags=lags)) == windows


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_forecast_is_written_with_the_files_offset(cases, here, cli, suffix):
    (here / "in.csv").write_bytes((cases / "offset_times.csv").read_bytes())
    mhbench.fit("in.csv", "linear", lags=3, runs=1, out="m")
    assert cli(f"predict m in.csv --steps 2 --out next.{suffix}")[0] == 0
    written = mhbench.predict("m", "in.csv", steps=2)
    assert str(written.time[0]) == "2022-05-06 00:00:00+08:00"
    cells = read_table(f"next.{suffix}", FileOptions(), Notes()).columns["time"]
    assert cells.word(0) == "2022-05-06 00:00:00+08:00"


@pytest.mark.parametrize(
    ("word", "hours"),
    [
        ("+08:00", 8),
        ("+0800", 8),
        ("+08", 8),
        (" GMT+8", 8),
        ("-03:30", -3.5),
        ("Z", 0),
        (" UTC", 0),
    ],
)
def test_an_offset_has_many_spellings(word, hours):
    word = f"2022-05-01T06:00:00{word}"
    assert spelling.offset(word) == 3600 * hours
    assert spelling.date(word, "ymd") == pd.Timestamp("2022-05-01 06:00").timestamp()


@pytest.mark.parametrize("word", ["05 03 2021", "5. 3. 2021", "2021 03 05", "05 03 21 00:00"])
def test_a_date_may_have_spaces(word):
    assert spelling.date(word, "dmy") == pd.Timestamp("2021-03-05").timestamp()


@pytest.mark.parametrize("as_text", [True, False])
@pytest.mark.parametrize("zone", ["Asia/Shanghai", "America/New_York"])
@pytest.mark.parametrize(("step", "rows"), [("h", 400), ("B", 300), ("MS", 40)])
def test_times_stay_local_across_summer_time(read, coming, zone, step, rows, as_text):
    times = pd.date_range("2021-03-01", periods=rows + 2, freq=step, tz=zone)
    frame = at(times[:rows].astype(str) if as_text else times[:rows])
    assert_array_equal(read(frame, lags=2).times, times[2:rows].tz_localize(None))
    assert_array_equal(coming(frame, 2).tz_localize(None), times[rows:].tz_localize(None))


@pytest.mark.parametrize("way", [1, -1])
def test_a_closing_midnight_moves_no_row(cases, read, way):
    frame = pd.read_csv(cases / "midnight_last.csv")
    data = read(frame[::way], lags=1)
    assert_array_equal(data.y[:, 0], frame.load[1:])
    assert_array_equal(data.times, pd.date_range("2021-03-01 02:00", periods=287, freq="h"))


@given(st.integers(0, 999))
def test_an_opening_midnight_stays_where_it_is_in_a_shuffled_file(read, seed):
    times = pd.date_range("2021-03-01", periods=72, freq="h")
    assert_array_equal(read(at(times).sample(frac=1, random_state=seed), lags=1).times, times[1:])


@pytest.mark.parametrize("days", [(1, 11, 21), (10, 20, 31), (10, 20, 30), (15, 31), (5, 15, 25)])
@pytest.mark.parametrize("rows", [75, 76, 77])
def test_fixed_days_of_the_month_go_on(read, coming, days, rows):
    months = pd.date_range("2018-01-01", periods=48, freq="MS")
    times = pd.DatetimeIndex([m.replace(day=min(d, m.days_in_month)) for m in months for d in days])
    assert_array_equal(coming(at(times[:rows]), 8), times[rows : rows + 8])
    data = read(at(times), lags=1)
    assert seasons.period_of(data.history, data.schema) == 12 * len(days)


def test_ten_day_dates_go_on_into_the_new_year(cases, coming):
    found = coming(cases / "ten_day.csv", 4).strftime("%m-%d")
    assert list(found) == ["01-01", "01-11", "01-21", "02-01"]


@pytest.mark.parametrize("step", ["D", "B"])
@pytest.mark.parametrize("hours", [range(7, 19), (8, 14, 20), (10.5, 11.5, 14, 15), range(24)])
def test_hours_that_are_always_absent_are_skipped(read, coming, step, hours):
    days = pd.date_range("2021-06-01", periods=30, freq=step)
    times = pd.DatetimeIndex([day + pd.Timedelta(hours=h) for day in days for h in hours])
    rows = 24 * len(hours) - 1
    assert len(read(at(times), lags=5)) == len(times) - 5
    assert_array_equal(coming(at(times[:rows]), 3 * len(hours)), times[rows:][: 3 * len(hours)])
    assert len(read(at(times.delete(40)), lags=5)) == len(times) - 1 - 2 * 5


def test_a_long_closure_is_a_gap_and_later_rows_count_working_days(read, here):
    days = pd.bdate_range("2021-01-04", periods=200)
    assert len(read(at(days.delete(range(50, 57))), lags=3)) == 193 - 3
    assert len(read(at(days.delete(range(50, 58))), lags=3)) == 192 - 2 * 3
    frame = at(days.delete(50))
    frame.loc[196:, "y"] = np.nan
    series = match(frame, read(frame, lags=3).schema, FileOptions()).series
    assert series.given.steps.tolist() == list(range(199))


@pytest.mark.parametrize(
    ("names", "first"),
    [
        ([f"{h}:00" for h in range(24)], 0),
        ([f"{h % 24:02}:00" for h in range(1, 25)], 1),
        ([f"T{h:02}00" for h in range(24)], 0),
        ([f"h{h}" for h in range(1, 25)], 1),
        ([f"{h}时" for h in range(24)], 0),
    ],
)
def test_a_row_for_each_day_is_the_same_series_as_a_row_for_each_hour(read, either, names, first):
    long = at(pd.date_range(f"2022-01-01 {first}:00", periods=240, freq="h")).round({"y": 3})
    days = long.y.to_numpy().reshape(10, 24)
    lines = [[f"2022-01-{d + 1:02}", *row, row.sum()] for d, row in enumerate(days)]
    wide, expected = read(either([["date", *names, "sum"], *lines]), lags=3), read(long, lags=3)
    assert_allclose(wide.x, expected.x)
    assert_array_equal(wide.times, expected.times)


def test_a_model_of_such_a_file_predicts_from_it(cases, here, read):
    path = cases / "day_per_row.csv"
    mhbench.fit(path, "persistence", lags=24, runs=1, out="m")
    values = pd.read_csv(path, index_col=0).to_numpy().ravel()
    assert_allclose(mhbench.predict("m", path).prediction[24:], values[23:-1])
    assert str(mhbench.predict("m", path, steps=1).time[0]) == "2022-02-10 00:00:00"
    assert len(read(path, lags=2, target="23:00")) == 38
    with pytest.raises(UserError, match="none of dates"):
        read(pd.read_csv(path).drop(columns="date"), lags=2)


@pytest.mark.parametrize("week", ["Mon Tue Wed Thu Fri Sat", "Sun Mon Tue Wed Thu"])
def test_a_week_may_have_other_working_days(read, coming, week):
    days = pd.bdate_range("2021-01-04", periods=70, freq="C", weekmask=week)
    assert len(read(at(days), lags=7)) == 63
    assert_array_equal(coming(at(days[:60]), 10), days[60:])
