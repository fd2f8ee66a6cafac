"""Layouts that are easy to misread: each gives its right result, or the options that do."""

import os
import re
import shlex
import sys
import zipfile
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import mhbench
from mhbench.errors import UserError

MONTHS = pd.date_range("2019-01-01", periods=36, freq="MS")


@pytest.fixture
def advised(read):
    """Read a file that is refused, with the options that the refusal gives."""

    def follow(path, pattern, **options):
        with pytest.raises(UserError) as refusal:
            read(path, **options)
        advice = refusal.value.message.text("en").replace(" and --", " --")
        words = shlex.split(re.search(pattern, advice)[0])
        return read(path, **options, **{k[2:]: v for k, v in zip(*[iter(words)] * 2, strict=True)})

    return follow


def test_an_exact_name_wins(cases, read):
    path = cases / "case_names.csv"
    assert read(path, target="t").y[0, 0] == 39.2
    assert read(path, target="T").y[0, 0] == 58.2
    assert read(path, drop="t").schema.inputs == ("T", "pH")
    assert read(path, inputs="t,PH").schema.inputs == ("t", "pH")
    with pytest.raises(UserError, match="could be any of 'pH', 'PH'"):
        read(pd.read_csv(path).rename(columns={"T": "pH", "pH": "PH"}), target="ph")


def test_training_and_test_variables_are_never_joined(cases, advised, monkeypatch):
    monkeypatch.chdir(cases)
    data = advised("equal_train_test.mat", r"--sheet x,y --test \S+#xt,yt")
    assert (data.x.shape, data.fixed_test.sum()) == ((60, 2), 30)
    assert advised("whole_and_splits.mat", r"--sheet \w+(?=\.)").x.shape == (45, 4)


@pytest.mark.parametrize(
    "shapes",
    [
        {"x": (30, 1), "y": (30, 1), "xt": (30, 1), "yt": (30, 1)},
        {"xtr": (30, 1), "ytr": (30, 1), "xte": (30, 1), "yte": (30, 1)},
        {"P": (3, 30), "T": (1, 30), "P2": (3, 30), "T2": (1, 30)},
        {"all": (45, 12), "T_rows": (36, 12), "V_rows": (14, 12)},
    ],
)
def test_other_variables_that_are_not_one_table(tmp_path, read, shapes):
    rng = np.random.default_rng(0)
    savemat(path := tmp_path / "a.mat", {name: rng.random(shape) for name, shape in shapes.items()})
    for options in {}, {"target": list(shapes)[1]}:
        with pytest.raises(UserError, match="not one table"):
            read(path, **options)


def test_square_test_targets_lie_like_the_training_ones(cases, read):
    path = cases / "square_test_targets.mat"
    data = read(path, sheet="P,T", test=f"{path}#P_test,T_test")
    x, is_test = np.c_[data.x, np.ones(len(data))], data.fixed_test
    plane = np.linalg.lstsq(x[~is_test], data.y[~is_test])[0]
    np.testing.assert_allclose(x[is_test] @ plane, data.y[is_test], atol=1e-8)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
@pytest.mark.parametrize(("targets", "count"), [(1, 4), (4, 4), (4, 2), (3, 3)])
def test_any_small_test_variables_lie_like_the_training_ones(tmp_path, read, turn, targets, count):
    values = np.random.default_rng(0).random((20 + count, 4 + targets))
    parts = values[:20, :4], values[:20, 4:], values[20:, :4], values[20:, 4:]
    savemat(path := tmp_path / "a.mat", dict(zip("PTQU", map(turn, parts), strict=True)))
    data = read(path, sheet="P,T", test=f"{path}#Q,U")
    np.testing.assert_array_equal(np.c_[data.x, data.y], values)


def test_dates_that_a_spreadsheet_half_converted(cases, advised):
    data = advised(cases / "half_converted_dates.csv", r"--drop Date --split ordered", lags=2)
    assert (len(data), data.rows.tolist()) == (520, list(range(4, 524)))


