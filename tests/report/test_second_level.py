"""What may be said of new data: the tests behind a double sign, and the words kept for it."""

import re
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mhbench
from mhbench.report import build
from mhbench.report.analysis.ranking import Ranking, Scope
from mhbench.report.build import report_of
from mhbench.report.kinds import kind_of
from mhbench.report.parts.section import Finding
from mhbench.report.parts.table import Table
from mhbench.report.sections.ranking.findings import of_ranking
from mhbench.study.options import ReportOptions
from mhbench.words import Wording, catalogue

WALK = Path(__file__).with_name("random_walk.csv")
SMOG = Path(__file__).parents[1] / "data" / "cases" / "smog_hourly.csv"
STRONG = re.compile(r"\bbeat|significant|\b(wins?|won|loses|lost)\b|显著|胜(?!$)")
DEFINITION = re.compile(r"\+\+|−−|was called significant")
TALLY = re.compile(r"(wins|loses|胜|负) ?\([−+]\)|had \d+ wins|\d+胜\d+平")
"""On test functions one test decides, and its totals are in the field's own words."""
NOISES = {"woa": 1, "pso": 1.02, "ga": 1.25, "random": 1.3, "elm": 4, "persistence": 1.3}


def pair(results, first="woa", second="elm", place=0):
    return kind_of(results).analysis.outcomes[place].compare(first, second)


def losses(results, method, power=2):
    """(runs, test rows, targets), where the last 30 rows are the test rows."""
    records = [results.record("d", method, run) for run in range(1, 13)]
    errors = [record["predicted"] - results.problems[0].data.y for record in records]
    return np.abs(errors)[:, 70:] ** power


@pytest.mark.parametrize(("metric", "power"), [("mse", 2), ("rmse", 2), ("r2", 2), ("mae", 1)])
@pytest.mark.parametrize("size", [1, 5])
def test_a_fixed_test_set_adds_the_rows_part_to_the_seeds(on_data, metric, power, size):
    group = "site" if size > 1 else None
    results = on_data({"woa": 1, "elm": 1.1}, split="fixed", metric=metric, group=group)
    d = (losses(results, "elm", power) - losses(results, "woa", power))[..., 0]
    by_row = d.mean(axis=0)
    if metric == "rmse":  # Each method's squares are scaled to its mean RMSE.
        own = (losses(results, name, 2)[..., 0] for name in ("elm", "woa"))
        a, b = (e.mean(axis=0) * np.sqrt(e.mean(axis=1)).mean() ** 2 / e.mean() for e in own)
        by_row = a - b
    units = by_row.reshape(-1, size).mean(axis=1)
    n = len(units)
    error = np.sqrt(stats.sem(units) ** 2 + stats.sem(d.mean(axis=1)) ** 2)
    found = pair(results)
    assert found.p_new == pytest.approx(2 * stats.t.sf(abs(by_row.mean()) / error, n - 1))
    means = results.runs.groupby("method")[f"test_{metric}"].mean()
    assert found.expected.gain == pytest.approx(abs(means.elm - means.woa))


def test_rolling_origins_are_one_period_and_folds_are_not_seeds(on_data):
    errors = np.random.default_rng(3).normal(size=(2, 100, 1))
    fixed = {"linear": lambda y, _: y + errors[0], "persistence": lambda y, _: y + 2 * errors[1]}
    rolling, ordered = (pair(on_data(fixed, split=s), *fixed) for s in ("rolling", "ordered"))
    assert rolling.expected == pytest.approx(ordered.expected)
    assert (rolling.verdict, ordered.verdict) == ("++", "++")
    assert np.isnan([rolling.p, ordered.p]).all()


def test_a_lucky_test_set_earns_one_sign_however_many_runs(on_data):
    rng = np.random.default_rng(3)
    own = dict(zip(("woa", "elm"), rng.normal(size=(2, 100, 1)), strict=True))
    noises = {k: lambda y, _, e=e: y + e + rng.normal(0, 0.01, e.shape) for k, e in own.items()}
    found = pair(on_data(noises, split="ordered", runs=40))
    assert (abs(found.level), found.p < 1e-9) == (1, True)
    assert found.allowed[0] < 0 < found.allowed[1]


