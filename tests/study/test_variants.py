"""Ablation of a user's switches, lists of parameters, and several dimensions."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

import mhbench
from mhbench import UserError
from mhbench.study.options import Study
from mhbench.study.plan import Plan

CODE = """
from dataclasses import dataclass
from mhbench import Optimizer

@dataclass(frozen=True)
class My(Optimizer):
    step: float = 0.1
    follows: bool = True
    fades: bool = True
    idle: bool = False
    span: tuple[float, float] = (-1, 1)

    def search(self, task):
        x = task.sample(10)
        while True:
            task.evaluate(x)
            size = self.step * (task.upper - task.lower) * (1 - task.progress * self.fades)
            x = task.clip(task.best_x * self.follows + size * task.rng.uniform(*self.span, x.shape))
"""
SMALL = {"runs": 8, "budget": 200, "figures": "none", "out": "out", "shift": "yes"}


@pytest.fixture(autouse=True)
def mine(here):
    Path("my.py").write_text(CODE, encoding="utf-8")


def planned(*methods, datasets="sphere", **settings):
    plan = Plan.of(
        Study.parse({"datasets": datasets, "methods": methods, "shift": "yes"} | settings)
    )
    return {info.label: cell.method for info, cell in zip(plan.described, plan.cells, strict=False)}


def test_each_switch_that_is_on_is_turned_off():
    found = planned("my.py:My+tent", ablate=True)
    states = {
        k: (m.plain_optimizer.follows, m.plain_optimizer.fades, m.improvements)
        for k, m in found.items()
    }
    assert states == {
        "My+tent": (True, True, ("tent",)),
        "My+tent − all": (False, False, ()),
        "My+tent − follows": (False, True, ("tent",)),
        "My+tent − fades": (True, False, ("tent",)),
        "My": (True, True, ()),
    }


def test_nothing_to_ablate_is_explained():
    with pytest.raises(UserError, match="switches that are on"):
        planned({"use": "my.py:My", "follows": False, "fades": False}, ablate=True)


def test_a_list_is_swept_unless_the_parameter_is_one():
    found = planned({"use": "my.py:My", "step": [0.1, 0.2], "span": [0, 1]})
    assert {k: (m.optimizer.step, m.optimizer.span) for k, m in found.items()} == {
        "My (step=0.1)": (0.1, (0, 1)),
        "My (step=0.2)": (0.2, (0, 1)),
    }
    assert len(planned({"use": "my.py:My", "span": [[0, 1], [-1, 0], [0, 2]]})) == 3
    assert list(planned({"use": "scipy:differential_evolution", "mutation": [0.5, 0.9]})) == [
        "scipy:differential_evolution"
    ]


def test_the_flag_reaches_each_optimizer_that_has_the_parameter():
    found = planned("de", "ga", "woa", parameters="crossover_rate=0.2,0.8 spiral=2")
    assert [m.parameters.get("crossover_rate") for m in found.values()] == [
        0.2,
        0.8,
        0.2,
        0.8,
        None,
    ]
    assert found["WOA"].optimizer.spiral == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("spirals=1,2", "Did you mean 'spiral'"),
        ("1,2", "write NAME=VALUE"),
        ("spiral=", "write NAME=VALUE"),
        ("spiral=1,x", "'spiral' cannot be 'x'"),
    ],
)
def test_wrong_parameters_are_explained(text, message):
    with pytest.raises(UserError, match=message):
        planned("woa", parameters=text)


def test_tables_of_variants_agree_with_the_runs_and_the_study_file_repeats_them():
    runs = mhbench.compare(
        "f1", "f9", "f10", methods="my.py:My", parameters="step=0.02,0.3", **SMALL
    )
    means = runs.pivot_table("error", "dataset", "method")
    table = pd.read_csv("out/tables/sensitivity-My.csv", index_col="Function")
    shown = table[["step = 0.02", "step = 0.3"]]
    assert shown.loc[means.index].to_numpy() == pytest.approx(means.to_numpy())
    assert shown.loc["Mean rank"].tolist() == pytest.approx(rankdata(means, axis=1).mean(axis=0))
    again = mhbench.run("out/study.toml", out="again")
    assert again.drop(columns="seconds").equals(runs.drop(columns="seconds"))

    mhbench.compare(
        "f1", "f9", "f10", methods="my.py:My", ablate=True, **SMALL | {"runs": 12, "dim": 2}
    )
    totals = pd.read_csv("out/tables/variants-my-py-My.csv", index_col=0).loc["My − follows"]
    long = pd.read_csv("out/tables/ablation-my-py-My.csv").query("Variant == 'My − follows'")
    assert totals["Full method better"] == long.Verdict.str.endswith("−").sum() > 0
    assert (totals.follows, totals.fades) == ("no", "yes")


def test_on_datasets_the_table_of_variants_counts_double_signs_as_the_sentence_does():
    small = {"runs": 12, "budget": 300, "hidden": 5, "figures": "none", "explain": "none"}
    small |= {"new_data_test": "nadeau-bengio"}  # It leaves single signs, which must not count.
    mhbench.compare("yacht", "concrete", methods="my.py:My", ablate=True, out="out", **small)
    totals = pd.read_csv("out/tables/variants-my-py-My.csv", index_col=0).iloc[1:]
    signs = pd.read_csv("out/tables/ablation-my-py-My.csv").dropna(subset="Verdict")
    assert signs.Verdict.eq("−").any()
    for variant, row in totals.iterrows():
        wins = signs.query("Variant == @variant").Verdict.eq("−−").sum()
        assert row["Full method better (++)"] == wins
        said = f"better than [^.]*{re.escape(variant)}[^.]* on {wins} of 2"
        assert re.search(said, Path("out/report.html").read_text("utf-8"))


def test_each_dimension_has_its_budget_and_its_own_ranking():
    settings = SMALL | {"dim": "2,20", "budget": "50D", "figures": "dimensions"}
    runs = mhbench.compare("f1", "f9", "f16", methods="de,random", **settings)
    assert runs.groupby("dataset", sort=False).evaluations.max().to_dict() == {
        "shifted_sphere (D=2)": 100,
        "shifted_sphere (D=20)": 1000,
        "shifted_rastrigin (D=2)": 100,
        "shifted_rastrigin (D=20)": 1000,
        "six_hump_camel": 100,
    }
    first, later = (pd.read_csv(f"out/tables/{name}.csv") for name in ("ranks", "ranks-D20"))
    assert first["No."].dropna().tolist() == ["F1", "F9", "F16"]
    assert later.D.dropna().tolist() == [20, 20]
    table = pd.read_csv("out/tables/dimensions.csv").dropna(subset="D")
    means = runs.query("method == 'de'").groupby("dataset", sort=False).error.mean()
    assert table.DE.tolist() == pytest.approx(means[:4].tolist())
    assert Path("out/figures/functions-D2_dimensions.png").exists()
    assert "50 × D evaluations" in Path("out/report.html").read_text(encoding="utf-8")
    assert len(mhbench.run("out/study.toml", figures="none")) == len(runs)


@pytest.mark.parametrize(
    ("data", "budget", "message"),
    [("yacht", "100D", "on a dataset"), ("sphere", "9000000D", "limit of 10,000,000")],
)
def test_a_budget_per_dimension_is_refused_where_it_cannot_be(data, budget, message):
    with pytest.raises(UserError, match=message):
        planned("woa", datasets=data, budget=budget)


def test_a_competitions_rules_are_kept_or_named():
    pytest.importorskip("minionpy")
    settings = SMALL | {"methods": "minion:jSO,random", "runs": 1}
    short = mhbench.compare("cec2017:1", "cec2017:5", **settings)
    assert "which allows 100,000 in 10 dimensions" in " ".join(short.attrs["findings"])
    full = mhbench.compare("cec2017:1", **settings | {"budget": "10000D"})
    assert "competition" not in " ".join(full.attrs["findings"])
    values = pd.read_csv("out/tables/values.csv", index_col="Statistic").loc["Best"]
    assert values[["Type", "No.", "D", "Range"]].tolist() == ["Unimodal", "F1", 10, "[−100, 100]"]
    assert values["minion:jSO"] == pytest.approx(100, abs=1e-8)
    times = pd.read_csv("out/tables/complexity.csv", index_col=0).to_numpy()
    assert times[:, 1] == pytest.approx(full.seconds.to_numpy(float))
    assert np.all((times[:, 0] > 0) & (times[:, 0] < times[:, 1]))
