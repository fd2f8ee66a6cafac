import json
import re

import numpy as np
import pytest

from mhbench.cli import main
from mhbench.errors import UserError


def with_column(rows, name, values):
    return [[value, *row] for value, row in zip([name, *values], rows, strict=True)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,234.5", 1234.5),
        ("1.234,5", 1234.5),
        ("1 234.5", 1234.5),
        ("12.3%", 0.123),
        (" 7 ", 7),
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("１２．５", 12.5),
        ("1.5E+03", 1500),
        ("¥12.5", 12.5),
        *((marker, np.nan) for marker in ["?", "NA", "-", "#DIV/0!", "", "inf", "<0.1", "14.6 9"]),
    ],
)
@pytest.mark.parametrize("row", [3, 65])
def test_spellings_of_numbers(rows, either, read, text, value, row):
    rows[row][0] = text
    np.testing.assert_equal(read(either(rows)).x[row - 1, 0], value)


def test_a_unit_beside_every_number(rows, either, read, holds):
    holds(read(either([rows[0], *([f"{a} kg", b, f"{c}MPa"] for a, b, c in rows[1:])])), rows[1:])


def test_other_columns_or_the_option_settle_the_decimal_mark(save, read):
    def lines(other):
        return [["a", "b", "y"], *([f"1,{n}25", other, n % 7] for n in range(10))]

    assert read(save(lines("2,5"), delimiter=";")).x[0, 0] == 1.025
    assert read(save(lines("2.5"), delimiter=";")).x[0, 0] == 1025
    path = save(lines("2"), delimiter=";")
    with pytest.raises(UserError, match=r"'1,025'.*decimal='comma'"):
        read(path)
    assert read(path, decimal="comma").x[0, 0] == 1.025


@pytest.mark.parametrize("row", [3, 65])
def test_a_marker_of_missing_values(rows, either, read, row):
    rows[row][0], rows[row + 1][2] = -200, -200.0
    data = read(either(rows), missing="-200")
    assert len(data) == 69
    assert np.isnan(data.x).nonzero()[0].tolist() == [row - 1]


def test_rows_without_a_target_are_named_as_the_spreadsheet_shows_them(rows, either, read, said):
    for row in 4, 5, 6, 60:
        rows[row][2] = ""
    data = read(either([["A title"], *rows]))
    assert len(data) == 66
    assert "row 6–8, 62" in said(data)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", range(1, 71), "counter"),
        ("", [*range(1, 51), *range(1, 21)], "counter"),
        ("n", [n * 3 % 70 for n in range(70)], "counter"),
        ("Sample ID", [n * n for n in range(70)], "identifier"),
        ("specimen", [f"S-{n}" for n in range(70)], "free text"),
        ("tested", ["2021-03-05", "2021-03-06"] * 35, "dates"),
        ("Mix ID", [f"M{n // 3}" for n in range(70)], "names"),
        ("lab", [3] * 70, "constant"),
        ("retest", [1.5, 2.5] * 5 + [""] * 60, "mostly empty"),
    ],
)
def test_columns_that_are_no_inputs(rows, either, read, holds, said, name, values, reason):
    data = read(either(with_column(rows, name, values)))
    holds(data, rows[1:])
    assert reason in said(data)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("hour", [n % 24 for n in range(70)]),
        ("temperature", list(range(20, 90))),
        ("monthly income", list(range(20_000, 48_000, 400))),
        ("NO", [n * n for n in range(70)]),
        ("year", [1990 + n % 9 for n in range(70)]),
        ("time", [30_000 + n * n * 7 % 997 for n in range(70)]),
    ],
)
def test_columns_that_only_look_like_counters_or_dates(rows, save, read, name, values):
    assert read(save(with_column(rows, name, values))).x[:, 0].tolist() == values


def test_a_chosen_counter_is_kept(rows, save, read):
    path = save(with_column(rows, "day", range(70)))
    assert read(path, inputs="day,water").schema.inputs == ("day", "water")


