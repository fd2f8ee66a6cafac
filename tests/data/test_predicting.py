"""New rows, as a kept model reads them."""

from dataclasses import asdict
from functools import partial

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.data.dataset import Column, Schema
from mhbench.data.options import FileOptions
from mhbench.data.reading.matching import match
from mhbench.errors import UserError


@pytest.fixture
def fit(tmp_path):
    path = tmp_path / "m.model"

    def kept(data, **options):
        mhbench.fit(data, "linear", out=path, runs=1, jobs=1, **options)
        return path

    return kept


def stored(**fields):
    """A schema as format 1 has it."""
    whole = asdict(Schema(**fields))
    later = ("dated", "markers", "sideways")
    return Schema.from_json({key: value for key, value in whole.items() if key not in later})


def test_names_that_differ_in_case_are_not_swapped(cases, read):
    header = "T", "t (2)", "pH", "yield"
    old = stored(columns=tuple(map(Column, header[:3])), targets=header[3:], header=header)
    for schema in read(cases / "case_names.csv").schema, old:
        assert match(cases / "case_names_new.csv", schema, FileOptions()).x[0].tolist() == [
            75,
            25,
            5,
        ]
        with pytest.raises(UserError, match="no column"):
            match(pd.DataFrame({"t": [1], "pH": [7]}), schema, FileOptions())


@pytest.mark.parametrize("name", ["mixes_design.csv", "mixes_scenarios.csv"])
def test_every_row_is_kept(cases, fit, either, name):
    model, rows = fit(cases / "mixes.csv"), pd.read_csv(cases / name)
    predicted = mhbench.predict(model, either([list(rows), *rows.to_numpy().tolist()]))
    assert predicted[list(rows)].to_numpy().tolist() == rows.to_numpy().tolist()
    assert predicted.prediction.tolist() == mhbench.predict(model, rows).prediction.tolist()


@pytest.mark.parametrize(
    "lines",
    [
        [["平均", 300, 180, 28], ["合计", 200, 150, 7]],
        [["a", 1, 2, 3], ["b", 200.5, 150.5, 7.5]],
        [["a", 200, "", ""], ["b", "?", "?", "?"], ["c", "", "", ""], ["d", 200, 150, 7]],
        [*([n, 200 + n, 150, 7 + n] for n in range(9)), [], ["", 208, 150, 15]],
    ],
)
def test_rows_that_look_like_no_data_are_kept(cases, fit, either, lines):
    file = either([["mix", "cement", "water", "age"], *lines])
    predicted = mhbench.predict(fit(cases / "mixes.csv"), file)
    assert predicted.mix.fillna("").tolist() == [line[0] for line in lines if line]


def test_a_total_keeps_its_place_but_is_no_part_of_a_series(fit, save):
    lines = [["note", "y"], *(["", n % 7 + n] for n in range(40))]
    model, ahead = fit(save(lines), lags=2), {"steps": 2}
    plain = mhbench.predict(model, save(lines), **ahead)
    file = save([*lines, ["Total", 900]])
    assert mhbench.predict(model, file, **ahead).equals(plain)
    assert mhbench.predict(model, file).y.tolist()[-2:] == [43, 900]


def test_filled_inputs_are_marked(cases, fit):
    model = fit(cases / "mixes.csv")
    predicted = mhbench.predict(model, cases / "mixes_blank_column.csv")
    assert predicted.filled_inputs.tolist() == ["water"] * 6
    assert "6 rows lack a value of 'water'" in predicted.attrs["notes"][-1]
    assert list(predicted)[-1] == "prediction"
    assert "filled_inputs" not in mhbench.predict(model, cases / "mixes_design.csv")


def test_markers_are_judged_by_the_training_file(table, fit):
    table["b"] *= 300
    row = pd.DataFrame({"a": [999], "b": [999], "noise": [-9999]})
    assert mhbench.predict(fit(table), row).filled_inputs[0] == "a; noise"
    assert "filled_inputs" not in mhbench.predict(fit(table), row, markers="keep")
    assert "filled_inputs" not in mhbench.predict(fit(table, markers="keep"), row)
    sweep = pd.DataFrame({"a": np.arange(1.0, 1200), "b": 500, "noise": 99})
    assert "filled_inputs" not in mhbench.predict(fit(table), sweep)


def test_a_model_of_format_1_reads_new_rows_as_it_did():
    columns = Column("a"), Column("soil", ("Clay", "clay"))
    old = stored(columns=columns, targets=("y",), header=("a", "soil", "y"))
    rows = pd.DataFrame({"a": [-999, 1, 2], "soil": ["Clay", "clay", "clay"]})
    assert match(rows, old, FileOptions()).x.tolist() == [[-999, 0], [1, 1], [2, 1]]
    fields = {"time": "time", "lags": 1, "step": 375 * 86_400.0, "header": ("time", "y")}
    old = stored(columns=(Column("y", lag=0),), targets=("y",), **fields)
    rows = pd.DataFrame({"time": 20_000 + 375 * np.array([0, 1, 3, 4]), "y": [1.0, 2, 3, 4]})
    assert match(rows, old, FileOptions()).usable.tolist() == [False, True, False, True]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("a,b,=sign\n1.5,-5%,+\n-,2,-x\n,3,@\n2,-1 000,-\n", ""),
        ("a;b;=sign\n1,234;2,5;+\n2,345;1.000;@\n", ""),
        ("a;b;=sign\n1,234;2;+\n", "--decimal comma"),
        ("1.5,2,+\n2.5,3,@\n", ""),
        ("a,1.5,2.5\nb,2,3\n=sign,+,@\n", "--transpose"),
        ("mix,a,b,=sign\nMin,1,,+\nnone yet,,,\nAverage,300,,@\n", ""),
    ],
)
def test_an_output_reads_back_the_same(here, table, fit, cli, save, suffix, text, options):
    table["noise"] = ["+", "-x", "@", "-"] * 20
    fit(table.rename(columns={"noise": "=sign"}))
    outputs = []
    for n, file in enumerate([f"{save(text).name} {options}", f"0.{suffix}", f"1.{suffix}"]):
        assert cli(f"predict m.model {file} --out {n}.{suffix}")[0] == 0
        read = pd.read_csv if suffix == "csv" else partial(pd.read_excel, engine="openpyxl")
        outputs.append(read(f"{n}.{suffix}"))
    for again in outputs[1:]:
        pd.testing.assert_frame_equal(again[list(outputs[0])], outputs[0])


def test_an_input_named_prediction_is_left_alone(table, fit):
    table = table.rename(columns={"a": "prediction"})
    once = mhbench.predict(model := fit(table), table)
    assert mhbench.predict(model, once)["prediction (model)"].equals(once["prediction (model)"])


@pytest.mark.parametrize("frequency", ["YS", "ME", "400D"])
def test_a_forecast_past_the_year_9999(fit, frequency):
    frame = pd.DataFrame({"date": pd.date_range("1990", periods=30, freq=frequency)})
    frame["y"] = np.sin(range(30))
    with pytest.raises(UserError, match="9999"):
        mhbench.predict(fit(frame, lags=2), frame, steps=100_000)
