import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mhbench.cli import main

RUNS = pd.DataFrame(np.random.default_rng(0).normal([1, 2, 2], 0.3, (12, 3)), columns=[*"ABC"])
NAMES = [f"set {letter}" for letter in "abcdefghijkl"]


@pytest.fixture
def run_stats(tmp_path, capsys):
    def run(table, *flags, status=0):
        table.to_csv(tmp_path / "t.csv", index=False)
        arguments = ["stats", str(tmp_path / "t.csv"), "--out", str(tmp_path / "out"), *flags]
        assert main(arguments + ["--figures", "none"] * ("--figures" not in flags)) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    "table",
    [
        RUNS,
        RUNS.reset_index(names="run"),
        RUNS.reset_index(names="k"),
        RUNS.assign(run=NAMES, seed=range(100, 112)),
        RUNS.melt(var_name="Algorithm", value_name="RMSE"),
        RUNS.reset_index(names="次数").melt("次数", var_name="算法").sample(frac=1, random_state=0),
    ],
)
def test_runs_in_any_layout_are_paired(run_stats, tmp_path, table):
    assert "A was better" in run_stats(table, "--reference", "B")
    found = pd.read_csv(tmp_path / "out/tables/wilcoxon-t.csv", index_col="Method")
    assert found["Wilcoxon p"]["C"] == pytest.approx(stats.wilcoxon(RUNS.B, RUNS.C).pvalue)
    assert found.Verdict.to_dict() == {"A": "+", "C": "="}


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        (RUNS.set_axis(NAMES).reset_index(names="name"), []),
        (RUNS.assign(dataset=NAMES).melt("dataset", var_name="method"), []),
        (RUNS, ["--rows", "datasets"]),
        (RUNS.assign(function=NAMES, dim=30, kind="smooth"), ["--methods", "A,B,C"]),
    ],
)
def test_datasets_get_friedmans_test(run_stats, table, flags):
    printed = run_stats(table, *flags)
    assert f"χ² = {stats.friedmanchisquare(*RUNS.T.to_numpy()).statistic:.2f}" in printed
    assert "Across the 12 datasets, A had the best mean rank (1.00)" in printed


def with_deviations(header, mean="Mean"):
    """As journals print it, with each name once. The best method varies most."""
    means = RUNS.assign(**{"Function": NAMES, header: mean})
    both = pd.concat([means, (10 - 3 * RUNS).assign(**{header: "Std"})]).sort_index(kind="stable")
    return both[["Function", header, *"ABC"]]


def in_blocks():
    """The label of each block stands once, in its first row."""
    blocks = with_deviations("Metric").ffill().sort_values("Metric", kind="stable")
    blocks["Metric"] = blocks.Metric.mask(blocks.Metric.duplicated())
    return blocks[["Metric", "Function", *"ABC"]]


def numbered(header, numbers):
    table = with_deviations("Metric")
    table["Function"] = table.Function.map(dict(zip(NAMES, numbers, strict=True)))
    return table.rename(columns={"Function": header})


def with_foot(table, *labels):
    return pd.concat([table, pd.DataFrame({"Function": labels, "A": 3, "B": 1, "C": 2})])


def with_average():
    block = {"Function": ["Average", None], "Metric": ["Mean", "Std"], "A": 3, "B": 1, "C": 2}
    return pd.concat([with_deviations("Metric"), pd.DataFrame(block)])


