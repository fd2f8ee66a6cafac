"""The main jobs, clicked through as a user would."""

import shlex
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import psutil
import pytest
from openpyxl import Workbook

from mhbench.cli import main

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow
HOSTILE = "<img src=x onerror=alert(1)>"


def untidy_workbook(path):
    """A cover, a small sheet, and one with a title, a counter, a blank cell and a total."""
    book, rng = Workbook(), np.random.default_rng(0)
    book.active.title = "说明"
    book.active.append(["混凝土试验数据"])
    for title, count in ("预试验", 12), ("正式 试验", 90):
        sheet = book.create_sheet(title)
        for row in ["2024年抗压试验"], [], ["序号", "水泥", "强度(MPa)", "水灰比", HOSTILE]:
            sheet.append(row)
        for number, (a, b, c) in enumerate(rng.uniform(1, 2, (count, 3)).round(3).tolist(), 1):
            sheet.append([number, a, round(30 * a / b + c, 2), b, None if number == 5 else c])
        sheet.append(["合计", None, 1e4])
    book.save(path)
    return path


def fill(page, **settings):
    for key, value in settings.items():
        page.locator(f"input[data-setting={key}]").fill(str(value))
        expect(page.locator("[data-role=command]")).to_contain_text(f"--{key} {value}")


def saved(page, name, path):
    with page.expect_download() as download:
        page.get_by_text(name, exact=True).click()
    download.value.save_as(path)
    return path


def numbers(folder):
    return pd.read_csv(folder / "runs.csv").drop(columns="seconds")


def test_an_untidy_chinese_workbook_to_its_report_and_predictions(app, browse):
    page = browse("zh-CN")
    page.locator("input[type=file]").first.set_input_files(
        untidy_workbook(app.folder / "试验 数据.xlsx")
    )
    page.get_by_label("工作表", exact=True).click()
    page.get_by_role("option", name="正式 试验").click()
    expect(page.locator("[data-role=command]")).to_contain_text("--sheet 3")
    page.get_by_role("checkbox", name="目标: 强度(MPa)").click()
    expect(page.get_by_text("90行，3个输入变量，目标变量为强度(MPa)")).to_be_visible()
    page.get_by_role("checkbox", name=f"输入: {HOSTILE}").press("Space")
    expect(page.get_by_text("90行，2个输入变量")).to_be_visible()
    for name in "GA", "SSA":
        page.get_by_role("checkbox", name=name, exact=True).click()

    page.get_by_text("更多设置").click()
    page.locator("input[data-setting=runs]").fill("0")
    beside = page.locator(".nicegui-column", has=page.locator("input[data-setting=runs]")).last
    expect(beside.get_by_role("alert")).to_contain_text("--runs cannot be '0'")
    fill(page, runs=3, budget=60)
    page.reload()
    expect(page.get_by_text("共15次运行")).to_be_visible()
    command, file = (
        page.locator(f"[data-role={role}]").inner_text() for role in ("command", "study-file")
    )
    page.get_by_role("button", name="开始").press("Enter")
    expect(page.get_by_text("实验已完成。")).to_be_visible()
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("试验_数据上的对比实验")

    folder = app.folder / "results/试验_数据"
    for name, stored in ("论文稿（Word）", "paper.docx"), ("表格（Excel）", "tables.xlsx"):
        assert saved(page, name, app.folder / stored).read_bytes() == (folder / stored).read_bytes()
    assert (
        "试验_数据/runs.csv"
        in ZipFile(saved(page, "全部文件（zip）", app.folder / "all.zip")).namelist()
    )
    with chdir(app.folder):
        (app.folder / "mine.toml").write_text(file, encoding="utf-8")
        assert main([*shlex.split(command)[1:-2], "--out", "typed", "--figures", "none"]) == 0
        assert main(["run", "mine.toml", "--out", "filed", "--figures", "none"]) == 0
    assert numbers(folder).equals(numbers(app.folder / "typed"))
    assert numbers(folder).equals(numbers(app.folder / "filed"))

    page.get_by_role("button", name="保存并使用").click()
    expect(page.get_by_text("该模型根据水泥, 水灰比预测强度(MPa)。")).to_be_visible()
    page.wait_for_function("window.did_handshake")
    rows = app.folder / "新.csv"
    rows.write_bytes("水泥\n1.5\n1.2\n".encode("gbk"))
    page.locator("input[type=file]").set_input_files(rows)
    expect(page.get_by_role("alert").first).to_contain_text("水灰比")
    rows.write_bytes("水泥,水灰比\n1.5,1.5\n9,1.2\n".encode("gbk"))
    page.locator("input[type=file]").set_input_files(rows)
    predicted = pd.read_excel(
        saved(page, "预测结果（Excel）", app.folder / "p.xlsx"), engine="calamine"
    )
    assert predicted.prediction[0] == pytest.approx(31.5, abs=2)
    assert (predicted.lower < predicted.prediction).all()
    assert predicted.outside_training_range.fillna("").tolist() == ["", "水泥"]
    with chdir(app.folder):
        assert main(shlex.split(page.locator("[data-role=command]").inner_text())[1:]) == 0
    assert pd.read_excel(app.folder / "新-predicted.xlsx", engine="calamine").equals(predicted)


