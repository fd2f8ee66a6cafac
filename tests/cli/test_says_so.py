"""What a command says of itself: its exit status, its names and its advice."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from mhbench.files import Owned
from mhbench.models.trees import libraries

STORED = Path(__file__).parents[1] / "stored" / "format-2-decomposed"
QUICK = "--runs 1 --figures none --explain none --jobs 1 --out out"


@pytest.mark.parametrize(
    ("command", "file"),
    [
        (f"compare data.csv --methods elm {QUICK}", "report.html"),
        ("stats data.csv --figures none --out out", "tables.xlsx"),
    ],
)
def test_a_file_that_could_not_be_written_gives_status_1(here, cli, monkeypatch, command, file):
    def write(self, name, content, real=Owned.write):
        if name == file:
            raise PermissionError
        real(self, name, content)

    monkeypatch.setattr(Owned, "write", write)
    status, _, error = cli(command)
    assert (status, "Could not write" in error) == (1, True)


def test_both_prefixes_run_the_improved_form_under_its_name(here, cli):
    methods = "--methods ceemdan-linear,iceemdan-kelm --lags 2 --window 12 --trials 1"
    assert cli(f"compare data.csv {methods} {QUICK}")[0] == 0
    labels = pd.read_csv("out/tables/test-data.csv").Method.tolist()
    assert labels[:2] == ["ICEEMDAN-Linear", "ICEEMDAN-KELM"]
    assert "Colominas, M. A. and Schlotthauer" in Path("out/paper.bib").read_text("utf-8")


def test_an_earlier_study_is_reported_under_that_name_too(here, cli):
    shutil.copytree(STORED, "old", ignore=shutil.ignore_patterns("*.csv"))
    assert cli("report old --figures none --explain none")[0] == 0
    paper = Path("old/paper.tex").read_text("utf-8")
    assert paper.count("CEEMDAN") == paper.count("ICEEMDAN") > 3
    assert "Flandrin" not in Path("old/paper.bib").read_text("utf-8")


@pytest.mark.parametrize("name", ["xgboost", "lightgbm"])
def test_a_missing_openmp_library_gets_its_install_command(here, cli, monkeypatch, name):
    def fail(_):
        raise OSError("dlopen(lib.dylib, 0x0006): Library not loaded: @rpath/libomp.dylib")

    monkeypatch.setattr(libraries, "find_spec", lambda _: True)
    monkeypatch.setattr(libraries, "import_module", fail)
    status, _, error = cli(f"compare data.csv --methods {name} {QUICK}")
    assert (status, "brew install libomp" in " ".join(error.split())) == (2, True)


@pytest.mark.parametrize("line", ["class 鲸鱼: pass", '"""鲸鱼"""'])
def test_code_that_was_saved_as_gbk_is_told_to_be_utf8(here, cli, line):
    (here / "mine.py").write_text(line, "gbk")
    assert "mine.py is not UTF-8 text" in cli("check mine.py:X")[2]