def test_several_targets_are_tested_together_and_one_by_one(on_data):
    errors = np.random.default_rng(3).normal(size=(100, 2))
    fixed = {"woa": lambda y, _: y + errors, "elm": lambda y, _: y + errors * [3, 1]}
    results = on_data(fixed, split="fixed", targets=("a", "b"))
    whole, first, second = (pair(results, place=place) for place in range(3))
    assert [whole.verdict, first.verdict, second.verdict] == ["++", "++", "="]
    rmse, y = np.sqrt(np.mean(errors[70:, 0] ** 2)), results.problems[0].data.y
    assert whole.expected.gain == pytest.approx(2 * rmse / np.ptp(y[:70, 0]) / 2)


@pytest.mark.parametrize("split", ["fixed", "rolling"])
@pytest.mark.parametrize("metric", ["accuracy", "f1", "mcc", "kge", "bias", "smape", "mape"])
def test_every_kind_of_metric_has_a_second_level_in_its_own_units(on_data, split, metric):
    classes = ("a", "b") * (metric in ("accuracy", "f1", "mcc"))
    rng = np.random.default_rng(0)
    noises = {"woa": 0.02, "elm": 0.6 if classes else lambda y, _: y + rng.normal(20, 3, y.shape)}
    (outcome,) = kind_of(
        on_data(noises, split=split, metric=metric, classes=classes)
    ).analysis.outcomes
    found, means = outcome.compare("woa", "elm"), outcome.losses.mean()
    assert found.verdict == "++"
    assert found.expected.gain == pytest.approx(means.elm - means.woa)


@pytest.mark.parametrize(
    ("split", "head"),
    [("kfold", "Variance-component"), ("fixed", "Paired t-test"), ("rolling", "Diebold–Mariano")],
)
def test_a_tie_says_what_the_data_still_allow_in_table_and_sentence(on_data, split, head):
    results = on_data({"random": 1, "woa": 1}, split=split, runs=24)
    contents, (low, high) = report_of(results), pair(results, "woa", "random").allowed
    tables = {table.slug: table for table in contents.on_page(Table)}
    assert f"{head} p, Holm-adjusted" in tables["wilcoxon-d"].header
    assert [cell.value for cell in tables["wilcoxon-d"].rows[0][-2:]] == [low, high]
    assert [cell.value for cell in tables["gains-d"].rows[0][-2:]] == [-high, -low]
    shown = "[{}, {}]".format(*tables["wilcoxon-d"].text[1][-2:])
    assert f"test RMSE was {shown.replace('-', '−')} for WOA" in contents.on_page(Finding)[1].text


def test_wins_over_datasets_are_double_signs(on_data):
    noises = {"woa": 1, "random": 1.2}
    results = on_data(noises, "abcdef", runs=20, new_data_test="nadeau-bengio")
    analysis = kind_of(results).analysis
    levels = [outcome.compare("woa", "random").level for outcome in analysis.outcomes]
    assert {1, 2} <= set(levels)
    assert f"{levels.count(2)} of 6 for WOA" in " ".join(build.summarize(results).findings)


def test_ten_datasets_judge_eleven_methods_against_the_reference():
    names = [f"m{place}" for place in range(11)]
    ranking = Ranking(
        scope=Scope("datasets"),
        losses=pd.DataFrame(np.outer(np.arange(1, 11), np.arange(1.0, 12)), columns=names),
        relative=np.zeros(10, bool),
        labels={name: name for name in names},
        reference="m1",
        options=ReportOptions(),
    )
    assert ranking.p["m1"]["m5"] == pytest.approx(10 * 2 / 2**10)
    assert [ranking.verdict(name, "m1") for name in ("m0", "m2")] == ["+", "−"]
    assert ranking.verdict("m0", "m2") == "?"
    assert ranking.cliques == [(2, 10)]
    assert ranking.unjoined == [("m0", name) for name in names[2:]]
    said = of_ranking(ranking, Wording("en"))
    assert "too few datasets to compare m0 with m2, m3" in said
    assert "m1 was better than m2, m3" in said
    assert "m1 was worse than m0" in said