def start(page, dataset, **settings):
    page.get_by_label("Or pick a bundled dataset").click()
    page.get_by_role("option", name=dataset).click()
    page.get_by_text("More settings").click()
    fill(page, **settings)
    page.get_by_role("button", name="Start").click()


def stored_runs(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as store:
        return set(store.execute("SELECT cell, run, checksum FROM runs"))


def test_a_study_outlives_its_tab_and_resumes_after_a_cancel(app, browse):
    first = browse()
    start(first, "yacht", runs=12, budget=1500)
    expect(first.get_by_role("status")).to_contain_text("The rest will take")
    expect(first.locator("canvas")).to_be_visible()
    first.close()

    second = browse(path="en/compare")
    second.get_by_role("button", name="Start").click()
    expect(second.get_by_text("is still running")).to_be_visible()
    second.get_by_role("link", name="Earlier studies").click()
    second.get_by_role("link", name="yacht").click()
    second.wait_for_function("window.did_handshake")
    second.get_by_role("button", name="Cancel").click()
    expect(second.get_by_role("status")).to_contain_text("The study stopped after")
    before = stored_runs(app.folder / "results/yacht")
    assert 0 < len(before) < 84

    second.get_by_role("button", name="Continue").click()
    expect(second.get_by_role("status")).to_contain_text(f"{len(before)} of them were kept")
    expect(second.get_by_role("status")).to_have_text("The study is finished.")
    after = stored_runs(app.folder / "results/yacht")
    assert len(after) == 84
    assert before < after


@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_stopping_the_app_leaves_no_worker(app, browse, ending):
    page = browse()
    start(page, "concrete", runs=500, budget=300)
    expect(page.get_by_role("status")).to_contain_text("The rest will take")
    page.close()
    family = app.process.children(recursive=True)
    assert len(family) >= 3
    getattr(app.process, ending)()
    _, alive = psutil.wait_procs(family, timeout=10)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_series_is_forecast_ahead_with_its_figure(app, browse):
    page = browse()
    page.get_by_label("Or pick a bundled dataset").click()
    page.get_by_role("option", name="seattle_weather").click()
    expect(page.get_by_role("radio", name="A series to forecast")).to_be_checked()
    page.get_by_text("More settings").click()
    fill(page, runs=2, budget=30, hidden=10)
    expect(page.get_by_text("With 2 runs, the test cannot tell")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Keep and use it").click(timeout=120_000)
    expect(page.get_by_role("img", name="The forecast after")).to_be_visible()
    ahead = pd.read_csv(saved(page, "Predictions (CSV)", app.folder / "ahead.csv"))
    assert (len(ahead), ahead.iloc[0, 0][:10]) == (12, "2016-01-01")
    assert saved(page, "Figure (PDF)", app.folder / "f.pdf").read_bytes().startswith(b"%PDF")


def test_a_files_settings_leave_with_it_and_come_back(app, browse, table):
    page, cases = browse(), Path(__file__).parents[1] / "data/cases"
    command, drop = page.locator("[data-role=command]"), page.locator("input[type=file]").first
    table.to_csv(first := app.folder / "first.csv", index=False)
    drop.set_input_files(first)
    page.get_by_role("radio", name="A series to forecast").click()
    fill(page, lags=3)
    page.locator("input[data-setting=lags]").fill("")
    expect(command).to_contain_text("--lags 6")
    page.get_by_text("If the file is read wrongly").click()
    fill(page, range="A1:D60")

    drop.set_input_files(cases / "equal_train_test.mat")
    expect(page.get_by_role("alert").filter(has_text="--sheet").first).to_be_visible()
    page.get_by_label("Variables to use").fill("x,y")
    page.get_by_label("Variables of the test rows").fill("xt,yt")
    expect(command).to_contain_text(".mat --sheet x,y --test ")
    expect(command).not_to_contain_text("--lags")

    drop.set_input_files(first)
    expect(command).to_contain_text("first.csv --range A1:D60 --lags 6 --out")


def test_a_record_without_a_time_is_asked_about_before_it_runs(app, browse, table):
    page, walks = browse(), np.random.default_rng(0).normal(size=(300, 4)).cumsum(axis=0)
    command, drop = page.locator("[data-role=command]"), page.locator("input[type=file]").first
    pd.DataFrame(walks, columns=[*"abcy"]).to_csv(app.folder / "walks.csv", index=False)
    drop.set_input_files(app.folder / "walks.csv")
    expect(page.get_by_text("The rows follow one another")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert").filter(has_text="First say")).to_be_visible()
    page.get_by_role("radio", name="No, they are independent").click()
    expect(command).to_contain_text("--split random")
    page.get_by_role("radio", name="Yes, oldest first").click()
    expect(command).to_contain_text("--split ordered")

    table.to_csv(app.folder / "plain.csv", index=False)
    drop.set_input_files(app.folder / "plain.csv")
    expect(command).to_contain_text("plain.csv --out")
    expect(page.get_by_text("Are the rows in time order?")).to_be_hidden()
