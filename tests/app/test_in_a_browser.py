"""The main jobs, clicked through as a user would."""

import re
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
    expect(page.locator("[data-role=command]")).to_contain_text('--sheet "正式 试验"')
    page.get_by_role("checkbox", name="目标: 强度(MPa)").click()
    expect(page.get_by_text("90行，3个输入变量，目标变量为强度(MPa)")).to_be_visible()
    page.get_by_role("checkbox", name=f"输入: {HOSTILE}").press("Space")
    expect(page.get_by_text("90行，2个输入变量")).to_be_visible()
    for name in "GA", "SSA":
        page.get_by_role("checkbox", name=name, exact=True).click()

    page.get_by_text("更多设置").click()
    page.locator("input[data-setting=runs]").fill("0")
    beside = page.locator(".nicegui-column", has=page.locator("input[data-setting=runs]")).last
    expect(beside.get_by_role("alert")).to_contain_text("“运行次数”")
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
        saved(page, "预测结果（Excel）", app.folder / "p.xlsx"), engine="openpyxl"
    )
    assert predicted["预测值"][0] == pytest.approx(31.5, abs=2)
    assert (predicted["下限"] < predicted["预测值"]).all()
    assert predicted["超出训练范围的输入"].fillna("").tolist() == ["", "水泥"]
    with chdir(app.folder):
        assert main(shlex.split(page.locator("[data-role=command]").inner_text())[1:]) == 0
    assert pd.read_excel(app.folder / "新-预测结果.xlsx", engine="openpyxl").equals(predicted)


def pick(page, label, option):
    page.locator(".q-select", has=page.get_by_label(label, exact=True)).last.click()
    page.get_by_role("option", name=option).first.click()
    page.keyboard.press("Escape")
    expect(page.get_by_role("option")).to_have_count(0)


def start(page, dataset, **settings):
    pick(page, "Or pick a bundled dataset", dataset)
    page.get_by_text("More settings").click()
    fill(page, **settings)
    page.get_by_role("button", name="Start").click()


def stored_runs(folder):
    with closing(sqlite3.connect(folder / "study.sqlite")) as store:
        return set(store.execute("SELECT cell, run, checksum FROM runs"))