def sentences(text):
    return re.split(r"(?<=[.?])\s|[。？\n]", text)


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("design", ["random", "ordered", "train", "functions"])
def test_no_report_claims_a_win_on_a_single_sign(on_data, on_functions, tmp_path, lang, design):
    options = {"lang": lang, "fields": {"woa": {"ablations": {"ga": ["a"], "pso": ["b"]}}}}
    if design == "functions":
        results = on_functions({name: NOISES | {"pso": 1} for name in "abcdefgh"}, **options)
    else:
        options |= {"metric": "train_rmse"} if design == "train" else {"split": design}
        results = on_data(NOISES, "ab", new_data_test="nadeau-bengio", **options)
    printed = build.write(results, tmp_path).findings
    page = re.sub(
        r"<(style|thead).*?</\1>|<[^>]+>",
        "\n",
        (tmp_path / "report.html").read_text("utf-8"),
        flags=re.S,
    )
    every = sentences("\n".join([unescape(page), *printed]))
    strong = [s for s in every if STRONG.search(s) and not DEFINITION.search(s)]
    strong = [s for s in strong if not (design == "functions" and TALLY.search(s))]
    assert bool(strong) == (design in ("random", "ordered"))
    assert any(re.search("was better than|好于", sentence) for sentence in every)


def test_strong_words_stand_only_in_the_sentences_of_a_double_sign():
    """The methods text is left out, since it says how significance is tested."""
    topics = [name for name, file in catalogue.topics().items() if file.parent.name == "report"]
    strong = {
        name
        for topic in set(topics) - {"methods", "theory"}
        for name, entry in catalogue.entries(topic).items()
        for text in entry.values()
        for s in sentences(re.sub(r"{\w+}", "", text))
        if STRONG.search(s) and not DEFINITION.search(s)
    }
    double = {"beats", "loses", "won", "lost", "tally_surely", "random_across_surely"}
    # On a test function one test decides, so there is no double sign.
    assert strong == double | {"wins_on_functions", "loses_on_functions", "tally_against"}


def test_nothing_is_shown_to_beat_persistence_on_a_random_walk(here):
    mhbench.compare(WALK, methods="elm,linear", lags=3, jobs=1, figures="none", out="out")
    gains = pd.read_csv("out/tables/gains-random_walk.csv").query("Against == 'Persistence'")
    assert len(gains) == 2
    assert not gains.Verdict.str.endswith("++").any()
    assert gains["Unadjusted p"].iloc[-1] > 0.3
    assert "was shown to be better than Persistence" in Path("out/report.html").read_text("utf-8")


def test_a_forecast_with_a_ninth_of_the_error_is_shown_to_be_better(here):
    mhbench.compare(SMOG, methods="linear", lags=3, runs=2, jobs=1, figures="none", out="out")
    gains = pd.read_csv("out/tables/gains-smog_hourly.csv").iloc[1]
    assert (gains.Against, gains.Verdict[-2:]) == ("Seasonal naive", "++")
    assert gains["Gain on new data, lower limit"] >= 0


@pytest.mark.parametrize(
    ("lang", "said"),
    [
        ("en", "For WOA against ELM, the test period held too few independent stretches"),
        ("zh", "对于WOA与ELM的比较，测试时段内相互独立的片段过少"),
    ],
)
def test_a_period_of_few_stretches_gets_no_double_sign_and_says_why(on_data, tmp_path, lang, said):
    rng, drift = np.random.default_rng(0), np.arange(100)[:, None] / 10
    noises = {"woa": 0.1, "elm": lambda y, _: y + drift + rng.normal(0, 0.1, y.shape)}
    results = on_data(noises, split="ordered", lang=lang)
    assert (pair(results).verdict, np.isnan(pair(results).p_new)) == ("+", True)
    build.write(results, tmp_path)
    for file in "report.html", "paper.tex":
        assert said in (tmp_path / file).read_text("utf-8")


def test_the_spread_that_fit_prints_includes_the_test_periods_noise(here, cli):
    """For n normal errors the RMSE's standard error is about RMSE / √(2n)."""
    Path("walk.csv").write_bytes(WALK.read_bytes())
    assert (
        cli("compare walk.csv --lags 3 --methods linear --runs 1 --figures none --out out")[0] == 0
    )
    for source in ("walk.csv --lags 3", "out"):
        printed = cli(f"fit {source} --method linear --out m")[1]
        rmse, spread = map(float, re.search(r"RMSE +(\S+) ± (\S+)", printed).groups())
        assert spread == pytest.approx(rmse / np.sqrt(2 * 59), rel=0.25)


def test_fit_runs_whole_repeats_of_the_folds(here):
    kept = mhbench.fit(WALK, "linear", lags=3, split="rolling", folds=4, runs=5, out="m")
    assert len(kept.scores) == 8
