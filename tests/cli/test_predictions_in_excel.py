"""A workbook of predictions has the widths, formats and types that Excel needs."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd


def sheet_of(cli, fit, predict):
    assert cli(f"fit {fit} --method linear --runs 1 --out m")[0] == 0
    assert cli(f"predict m {predict} --out p.xlsx")[0] == 0
    return openpyxl.load_workbook("p.xlsx").active


def test_dates_and_numeric_classes_come_back_as_such(here, cli, table):
    table = table.assign(y=np.where(table.y > table.y.median(), 2, 1))
    table.to_csv("classes.csv", index=False)
    days = ["2024/1/5 8:30", "1890/3/1 0:00", "2024/2/15 0:00", "later"]
    table[:4].assign(取样时间及日期说明文字栏=days, code="007").to_csv("new.csv", index=False)
    sheet = sheet_of(cli, "classes.csv --kind classification", "new.csv")
    columns = {head.value: cells for head, *cells in sheet.columns}
    dates = columns["取样时间及日期说明文字栏"]
    expected = [datetime(2024, 1, 5, 8, 30), "1890-03-01", datetime(2024, 2, 15), "later"]
    assert [cell.value for cell in dates] == expected
    assert dates[0].number_format == "yyyy-mm-dd hh:mm"
    assert sheet.column_dimensions[dates[0].column_letter].width > 24
    assert {cell.value for cell in columns["prediction"]} <= {1, 2}
    assert columns["code"][0].value == "007"


def test_a_forecast_has_room_for_its_dates_and_headings_and_states_its_level(here, cli, table):
    days = pd.date_range("2020-01-01", periods=80)
    table[["y"]].assign(t=days)[["t", "y"]].to_csv("series.csv", index=False)
    sheet = sheet_of(cli, "series.csv --lags 2", "series.csv --steps 3 --interval 0.8")
    assert (sheet["A2"].value, sheet["A2"].number_format) == (datetime(2020, 3, 21), "yyyy-mm-dd")
    widths = {head.value: sheet.column_dimensions[head.column_letter].width for head in sheet[1]}
    assert widths["t"] > 10
    assert all(width > len(name) for name, width in widths.items())
    assert sheet.cell(2, [*widths].index("interval_level") + 1).value == 0.8
