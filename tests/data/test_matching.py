import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.data.options import FileOptions
from mhbench.data.reading.matching import match
from mhbench.errors import UserError

PLAIN = FileOptions()


def test_columns_are_matched_by_name_and_every_row_is_kept(rows, save, either, read):
    schema = read(save(rows, "train.csv"), missing="-200").schema
    lines = [["code", " WATER", "cement", "strength"], ["007", 1, "5%", ""], ["x", -200, "?", 9]]
    matched = match(either(lines), schema, PLAIN)
    np.testing.assert_array_equal(matched.x, [[0.05, 1], [np.nan, np.nan]])
    assert matched.table.to_numpy().tolist() == [["007", 1, "5%", None], ["x", -200, "?", 9]]
    assert matched.usable.all()


def test_a_long_file_comes_back_as_it_was_written(dated, save, read):
    lines = [[f"{n:03}" if n else "id", *row] for n, row in enumerate(dated)]
    path = save(lines)
    table = match(path, read(path).schema, PLAIN).table
    assert table.to_csv(index=False).splitlines() == path.read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", [[1.5, 2], [1.5, 2, 99], [1.5, 2, ""]])
def test_one_row_without_a_header_is_matched_by_position(rows, save, either, read, line):
    schema = read(save(rows, "train.csv")).schema
    assert match(either([line]), schema, PLAIN).x.tolist() == [[1.5, 2]]


def test_a_model_of_unnamed_columns_takes_any_header(rows, save, read):
    schema = read(np.array(rows[1:])).schema
    assert match(save([["a", "b"], [1, 2]]), schema, PLAIN).x.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([["cement", "sand"], [1, 2]], "no column 'water'"),
        ([[1, 5, 3, 4]], "it has 4 where the training file had 3"),
        ([["cement", "water"], [1, "wet"]], "'water' held numbers"),
    ],
)
def test_a_file_that_does_not_fit(rows, save, read, lines, cause):
    with pytest.raises(UserError, match=cause):
        match(save(lines, "new.csv"), read(save(rows)).schema, PLAIN)


def test_an_unseen_level_is_named_and_lies_outside_the_known_ones(read):
    data = read("abalone", inputs="sex,length")
    new = pd.DataFrame({"sex": ["M", "f", "X", None], "length": 0.5})
    matched = match(new, data.schema, PLAIN)
    np.testing.assert_array_equal(matched.x[:, 0], [2, 0, 3, np.nan])
    assert "'X'" in matched.notes[0].message.text("en")


def test_a_series_gives_the_training_windows_in_file_order(dated, save, read):
    data = read(save(dated), lags=3, horizon=2)
    later = [["2021-05-01", 0, ""], ["2021-04-30", 0, ""]]
    lines = [dated[0], ["2021-05-02", 0, ""], *later, *dated[:0:-1]]
    matched = match(save(lines), data.schema, PLAIN)
    assert matched.usable.tolist() == [False] + [True] * 58 + [False] * 4
    np.testing.assert_array_equal(matched.x[matched.usable][:1:-1], data.x)


@pytest.mark.parametrize("frequency", ["D", "6h", "B", "MS", "ME", "QS", "YE"])
def test_future_dates_keep_the_calendar(read, frequency):
    dates = pd.date_range("2001-01-01", periods=35, freq=frequency)
    frame = pd.DataFrame({"date": dates[:30], "y": np.sin(range(30))})
    matched = match(frame, read(frame, lags=2).schema, PLAIN)
    np.testing.assert_array_equal(matched.series.coming(5).times, dates[30:].to_numpy())


def test_no_forecast_from_a_broken_last_window(dated, save, tmp_path):
    kept = mhbench.fit(save(dated), "linear", out=tmp_path / "m", lags=3, runs=1)
    with pytest.raises(UserError, match="3 values of 'level' in a row"):
        mhbench.predict(kept, save([dated[0], dated[1], dated[3], dated[5]]), steps=1)


