"""A blank score or a failed run costs no method its place, and nothing changes in silence."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mhbench
from mhbench.report import build
from mhbench.report.kinds import kind_of
from mhbench.study import store

SCORES = pd.read_csv(Path(__file__).with_name("one_missing_score.csv"))
RUNS = SCORES.drop(columns="dataset")


@pytest.fixture
def run_stats(here, cli):
    def run(table, flags="", status=0):
        table.to_csv("t.csv", index=False)
        found, output, errors = cli(f"stats t.csv --out out --figures none {flags}")
        assert found == status
        return output + errors

    return run


@pytest.mark.parametrize(
    "table",
    [
        SCORES,
        SCORES.melt("dataset", var_name="method"),
        SCORES.melt("dataset", var_name="method").dropna(),
        SCORES.assign(Z=np.nan),
    ],
)
@pytest.mark.parametrize("reference", "AB")
def test_the_incomplete_dataset_is_left_out_and_the_method_stays(run_stats, table, reference):
    printed = run_stats(table, f"--reference {reference}")
    assert "leaves out D2," in printed.splitlines()[0]
    assert "Across the 9 datasets, B had the best mean rank (1.00)" in printed
    assert f"χ² = {stats.friedmanchisquare(*RUNS.dropna().T.to_numpy()).statistic:.2f}" in printed
    verdicts = pd.read_csv("out/tables/ranks.csv").iloc[-1]
    assert list(verdicts.index[verdicts.isna()]) == [reference]


@pytest.mark.parametrize("blank", [0, 2, 9])
@pytest.mark.parametrize("is_long", [False, True])
def test_a_blank_run_shifts_no_pair_and_no_reference(run_stats, blank, is_long):
    runs = pd.DataFrame(np.random.default_rng(1).normal(size=(10, 3)), columns=[*"ABC"])
    runs.loc[blank, "A"] = np.nan
    printed = run_stats(runs.melt(var_name="method") if is_long else runs)
    assert "A lacks some runs" in printed.splitlines()[0]
    found, both = (
        pd.read_csv("out/tables/wilcoxon-t.csv", index_col="Method")["Wilcoxon p"],
        runs.dropna(),
    )
    expected = {name: stats.wilcoxon(both[name], both.A).pvalue for name in "BC"}
    assert found.to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("is_long", [False, True])
def test_a_method_that_is_blank_everywhere_is_named(run_stats, is_long):
    table = SCORES.assign(B=np.nan)
    table = table.melt("dataset", var_name="method") if is_long else table
    printed = run_stats(table)
    assert "no value at all: B." in printed.splitlines()[0]
    assert "Across the 10 datasets, A had" in printed
    assert "'B' has too few values" in run_stats(table, "--reference B", status=2)


def test_a_method_goes_only_where_too_few_datasets_would_remain(run_stats):
    table = SCORES.assign(A=SCORES.A.where(SCORES.index == 4))
    first = run_stats(table, "--reference B").splitlines()[0]
    assert ("leaves out D2," in first, "A was left out" in first) == (True, True)
    assert "'A' has too few values" in run_stats(table, "--reference A", status=2)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("datasets", ["abc", "ab"])
def test_a_reference_whose_runs_failed_is_not_replaced_in_silence(
    on_data, tmp_path, lang, datasets
):
    failures = [("b", "woa", run, "Boom") for run in (1, 2)]
    noises = {"pso": 3, "woa": 1, "elm": 6}
    results = on_data(noises, datasets, runs=2, failures=failures, reference="woa", lang=lang)
    said = " ".join(build.write(results, tmp_path).findings)
    ranks = pd.read_csv(tmp_path / "tables/ranks.csv", index_col=0)
    is_kept = len(datasets) == 3
    assert (list(ranks.index[:2]), "WOA" in ranks) == (["a", "c" if is_kept else "b"], is_kept)
    abstract = " ".join(map(str, kind_of(results).summary.abstract))
    assert {"en": "runs of WOA, 2 failed", "zh": "WOA共有2次运行失败"}[lang] in abstract
    assert {"en": "reference, WOA, lacks results for b", "zh": "WOA在b"}[lang] in said
    assert is_kept == ({"en": "leaves out b,", "zh": "b上有方法缺少结果"}[lang] in said)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        (["no"], []),
        (["yes"], ["The changes of the series"]),
        (["yes", "no"], ["Some runs modelled"]),
    ],
)
def test_persistence_does_not_count_as_modelling_changes(here, table, changes, expected):
    methods = ["persistence", *({"use": "linear", "name": c, "changes": c} for c in changes)]
    mhbench.compare(table, methods=methods, lags=2, runs=1, jobs=1, figures="none", out="out")
    page = Path("out/report.html").read_text("utf-8")
    assert [
        said for said in ("The changes of the series", "Some runs modelled") if said in page
    ] == expected


def test_a_broken_tie_is_no_improvement_of_an_error_rate(here, table):
    classes = table[["a", "b"]].assign(kind=(table.a > 3).map({True: "high", False: "low"}))
    classes["a"] += 10 * (classes.kind == "high")
    settings = {"methods": "pso", "runs": 3, "budget": 120, "hidden": 8, "jobs": 1, "out": "out"}
    mhbench.compare(classes, figures="convergence", **settings)
    curve = store.read(Path("out")).record("data", "pso", 1)["curve"][1]
    assert curve.min() < curve.max() < 0.01
    assert "did not improve after the first population" in Path("out/paper.tex").read_text("utf-8")