def test_a_study_outlives_its_tab_and_resumes_after_a_cancel(app, browse, held):
    first, folder = browse(), app.folder / "results/yacht"
    start(first, "yacht", runs=12, budget=1500)
    expect(first.get_by_role("status")).to_contain_text("The rest will take")
    with held():
        expect(first.locator("canvas")).to_be_visible()
        first.close()

        second = browse(path="en/compare")
        expect(second.get_by_role("link", name="yacht is running")).to_be_visible()
        pick(second, "Or pick a bundled dataset", "concrete")
        second.get_by_role("button", name="Start").click()
        expect(second.get_by_text("is still running")).to_be_visible()
        second.get_by_role("link", name="Earlier studies").click()
        second.get_by_role("link", name="yacht", exact=True).click()
        ready(second).get_by_role("button", name="Cancel").click()
        expect(second.get_by_role("status")).to_contain_text("The study stopped after")
    before = stored_runs(folder)
    assert 0 < len(before) < 84

    second.get_by_role("button", name="Continue").click()
    expect(second.get_by_role("status")).to_contain_text(f"{len(before)} of them were kept")
    expect(second.get_by_role("status")).to_have_text("The study is finished.")
    after = stored_runs(folder)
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
    fill(page, steps=5, runs=2, budget=30, hidden=10, interval=0.8)
    expect(page.get_by_text("With 2 runs, the test cannot tell")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    page.get_by_role("button", name="Keep and use it").click(timeout=120_000)
    expect(page.get_by_role("img", name="The forecast after")).to_be_visible()
    expect(page.locator("input[data-setting=steps]")).to_have_value("5")
    fill(page, steps=12)
    ahead = pd.read_csv(saved(page, "Predictions (CSV)", app.folder / "ahead.csv"))
    assert (len(ahead), ahead.iloc[0, 0][:10]) == (12, "2016-01-01")
    assert set(ahead.interval_level) == {0.8}
    assert saved(page, "Figure (PDF)", app.folder / "f.pdf").read_bytes().startswith(b"%PDF")


def test_a_files_settings_leave_with_it(app, browse, table):
    page, cases = browse(), Path(__file__).parents[1] / "data/cases"
    command, drop = page.locator("[data-role=command]"), page.locator("input[type=file]").first
    table.to_csv(first := app.folder / "first.csv", index=False)
    drop.set_input_files(first)
    page.get_by_role("radio", name="A series to forecast").click()
    fill(page, lags=3)
    page.locator("input[data-setting=lags]").fill("")
    expect(command).to_contain_text("--lags auto")
    page.get_by_text("If the file is read wrongly").click()
    fill(page, range="A1:D60")

    drop.set_input_files(cases / "equal_train_test.mat")
    expect(page.get_by_text("first.csv is still in use")).to_be_visible()
    page.get_by_role("button", name="Sheet: x,y and Test rows: xt,yt").click()
    expect(command).to_contain_text('.mat --sheet "x,y" --test ')
    expect(command).not_to_contain_text("--lags")
    expect(page.locator("[data-role=lapsed]")).to_contain_text("“Cells: A1:D60” no longer applies")
    expect(page.get_by_label("Variables of the test rows")).to_have_value("xt,yt")


def test_a_record_without_a_time_is_asked_about_before_it_runs(app, browse, table):
    page, walks = browse(), np.random.default_rng(0).normal(size=(300, 4)).cumsum(axis=0)
    command, drop = page.locator("[data-role=command]"), page.locator("input[type=file]").first
    pd.DataFrame(walks, columns=[*"abcy"]).to_csv(app.folder / "walks.csv", index=False)
    drop.set_input_files(app.folder / "walks.csv")
    expect(page.get_by_text("The rows follow one another")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("alert").filter(has_text="First say").last).to_be_visible()
    page.get_by_role("radio", name="No, they are independent").click()
    expect(command).to_contain_text("--split random")
    page.get_by_role("radio", name="Yes, oldest first").click()
    expect(command).to_contain_text("--split ordered")

    table.to_csv(app.folder / "plain.csv", index=False)
    drop.set_input_files(app.folder / "plain.csv")
    expect(command).to_contain_text("plain.csv --out")
    expect(page.get_by_text("Are the rows in time order?")).to_be_hidden()


def ready(page):
    page.wait_for_function("window.did_handshake")
    return page


def test_clicks_on_columns_mean_what_they_show_in_each_tab(app, browse, table):
    page, file = browse(), app.folder / "mix.csv"
    command, drop = page.locator("[data-role=command]"), page.locator("input[type=file]").first
    table.insert(0, "No.", range(1, 81))
    table.to_csv(file, index=False)
    drop.set_input_files(file)
    page.get_by_label("Name", exact=True).fill("mine")
    expect(command).to_contain_text("mix.csv --out results/mine")

    def box(name):
        return page.get_by_role("checkbox", name=name, exact=True)

    for name, line in [
        ("input: No.", '--inputs "No.,a,b,noise"'),
        ("input: No.", "mix.csv --out"),
        ("target: a", "--target a --out"),
        ("target: y", "--target y --out"),
    ]:
        box(name).click()
        expect(command).to_contain_text(line)
    expect(page.get_by_text("80 rows, 3 inputs")).to_be_visible()
    box("Several targets").click()
    box("target: a").click()
    box("target: b").click()
    expect(command).to_contain_text('--target "a,b" --out')

    other = browse(path=page.url.removeprefix(app.address))
    pick(other, "Or pick a bundled dataset", "yacht")
    expect(other.locator("[data-role=command]")).to_contain_text("compare yacht --out")
    expect(other.get_by_role("checkbox", name="Several targets")).not_to_be_checked()

    (app.folder / "bad.xlsx").write_bytes(b"PK\x03\x04 and no more")
    drop.set_input_files(app.folder / "bad.xlsx")
    expect(page.get_by_text("mix.csv is still in use")).to_be_visible()
    page.reload()
    expect(command).to_contain_text('mix.csv --target "a,b" --out results/mine')
    stays = """() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["1"], "a.csv"));
        const event = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
        return !document.querySelector("header").dispatchEvent(event);
    }"""
    assert page.evaluate(stays)


def test_a_study_is_changed_only_as_it_says(app, browse, held):
    page, folder = browse(), app.folder / "results/my study"
    status, differences = page.get_by_role("status"), page.locator("[data-role=differences]")
    page.get_by_role("radio", name="Test functions and design problems").click()
    pick(page, "Functions", "spring")
    page.get_by_text("More settings").click()
    fill(page, runs=2, budget=60, jobs=1)
    page.get_by_role("button", name="Start").click()
    with held():
        page.wait_for_url("**/study?*")
        ready(page).get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("button", name="Continue")).to_be_visible()
    (app.folder / "results/spring").rename(folder)
    page.get_by_role("link", name="Earlier studies").click()
    page.get_by_role("link", name="my study").click()
    ready(page).get_by_role("button", name="Continue").click()
    expect(status).to_have_text("The study is finished.")
    assert [each.name for each in folder.parent.iterdir()] == ["my study"]

    (folder / "paper.docx").rename(app.folder / "paper.docx")
    page.get_by_role("button", name="Manuscript (Word)").click()
    expect(page.get_by_text("paper.docx is no longer in")).to_be_visible()

    page.get_by_role("link", name="Change its settings").click()
    ready(page).get_by_text("More settings").click()
    fill(page, seed=7)
    expect(differences).to_contain_text("Random seed: 0 → 7")
    page.go_back()
    page.get_by_role("link", name="Change its settings").click()
    ready(page).get_by_role("checkbox", name="GWO").click()
    expect(differences).to_have_text(re.compile(r"my study:\s*• Added: GWO$"))
    page.get_by_role("button", name="Start").click()
    with held():
        page.wait_for_url("**/study?*")
        ready(page).get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("The earlier study's report")).to_be_visible()
    page.get_by_role("link", name="Change its settings").click()
    ready(page).get_by_role("checkbox", name="HHO").click()
    expect(differences).to_have_text(re.compile(r"my study:\s*• Added: HHO$"))
    expect(page.locator("[data-role=methods]")).to_contain_text("GWO, HHO")

    page.get_by_role("link", name="Compare", exact=True).click()
    pick(ready(page), "Or pick a bundled dataset", "yacht")
    page.get_by_label("Name", exact=True).fill("my study")
    expect(page.get_by_role("checkbox", name="Replace the study my study")).not_to_be_checked()
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text("Tick “Replace the study my study”")).to_be_visible()


