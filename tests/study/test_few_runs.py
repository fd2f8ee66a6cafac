"""A study whose runs can give no verdict says so before it starts."""

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.api.outlook import outlook
from mhbench.errors import Notice
from mhbench.study import events

QUICK = {"budget": 30, "hidden": 3, "figures": "none", "explain": "none", "jobs": 1, "out": "out"}


@pytest.mark.parametrize(("runs", "is_told"), [(6, True), (7, False)])
def test_it_is_told_exactly_when_every_verdict_is_a_question_mark(here, runs, is_told):
    told = []
    mhbench.compare("yacht", methods="woa,elm,linear", runs=runs, on_event=told.append, **QUICK)
    kinds = [type(event) for event in told]
    assert (events.FewRuns in kinds[: kinds.index(events.Planned)]) == is_told
    assert (set(pd.read_csv("out/tables/gains-yacht.csv").Verdict) == {"?"}) == is_told


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", "at least 8 runs to compare them with the reference, and 10"),
        ("zh", "至少需要运行8次"),
    ],
)
def test_the_command_and_python_give_the_number(here, cli, lang, said):
    with pytest.warns(Notice, match=said):
        mhbench.compare("yacht", runs=1, lang=lang, **QUICK)
    printed = cli(f"compare yacht --runs 1 --budget 30 --figures none --jobs 1 --lang {lang}")
    assert said in printed[2]


def test_it_follows_the_test_and_its_level():
    def needed(**settings):
        return outlook({"datasets": "sphere", "methods": "woa,pso", "runs": 2} | settings).few_runs

    assert [needed().needed, needed(alpha=0.01).needed] == [6, 8]
    assert needed(wilcoxon="rank-sum").needed == 4
    assert needed(methods="woa") is None


def test_methods_without_seeds_need_no_runs_on_one_test_period():
    series = pd.DataFrame({"y": np.random.default_rng(0).normal(size=90).cumsum()})
    settings = {"datasets": [series], "lags": 2, "runs": 2}
    assert outlook(settings | {"methods": "linear"}).few_runs is None
    assert outlook(settings | {"methods": "elm"}).few_runs.needed == 6
