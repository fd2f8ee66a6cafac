"""mhbench replaces only what it wrote, and a report never passes for another study's."""

import re
import shutil
from pathlib import Path

import numpy as np
import psutil
import pytest
from scipy.io import savemat

import mhbench
from mhbench.files import LEDGER
from mhbench.report import build
from mhbench.study.events import RunFinished

STORED = Path(__file__).parents[1] / "stored" / "format-1"
SMALL = {"methods": "linear,elm", "runs": 2, "jobs": 1, "figures": "none"}
COMPARE = "compare data.csv --methods linear,elm --runs 2 --jobs 1 --out out --figures"
FIT = "fit data.csv --method linear --runs 2 --out m"


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def edit(path):
    with Path(path).open("ab") as file:
        file.write(b"\n# mine\n")


@pytest.fixture
def refused(cli):
    def check(line, message):
        before = contents()
        status, output, errors = cli(line)
        assert (status, output, errors.count("\n")) == (2, "", 1)
        assert message in errors
        assert contents() == before

    return check


@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("predict m data.csv --out p.csv", "p.csv"),
        ("predict m data.csv --out deep/p.xlsx", "deep/p.xlsx"),
        ("export m --out m.mat", "m.mat"),
        (FIT, "m"),
        (FIT, "m-importance.csv"),
        (FIT, "m-importance.svg"),
    ],
)
def test_an_output_is_replaced_until_it_is_edited(here, cli, refused, line, file):
    mhbench.fit("data.csv", "elm", out="m", runs=1)
    assert (cli(line)[0], cli(line)[0]) == (0, 0)
    edit(file)
    refused(line, "--overwrite")
    assert cli(f"{line} --overwrite")[0] == 0
    assert b"# mine" not in Path(file).read_bytes()


def test_files_that_only_look_like_ours_are_kept(here, cli, refused, table):
    mhbench.fit("data.csv", "elm", out="m", runs=1)
    table.assign(outside_training_range="", prediction=1).to_csv("p.csv", index=False)
    savemat("m.mat", {"script": "mine", "description": "mine"})
    np.savez("arrays.npz", header=np.arange(3))
    Path("m-importance.csv").write_text("input,my score\na,1\n")
    refused("predict m data.csv --out p.csv", "--overwrite")
    refused("export m --out m.mat", "--overwrite")
    refused("fit data.csv --out arrays.npz", "--overwrite")
    refused(FIT, "m-importance.csv")
    with pytest.raises(mhbench.UserError, match="overwrite=True"):
        mhbench.fit("data.csv", "linear", out="p.csv")
    mhbench.fit("data.csv", "linear", out="p.csv", overwrite=True)
    assert len(mhbench.predict("p.csv", "data.csv")) == 80


def test_an_input_is_never_replaced(here, cli, refused):
    mhbench.fit("data.csv", "elm", out="m", runs=1)
    assert cli("predict m data.csv --out p.csv")[0] == 0
    assert Path("p.csv").read_text().startswith("a,b,noise,y,")
    assert cli(f"{COMPARE} none")[0] == 0
    for line in (
        "predict m p.csv --out ./p.csv --overwrite",
        "export m --out m --overwrite",
        "fit data.csv --out data.csv --overwrite",
        "fit data.csv --test p.csv --out p.csv --overwrite",
        "fit out --method elm --out out/study.sqlite --overwrite",
        "compare out/exports/predictions-data.csv --target actual --methods elm --out out",
    ):
        refused(line, "this command's input")


@pytest.mark.parametrize("file", ["tables.docx", "tables/test-data.md", "runs.csv", "study.toml"])
def test_an_edited_result_stops_a_study_before_it_starts(here, cli, refused, file):
    assert cli(f"{COMPARE} none")[0] == 0
    edit(f"out/{file}")
    refused(f"{COMPARE} none --seed 1", "edited")
    if file != "study.toml":
        refused("report out", "edited")


def test_a_paper_of_the_users_stops_a_study_before_it_starts(here, cli, refused):
    cli(f"{COMPARE} none")
    Path("out/paper.docx").write_bytes(b"mine")
    ledger = Path("out", LEDGER)
    ledger.write_text(re.sub(".*paper.docx", "", ledger.read_text("utf-8")), "utf-8")
    refused(f"{COMPARE} none --seed 1", "paper.docx")


def test_an_edited_study_file_runs_in_its_folder_and_stays(here, cli, refused):
    assert cli(f"{COMPARE} none")[0] == 0
    file = Path("out/study.toml")
    mine = file.read_bytes().replace(b"runs = 2", b"runs = 3  # more")
    file.write_bytes(mine)
    assert len(mhbench.run(file, jobs=1)) == 6
    assert file.read_bytes() == mine
    refused("run out --runs 4", "Run it as it stands")


def test_the_users_files_in_a_results_folder_are_kept(here, cli, table):
    assert cli(f"{COMPARE} none")[0] == 0
    mine = ["figures/data_box.png", "figures/my_box.png", "tables/a.csv", "data/1/data.csv"]
    for name in mine:
        Path("out", name).parent.mkdir(parents=True, exist_ok=True)
        Path("out", name).write_text("mine")
    assert "data_box.png" in cli(f"{COMPARE} box")[2]
    assert "<img" not in Path("out/report.html").read_text("utf-8")
    with pytest.raises(mhbench.UserError, match="would be overwritten"):
        mhbench.compare(table, out="out", **SMALL)
    assert {Path("out", name).read_text() for name in mine} == {"mine"}