def test_days_and_months_that_a_spreadsheet_swapped(either, read):
    days = [date(2021, 1, 1) + timedelta(n) for n in range(90)]

    def table(convert):
        cells = [convert(d) if d.day <= 12 else f"{d:%d/%m/%Y}" for d in days]
        return either([["日期", "位移"], *([cell, n * n] for n, cell in enumerate(cells))])

    with pytest.raises(UserError, match="mixes dates"):
        read(table(lambda d: datetime(d.year, d.day, d.month)), lags=2)
    assert len(read(table(lambda d: d), lags=2)) == 88


def test_a_date_and_an_hour(cases, read):
    data = read(cases / "date_plus_hour.csv", lags=3)
    assert data.schema.inputs == ("wind", "dust")
    np.testing.assert_array_equal(
        data.times, pd.date_range("2022-03-01 03:00", periods=69, freq="h")
    )
    assert read(cases / "date_plus_hour.csv").schema.inputs == ("hour", "wind")


@pytest.mark.parametrize(("name", "spell"), [("小时", "{}时"), ("Time", "{:02}"), ("hr", "{}")])
def test_hours_from_1_to_24_newest_first(either, read, name, spell):
    lines = [[f"2021/3/{1 + n // 24}", n % 7, spell.format(n % 24 + 1), n] for n in range(72)]
    data = read(either([["日期", "x", name, "y"], *lines[::-1]]), lags=2)
    assert data.y[:, 0].tolist() == list(range(2, 72))
    assert data.times[-1] == np.datetime64("2021-03-04")


def test_hours_beside_dates_that_do_not_repeat_are_measured(dated, save, read):
    dated[0][1] = "hour"
    assert read(save(dated), lags=2).schema.inputs == ("hour", "level")


@pytest.mark.parametrize(
    ("header", "spell"),
    [
        (["Year", "Month"], lambda d: [d.year, f"{d:%b}"]),
        (["month", "year"], lambda d: [f"{d:%B}".upper(), d.year]),
        (["年份", "月份"], lambda d: [f"{d.year}年", f"{d.month}月"]),
        (
            ["年", "月"],
            lambda d: [d.year, [*"一二三四五六七八九十", "十一", "十二"][d.month - 1] + "月"],
        ),
    ],
)
def test_month_names_beside_a_year(either, read, header, spell):
    lines = [[*spell(month), n * n] for n, month in enumerate(MONTHS)]
    data = read(either([[*header, "level"], *lines[::-1]]), lags=2)
    assert data.schema.inputs == ("level",)
    np.testing.assert_array_equal(data.times, MONTHS[2:])


def test_a_column_for_each_month_is_no_series(read):
    values = np.random.default_rng(0).random((20, 12))
    frame = pd.DataFrame(values, columns=MONTHS[:12].strftime("%b"))
    with pytest.raises(UserError, match="a column for each month"):
        read(frame.assign(Year=range(2000, 2020)), lags=2)


@pytest.mark.parametrize(
    ("name", "start", "step"),
    [("time", 20_000, 375), ("time", 20_000, 7), ("时间", 44_000, 30), ("Time (s)", 3e4, 0.5)],
)
def test_a_rising_time_is_a_number(table, read, name, start, step):
    table.insert(0, name, start + step * np.arange(80))
    data = read(table)
    assert (data.schema.time, data.times) == (name, None)
    assert read(table, dates="ymd").times is not None


def test_day_numbers_by_the_calendar_are_dates(read):
    frame = pd.DataFrame({"time": (MONTHS - pd.Timestamp("1899-12-30")).days, "y": range(36)})
    np.testing.assert_array_equal(read(frame, lags=1).times, MONTHS[1:])


@pytest.mark.parametrize("name", ["a.xls", "a.csv", "a.ods", "a"])
def test_a_workbook_under_any_name(cases, read, tmp_path, name):
    (tmp_path / name).write_bytes((cases / "xlsx_named_xls.xls").read_bytes())
    data = read(tmp_path / name)
    assert (len(data), data.y.mean()) == (20, pytest.approx(1.879))


def test_text_named_like_a_workbook(rows, save, read, holds):
    holds(read(save(rows, "table.xls", delimiter="\t")), rows[1:])


@pytest.mark.parametrize("name", ["stray_cell.xls", "stray_cell.xlsx"])
def test_a_stray_cell_is_refused_before_the_sheet_is_loaded(cases, read, monkeypatch, name):
    monkeypatch.setattr("mhbench.data.parsing.workbook.CalamineWorkbook", None)
    with pytest.raises(UserError, match="nearly all blank"):
        read(cases / name)


