import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest


def test_compare_leaves_a_results_folder_that_report_redraws(here, cli, table):
    table.to_excel("我的数据.xlsx", index=False)
    status, output, progress = cli(
        "compare 我的数据.xlsx --runs 3 --budget 60 --figures convergence"
    )
    assert status == 0
    assert "21/21 runs" in progress
    assert "\x1b" not in progress + output
    assert all(word in output for word in ("WOA-ELM", "±", "Wilcoxon", "results"))
    folder = Path("results/我的数据")
    runs = pd.read_csv(folder / "runs.csv")
    assert list(runs)[:7] == [
        "dataset",
        "method",
        "run",
        "evaluations",
        "fitness",
        "seconds",
        "train_mae",
    ]
    assert list(runs.method.unique()) == ["woa", "ssa", "pso", "ga", "random", "elm", "linear"]
    made = [
        "study.sqlite",
        "study.toml",
        "tables.xlsx",
        "tables.docx",
        "report.html",
        "figures/*.png",
    ]
    assert all(any(folder.glob(name)) for name in made)

    Path("我的数据.xlsx").unlink()
    (folder / "runs.csv").unlink()
    assert cli(f"report {folder.as_posix()} --lang zh")[0] == 0
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert 'lang="zh' in page
    assert "mhbench run study.toml --lang zh" in page
    assert pd.read_csv(folder / "runs.csv").equals(runs)


def test_a_locked_table_loses_no_study(here, cli):
    Path("out/tables.xlsx").mkdir(parents=True)  # as unwritable as a file that is open in Excel
    Path("out/study.sqlite").touch()
    status, _, errors = cli("compare data.csv --methods elm --runs 2 --figures none --out out")
    assert (status, len(pd.read_csv("out/runs.csv"))) == (1, 2)
    assert "tables.xlsx. Close it" in errors


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("compare concret", "'concrete'"),
        ("compare sphre", "'sphere'"),
        ("compare concrete --methods woa,sssa", "'ssa'"),
        ("compare concrete --budjet 5", "--budget"),
        ("compare concrete --runs many", "--runs cannot be 'many'"),
        ("compare concrete --clip off", "a valid number, or none"),
        ("compare concrete --reference gwo", "gwo"),
        ("compare concrete sphere", "a study each"),
        ("compare concrete --out data.csv", "is a file"),
        ("compare concrete --iterations 100", "--budget, in evaluations"),
        ("compare concrete --MaxIter 100", "--budget, in evaluations"),
        ("compare concrete --criterion mae", "Unknown option '--criterion'"),
        ("stats data.csv --explain woa", "Unknown option '--explain'"),
        ("compare concrete --methods woa ssa", "Join methods by commas"),
        ("compare sphere --methods woa+refine", "only optimizers"),
        ("fit data.csv --out results/", "is a folder"),
        ("compare", "Name a data file"),
        ("compair concrete", "compare"),
        ("run missing.toml", "no study file"),
        ("report .", "not a results folder"),
    ],
)
def test_a_mistake_exits_with_2_and_names_the_mend(here, cli, line, message):
    status, _, errors = cli(line)
    assert status == 2
    assert message in errors
    assert not Path("results").exists()


def test_a_setting_without_effect_is_named(here, cli):
    line = (
        "compare data.csv --methods elm --runs 1 --figures none --hidden 4 --bounds -5,5 --degree 3"
    )
    notices = [line for line in cli(line)[2].splitlines() if "no effect" in line]
    assert [notice.split()[1] for notice in notices] == ["--degree", "--bounds"]


def test_list_names_what_can_be_compared(cli):
    status, output, _ = cli("list")
    assert status == 0
    assert all(name in output for name in ("concrete", "lshade", "gradient", "tent", "rastrigin"))


def test_help_loads_no_heavy_library():
    script = "import sys; from mhbench.cli import main; main(['--help']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert "cyclopts" in done.stdout.split()
    assert not {"numpy", "pandas", "pydantic", "numba"} & set(done.stdout.split())


def test_help_opens_with_the_usual_settings(cli):
    flags = re.findall(r"^│ --([a-z-]+)", cli("compare --help")[1], re.MULTILINE)
    assert flags[:4] == ["target", "inputs", "lags", "methods"]
    assert flags[9] == "out"
    assert len(flags) == len(set(flags)) > 50


def test_an_unchanged_study_writes_nothing_and_any_change_does(here, cli):
    def written(line):
        said = cli(line)[1]
        return said, Path("out/report.html").stat().st_mtime_ns

    line = "compare data.csv --methods elm,linear --runs 2 --figures none --out out"
    first = written(line)
    assert written(line) == first
    Path("out/tables/test-data.csv").unlink()
    assert written(line)[1] != first[1]
    assert Path("out/tables/test-data.csv").exists()
    cli("report out --lang zh --figures none")
    written(line)
    assert 'lang="en"' in Path("out/report.html").read_text(encoding="utf-8")
    before = written(line)
    assert written(f"{line} --alpha 0.1")[1] != before[1]