def test_files_that_no_ledger_lists_are_the_users_and_the_store_reports_elsewhere(
    here, cli, refused
):
    assert cli(f"{COMPARE} none")[0] == 0
    Path("out", LEDGER).unlink()
    refused("report out", "study.sqlite")
    Path("new").mkdir()
    shutil.copy("out/study.sqlite", "new")
    assert cli("report new")[0] == 0
    assert Path("new/runs.csv").read_bytes() == Path("out/runs.csv").read_bytes()


@pytest.mark.slow
def test_different_data_never_shares_a_default_folder(here, table):
    def folder_of(data):
        return Path(mhbench.compare(data, **SMALL).attrs["folder"]).name

    for home in "a", "b":
        Path(home).mkdir()
        table.to_csv(f"{home}/data.csv", index=False)
    table.to_excel("a/data.xlsx", index=False)
    table.to_csv("yacht.csv", index=False)
    given = ["a/data.csv", "b/data.csv", "a/data.xlsx", table, table[1:], "yacht", "yacht.csv"]
    expected = ["data", "data-2", "data-3", "data-4", "data-5", "yacht", "yacht-2"]
    assert list(map(folder_of, given)) == expected
    table[5:].to_csv("b/data.csv", index=False)
    shutil.rmtree("results/data")
    Path("results/data-5/.source").unlink()
    again = [here / "a/../b/data.csv", table.copy(), table[1:]]
    assert list(map(folder_of, again)) == ["data-2", "data-4", "data-5"]


def test_study_files_of_one_name_have_a_folder_each(here):
    for home in "a", "b":
        Path(home).mkdir()
        Path(home, "s.toml").write_text('datasets = ["../data.csv"]')
    files = "a/s.toml", "b/s.toml", "results/s-2", here / "b/s.toml"
    folders = [Path(mhbench.run(file, **SMALL).attrs["folder"]).name for file in files]
    assert folders == ["s", "s-2", "s-2", "s-2"]


def test_one_figure_is_redrawn_and_the_others_stay(here, cli):
    def captions():
        return re.findall('<img alt="(.*?)"', Path("out/report.html").read_text("utf-8"))

    assert cli(f"{COMPARE} box,time")[0] == 0
    edit("out/figures/data_time.svg")
    before, (box, time) = contents("out/figures"), captions()
    status, _, errors = cli("report out --figures sweep")
    assert (status, "'sweep' does not apply" in errors, "--hidden" in errors) == (1, True, True)
    assert (contents("out/figures"), captions()) == (before, [box, time])
    status, output, _ = cli("report out --figures box --lang zh")
    assert (status, "未重新绘制的图" in output) == (0, True)
    after = contents("out/figures")
    assert {path.stem for path in before if after[path] != before[path]} == {"data_box"}
    assert [caption == old for caption, old in zip(captions(), (box, time), strict=True)] == [0, 1]


def test_every_figure_can_say_what_it_needs():
    assert all(each.needs.text(lang) for each in build.FIGURES.values() for lang in ("en", "zh"))


@pytest.mark.slow
def test_a_report_stands_aside_until_its_successor_is_complete(here, cli, monkeypatch):
    def interrupt(event):
        if not isinstance(event, RunFinished):
            return
        assert {path.name for path in Path("out").glob("[!.]*")} <= {
            "earlier-report",
            *("tables", "figures", "exports"),
            "study.toml",
            "study.sqlite",
            "study.sqlite-wal",
        }
        raise KeyboardInterrupt

    assert cli(f"{COMPARE} box")[0] == 0
    files = [*Path("out").glob("[!.s]*.*"), *Path("out").glob("[!.]*/*")]
    before = {path.relative_to("out"): path.read_bytes() for path in files}
    for seed in 1, 2:
        with pytest.raises(KeyboardInterrupt):
            mhbench.compare("data.csv", out="out", seed=seed, on_event=interrupt, **SMALL)
        assert [path for path in files if path.exists()] == []
    assert cli("report out --figures none")[0] in (0, 1)
    assert {name: Path("out/earlier-report", name).read_bytes() for name in before} == before
    Path("out/earlier-report/paper.tex").write_text("mine", encoding="utf-8")
    mhbench.compare("data.csv", out="out", seed=2, **SMALL)
    left = list(Path("out").glob("earlier*/**/*"))
    assert left == [Path("out/earlier-report/paper.tex")]


def test_no_file_stays_open_when_a_call_returns(here):
    def still_open():
        return [file.path for file in psutil.Process().open_files() if here.name in file.path]

    mhbench.compare("data.csv", out="out", **SMALL)
    mhbench.fit("out", "elm", out="m")
    assert still_open() == []
    with pytest.raises(mhbench.UserError) as held:  # its traceback keeps every local alive
        mhbench.fit("out", "elm", run=9, out="m")
    assert (still_open(), held.match("no finished run")) == ([], True)