def test_a_test_file_is_appended_and_decides_nothing(rows, save, read, said):
    train = [["lab", *rows[0]], *([1, *row] for row in rows[1:51])]
    test = [[*rows[0][::-1], "lab"], *([*row[::-1], n] for n, row in enumerate(rows[50:]))]
    data = read(save(train), test=save(test, "test.xlsx"))
    assert data.fixed_test.tolist() == [False] * 50 + [True] * 21
    np.testing.assert_array_equal(np.hstack([data.x, data.y])[50:], rows[50:])
    assert "same inputs as a training row, which flatters the test scores: row 2." in said(data)


def test_a_test_row_without_a_target_is_left_out_and_named(rows, save, read, said):
    test = [rows[0], *rows[51:]]
    test[3] = [*test[3][:-1], ""]
    data = read(save(rows[:51]), test=save(test, "test.csv"))
    assert data.fixed_test.sum() == 19
    assert "Left out for lack of a target value: row 4" in said(data)


def test_a_test_sheet_in_the_same_workbook(rows, save, read):
    path = save({"train": rows[:51], "test": [rows[0], *rows[51:]]}, "book.xlsx")
    assert read(path, sheet="train", test=f"{path}#test").fixed_test.sum() == 20


def test_a_test_class_that_training_lacks_is_refused(read):
    frame = pd.DataFrame({"x": np.sin(range(30)), "y": list("ab" * 14 + "ac")})
    with pytest.raises(UserError, match="row 11 has a class"):
        read(frame[:20], test=frame[20:])


@pytest.mark.parametrize("first_column", [0, 1])
def test_a_test_file_continues_a_series(dated, save, read, first_column):
    lines = [row[first_column:] for row in dated]
    whole = read(save(lines), lags=3)
    data = read(save(lines[:41]), lags=3, test=save([lines[0], *lines[41:]], "test.csv"))
    np.testing.assert_array_equal(data.x, whole.x)
    np.testing.assert_array_equal(data.fixed_test, data.y[:, 0] >= 140)


def test_a_test_series_must_come_later(dated, save, read):
    with pytest.raises(UserError, match="must come after"):
        read(save(dated), lags=3, test=save(dated[:20], "test.csv"))


def test_a_minus_is_a_level_if_it_was_one_in_training(read):
    frame = pd.DataFrame({"sign": ["+", "-"] * 15, "x": np.arange(30) % 7, "y": np.arange(30) / 7})
    schema = read(frame, target="y").schema
    alone, beside = (match(rows, schema, PLAIN).x[0] for rows in (frame[1:2], frame[1:3]))
    np.testing.assert_array_equal(alone, beside)
    assert schema.columns[0].levels[int(alone[0])] == "-"


@pytest.mark.parametrize(("trained", "given"), [("MPa", "mPa"), ("mg", "Mg"), ("MW", "mW")])
def test_mega_is_not_milli(read, trained, given):
    values = np.random.default_rng(0).integers(1, 99, 30)
    schema = read(pd.DataFrame({"x": [f"{v} {trained}" for v in values], "y": values**0.5})).schema
    with pytest.raises(UserError, match=f"was in {trained} in training"):
        match(pd.DataFrame({"x": [f"5 {given}"]}), schema, PLAIN)


def test_cells_in_another_unit_than_in_training_are_refused(read):
    masses = np.random.default_rng(0).integers(1, 99, 30)
    schema = read(pd.DataFrame({"mass": [f"{m} kg" for m in masses], "y": masses**0.5})).schema
    for cell in "5kg", "5", "5 KG", "5 ㎏":
        assert match(pd.DataFrame({"mass": [cell]}), schema, PLAIN).x.tolist() == [[5]]
    with pytest.raises(UserError, match="was in kg in training, but is in t here"):
        match(pd.DataFrame({"mass": ["5 t"]}), schema, PLAIN)
