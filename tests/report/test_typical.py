"""The one run that figures, tables and exports show, and its table of predictions."""

from dataclasses import replace
from itertools import combinations

import docx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from mhbench import metrics
from mhbench.data.splitters import KFoldSplit, RollingSplit
from mhbench.report import build
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.build import report_of
from mhbench.report.kinds import kind_of
from mhbench.report.parts.section import Export
from mhbench.report.parts.table import Table
from mhbench.report.sections.classes.tables import confusion as confusion_table
from mhbench.report.sections.common.typical import caption_of
from mhbench.report.sections.predictions import tables
from mhbench.study.record import TEST, UNUSED
from mhbench.words import Wording

NOISES = {"woa": 1, "random": 3, "elm": 6}
nan = np.nan
WORDS = Wording("en")


@pytest.fixture(scope="module")
def typical(on_data):
    """The typical run of a table of scores, with a row per run and the methods A, B, C…"""

    def choose(rows, **changes):
        names = list("abcdefg"[: len(rows[0])])
        [outcome] = kind_of(on_data(dict.fromkeys(names, 1), runs=1)).analysis.outcomes
        matrix = pd.DataFrame(rows, range(1, len(rows) + 1), names, float)
        return TypicalRun.of(replace(outcome, matrix=matrix, **changes))

    return choose


def table_of(results, index=0):
    return tables.predictions(kind_of(results).analysis.outcomes[index], WORDS)


def export_of(results, kind="predictions"):
    exports = {each.path: each for each in report_of(results).on_page(Export)}
    return exports[f"exports/{kind}-d.csv"].frame()


def with_data(results, **changes):
    [problem] = results.problems
    return replace(results, problems=(replace(problem, data=replace(problem.data, **changes)),))


def test_of_the_runs_in_the_tables_order_the_nearest_is_shown(typical):
    # The means are 4 and 4.5. Run 2 is nearest to them, but has B ahead.
    run = typical([[1, 2], [4.3, 4.2], [3.7, 3.8], [7, 8]])
    assert (
        caption_of(run, WORDS)
        == "This is run 3 of 4, chosen because its order of the methods by test RMSE is nearest to "
        "that of the means."
    )


def test_an_erratic_method_does_not_choose_alone(typical):
    assert typical([[1, 200], [2, 210], [3, 100], [2, 290]]).number == 2


def test_a_run_in_another_order_says_so(typical):
    rows = [[2, 1, 5], [1, 4, 3]]  # the means are 1.5, 2.5 and 4
    assert "was B > A > C, which differs from that of the means." in caption_of(
        typical(rows), WORDS
    )
    assert "was C > A > B," in caption_of(typical(rows, best="highest"), WORDS)
    assert "was A = B > C," in caption_of(typical([[1, 1, 5], [1, 4, 3]]), WORDS)


def test_a_run_in_the_order_of_the_means_says_nothing_of_it(typical):
    assert "not that" not in caption_of(replace(typical([[1, 2, 3], [2, 3, 4]]), number=1), WORDS)


def test_a_run_that_flatters_says_so(typical):
    run = typical([[1, 4], [5.1, 5], [5.2, 5], [4.7, 4.6]])
    assert "In that run, the test RMSE of A was 1.000, against a mean of 4.000" in caption_of(
        run, WORDS
    )


def test_failed_runs_are_passed_over(typical):
    run = typical([[1, 2], [2, nan], [2.9, 4], [nan, 3]])
    assert (run.number, list(run.labels)) == (3, ["a", "b"])
    assert "of the 2 runs that every method finished" in caption_of(run, WORDS)


def test_without_a_complete_run_the_fullest_is_shown(typical):
    run = typical([[1, nan, nan], [nan, 2, 3]])
    assert (run.number, run.lead) == (2, "b")
    assert "No run was finished by every method" in caption_of(run, WORDS)
    assert "It lacks A." in caption_of(run, WORDS)
    assert typical([[nan, 2], [1, nan]]).number == 2  # which has the reference


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 8), st.integers(1, 5))
def test_no_run_has_fewer_pairs_against_the_table(typical, seed, runs, methods):
    rows = np.random.default_rng(seed).lognormal(size=(runs, methods))
    means, pairs = rows.mean(axis=0), list(combinations(range(methods), 2))
    against = [sum((r[a] < r[b]) != (means[a] < means[b]) for a, b in pairs) for r in rows]
    run = typical(rows)
    assert against[run.number - 1] == min(against) == len(run.departures)
    assert ("differs from that of the means" in caption_of(run, WORDS)) == (min(against) > 0)


@pytest.mark.parametrize(("kind", "said"), [(KFoldSplit, "fold"), (RollingSplit, "block")])
def test_the_caption_names_the_fold(typical, kind, said):
    run = typical([[1], [2], [9], [8], [5]])
    problem = replace(run.outcome.problem, splitter=kind(folds=3))
    caption = caption_of(TypicalRun.of(replace(run.outcome, problem=problem)), WORDS)
    assert "run 5" in caption
    assert f"It tests {said} 2 of 3" in caption