def english_or_flags(page):
    """In what can be read, but for the commands to copy."""
    text = page.locator("body").inner_text()
    for code in page.locator(".code").all_inner_texts():
        text = text.replace(code, "")
    prose = re.sub(r"mhbench run \S+|可选：.*?。", "", text)
    return re.findall(r"--\w+|\b[A-Za-z]+,? [a-z]+,? [a-z]+\b", prose)


def test_every_screen_and_error_is_chinese_and_has_no_flag(app, browse, held, table):
    page = browse("zh-CN")
    drop, command = page.locator("input[type=file]").first, page.locator("[data-role=command]")

    def says(text):
        expect(page.get_by_text(text).first).to_be_visible()
        assert english_or_flags(page) == []

    says("选择数据")
    table = table.set_axis(["甲", "乙", "丙", "降雨量(mm)"], axis="columns")
    second = table[:40].set_axis([*"子丑寅卯"], axis="columns")
    for name, content, said in [
        ("空.csv", "", "空.csv："),
        ("坏.xlsx", "PK\x03\x04", "坏.xlsx："),
        ("两表.csv", table.to_csv(index=False) + "\n" + second.to_csv(index=False), "另一张表"),
    ]:
        (app.folder / name).write_bytes(content.encode())
        drop.set_input_files(app.folder / name)
        says(said)
    page.get_by_role("button", name="单元格区域：A1:D81").click()
    says("仅读取区域 A1:D81")
    for text in "更多设置", "文件读取有误时的设置", "时间序列：预测未来", "添加方法":
        page.get_by_text(text, exact=True).click()
    pick(page, "序列分解", "VMD")
    says("VMD-WOA-ELM")
    typed = page.locator("input[type=text][data-setting]:visible:not([data-setting=name])").all()
    keys = [each.get_attribute("data-setting") for each in typed]
    typed = [page.locator(f"input[data-setting={key}]") for key in keys]
    assert len(typed) >= 25
    before = [each.input_value() for each in typed]
    for each in reversed(typed):  # The first fields are of the file, and hide others.
        each.fill("-错")
    says("“显著性水平”不能")
    for each, text in zip(typed, before, strict=True):
        each.fill(text)
    page.get_by_text("表格：预测数值").click()
    says("用于分解数值序列")
    page.get_by_role("button", name="移除").click()
    for name in "SSA", "PSO", "GA":
        page.get_by_role("checkbox", name=name, exact=True).click()
    fill(page, runs=2, budget=30, hidden=5)
    says("共8次运行")
    page.get_by_role("button", name="开始").click()
    with held():
        says("关闭本标签页不会中断实验")
    says("实验已完成。")
    study = page.url
    page.get_by_role("button", name="保存并使用").click()
    says("该模型根据")
    book = app.folder / "新.xlsx"
    with pd.ExcelWriter(book) as writer:
        second.to_excel(writer, sheet_name="其他", index=False)
        table[:7].to_excel(writer, sheet_name="待预测", index=False)
    ready(page).locator("input[type=file]").set_input_files(book)
    says("新.xlsx：")
    pick(page, "工作表", "待预测")
    says("共7行")
    page.reload()
    says("共7行")
    expect(command).to_contain_text("--sheet 待预测")
    for path, said in [
        (study.removeprefix(app.address), "woa：WOA-ELM，预测降雨量(mm)。测试集RMSE"),
        ("zh/studies", "已完成"),
        ("zh/predict?name=无", "模型无不存在"),
        ("zh/study?name=无", "没有名为"),
        ("zh/compare?name=无", "没有名为"),
    ]:
        page.goto(app.address + path)
        says(said)