IN_TWO_DIMENSIONS = RUNS.assign(Function=NAMES[:6] * 2, Dim=[10] * 6 + [30] * 6)
BY_FUNCTION = RUNS.set_axis(NAMES).reset_index(names="Function")
TIDY = pd.concat([RUNS.assign(metric="RMSE"), (-RUNS).assign(metric="R2")]).assign(
    dataset=NAMES * 2
)
TIDY = TIDY.melt(["dataset", "metric"], var_name="method")


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        (with_deviations("Metric"), []),
        (with_deviations("Index", "Ave."), []),
        (with_deviations("统计量", "平均值"), []),
        (with_deviations("Item", "Best"), ["--metric", "best"]),
        (with_deviations("Item").replace("Std", "Std. Dev."), []),
        (in_blocks(), []),
        (numbered("No.", range(1, 13)), []),
        (numbered("F", [1, *range(3, 14)]), []),
        (with_foot(BY_FUNCTION, "Mean rank", "Rank"), []),
        (with_foot(BY_FUNCTION, "平均排名"), []),
        (with_foot(with_deviations("Metric"), "Friedman", "Overall"), []),
        (with_foot(BY_FUNCTION, "Friedman"), []),
        (BY_FUNCTION.replace(NAMES[-1], "Friedman"), []),
        (BY_FUNCTION.replace(NAMES[-1], "Low rank"), []),
        (with_average(), []),
        (with_deviations("Metric"), ["--metric", "RMSE"]),
        (BY_FUNCTION.assign(Metric="IGD"), []),
        (TIDY[TIDY.metric == "RMSE"].assign(metric="IGD"), ["--metric", "IGD"]),
        (IN_TWO_DIMENSIONS.melt(["Function", "Dim"], var_name="method"), []),
        (IN_TWO_DIMENSIONS.assign(run=1).melt(["Function", "Dim", "run"], var_name="method"), []),
        (BY_FUNCTION.assign(D=30)[["Function", "D", *"ABC"]], []),
        (RUNS.assign(Dim=range(10, 130, 10)), []),
        (TIDY, ["--metric", "rmse"]),
        (TIDY, ["--metric", "R2"]),
        (RUNS.assign(Function=NAMES, Dim=30), []),
        (IN_TWO_DIMENSIONS, []),
    ],
)
def test_rows_of_other_quantities_or_dimensions_are_no_runs(run_stats, table, flags):
    printed = run_stats(table, *flags)
    assert "Read 36 values of A, B and C on 12 datasets" in printed
    ranks = re.search(r"^Mean rank(.*)", printed, re.MULTILINE)[1].split()
    assert list(map(float, ranks)) == pytest.approx(list(RUNS.rank(axis=1).mean()), abs=0.01)


def test_a_short_block_of_deviations_keeps_its_label(run_stats):
    blocks = in_blocks()
    assert "Read 18 values" in run_stats(blocks[blocks.Function.isin(NAMES[:6])])


@pytest.mark.parametrize(
    "tuned",
    [
        {"pooling": ["mean", "max"] * 18},
        {"metric": ["cosine", "l1"] * 18},
        {"metric": "cosine"},
        {"dim": np.repeat([8, 16, 32], 12)},
        {"dim": np.random.default_rng(0).choice([8, 16, 32], 36)},
    ],
)
def test_a_tuned_value_chooses_neither_the_rows_nor_the_direction(run_stats, tuned):
    long = (-RUNS).reset_index(names="run").melt("run", var_name="method", value_name="accuracy")
    printed = run_stats(long.assign(**tuned), *["--metric", "accuracy"] * ("dim" in tuned))
    assert "Read 36 values of A, B and C on 1 dataset." in printed
    assert "A had the best mean" in printed


@pytest.mark.parametrize(("row", "sign"), [("Best", -1), ("Var", 1), ("Rank", 1)])
def test_the_best_accuracy_is_the_highest_but_not_its_spread_or_rank(run_stats, row, sign):
    long = (sign * with_deviations("Statistic", row).set_index(["Function", "Statistic"])).stack()
    long = long.rename_axis(["Function", "Statistic", "method"]).reset_index(name="Accuracy")
    assert "A had the best mean rank (1.00)" in run_stats(long.ffill(), "--metric", row)


def test_a_method_may_be_named_d(run_stats):
    assert "values of A, B, C and D" in run_stats(BY_FUNCTION.assign(D=range(5, 17)))


def test_a_mistyped_metric_is_not_passed_over(run_stats):
    assert "Sdt" in run_stats(with_deviations("Metric"), "--metric", "Sdt", status=2)


