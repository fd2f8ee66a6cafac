from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.errors import UserError


def at(dates):
    """A lone series 0, 1, 2… on these dates."""
    return pd.DataFrame({"date": dates, "level": np.arange(len(dates), dtype=float)})


@pytest.mark.parametrize(
    "spell",
    [
        lambda d: d,
        lambda d: f"{d.year}/{d.month}/{d.day}",
        lambda d: f"{d.year}年{d.month}月{d.day}日",
        lambda d: f"{d:%d.%m.%Y}",
        lambda d: f"{d.month}/{d.day}/{d:%y}",
        lambda d: f"{d:%y/%m/%d}",
        lambda d: f"{d:%d-%b-%Y} 12:00 AM",
        lambda d: f"{d:%B} {d.day}, {d.year}",
        lambda d: f"{d}T00:00:00+08:00",
        lambda d: f"{d:%A, %B %d, %Y}",
        lambda d: f"'{d:%Y-%b-%d}'",
        lambda d: f"{d:%Y%m%d} 00:00",
        lambda d: f"{d.year}年{d.month}月{d.day}日 00时00分00秒",
        lambda d: int(f"{d:%Y%m%d}"),
        lambda d: (d - date(1899, 12, 30)).days,
        lambda d: d.toordinal() + 366,
    ],
)
def test_spellings_of_dates(dated, either, read, spell):
    data = read(either([dated[0], *([spell(d), *rest] for d, *rest in dated[1:])]))
    np.testing.assert_array_equal(data.times, [np.datetime64(row[0]) for row in dated[1:]])
    assert data.schema.inputs == ("rain",)


def test_dates_that_could_be_read_both_ways(save, read):
    monthly = at([f"1/{n % 12 + 1}/{2019 + n // 12}" for n in range(30)])
    assert read(monthly, lags=1).times[0] == np.datetime64("2019-02-01")
    with pytest.raises(UserError, match="'13/3/2021', are not valid dates"):
        read(at([f"{n}/3/2021" for n in range(1, 30)]), lags=1, dates="mdy")
    unclear = at([f"{n}/3/2021" for n in range(1, 13)])
    with pytest.raises(UserError, match="dates='dmy'` or `dates='mdy'"):
        read(unclear, lags=1)
    assert read(unclear, lags=1, dates="mdy").times[0] == np.datetime64("2021-02-03")


def test_a_dated_table_is_ordered_unless_told_otherwise(dated, save, read):
    path = save([dated[0], *dated[:0:-1], dated[1]])
    data = read(path)
    assert data.steps.tolist() == [0, *range(60)]
    assert data.rows.tolist() == list(range(62, 1, -1))
    assert read(path, split="random").steps is None
    assert read(path, drop="date").steps is None
    assert read(path, drop="date", split="ordered").rows[0] == 2


def test_windows_worked_by_hand(dated, save, read):
    data = read(save(dated), lags=3, horizon=2)
    labels = [column.label for column in data.schema.columns]
    assert labels == [f"{name}({t})" for name in ("rain", "level") for t in ("t", "t−1", "t−2")]
    assert data.x[0].tolist() == [3, 7, 0, 102, 101, 100]
    assert (data.y[0, 0], data.rows[0], data.times[0]) == (104, 6, np.datetime64("2021-03-05"))
    assert len(data) == 56


def test_a_newest_first_file_gives_the_same_windows(dated, save, read):
    forward, backward = read(save(dated), lags=3), read(save([dated[0], *dated[:0:-1]]), lags=3)
    np.testing.assert_array_equal(forward.x, backward.x)


def test_a_numeric_time_column_orders_a_series(save, read):
    data = read(save([["t (s)", "y"], *([n / 2, n * n] for n in range(30, 0, -1))]), lags=1)
    assert data.x[:2].tolist() == [[1], [4]]


@pytest.mark.parametrize("clock", ["{}:00", "{:02}.00.00"])
def test_a_time_of_day_in_the_next_column(save, read, clock):
    lines = [[f"2021/3/{1 + n // 24}", clock.format(n % 24), n] for n in range(72)]
    data = read(save([["Date", "Time", "y"], *lines]), lags=2)
    assert data.x.shape == (70, 2)
    assert data.times[0] == np.datetime64("2021-03-01T02:00")


@pytest.mark.parametrize("hole", ["", "?"])
def test_a_lone_series_with_a_hole(either, read, said, hole):
    data = read(either([[hole if n == 10 else n] for n in range(30)]), lags=2)
    assert data.y[:, 0].tolist() == [*range(2, 10), *range(13, 30)]
    assert "between rows 10 → 12" in said(data)


@given(st.sets(st.integers(0, 59), max_size=6), st.integers(1, 3), st.integers(1, 3), st.booleans())
def test_no_window_spans_a_gap(dated, read, absent, lags, horizon, as_blanks):
    frame = pd.DataFrame(dated[1:], columns=dated[0])
    frame.loc[list(absent), "level"] = np.nan
    data = read(frame if as_blanks else frame.dropna(), lags=lags, horizon=horizon)
    present = set(range(60)) - absent
    days = [n for n in sorted(present) if {n - horizon - k for k in range(lags)} <= present]
    assert (data.y[:, 0] - 100).tolist() == days
    np.testing.assert_array_equal(data.x[:, lags:], data.y - horizon - np.arange(lags))
    np.testing.assert_array_equal(np.diff(data.steps), np.diff(days))