def test_a_sparse_ods(tmp_path, read):
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    blanks = '<table:table-cell table:number-columns-repeated="39"/>'
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    with zipfile.ZipFile(path := tmp_path / "far.ods", "w") as book:
        book.writestr("content.xml", row.format(999_999, blanks) + row.format(1, blanks + cell))
    with pytest.raises(UserError, match="nearly all blank"):
        read(path)


def test_a_stray_number_under_the_target_is_no_sample(rows, either, read, holds):
    holds(read(either([*rows, [], [], ["", "", 1]])), rows[1:])


@pytest.mark.parametrize(
    ("encoding", "name", "levels"),
    [("gbk", "a", ("低", "高")), ("gbk", "强度", ("否", "是")), ("cp1252", "Größe", ("x", "y"))],
)
def test_few_characters_beyond_ascii(rows, save, read, encoding, name, levels):
    lines = [[levels[n % 2] if n else name, *row] for n, row in enumerate(rows)]
    column = read(save(lines, encoding=encoding)).schema.columns[0]
    assert (column.name, column.levels) == (name, levels)


def test_scratch_columns(cases, rows, either, advised, holds):
    data = advised(cases / "scratch_beside.xlsx", r"--range A1:D25")
    assert (data.schema.targets, data.y.mean()) == (("movement",), pytest.approx(121.2625))
    scratch = ["", *(a * b for a, b, _ in rows[1:])]
    beyond = [[*row, "", cell] for row, cell in zip(rows, scratch, strict=True)]
    holds(advised(either(beyond), r"--range \w+:\w+"), rows[1:])
    holds(advised(either([[*row[:3], row[4]] for row in beyond]), r"--drop \d"), rows[1:])


def test_classes_along_the_columns(cases, read):
    with pytest.raises(UserError, match="transpose=True"):
        read(cases / "sideways_classes.txt")
    data = read(cases / "sideways_classes.txt", transpose=True)
    assert (data.x.shape, data.schema.classes) == ((30, 3), ("grey", "red", "tan"))


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("width", [3, 10])
def test_variables_of_one_scale_along_the_rows(either, read, holds, first, width):
    values = np.random.default_rng(0).random((60, width)).round(3).tolist()
    lines = [[f"变量{n}" for n in range(width)], *values][first:]
    path = either(list(zip(*lines, strict=True)))
    with pytest.raises(UserError, match="transpose=True"):
        read(path)
    holds(read(path, transpose=True), values)


def test_spectra_without_a_header_are_not_sideways(save, read):
    rng = np.random.default_rng(0)
    spectra = np.sin(np.arange(100) / 9) + rng.normal(0, 0.05, (20, 100))
    assert len(read(save(np.c_[spectra, rng.random(20)].tolist()))) == 20


def test_transposing_a_range_a_test_file_and_a_matrix(rows, save, read, holds, tmp_path):
    train, test = (list(zip(*part, strict=True)) for part in (rows[:61], [rows[0], *rows[61:]]))
    path = save([["A title"], *train])
    holds(read(path, range="2:4", transpose=True, test=save(test, "test.xlsx")), rows[1:])
    for shape in (12, 12), (20, 12), (12, 20):
        savemat(path := tmp_path / "m.mat", {"m": (m := np.random.default_rng(0).random(shape))})
        holds(read(path, transpose=True), m.T)


def test_targets_in_a_file_of_their_own(cases, read):
    data = read(cases / "split_inputs.csv", target=cases / "split_target.csv")
    assert (data.x.shape, data.y.mean()) == ((20, 3), pytest.approx(1.879))


def test_other_files_of_targets(rows, save, read, holds, tmp_path):
    x, y = save([row[:2] for row in rows], "x.csv"), [row[2] for row in rows[1:]]
    savemat(tmp_path / "y.mat", {"T": y, "n": [1, 2]})
    files = save([[v] for v in y], "y, 2.txt"), save([y], "y.xlsx"), f"{tmp_path / 'y.mat'}#T"
    for file in files:
        holds(read(x, target=str(file)), rows[1:])
    two = save([["No.", "p", "q"], *([n, v, v * v] for n, v in enumerate(y))], "two.csv")
    assert read(x, target=two).schema.targets == ("p", "q")
    with pytest.raises(UserError, match=r"y\.csv: it has 69 rows of targets for 70"):
        read(x, target=save([[v] for v in y[1:]], "y.csv"))
    with pytest.raises(UserError, match="There is no file"):
        read(x, target="absent.csv")


