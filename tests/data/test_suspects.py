"""Values that are not what they seem, and values that only look so."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mhbench
from mhbench.data.catalogue import catalogue
from mhbench.data.reading import suspects
from mhbench.errors import UserError

SEEDS = st.integers(0, 10_000)


def keys(data):
    return [note.key.removeprefix("notes.") for note in data.notes]


@pytest.mark.parametrize("name", ["marker_low.csv", "marker_high.csv"])
def test_marked_targets_are_missing(cases, read, said, name):
    data = read(cases / name)
    assert (len(data), data.y.mean()) == (197, pytest.approx(53.058122))
    assert "--markers keep" in said(data)
    assert len(read(cases / name, markers="keep")) == 200


@pytest.mark.parametrize("marker", [-99, -200, -999, -999.9, -9999, 999, 999.9, 9999, 32766])
def test_marked_inputs_are_missing(rows, either, read, marker):
    rows[3][0] = rows[65][0] = marker
    rows[8][1] = -99999
    assert np.argwhere(np.isnan(read(either(rows)).x)).tolist() == [[2, 0], [7, 1], [64, 0]]


@pytest.mark.parametrize(
    "values",
    [
        [*range(400, 1300, 25), 999],
        [*range(100, 901, 20), 999],
        [*range(2000, 9000, 170), 9999],
        [*range(1005, 1030), 999],
        [*range(-900, 900, 50), -999],
        [*range(-180, 90, 7), -200],
        [*range(60, 98), 99.9],
        [-200, 0, 200],
        [10, 20, 99],
    ],
)
def test_a_number_among_its_like_is_no_marker(table, read, values):
    column = np.resize(values, len(table))
    assert read(table.assign(a=column), inputs="a,b").x[:, 0].tolist() == column.tolist()


def test_markers_among_classes_in_a_series_and_in_a_test_file(table, read):
    assert read(table.assign(y=[1, 2, 3, -999] * 20), kind="classification").schema.classes == (
        ("1", "2", "3")
    )
    table.loc[[40, 75], "y"] = -9999
    assert read(table, lags=2).y.min() > 0
    assert read(table[:70], test=table[74:77]).fixed_test.sum() == 2


def test_the_target_in_other_units_is_left_out(cases, read, said):
    data = read(cases / "rounded_copy.csv")
    assert data.schema.inputs == ("cement", "water", "age")
    assert "'strength_ksi'" in said(data)
    kept = read(cases / "rounded_copy.csv", inputs="1-4")
    assert len(kept.schema.inputs) == 4
    assert [note.warning for note in kept.notes] == [True]


@given(SEEDS, st.sampled_from([20, 200]), st.sampled_from([0.145, 1.8, -9.81, 1000]))
def test_rounded_copies_are_told_from_strong_predictors(seed, rows, factor):
    rng = np.random.default_rng(seed)
    true = rng.uniform(10, 90, rows)
    y, other = true.round(2), factor * true + 32
    for copy in other, other.round(1), np.array([float(f"{v:.3g}") for v in other]):
        assert suspects.is_copy(copy, y, classes=False)
        assert suspects.is_copy(y, copy, classes=False)
    measured = other + rng.normal(0, 0.5 * abs(factor), rows)  # r is above 0.999
    assert not suspects.is_copy(measured.round(2), y, classes=False)


def test_a_calibration_at_whole_levels_is_no_copy():
    levels = np.arange(1.0, 41)
    response = (2 * levels + np.random.default_rng(0).normal(0, 0.1, 40)).round(2)
    assert not suspects.is_copy(levels, response, classes=False)


def test_copies_of_a_second_target_and_of_classes(table, read):
    two = table.assign(z=table.a * table.b, z_mm=lambda t: (25.4 * t.z).round(1))
    assert read(two, target="y,z").schema.inputs == ("a", "b", "noise")
    classes = table.assign(code=[7, 2] * 40, kind=["p", "q"] * 40)
    assert "code" not in read(classes).schema.inputs
    assert "z_mm" in read(two, target="z", lags=2).schema.inputs


@pytest.mark.parametrize("name", ["类别", "Class", "label", "fault_type", "故障类型", "ClassID"])
def test_whole_numbers_under_a_name_for_classes(cases, read, name):
    frame = pd.read_csv(cases / "class_header_numeric.csv").rename(columns={"类别": name})
    data = read(frame)
    assert data.schema.classes == ("1", "2", "3")
    assert np.bincount(data.y[:, 0].astype(int)).tolist() == [10, 10, 10]
    assert not read(frame, kind="regression").schema.classes


@pytest.mark.parametrize(
    ("name", "values", "is_hinted"),
    [("quality", [3, 5, 6, 7], True), ("class size", [20, 30], True), ("label", range(80), False)],
)
def test_other_whole_targets_are_quantities(table, read, said, name, values, is_hinted):
    data = read(table.assign(**{name: np.resize(values, 80)}))
    assert not data.schema.classes
    assert ("--kind classification" in said(data)) == is_hinted


def test_labels_that_differ_in_case_are_one(cases, table, read):
    with pytest.raises(UserError, match=r"(?i)'grade' is good in every row"):
        read(cases / "label_case.csv")
    assert len(read(cases / "label_case.csv", case="keep").schema.classes) == 3
    data = read(table.assign(a=["Clay", "clay", "Clay", "SAND"] * 20))
    assert data.schema.columns[0].levels == ("Clay", "SAND")
    assert data.x[:4, 0].tolist() == [0, 0, 0, 1]


def test_a_mistyped_cell_is_named_before_the_study_and_in_its_findings(cases, cli, tmp_path):
    named, file = "'water' is 1287 in row 9", cases / "mistyped_cell.csv"
    options = "--methods linear --runs 2 --figures none --jobs 1"
    _, out, _ = cli(f"compare '{file}' {options} --out '{tmp_path / 'r'}'")
    assert f"! {named}" in out.split("linear")[0]
    findings = mhbench.run(tmp_path / "r").attrs["findings"]
    assert sum(named in line for line in findings) == 1


@pytest.mark.parametrize("factor", [10, 0.1, 100, -1])
@pytest.mark.parametrize("column", ["water", "strength"])
def test_slips_of_either_direction(cases, read, said, column, factor):
    frame = pd.read_csv(cases / "mixes.csv").assign(strength=lambda t: t.strength + 200)
    assert not read(frame).notes
    frame.loc[30, column] *= factor
    assert keys(data := read(frame)) == ["slip"]
    assert f"'{column}' is {frame[column][30]:.6g} in row 32" in said(data)


@pytest.mark.parametrize("name", catalogue())
def test_no_bundled_value_is_taken_for_a_marker_or_a_copy(read, name):
    assert not {"markers", "left_out_copy", "case", "numbered_classes"} & {*keys(read(name))}