def test_a_deep_network_from_the_list_of_models_to_its_ladder(app, browse, table):
    pytest.importorskip("torch")
    table.to_csv(app.folder / "data.csv", index=False)
    page = browse()
    page.locator("input[type=file]").first.set_input_files(app.folder / "data.csv")
    for name in "WOA", "PSO", "GA":
        page.get_by_role("checkbox", name=name, exact=True).click()
    page.get_by_label("The model that they tune").click()
    page.get_by_role("option", name="CNN-LSTM", exact=True).click()
    page.get_by_text("More settings").click()
    page.get_by_role("checkbox", name="Ablation").click()
    expect(page.get_by_text("60 runs")).to_be_visible()
    fill(page, runs=2, budget=2, epochs=2)
    page.get_by_role("button", name="Start").press("Enter")
    expect(
        page.frame_locator("iframe").get_by_text("The network and its training").last
    ).to_be_attached()
    (ladder,) = app.folder.glob("results/*/tables/ladder-*.csv")
    assert pd.read_csv(ladder).Method.tolist() == ["LSTM", "CNN-LSTM", "SSA-CNN-LSTM"]


def test_a_kept_model_to_a_front(app, browse, table):
    with chdir(app.folder):
        table.assign(kind=["p", "q"] * 40).to_csv("data.csv", index=False)
        study = "compare data.csv --target y --methods linear --runs 1 --figures none"
        assert main(study.split()) == 0
        assert (
            main(shlex.split("fit results/data --method linear --out results/data/models/m.model"))
            == 0
        )
    page = browse(path="en/design")
    page.get_by_role("button", name="Add an objective").click()
    page.locator("[data-role=objective]").nth(1).get_by_label("Target or formula").fill(
        "cost=2*a+b"
    )
    page.get_by_label("Weight").nth(1).fill("3")
    page.get_by_label("Or fixed at").nth(2).fill("2")
    page.get_by_label("Highest").first.fill("4")
    page.get_by_text("More settings").click()
    for key, value in ("runs", "2"), ("budget", "300"):
        page.locator(f"input[data-setting={key}]").fill(value)
    page.get_by_label("Rules").fill("a + c <= 7")
    page.wait_for_timeout(600)  # The fields of settings send their text after a pause.
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_text("'c' is no input")).to_be_visible()
    page.get_by_label("Rules").fill("a + b <= 7\ny >= 300")
    page.get_by_role("button", name="Search").click()
    expect(
        page.frame_locator("iframe").get_by_text("0.25 for y and 0.75 for cost").first
    ).to_be_visible()
    designs = pd.read_csv(saved(page, "Designs (CSV)", app.folder / "d.csv"))
    assert set(designs.noise) == {2} and designs.a.max() <= 4 and designs.y.min() >= 300 - 1e-9
    with chdir(app.folder):
        line = shlex.split(page.locator("[data-role=command]").inner_text())
        assert main([*line[1:], "--out", "typed"]) == 0
    assert designs.equals(pd.read_csv(app.folder / "typed/designs.csv"))