@pytest.mark.parametrize(
    "dates",
    [
        pd.date_range("2019-01-31", periods=40, freq="ME"),
        pd.date_range("2000-01-01", periods=40, freq="YS"),
        pd.date_range("2021-03-01", periods=40, freq="10D")
        + pd.to_timedelta([0, 2, -1, 1] * 10, "D"),
    ],
)
def test_uneven_calendars_are_not_gaps_but_a_lost_row_is(read, said, dates):
    assert len(read(at(dates), lags=3)) == 37
    data = read(at(dates.delete(20)), lags=3)
    assert len(data) == 33
    assert f"{dates[19].date()} → {dates[21].date()}" in said(data)


def test_rows_without_a_date_become_gaps(dated, save, read, said):
    for row in dated[20:40]:
        row[0] = ""
    data = read(save(dated), lags=2, inputs="level")
    assert data.x.shape == (36, 2)
    assert "lack of a date in 'date': row 21–40" in said(data)


def test_repeated_dates(dated, save, read, said):
    data = read(save([*dated, [dated[9][0], 0, -1]]), lags=2)
    assert data.y.min() == 102
    assert "2021-03-09" in said(data)
    with pytest.raises(UserError, match="not one series"):
        read(save(dated + dated[1:]), lags=2)


def test_altering_the_future_changes_no_earlier_input(dated, save, read):
    before = read(save(dated), lags=4, horizon=3)
    after = read(
        save(dated[:41] + [[d, "", -level] for d, _, level in dated[41:]]), lags=4, horizon=3
    )
    earlier = before.times - np.timedelta64(3, "D") <= np.datetime64(dated[40][0])
    np.testing.assert_array_equal(before.x[earlier], after.x[earlier])
    assert (before.x != after.x)[~earlier].any(axis=1).all()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lags": 3, "split": "random"}, "cannot go with `lags`"),
        ({"horizon": 3}, "Add `lags='auto'`"),
        ({"lags": 58}, "too few unbroken windows"),
        ({"lags": 10**9}, "over the limit"),
    ],
)
def test_refusals(dated, save, read, options, cause):
    with pytest.raises(UserError, match=cause):
        read(save(dated), **options)


@pytest.mark.parametrize(
    "spell", [lambda d: f"{d:%Y.%m}", lambda d: f"{d:%Y%m}", lambda d: f"{d:%Y%m%d}00"]
)
def test_months_coded_as_numbers(save, read, spell):
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    grid = [["月份", "level"], *([spell(month), n * n] for n, month in enumerate(months))]
    np.testing.assert_array_equal(read(save(grid), lags=1).times, months[1:])


def test_dates_in_parts_order_a_series_and_show_its_gaps(dated, save, read, said):
    grid = [[d.day, d.month, d.year, *rest] for d, *rest in dated[1:30] + dated[33:]]
    path = save([["day", "month", "year", "rain", "level"], *grid[::-1]], "parts.csv")
    ours, whole = read(path, lags=2), read(save(dated[:30] + dated[33:]), lags=2)
    for part in "x", "y", "times":
        np.testing.assert_array_equal(getattr(ours, part), getattr(whole, part))
    assert "2021-03-29 → 2021-04-02" in said(ours)
    assert read(path).schema.inputs == ("rain",)


def test_a_year_merged_over_its_months(save, read):
    months = pd.date_range("2020-01-01", periods=30, freq="MS")
    grid = [[d.year if d.month == 1 else "", d.month, n * n] for n, d in enumerate(months)]
    data = read(save([["年份", "月份", "level"], *grid]), lags=1)
    np.testing.assert_array_equal(data.times, months[1:])


def test_parts_that_make_no_dates_are_not_joined(save, read):
    grid = [["year", "month", "level"], *([1990 + n, n % 7 + 20.5, n * n] for n in range(30))]
    assert read(save(grid), lags=1).schema.inputs == ("month", "level")


def test_a_test_file_from_before_the_training_rows_is_named(table):
    dated = table.set_index(pd.date_range("2020-01-01", periods=len(table)))
    for train, test, is_swapped in (dated[:50], dated[50:], False), (dated[30:], dated[:30], True):
        notes = load(train, DataOptions(test=test)).notes
        assert (
            any("swapped" in note.message.text("en") and note.warning for note in notes)
            == is_swapped
        )


@pytest.mark.parametrize(
    ("frequency", "spell"),
    [
        ("YS", lambda d: f"{d.year}年"),
        ("QS", lambda d: f"{d.year}Q{d.quarter}"),
        ("MS", lambda d: f"{d:%b-%y}"),
        ("MS", lambda d: f"{d.year}年{d.month}月"),
    ],
)
def test_dates_without_a_day(read, frequency, spell):
    dates = pd.date_range("1999-01-01", periods=30, freq=frequency)
    np.testing.assert_array_equal(read(at([*map(spell, dates)]), lags=1).times, dates[1:])