def test_levels_are_sorted_and_may_mix_numbers_with_words(rows, either, read):
    values = ["5 or more", 4, 10, 2.0, "?"] * 14
    data = read(either(with_column(rows, "doors", values)))
    assert data.schema.columns[0].levels == ("2", "4", "10", "5 or more")
    np.testing.assert_equal(data.x[:5, 0], [3, 1, 2, 0, np.nan])


@pytest.mark.parametrize(
    "labels", [("None", "Strong"), ("+", "-"), ("1级", "2级"), ("false", "true"), ("无", "有")]
)
def test_a_text_target_is_classes(rows, either, read, labels):
    data = read(either(with_column(rows, "burst", [f"{labels[1]} ", labels[0]] * 35)), target=1)
    assert data.schema.classes == labels
    assert data.y[:, 0].tolist() == [1, 0] * 35


def test_a_last_column_that_is_mostly_none_is_still_the_target(rows, save, read):
    labelled = with_column(rows, "burst", (["None"] * 6 + ["Strong"]) * 10)
    assert read(save([row[::-1] for row in labelled])).schema.classes == ("None", "Strong")


def test_numeric_classes_on_request(rows, save, read):
    path = save(with_column(rows, "grade", [10, 2] * 35))
    assert read(path, target="grade").schema.classes == ()
    assert read(path, target="grade", kind="classification").schema.classes == ("2", "10")


def test_columns_by_name_number_or_span(rows, save, read):
    rows[0] = ["Cement (kg, dry)", "Water_Ratio", "强度（MPa）"]
    path = save(rows)
    assert read(path, target="cement (kg, dry),强度(mpa)").schema.inputs == ("Water_Ratio",)
    assert read(path, target="water ratio").schema.targets == ("Water_Ratio",)
    assert read(path, inputs="2-3").schema.targets == (rows[0][0],)
    with pytest.raises(UserError, match="Did you mean 'Water_Ratio'"):
        read(path, drop="water_rato")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([4] * 70, "4 in every row"),
        ([1.5, 2, 3, 4, 5, 6, 7] + ["NaN"] * 63, "only 7 rows"),
        ([f"name {n}" for n in range(70)], "too many for classes"),
        ([""] * 70, "is empty"),
    ],
)
def test_targets_that_are_refused(rows, either, read, values, cause):
    with pytest.raises(UserError, match=cause):
        read(either([row[::-1] for row in with_column(rows, "y", values)]))


def test_inspect(rows, save, capsys):
    path = str(save(with_column(rows, "[red]kind", "ab" * 35)))
    assert main(["inspect", path, "--json"]) == 0
    facts = json.loads(capsys.readouterr().out)
    assert facts.pop("target_mean") == pytest.approx(np.mean([row[2] for row in rows[1:]]))
    assert "one-hot" in facts.pop("notes")[0]
    inputs = ["[red]kind", "cement", "water"]
    assert facts == {"rows": 70, "inputs": inputs, "target": "strength", "classes": None}
    main(["inspect", path, "--json", "--target", "1"])
    assert json.loads(capsys.readouterr().out)["classes"] == {"a": 35, "b": 35}
    main(["inspect", path])
    assert re.search(r"\[red\]kind +input +a, b", capsys.readouterr().out)
    assert main(["inspect", path, "--target", "nothing"]) == 2


def test_a_last_column_of_identifiers_is_no_target(rows, save, read, holds):
    holds(read(save([[*row, n or "id"] for n, row in enumerate(rows)])), rows[1:])
    rows[0][-1] = "Nusselt No."
    holds(read(save(rows)), rows[1:])


def test_a_slip_in_a_long_list_of_targets_is_named(save, read, rows):
    names = [f"settlement at point {number}" for number in range(20)]
    path = save([["load", *names], *([load, *[water] * 20] for load, water, _ in rows[1:])])
    with pytest.raises(UserError, match="setlement"):
        read(path, target=[*names[1:], "setlement at point 0"])
