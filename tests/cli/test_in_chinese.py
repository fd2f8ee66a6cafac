"""With --lang zh a command prints no English sentence, and settings are named as they are typed."""

import pickle
import re
from pathlib import Path
from string import Formatter

import pandas as pd
import pytest

import mhbench
from mhbench.app.naming import on_page
from mhbench.cli import COMMANDS
from mhbench.errors import Notice
from mhbench.words import Message, catalogue

QUICK = "--runs 2 --budget 20 --population 5 --hidden 5 --jobs 1 --figures none"
BROKEN = """
from mhbench import Optimizer

class Broken(Optimizer):
    def search(self, task):
        task.evaluate(task.sample(3) + 100)
"""


def english(text):
    """Any three words in a row, but for commands to type and code."""
    prose = re.sub(r"(mhbench|pip|brew) [ -~]*|`.*?`|--[\w-]+|\[.*?\]|\(.*?\)|可选：.*", "", text)
    return re.findall(r"\b[A-Za-z]+,? [a-z]+,? [a-z]+\b", prose)


def test_the_check_finds_an_english_sentence():
    assert english("错误：No run has finished yet.")
    assert not english("请先执行：mhbench run study.toml；或设置--split random。")


def test_no_message_has_an_english_sentence_in_its_chinese():
    topics = [name for name, file in catalogue.topics().items() if file.parent.name == "messages"]
    texts = (entry["zh"] for topic in topics for entry in catalogue.entries(topic).values())
    fixed = ("。".join(literal for literal, *_ in Formatter().parse(text)) for text in texts)
    assert [text for text in fixed if english(text)] == []


@pytest.mark.slow
def test_a_whole_session(here, cli, table):
    Path("broken.py").write_text(BROKEN, encoding="utf-8")
    table.assign(day=pd.date_range("2020-01-01", periods=80)).to_csv("series.csv", index=False)
    statuses = {
        "list": 0,
        "inspect data.csv": 0,
        f"compare data.csv --methods woa,elm,broken.py:Broken --dim 3 --out out {QUICK}": 1,
        "run out": 1,
        "report out --figures roc": 1,
        "stats out/runs.csv --out tested --figures none": 0,
        f"compare sphere spring --methods woa,pso --dim 2 --out functions {QUICK}": 0,
        "fit series.csv --method linear --lags 2 --runs 1 --out m": 0,
        "predict m series.csv --steps 3 --out p.csv": 0,
        "fit out --out kept": 0,
        "new-optimizer mine": 0,
        "check broken.py:Broken": 1,
    }
    for line, expected in statuses.items():
        status, printed, errors = cli(f"{line} --lang zh")
        assert (status, english(printed + errors)) == (expected, []), line


@pytest.mark.parametrize(
    "line",
    [
        "compare data.csv --runs many",
        "compare data.csv --runs 0",
        "compare data.csv --split randon",
        "compare data.csv --target strength",
        "compare data.csv --methods whale",
        "compare data.csv --methods woa --parameters variant=mine",
        "compare data.csv --iterations 100",
        "compare data.csv --budgt 100",
        "compare data.csv --runs 2 --runs 3",
        "compare absent.csv",
        "compare sphere --dim 100000",
        "comprae data.csv",
        "fit data.csv",
        "fit data.csv --out data.csv/m",
        "predict absent data.csv --out p.csv",
        "export data.csv --out m.mat",
        "run data.csv",
        "report .",
        "check woa --patience soon",
        "inspect data.csv more.csv",
    ],
)
def test_a_refusal(here, cli, line):
    status, _, errors = cli(f"{line} --lang zh")
    assert (status, english(errors)) == (2, [])
    assert re.match(r"错误：.*[一-鿿]", errors.splitlines()[-1])


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_the_help_has_every_flag(cli, command):
    status, printed, _ = cli(f"{command} --help --lang zh")
    assert (status, english(printed)) == (0, [])
    flags = set(re.findall(r"^\W*(--[a-z-]+)", cli(f"{command} --help")[1], re.M))
    assert flags - set(printed.split()) <= {"--help", "--version", "--no-json"}


def test_a_study_file_gives_its_language_to_its_errors(here, cli):
    Path("s.toml").write_text('datasets = ["data.csv"]\nlang = "zh"\nruns = 0', encoding="utf-8")
    assert cli("run s.toml")[2] == "错误：--runs不能是0：应不小于1。\n"


def test_each_interface_names_a_setting_in_its_own_way(here, cli):
    with pytest.raises(mhbench.UserError) as refusal:
        mhbench.compare("data.csv", lags=2, split="random", lang="zh")
    message = refusal.value.message
    assert message.setting == "split"
    assert str(refusal.value).startswith("`split='random'`不能与`lags`同时使用")
    assert on_page(message, "en").startswith("“Split: ")
    assert "--" not in on_page(message, "zh")
    assert (
        "--split random cannot go with --lags" in cli("compare data.csv --lags 2 --split random")[2]
    )
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)


def test_a_warning_in_python_is_in_the_studys_language(here):
    with pytest.warns(Notice, match="`hidden`在此处不起作用"):
        mhbench.fit("data.csv", "linear", hidden=5, runs=1, out="m", lang="zh")


def test_a_users_own_text_stays_as_it_is():
    assert str(mhbench.UserError("{rows} --few")) == "{rows} --few"
    assert Message("reading.no_past", name="{x}").text("en").count("'{x}'") == 1


def test_added_columns_have_chinese_headings_and_are_known_when_read_again(here):
    model = mhbench.fit("data.csv", "linear", runs=2, interval=0.8, out="m")
    plain, chinese = (mhbench.predict(model, "data.csv", lang=lang) for lang in ("en", "zh"))
    assert list(chinese)[4:] == ["超出训练范围的输入", "区间置信水平", "下限", "上限", "预测值"]
    assert chinese.to_numpy().tolist() == plain.to_numpy().tolist()
    again = mhbench.predict(model, chinese, lang="zh")
    assert again["预测值"].tolist() == again["预测值（先前）"].tolist()