def test_a_score_that_is_pooled_over_folds_counts_once_a_repeat(run_stats):
    runs = RUNS.assign(dataset="d", run=range(1, 13), fold=[1, 2, 3] * 4)
    runs = runs.melt(["dataset", "run", "fold"], var_name="method", value_name="own")
    runs["pooled"] = runs.own.groupby(runs.index // 3).transform("mean")
    assert "Read 12 values" in run_stats(runs, "--metric", "pooled")
    assert "Read 36 values" in run_stats(runs, "--metric", "own")


def test_named_rows_can_be_runs(run_stats):
    printed = run_stats(RUNS.set_axis(NAMES).reset_index(names="name"), "--rows", "runs")
    assert "On t, A had the best mean" in printed


def test_only_its_own_earlier_output_is_replaced(run_stats, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/tables.xlsx").write_text("mine")
    assert "new folder" in run_stats(RUNS, status=2)
    assert (tmp_path / "out/tables.xlsx").read_text() == "mine"
    (tmp_path / "out/tables.xlsx").unlink()
    assert run_stats(RUNS) == run_stats(RUNS)


def test_direction_comes_from_the_flag_or_a_known_metric(run_stats):
    assert "was better than A" in run_stats(RUNS, "--higher-is-better")
    long = RUNS.melt(var_name="method", value_name="test_r2").assign(seconds=1.5)
    assert "was better than A" in run_stats(long, "--metric", "r2")


def test_runs_on_several_datasets_get_both_kinds_of_test(run_stats):
    printed = run_stats(pd.concat([RUNS.assign(dataset=name) for name in ("p", "q")]))
    assert "On q, A had the best mean" in printed
    assert "With only 2 datasets, no pairwise test" in printed


@pytest.mark.slow
def test_diagrams_are_drawn(run_stats, tmp_path):
    run_stats(pd.concat([RUNS.assign(dataset=name) for name in ("p", "q")]), "--figures", "all")
    drawn = " ".join(path.name for path in (tmp_path / "out/figures").glob("*.png"))
    assert all(name in drawn for name in ("box", "significance", "critical"))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (RUNS[["A"]], "the table holds 1"),
        (RUNS[:1], "one value"),
        (RUNS.assign(C="1.2 ± 0.3"), "'C' holds text"),
        (RUNS.assign(method=NAMES), "--metric"),
        (BY_FUNCTION.assign(A_std=1.5), "'A_std' holds a spread"),
        (BY_FUNCTION.set_axis(["Function", "WOA", "Std", "PSO"], axis=1), "'Std' holds a spread"),
        (TIDY, "different things (RMSE, R2)"),
        (RUNS[:3].set_axis(["RMSE", "MAE", "R2"]).reset_index(names="name"), "different things"),
        (RUNS.assign(run=[1, 1, *range(2, 12)]), "more than one value for run 1"),
    ],
)
def test_unclear_tables_are_refused(run_stats, tmp_path, table, message):
    assert message in run_stats(table, status=2)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("column", "winner"),
    [
        ("R²", "B"),
        ("Test AUC", "B"),
        ("召回率", "B"),
        ("Recall", "B"),
        ("error2", "A"),
        ("Convergence precision", "A"),
        ("Super-resolution PSNR", "B"),
        ("Accuracy after optimization", "B"),
        ("mIoU", "B"),
        ("mAP", "B"),
        ("MAPE", "A"),
        ("R", "B"),
        ("Variance", "A"),
        ("成功率", "B"),
    ],
)
def test_a_scores_usual_name_sets_its_direction(here, cli, column, winner):
    long = pd.DataFrame({"method": list("AB") * 3, column: [0.1, 0.9, 0.2, 0.8, 0.3, 0.7]})
    long.to_csv("long.csv", index=False, encoding="utf-8")
    assert f"{winner} had the best mean" in cli("stats long.csv")[1]
