import tomllib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest

import mhbench
from mhbench.study.folder import file

QUICK = {"runs": 2, "budget": 40, "figures": "none", "jobs": 2}


@pytest.mark.slow
def test_the_written_study_reproduces_the_numbers_from_anywhere(
    table, optimizer, numbers, monkeypatch
):
    table[:60].to_csv("train.csv", index=False)
    table[60:].to_csv("test.csv", index=False)
    named = {"use": "woa", "name": "WOA-12", "population_size": 12}
    methods = [
        optimizer(),
        named,
        "ssa+tent+levy",
        "pso-kelm",
        {"use": "mlp", "nodes": 3, "iterations": 5},
    ]
    settings = {"methods": methods, "test": "test.csv", "hidden": [4, 6], "ablate": True}
    first = mhbench.compare("train.csv", **settings, **QUICK)
    written = Path("results/train/study.toml").resolve()
    assert 'variant = "paper"' in written.read_text(encoding="utf-8")
    monkeypatch.chdir("results")
    assert numbers(mhbench.run(written, out="again", jobs=2)) == numbers(first)
    other = mhbench.run(written, methods="elm", ablate=False, test=table[70:], out="other", jobs=2)
    assert set(other.test_rows) == {10}


def test_the_written_study_names_its_rules_and_follows_a_change_of_model(here):
    mhbench.compare("data.csv", methods="woa", **QUICK)
    written = tomllib.loads(Path("results/data/study.toml").read_text(encoding="utf-8"))
    rules = {"hidden": ["auto"], "ridge": ["auto"], "clip": 0.5, "split": "auto", "group": "auto"}
    assert {key: written[key] for key in rules} == rules
    assert "WOA-KELM" in str(mhbench.run("results/data", model="kelm").attrs["findings"])


@pytest.mark.filterwarnings("error:.*has no effect")
def test_the_settings_in_the_changelog_give_the_numbers_of_0_1_0(here):
    settings = {"methods": "woa", "runs": 1, "budget": 60, "figures": "none"}
    again = mhbench.compare("yacht", hidden=5, ridge=1e-6, clip="none", skew="keep", **settings)
    stored = pd.read_csv(Path(__file__).parents[1] / "stored" / "format-1" / "runs.csv")
    assert again.test_rmse.item() == pytest.approx(stored.test_rmse[0])


def test_an_optimizers_parameter_is_not_taken_for_the_models(optimizer, numbers):
    optimizer()
    code = Path("my.py").read_text(encoding="utf-8")
    Path("my.py").write_text(code.replace("    def ", "    bound: float = 9\n    def "), "utf-8")
    first = mhbench.compare("data.csv", methods="my.py:Mine", **QUICK)
    assert numbers(mhbench.run("results/data", out="again", jobs=2)) == numbers(first)


def test_data_and_a_class_from_python(here, table, numbers):
    @dataclass(frozen=True)
    class Local(mhbench.Optimizer):
        def search(self, task):
            task.evaluate(task.sample(task.budget))

    pair = table[["a", "b"]].to_numpy(), table[["noise", "y"]]
    runs = mhbench.compare(pair, methods=[Local, "random"], **QUICK).set_index("method")
    assert list(runs.fitness["Local"]) == list(runs.fitness["random"])
    again = mhbench.run("results/data/study.toml", methods="random", out="again", jobs=2)
    assert list(again.fitness) == list(runs.fitness["random"])


def test_a_study_files_paths_start_from_its_folder(here, table, optimizer):
    optimizer()
    Path("plans").mkdir()
    Path("plans/mine.toml").write_text(
        'datasets = ["yacht", { path = "../data.csv", target = "b", name = "边坡" }]\n'
        'methods = ["../my.py:Mine"]',
        encoding="utf-8-sig",
    )
    mhbench.run("plans/mine.toml", **QUICK)
    runs = pd.read_csv("results/mine/runs.csv")
    assert (set(runs.dataset), set(runs.method)) == ({"yacht", "边坡"}, {"../my.py:Mine"})


def test_labels_and_targets_may_be_longer_than_a_files_name(here):
    names = [f"settlement at {depth}.5 m" for depth in range(20)]
    labels = "; ".join(f"{name}={name.title()}" for name in names)
    Path("s.toml").write_text(
        f'labels = "{labels}"\ndatasets = [{{ path = "data.csv", target = {names} }}]',
        encoding="utf-8",
    )
    settings = file.read(Path("s.toml"))
    assert (settings["labels"], settings["datasets"][0]["target"]) == (labels, names)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("budjet = 10", "Did you mean 'budget'"),
        ("runs = 0", "--runs cannot be 0"),
        ("runs = true", "--runs cannot be True"),
        ("runs = ten", "not valid TOML"),
        ('activation = "sigmod"', "Did you mean 'sigmoid'"),
        ('methods = ["wao"]', "Did you mean 'woa'"),
        ('methods = ["linaer"]', "Did you mean 'linear'"),
        ('methods = ["woa", "woa"]', "there twice"),
        ('methods = [{ name = "x" }]', 'needs a key "use"'),
        ('methods = [{ use = "woa", populaton_size = 9 }]', "population_size"),
        ('methods = ["woa-kelm+refine"]', "it needs an ELM"),
        ("ablate = true", "needs a method with improvements"),
    ],
)
def test_a_mistake_is_one_message_and_leaves_nothing(here, cli, lines, message):
    Path("s.toml").write_text(f'datasets = ["data.csv"]\n{lines}', encoding="utf-8")
    status, _, errors = cli("run s.toml")
    assert status == 2
    assert message in errors
    assert len(errors.splitlines()) == 1
    assert not Path("results").exists()


def test_the_users_own_files_are_not_overwritten(here, cli):
    Path("study.toml").write_text('datasets = ["data.csv"]  # mine', encoding="utf-8")
    assert cli("run study.toml --out .")[0] == 2
    assert Path("study.toml").read_text(encoding="utf-8").endswith("# mine")
    Path("paper/figures").mkdir(parents=True)
    assert "would be overwritten" in cli("compare data.csv --out paper")[2]