def test_table_and_export_hold_the_scores_of_one_run(on_data, tmp_path):
    results = on_data(NOISES)
    build.write(results, tmp_path)
    number = TypicalRun.of(kind_of(results).analysis.outcomes[0]).number
    table = pd.read_csv(tmp_path / "tables/predictions-d.csv")
    export = pd.read_csv(tmp_path / "exports/predictions-d.csv")
    assert table.Sample.tolist() == list(range(1, 31))
    assert table.Actual.to_numpy() == pytest.approx(results.problems[0].data.y[table.Row - 2, 0])
    for run in results.runs[results.runs.run == number].itertuples():
        label = run.method.upper()
        test = export[export[f"{label} side"] == "test"]
        assert test.row.tolist() == table.Row.tolist()
        for predicted in table[label], test[f"{label} predicted (run {number})"]:
            error = metrics.rmse(table.Actual.to_numpy(), predicted.to_numpy())
            assert error == pytest.approx(run.test_rmse)
        for relative in table[f"{label} error (%)"], test[f"{label} relative error (%)"]:
            assert relative.abs().mean() == pytest.approx(run.test_mape)
    assert "predictions-d" in pd.ExcelFile(tmp_path / "tables.xlsx", "openpyxl").sheet_names
    assert any(
        t.cell(0, 0).text == "Sample" for t in docx.Document(tmp_path / "tables.docx").tables
    )


def test_the_export_of_curves_is_the_median_curve(on_data):
    results = on_data(NOISES)
    last = export_of(results, "curves").iloc[-1]
    median = results.runs.fitness[results.runs.method == "woa"].median()
    assert last[["WOA evaluations", "WOA median"]].tolist() == pytest.approx([300, median])


def test_relative_errors_of_zero_and_negative_targets(on_data):
    results = on_data({"woa": lambda y, _: y + 1}, y=np.tile([0, -4, 2, 2], 25))
    table = table_of(results)
    assert {tuple(row[2:]) for row in table.text[1:]} == {
        ("0", "1.000", "n/a"),
        ("-4.000", "-3.000", "25.0"),
        ("2.000", "3.000", "50.0"),
    }
    assert "not defined (n/a)" in table.note
    errors = export_of(results)["WOA relative error (%)"]
    assert errors[:3].tolist() == pytest.approx([nan, 25, 50], nan_ok=True)


def test_levels_far_from_zero_keep_their_differences(on_data):
    table = table_of(on_data({"woa": 0.01}, y=1750 + np.arange(100) / 100))
    assert len({row[2] for row in table.text[1:]}) == 30


def test_a_large_test_set_is_cut_in_the_table_and_whole_in_the_export(on_data, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 8)
    results = on_data(NOISES)
    table = table_of(results)
    assert [row[0] for row in table.rows] == [1, 11, 20, 30]
    assert "4 of 30 test samples, evenly spaced; exports/predictions-d.csv has" in table.note
    assert (export_of(results)["WOA side"] == "test").sum() == 30


def test_dated_rows_are_in_time_order(on_data):
    days = np.datetime64("2024-01-01", "s") + np.arange(100)[::-1] * np.timedelta64(1, "D")
    table = table_of(with_data(on_data(NOISES), times=days))
    dates = [row[0] for row in table.rows]
    assert table.header[0] == "Date"
    assert dates == sorted(dates) == [str(days[row[1] - 2])[:10] for row in table.rows]


def test_each_target_has_a_table_and_their_whole_has_none(on_data):
    results = on_data(NOISES, targets=("u", "v"))
    assert "predictions-d" not in [table.slug for table in report_of(results).on_page(Table)]
    rows = table_of(results, 2).rows
    assert [r[2].value for r in rows] == [results.problems[0].data.y[r[1] - 2, 1] for r in rows]


def test_classes_are_named_and_counted_in_the_same_run(on_data):
    results = on_data({"woa": 0.2, "elm": 0.5}, classes=("cat", "dog", "eel"))
    table = table_of(results)
    assert table.header == ["Sample", "Row", "Actual class", "WOA", "ELM"]
    confusion = confusion_table(kind_of(results).analysis.outcomes[0], Wording("en"))
    _, _, actual, *predicted = zip(*table.rows, strict=True)
    expected = np.vstack([confusion_matrix(actual, each) for each in predicted])
    assert [row[2:] for row in confusion.rows] == expected.tolist()
    assert table.note in confusion.note
    assert not [name for name in export_of(results) if "error" in name]


def test_rows_that_a_run_did_not_use_are_blank_in_the_export(on_data):
    results = on_data({"woa": 1}, runs=1)
    sides = results.record("d", "woa", 1)["sides"]
    sides[-10:] = UNUSED
    export = export_of(results)
    assert export.iloc[-10:, 2:].isna().all(axis=None)
    assert export.iloc[:-10].notna().all(axis=None)
    assert len(table_of(results).rows) == (sides == TEST).sum()


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_report_needs_no_complete_run(on_data, tmp_path, lang):
    failures = [("d", "woa", 1, "Boom"), ("d", "random", 2, "Boom"), ("d", "elm", 2, "Boom")]
    results = on_data(NOISES, runs=2, failures=failures, lang=lang, figures="predictions,scatter")
    build.write(results, tmp_path)
    columns = pd.read_csv(tmp_path / "exports/predictions-d.csv").filter(like="predicted")
    assert list(columns) == ["RANDOM predicted (run 1)", "ELM predicted (run 1)"]