def test_files_of_inputs_and_targets_in_different_orders(rows, save, read, holds):
    numbered = [[f"S{n}" if n else "试样", *row] for n, row in enumerate(rows)]
    x, y = save([row[:3] for row in numbered], "x.csv"), [row[::3] for row in numbered]
    holds(read(x, target=save(y, "y.csv")), rows[1:])
    with pytest.raises(UserError, match="'试样' differs"):
        read(x, target=save([y[0], *y[:0:-1]], "y.csv"))


def test_a_study_finds_its_file_of_targets(cases, tmp_path, monkeypatch):
    monkeypatch.chdir(cases)
    quick = {"methods": "linear", "runs": 2, "figures": "none", "jobs": 1}
    first = mhbench.compare("split_inputs.csv", target="split_target.csv", out=tmp_path, **quick)
    monkeypatch.chdir(tmp_path)
    assert mhbench.run(tmp_path).test_rmse.tolist() == first.test_rmse.tolist()


@pytest.mark.parametrize("label", ["M{}".format, int, lambda n: chr(0x4E00 + n)])
def test_a_header_of_ages(rows, either, read, holds, label):
    data = read(either([["mix", 3, 7, 28], *([label(n), *r] for n, r in enumerate(rows[1:], 1))]))
    holds(data, rows[1:])
    assert data.schema.header == ("mix", "3", "7", "28")


@pytest.mark.parametrize(
    "header", [["", 3, 7, 28], ["site", 0.5, 1.5, 3], ["市", 2019, 2020, 2021]]
)
def test_other_headers_of_few_numbers(rows, either, read, holds, header):
    holds(read(either([header, *([f"M{n}", *r] for n, r in enumerate(rows[1:]))])), rows[1:])


def test_a_first_sample_of_rising_whole_numbers_is_no_header(rows, either, read):
    lines = [["M0", 3, 7, 28], *([f"M{n}", *row] for n, row in enumerate(rows[1:], 1))]
    assert len(read(either(lines))) == 71


@pytest.mark.parametrize(
    "units",
    [["kg/m3", "kg", "MPa"], ["(kg)", "(L)", "(N)"], ["千克", "%", "兆帕"], ["mm", "-", "d"]],
)
def test_units_after_a_blank_row(rows, either, read, holds, units):
    data = read(either([rows[0], [], units, *rows[1:]]))
    holds(data, rows[1:])
    assert data.schema.header == tuple(rows[0])


def test_a_full_row_of_titles_is_no_header(rows, either, read):
    assert read(either([["Lab", "report", "draft"], [], *rows])).schema.header == tuple(rows[0])


@pytest.mark.parametrize("separator", [" ", "\t", ", ", ",", "   "])
@pytest.mark.parametrize("frame", ["{};\n", "data = [{}];\n", "X = [\n{}\n];\n"])
def test_rows_as_typed_in_matlab(rows, save, read, holds, separator, frame):
    text = ";\n".join(separator.join(map(str, row)) for row in rows[1:])
    holds(read(save(frame.format(text), "data.txt")), rows[1:])


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always Unicode")
def test_a_name_in_gbk(here, cli):
    name = os.fsdecode("数据.csv".encode("gbk"))
    (here / name).write_bytes((here / "data.csv").read_bytes())
    assert cli("fit data.csv --method linear --out m.model")[0] == 0
    for line in (
        "inspect {}",
        "compare {}",
        "fit {} --out n.model",
        "predict m.model {} --out p.csv",
    ):
        status, _, error = cli(line.format(name))
        assert (status, error.count("\n"), "Rename it" in error) == (2, 1, True)


@pytest.mark.parametrize("option", ["lags", "horizon"])
@pytest.mark.parametrize("size", [10**6, 10**18, 10**30])
def test_huge_windows(dated, save, read, option, size):
    with pytest.raises(UserError):
        read(save(dated), **{"lags": 2, option: size})
