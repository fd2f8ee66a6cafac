import codecs
import csv
import io
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest

from mhbench.files import Owned
from mhbench.report import build
from mhbench.report.parts.cells import width
from mhbench.report.render.excel import frame_to_xlsx
from mhbench.report.render.text import frame_to_csv

NOISES = {"woa": 1, "random": 3, "elm": 6}
HOSTILE = ["=1+1", "<b>x</b>", "50%_a&b", "$x$", "../x", "..\\X", "[a]|*{#}~^", "@A1\x07", "λ-2"]


@pytest.fixture(scope="module")
def plain(on_data, tmp_path_factory):
    results, folder = on_data(NOISES), tmp_path_factory.mktemp("plain")
    return results, folder, build.write(results, folder)


@pytest.fixture(scope="module")
def hostile(on_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile") / "inside"
    fields = {name: {"label": name} for name in HOSTILE}
    results = on_data(dict.fromkeys(HOSTILE, 1), HOSTILE[:6], runs=2, fields=fields)
    build.write(results, folder)
    return folder


def files_of(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_csv_and_excel_hold_full_numbers(plain):
    results, folder, _ = plain
    expected = results.runs.groupby("method", sort=False).test_rmse.agg(["mean", "std"])
    sheet = pd.read_excel(folder / "tables.xlsx", "test-d", nrows=3, engine="openpyxl")
    for table in (pd.read_csv(folder / "tables/test-d.csv"), sheet):
        assert table[["RMSE", "RMSE SD"]].to_numpy() == pytest.approx(expected.to_numpy(), 1e-14)


def test_a_frame_keeps_its_types_in_csv_and_excel():
    day = pd.Timestamp("2024-03-01")
    frame = pd.DataFrame({"=a": ["=1+1", None], "b": [-1 / 3, np.nan], "c": [day, pd.NaT], "d": 2})
    assert frame_to_csv(frame).decode("ascii").splitlines() == [
        "'=a,b,c,d",
        f"'=1+1,{-1 / 3},2024-03-01,2",
        ",,,2",
    ]
    assert frame_to_csv(frame.assign(d="位移")).startswith(codecs.BOM_UTF8)
    sheet = openpyxl.load_workbook(io.BytesIO(frame_to_xlsx(frame)), data_only=True).active
    assert list(sheet.values)[1:] == [("=1+1", -1 / 3, day, 2), (None, None, None, 2)]


def test_the_best_is_bold_in_every_format(plain):
    _, folder, summary = plain
    best = summary.tables[0][1]["RMSE"][0]
    assert f"**{best}**" in (folder / "tables/test-d.md").read_text("utf-8")
    assert f"\\textbf{{{best[:6]}" in (folder / "tables/test-d.tex").read_text("utf-8")
    assert f'class="best">{best}<' in (folder / "report.html").read_text("utf-8")
    sheet = openpyxl.load_workbook(folder / "tables.xlsx")["test-d"]
    assert [sheet.cell(row, 2).font.b for row in (2, 3)] == [True, False]
    cells = (c for t in docx.Document(folder / "tables.docx").tables for c in t.rows[1].cells)
    assert next(cell for cell in cells if cell.text == best).paragraphs[0].runs[0].bold


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_terminal_tables_fit_100_columns(on_data, tmp_path, lang):
    noises = {f"方法{n} with a long name": 1 + n for n in range(7)}
    results = on_data(noises, "ab", runs=3, lang=lang, extra_metrics="nse,kge,rpd,bias,smape")
    tables = [table for _, table in build.write(results, tmp_path).tables]
    for table in tables:
        assert sum(max(map(width, [name, *table[name]])) + 2 for name in table) <= 100
    assert {"MAE", "MAPE (%)", "MSE", "RMSE", "R²", "KGE"} <= {c for t in tables for c in t}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_one_method_and_one_run_give_a_report(on_data, on_functions, tmp_path, lang):
    alone = on_data({"linear": 1}, runs=1, lang=lang)
    for results in (alone, on_functions({"f": {"woa": np.inf}}, runs=1, lang=lang)):
        assert results.methods[0].label in build.write(results, tmp_path).findings[0]
        assert "nan" not in (tmp_path / "report.html").read_text("utf-8").split("</style>")[1]


def test_names_never_leave_the_folder_or_share_a_file(hostile):
    assert [path.name for path in hostile.parent.iterdir()] == ["inside"]
    assert len({path.name.casefold() for path in hostile.glob("tables/test-*.csv")}) == 6


def test_names_are_no_formulas(hostile):
    for path in hostile.rglob("*.csv"):
        for row in csv.reader(path.read_text("utf-8-sig").splitlines()):
            assert not [cell for cell in row if cell.startswith(("=1", "@"))]
    book = openpyxl.load_workbook(hostile / "tables.xlsx")
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    assert book["settings"]["A2"].value == "=1+1"


def test_names_are_no_markup(hostile):
    for name in ("report.html", "tables/settings.md"):
        assert "<b>x" not in (hostile / name).read_text("utf-8")
    table = docx.Document(hostile / "tables.docx").tables[0]
    assert [row.cells[0].text for row in table.rows[1:7]] == HOSTILE[:6]


def compiled(folder, engine):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    assert engine in (folder / "all.tex").read_text("utf-8").splitlines()[0]
    command = [engine, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    log = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    assert b"Missing character" not in log
    text = subprocess.run(
        ["pdftotext", "all.pdf", "-"], cwd=folder, capture_output=True, check=True
    )
    return text.stdout.decode()


@pytest.mark.slow
def test_latex_compiles_with_hostile_names(hostile):
    text = compiled(hostile / "tables", "pdflatex")
    assert all(name in text for name in ("=1+1", "<b>x</b>", "$x$", "../x", "a&b"))


@pytest.mark.slow
def test_latex_compiles_in_chinese(on_data, tmp_path):
    build.write(on_data(NOISES, ["边坡位移"], lang="zh"), tmp_path)
    assert "边坡位移" in compiled(tmp_path / "tables", "xelatex")


def test_a_file_that_cannot_be_written_costs_nothing_else(plain, tmp_path):
    results, folder, _ = plain
    (tmp_path / "tables.xlsx").mkdir()  # refuses writing on every system, as an open file does
    assert build.write(results, tmp_path).skipped == [tmp_path / "tables.xlsx"]
    assert files_of(tmp_path) == files_of(folder) - {"tables.xlsx"}


def test_stale_files_go_and_the_users_own_stay(on_data, plain, tmp_path):
    results, fresh, _ = plain
    folder = tmp_path / "study"
    build.write(on_data(NOISES, ["old"], runs=2), folder)
    own = {"tables/mine.csv", "study.sqlite"}
    for name in (*own, "../outside.txt"):
        (folder / name).write_text("kept")
    for name in "../outside.txt", "tables/../study.sqlite":
        Owned(folder, "report").write(name, b"kept")
    build.write(results, folder)
    assert files_of(folder) == files_of(fresh) | own
    assert (tmp_path / "outside.txt").exists()


def test_a_report_reads_most_records_only_once_for_the_test(on_data, tmp_path):
    results, asked = on_data({"linear": 1, "elm": 2}, runs=150), []
    counting = replace(results, record=lambda *key: asked.append(key) or results.record(*key))
    build.write(counting, tmp_path)
    assert sum(times > 1 for times in Counter(asked).values()) <= 102


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_page_opens_offline_without_errors(on_data, tmp_path, lang):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    name = "<img src=x onerror=alert(1)>边坡"
    build.write(on_data(NOISES, [name, "b"], figures="convergence,box", lang=lang), tmp_path)
    problems, requests = [], []
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        page = browser.new_context(offline=True).new_page()
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, lambda found: problems.append(found))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        widths = page.eval_on_selector_all("img", "all => all.map(i => i.naturalWidth)")
        links = page.eval_on_selector_all(
            "a", "all => all.map(a => decodeURI(a.getAttribute('href')))"
        )
        assert name in page.inner_text("h1")
    assert not problems
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert len(widths) == 4
    assert all(widths)
    assert {link for link in links if link[0] != "#"} - files_of(tmp_path) == {"runs.csv"}
