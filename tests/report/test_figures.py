"""Figures, drawn from made-up results: what they show, that it can be read, and their files."""

import shutil
import subprocess
from dataclasses import replace
from itertools import combinations
from uuid import uuid4
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.dates import num2date
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image
from scipy.special import softmax
from sklearn.metrics import confusion_matrix

import mhbench
from mhbench import metrics
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.splitters import OrderedSplit, RandomSplit
from mhbench.errors import UserError
from mhbench.report import build
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.folder import Folder
from mhbench.report.kinds import kind_of, model
from mhbench.report.parts import figure as parts
from mhbench.report.plot import canvas, lettering, marks
from mhbench.report.plot.axes import x_ticks
from mhbench.report.plot.specification import FIGURES, chosen
from mhbench.report.plot.theme import Style
from mhbench.report.sections.functions.figures import share_reached
from mhbench.report.sections.predictions import taylor
from mhbench.study import store
from mhbench.study.options import StatsOptions, Study
from mhbench.study.record import TEST, TRAIN, Record
from mhbench.study.results import DatasetInfo, FunctionInfo, MethodInfo, Results

# matplotlib only warns of a missing glyph or a layout that collapsed.
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

HOSTILE = ["=1+1", "<b>x</b>", "50%_a&b", "$x$", "../x", "_x", r"$\frac{$", "麻雀搜索"]
LONG = ["SSA+tent+opposition+cauchy+reflect-ELM", "SSA+tent+opposition+reflect-ELM", "long " * 40]


def draw(results, path):
    """Writes the tables and figures of an analysis, and gives the figures and their folder."""
    kind, folder = kind_of(results.results), Folder(path, results.options.figures)
    theme = build.theme_of(results.options, results.labels, folder)
    report = kind.report(theme)
    with build.writing_exhibits(report, theme, folder, results.options.jobs):
        pass
    return build.as_written(report, theme, folder).on_page(parts.Figure), folder


def method(label, role="search", budget=3000, **more):
    searches = role in ("search", "random")
    return MethodInfo(label, label, role, "elm", budget if searches else None, **more)


METHODS = (method("WOA-ELM"), method("PSO-ELM"), method("ELM", "untuned"))


def dataset(name="slope", rows=60, inputs=("a", "b"), targets=("y",), classes=(), dated=False):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, len(inputs)))
    y = x[:, :1] + rng.normal(size=(rows, len(targets)))
    if classes:
        y = rng.integers(len(classes), size=(rows, 1)).astype(float)
    schema = Schema(tuple(map(Column, inputs)), tuple(targets), tuple(classes))
    steps = np.arange(rows) if dated else None
    times = np.datetime64("2020-01-01") + steps if dated else None
    data = Dataset(name, schema, x, y.cumsum(0) if dated else y, np.arange(rows) + 2, times, steps)
    kind = "classification" if classes else "regression"
    metric = "test_accuracy" if classes else "test_rmse"
    return DatasetInfo(name, kind, metric, data, OrderedSplit() if dated else RandomSplit())


def function(name="sphere", optimum=0.0):
    x, y = np.meshgrid(*[np.linspace(-5, 5, 21)] * 2)
    metric = "fitness" if optimum is None else "error"
    return FunctionInfo(
        name, "function", metric, 2, optimum=optimum, landscape=np.array([x, y, x**2 + y**2])
    )


def record(problem, method, run, noise, final):
    """A run whose errors are in proportion to `noise`; `final` sets its last fitness."""
    rng = np.random.default_rng([run, round(100 * noise)])
    last = noise * rng.uniform(0.9, 1.1) if final is None else final
    spent = method.budget or int(method.role == "untuned")
    scores = {"dataset": problem.name, "method": method.name, "run": run, "evaluations": spent}
    scores |= {
        "fitness": last if spent else np.nan,
        "seconds": (1 + spent) * rng.uniform(1, 2) / 1e3,
    }
    counts = np.unique(np.geomspace(1, spent or 1, 12).astype(int))
    curve = np.array([counts, last + np.linspace(2, 0, len(counts))])
    if problem.kind == "function":
        return Record(scores | {"error": last - (problem.optimum or 0)}, {"curve": curve})
    data = problem.data
    order = np.random.default_rng(run).permutation(len(data)) if data.steps is None else data.steps
    sides = np.where(order < 0.7 * len(data), TRAIN, TEST)
    predicted = data.y + noise * rng.normal(size=data.y.shape)
    arrays = {"predicted": predicted}
    if classes := len(data.schema.classes):
        arrays["probabilities"] = softmax(-((predicted - np.arange(classes)) ** 2), axis=1)
        arrays["predicted"] = predicted = predicted.round().clip(0, classes - 1)
    measures = metrics.CLASSIFICATION if data.schema.classes else metrics.REGRESSION
    for side, rows in {"train": sides == TRAIN, "test": sides == TEST}.items():
        scores[f"{side}_rows"], scores[f"{side}_nrmse"] = rows.sum(), noise
        for name, metric in measures.items():
            for column, target in enumerate(data.schema.targets):
                score = metric.score(data.y[rows, column], metric.read(arrays, column)[rows])
                scores[f"{side}_{name}"] = scores[f"{side}_{name}[{target}]"] = score
    importance = 1 / np.arange(1, data.x.shape[1] + 1) + rng.normal(0, 0.05, data.x.shape[1])
    return Record(scores, {"curve": curve, "sides": sides, **arrays, "importance": importance})


def analysis(problems, methods=METHODS, runs=5, finals=None, missing=(), **options):
    """Made-up results, in which each method is worse than the one before it."""
    records = {
        (p.name, m.name, run): record(p, m, run, 0.3 + 0.05 * i, (finals or {}).get(m.name))
        for p in problems
        for i, m in enumerate(methods)
        for run in range(1, runs + 1)
        if (p.name, m.name) not in missing
    }
    table = pd.DataFrame([each.scores for each in records.values()])
    failures = pd.DataFrame(columns=["dataset", "method", "run", "error"])
    study = Study(**{"jobs": 1} | options)
    stored = Results(
        study,
        tuple(problems),
        methods,
        table,
        failures,
        {"mhbench": "1", "python": "3.12"},
        lambda *key: records[key],
    )
    return kind_of(stored).analysis


def texts(figure):
    """The pieces of text that the figure really draws."""
    hidden = set()
    for ax in [*figure.axes, *(inset for main in figure.axes for inset in main.child_axes)]:
        for axis in (ax.xaxis, ax.yaxis):
            low, high = sorted(axis.get_view_interval())
            for tick in axis.majorTicks + axis.minorTicks:
                if tick not in axis.get_major_ticks() or not low <= tick.get_loc() <= high:
                    hidden |= {tick.label1, tick.label2}
    return [t for t in figure.findobj(Text) if t.get_text() and t.get_visible() and t not in hidden]


def faults(figure):
    """Text that leaves the page or lies on other text."""
    figure.draw_without_rendering()
    boxes = [
        (t.get_text(), t.get_window_extent().padded(-2))
        for t in texts(figure)
        if t.get_rotation() % 90 == 0
    ]
    outside = [text for text, box in boxes if box.x0 < 0 or box.x1 > figure.bbox.width]
    return outside + [(a, b) for (a, x), (b, y) in combinations(boxes, 2) if x.overlaps(y)]


@pytest.fixture
def paint(monkeypatch, tmp_path):
    """Draws without saving, and gives each matplotlib figure by its stem, with its caption."""
    finish, painted = canvas.Canvas.finish, []

    def keep(self):
        box = finish(self)
        assert faults(self.figure) == []
        painted.append(self.figure)
        return box

    def drawn_of(results):
        painted.clear()
        drawn, _ = draw(results, tmp_path / uuid4().hex)
        for each, figure in zip(drawn, painted, strict=True):
            figure.caption = each.caption
        return {each.stem: figure for each, figure in zip(drawn, painted, strict=True)}

    monkeypatch.setattr(canvas.Canvas, "finish", keep)
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    return drawn_of


def lines(figure, panel=0):
    return {line.get_label(): line for line in figure.axes[panel].lines}


def test_a_dataset_gets_every_figure_that_applies(paint):
    names = "convergence box significance metrics radar fitness predictions overlay errors "
    names += "scatter histogram taylor time importance distributions correlations"
    own = {f"slope_{name}" for name in names.split()}
    assert set(paint(analysis([dataset()]))) == {*own, "datasets_flowchart"}


def test_convergence_shows_median_quartiles_and_the_untuned_level(paint):
    results = analysis([dataset()], figures="convergence")
    figure, finals = paint(results)["slope_convergence"], results.outcomes[0].values("fitness")
    assert lines(figure)["PSO-ELM"].get_xydata()[-1] == pytest.approx(
        [3000, finals["PSO-ELM"].median()]
    )
    assert set(lines(figure)["ELM"].get_ydata()) == {finals["ELM"].median()}
    x, y = figure.axes[0].collections[0].get_paths()[0].vertices.T
    assert np.unique(y[x == 3000]) == pytest.approx(finals["WOA-ELM"].quantile([0.25, 0.75]))


def test_each_curve_ends_at_its_own_budget_and_no_search_has_none(paint):
    methods = (method("WOA-ELM"), method("SSA-KELM", budget=300), method("Linear", "conventional"))
    figure = paint(analysis([dataset()], methods, figures="convergence"))["slope_convergence"]
    ends = {label: line.get_xdata()[-1] for label, line in lines(figure).items()}
    assert ends == {"WOA-ELM": 3000, "SSA-KELM": 300}
    assert figure.axes[0].get_xscale() == "log"


def test_zero_and_infinite_values_on_a_log_scale(paint):
    methods = (method("A"), method("B"), method("C"), method("D"))
    finals = {"A": 0.0, "B": 3e-74, "C": np.inf}
    drawn = paint(analysis([function()], methods, finals=finals, figures="convergence,box,ecdf"))
    curve, box = drawn["sphere_convergence"], drawn["sphere_box"]
    assert curve.axes[0].get_yscale() == box.axes[0].get_xscale() == "log"
    assert lines(curve)["A"].get_ydata()[-1] == pytest.approx(1e-74, abs=0)
    assert "Zeros are drawn at 1e-74" in curve.caption
    assert "infinite value: 5" in box.caption
    assert [lines(drawn["sphere_ecdf"])[name].get_ydata()[-1] for name in "AC"] == [1, 0]


def test_share_of_targets_reached():
    errors = np.array([[50, 10, 0], [np.inf, 200, 5]])
    assert share_reached(errors, np.array([1, 10, 100])) == pytest.approx([1 / 6, 2 / 6, 5 / 6])


def test_every_figure_of_one_run_shows_the_same_one(paint):
    names = "predictions,overlay,errors,scatter,histogram,taylor"
    results = analysis([dataset()], figures=names, reference="PSO-ELM")
    number, drawn = TypicalRun.of(results.outcomes[0]).number, paint(results)
    assert [f"This is run {number} of" in figure.caption for figure in drawn.values()] == [True] * 6
    scores = results.results.runs.query(f"run == {number}").set_index("method")
    for panel, side in enumerate(["train", "test"]):
        actual, predicted = (
            v.get_ydata() for v in lines(drawn["slope_predictions"], panel).values()
        )
        assert metrics.rmse(actual, predicted) == pytest.approx(scores[f"{side}_rmse"]["PSO-ELM"])
    overlaid = {name: line.get_ydata() for name, line in lines(drawn["slope_overlay"]).items()}
    for ax, (name, run) in zip(drawn["slope_scatter"].axes, scores.iterrows(), strict=True):
        assert metrics.rmse(overlaid["Actual"], overlaid[name]) == pytest.approx(run.test_rmse)
        assert ax.texts[0].get_text() == f"R² = {run.test_r2:.3f}"


def test_the_scatter_says_if_r2_orders_its_run_unlike_the_means(paint):
    results = analysis([dataset()], METHODS[:2], figures="scatter").results
    number = TypicalRun.of(kind_of(results).analysis.outcomes[0]).number
    assert "order by" not in paint(kind_of(results).analysis)["slope_scatter"].caption
    runs = results.runs.copy()
    runs.loc[(runs.method == "WOA-ELM") & (runs.run != number), "test_r2"] = -1
    caption = paint(kind_of(replace(results, runs=runs)).analysis)["slope_scatter"].caption
    assert "order by test R², from the best down, was WOA-ELM > PSO-ELM, which differs" in caption


def test_a_forecast_shows_skill_in_the_place_of_r2(paint):
    methods = (
        METHODS[0],
        replace(method("Persistence", "conventional", naive=True), model="persistence"),
    )
    results = analysis([dataset(dated=True)], methods, figures="scatter,metrics,radar")
    drawn, mse = paint(results), results.outcomes[0].values("test_mse")
    skills = 1 - mse["WOA-ELM"] / mse["Persistence"]
    shown = skills[TypicalRun.of(results.outcomes[0]).number]
    labels = [ax.texts[0].get_text().replace("−", "-") for ax in drawn["slope_scatter"].axes]
    assert labels == [f"Skill = {shown:.3f}", "Skill = 0.000"]
    bars = drawn["slope_metrics"].axes[-1].patches
    assert [bar.get_width() for bar in bars] == pytest.approx([skills.mean(), 0])
    for figure in drawn.values():
        assert "Skill is" in figure.caption
        assert not [text for text in texts(figure) if "R²" in text.get_text()]


def test_each_target_has_its_figures_and_the_search_has_one(paint):
    problem = dataset(targets=("u", "v"))
    drawn = paint(analysis([problem], figures="convergence,predictions"))
    assert list(drawn) == ["slope_convergence", "slope-u_predictions", "slope-v_predictions"]
    assert np.isin(
        lines(drawn["slope-v_predictions"])["Actual"].get_ydata(), problem.data.y[:, 1]
    ).all()


@pytest.mark.parametrize("unit", ["m", "h", "D", "M"])
def test_a_dated_table_has_a_time_axis(paint, unit):
    problem = dataset(dated=True)
    times = (np.datetime64("2020-01", unit) + np.arange(60)).astype("datetime64[s]")
    problem = replace(problem, data=replace(problem.data, times=times))
    drawn = paint(analysis([problem], figures="predictions,overlay,errors"))
    first = num2date(lines(drawn["slope_overlay"])["Actual"].get_xydata()[0, 0])
    assert np.datetime64(first.replace(tzinfo=None), "s") == times[42]


def test_confusion_counts_agree_with_scikit_learn(paint):
    problem = dataset(classes=("a", "b", "c"))
    results = analysis([problem], figures="confusion,scatter")
    [figure] = paint(results).values()
    run = TypicalRun.of(results.outcomes[0]).record("PSO-ELM")
    counts = confusion_matrix(
        problem.data.y[run["sides"] == TEST], run["predicted"][run["sides"] == TEST]
    )
    assert [int(text.get_text()) for text in figure.axes[1].texts] == counts.ravel().tolist()


def test_a_sweep_has_a_line_per_family(paint):
    swept = [method(f"WOA {n}", swept={"hidden": n}, family="WOA") for n in (40, 10, 20)]
    results = analysis([dataset()], (*swept, method("Linear", "conventional")), figures="sweep")
    drawn, means = lines(paint(results)["slope_sweep"]), results.outcomes[0].matrix.mean()
    assert drawn["WOA"].get_ydata() == pytest.approx(means[["WOA 10", "WOA 20", "WOA 40"]])
    assert drawn["Linear"].get_ydata() == pytest.approx([means["Linear"]] * 3)


def test_the_significance_grid_reads_row_against_column(paint):
    results = analysis(
        [function()], METHODS[:2], runs=8, finals={"WOA-ELM": 9}, figures="significance"
    )
    ax = paint(results)["sphere_significance"].axes[0]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["PSO-ELM (1)", "WOA-ELM (2)"]
    assert {t.get_position(): t.get_text() for t in ax.texts if t.get_text()} == {
        (1, 0): "+",
        (0, 1): "−",
    }


def test_the_radar_puts_the_best_outside_whichever_way_a_metric_points(paint):
    results = analysis([dataset(rows=2000)], METHODS[:2], figures="radar")
    mae, _, mse, rmse, r2, _ = lines(paint(results)["slope_radar"])["WOA-ELM"].get_ydata()
    assert mae == mse == rmse == r2 == 1


@given(st.integers(0, 1000), st.floats(-2, 2))
def test_taylor_geometry(seed, slope):
    actual, noise = np.random.default_rng(seed).normal(5, 3, (2, 30))
    predicted = slope * actual + noise
    x, y = taylor.position(np.rec.fromarrays([actual, predicted], names="actual,predicted"))
    assert np.hypot(x, y) == pytest.approx(predicted.std() / actual.std())
    assert x / np.hypot(x, y) == pytest.approx(np.corrcoef(actual, predicted)[0, 1])
    assert np.hypot(x - 1, y) == pytest.approx(np.std(predicted - actual) / actual.std())


def test_a_method_keeps_its_look_where_another_is_missing(paint):
    problems = [function("f"), function("g")]
    drawn = paint(analysis(problems, missing={("g", "WOA-ELM")}, figures="convergence"))
    first, second = (lines(figure)["PSO-ELM"] for figure in drawn.values())
    for feature in ("color", "marker", "linestyle"):
        assert mpl.artist.getp(first, feature) == mpl.artist.getp(second, feature)


def test_twelve_methods_differ_in_colour_and_also_without_it():
    styles = [Style("", index) for index in range(12)]
    for feature in ("color", "marker"):
        assert len({style.points[feature] for style in styles}) == 12


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=300), st.integers(2, 50))
def test_thinning_keeps_the_peaks(values, most):
    kept = np.array(values)[marks.extremes(np.array(values), most)]
    assert len(kept) <= most
    assert (kept.min(), kept.max()) == (min(values), max(values))


@given(st.text("aWi+- \n\x00位移$", max_size=300), st.floats(0.5, 3), st.integers(1, 3))
def test_a_fitted_name_keeps_to_its_room(name, room, most):
    fitted = lettering.fit(name, room, most)
    assert lettering.inches(fitted) <= room
    assert fitted.count("\n") < most
    assert fitted.replace("\n", "").isprintable()


def test_hostile_names_stay_text(paint):
    methods = tuple(map(method, HOSTILE))
    for figure in paint(analysis([dataset()], methods, figures="convergence,box")).values():
        drawn = {text.get_text(): text for text in texts(figure)}
        assert not any(drawn[name].get_parse_math() for name in HOSTILE)


def test_files_are_a_page_wide_and_equal_when_redrawn(tmp_path):
    results = analysis([dataset("../x")], (method("a\x01--> <b>"),), figures="box")
    [drawn], _ = draw(results, tmp_path / "first")
    draw(results, tmp_path / "second")
    written = sorted((tmp_path / "first").glob("figures/*"))
    assert written == [
        tmp_path / "first/figures" / f"{drawn.stem}.{s}" for s in ("pdf", "png", "svg")
    ]
    with Image.open(written[1]) as image:
        assert (image.width, round(image.info["dpi"][0])) == (2160, 300)
    assert b"/FontFile2" in written[0].read_bytes()
    assert not ElementTree.parse(written[2]).findall(".//{*}text")
    for path in written:
        assert path.read_bytes() == (tmp_path / "second/figures" / path.name).read_bytes()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_chinese_and_minus_signs_without_a_system_font(tmp_path, monkeypatch, request, lang):
    monkeypatch.setattr(lettering, "CHINESE", ())
    lettering.families.cache_clear()
    request.addfinalizer(lettering.families.cache_clear)
    values = np.array([[-1.0, 2], [-2, 3]])
    importance = pd.DataFrame(values, columns=["库水位", "降雨量"])
    drawn = model.importance_files(pd.DataFrame({"test_rmse": [1.0]}), importance, lang)
    (tmp_path / "v1.2.pdf").write_bytes(drawn["pdf"])
    command = ["pdftotext", "-enc", "UTF-8", tmp_path / "v1.2.pdf", "-"]
    read = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert read.stderr == ""
    assert all(text in read.stdout for text in ("库水位", "降雨量", "−2"))


def test_a_file_that_cannot_be_written_is_reported_and_the_rest_go_on(tmp_path):
    blocked = tmp_path / "figures" / "sphere_box.pdf"
    blocked.mkdir(parents=True)
    _, folder = draw(analysis([function()], figures="box,time"), tmp_path)
    assert folder.skipped == [blocked]
    assert sum(path.is_file() for path in blocked.parent.iterdir()) == 5


def test_the_users_settings_neither_count_nor_change(paint):
    with mpl.rc_context({"text.usetex": True, "font.size": 30, "pdf.fonttype": 3}):
        before = dict(dict.items(mpl.rcParams))
        [figure] = paint(analysis([function()], figures="convergence")).values()
        assert dict(dict.items(mpl.rcParams)) == before
    assert max(text.get_fontsize() for text in texts(figure)) < 10


def test_results_made_elsewhere(tmp_path):
    rows = [("x", 1, 1.0, 2.0), ("x", 2, 2.0, 3.0), ("x", 3, 3.0, np.nan), ("y", 1, 1.0, 2.0)]
    table = pd.DataFrame(rows, columns=["dataset", "run", "a", "b"])
    options = StatsOptions(posthoc="nemenyi", width="two", out=tmp_path)
    build.write_external(table.melt(["dataset", "run"], var_name="method"), "Error", "", options)
    stems = {path.stem for path in tmp_path.glob("figures/*")}
    assert stems == {"x_box", "x_significance", "datasets_critical-difference"}
    with Image.open(tmp_path / "figures" / "x_box.png") as image:
        assert image.width == 2160


def test_choosing_figures(tmp_path):
    with pytest.raises(UserError, match="Did you mean 'taylor'"):
        chosen(["Box", "tailor"])
    assert draw(analysis([function()], figures="none"), tmp_path)[0] == []
    assert not (tmp_path / "figures").exists()


@pytest.mark.slow
@pytest.mark.parametrize(("lang", "width"), [("en", "one"), ("zh", "two")])
def test_twelve_methods_with_long_names_stay_legible(paint, lang, width):
    methods = (*map(method, HOSTILE + LONG), method("ELM", "untuned"))
    problems = [
        dataset(rows=50, inputs=LONG + HOSTILE, targets=LONG[2:], dated=True),
        dataset("kinds", classes=LONG + HOSTILE[:2]),
    ]
    assert len(paint(analysis(problems, methods, runs=12, lang=lang, width=width))) == 30


@pytest.mark.slow
def test_a_large_table_gives_small_files(tmp_path):
    problem = dataset(rows=100_000, inputs=[f"x{i}" for i in range(40)], dated=True)
    drawn, _ = draw(analysis([problem], METHODS[:2], runs=1), tmp_path)
    assert len(drawn) == 17
    assert max(path.stat().st_size for path in tmp_path.glob("figures/*")) < 600_000


@pytest.mark.slow
@pytest.mark.parametrize("role", ["search", "untuned", "conventional"])
def test_one_run_of_one_method_on_a_constant_target(paint, role):
    problem = dataset(inputs=["a"])
    problem.data.y[:] = 0
    drawn = paint(analysis([problem], (method("Only", role),), runs=1))
    assert {"slope_box", "slope_scatter", "slope_metrics"} <= drawn.keys()
    assert ("slope_convergence" in drawn) == (role == "search")


@pytest.mark.slow
@pytest.mark.parametrize("final", [0.0, np.inf, -12569.5, 1e-310, 1e250])
def test_functions_with_extreme_values(paint, final):
    problems = [function(optimum=None), function("known", optimum=min(final, 0))]
    drawn = paint(analysis(problems, METHODS[:2], finals={"WOA-ELM": final, "PSO-ELM": final}))
    assert {
        "sphere_landscape",
        "known_convergence",
        "functions_critical-difference",
    } <= drawn.keys()


@pytest.mark.slow
def test_workers_draw_the_same_files_and_never_receive_the_store(tmp_path):
    class Store:
        """Like a database connection, it cannot travel."""

        def __init__(self, read):
            self.read = read

        def __call__(self, *key):
            return self.read(*key)

        def __reduce__(self):
            raise TypeError("a figure's painter holds the store")

    swept = tuple(method(f"WOA {n}", swept={"hidden": n}, family="WOA") for n in (10, 20))
    problems = [dataset(dated=True), dataset("kinds", classes=("a", "b"))]
    stored = analysis(problems, swept, jobs=2).results
    held = kind_of(replace(stored, record=Store(stored.record))).analysis
    drawn = (
        draw(held, tmp_path / "many")[0] + draw(analysis([function()], swept), tmp_path / "f")[0]
    )
    # These need real models, a real series or a suite, and the tests of those draw them.
    others = "series autocorrelation horizons changes trend vmd ceemdan selection band "
    others += "steps periods future beeswarm shap dependence partial "
    others += "behaviour diversity convergence-grid box-grid dimensions "
    others += "network loss variance front coordinates searches"
    assert {each.name for each in drawn} == set(FIGURES) - set(others.split())
    draw(analysis(problems[:1], swept, figures="scatter"), tmp_path / "one")
    one, many = (tmp_path / each / "figures" / "slope_scatter.png" for each in ("one", "many"))
    assert one.read_bytes() == many.read_bytes()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("days", [0.05, 1.5, 12, 50, 200, 400, 570, 700, 3000])
def test_a_narrow_panel_has_room_for_its_dates(days):
    ax, start = Figure().subplots(), np.datetime64("2011-06-01T00:00")
    ax.plot([start, start + np.timedelta64(int(days * 1440), "m")], [0, 1])
    x_ticks(ax, "date", 0.5)
    ticks, (low, high) = ax.get_xticks(), ax.get_xlim()
    assert any((low <= ticks) & (ticks <= high))
    assert np.all(np.diff(ticks) > (high - low) / 3)


def test_the_check_of_legibility_sees_overlap_and_clipping():
    figure = Figure()
    for x, text in [(0.5, "one"), (0.51, "two"), (0.99, "three")]:
        figure.text(x, 0.5, text)
    assert faults(figure) == ["three", ("one", "two")]


def test_a_search_of_one_generation_is_drawn(here, cli):
    study = "--methods woa,ssa,pso,ga,de,gwo,random --runs 1 --budget 30 --jobs 1"
    assert cli(f"compare data.csv {study} --figures convergence")[0] == 0


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_suite_comes_as_pages_with_one_legend(paint, lang):
    suite = [function(f"f{number}") for number in range(23)]
    results = analysis(suite, METHODS[:2], figures="convergence-grid,box-grid", lang=lang)
    drawn = paint(results)
    assert [len(figure.axes) for figure in drawn.values()] == [12, 11, 12, 11]
    for figure in drawn.values():
        (legend,) = figure.legends
        assert [text.get_text() for text in legend.texts] == ["WOA-ELM", "PSO-ELM"]
        assert figure.get_figwidth() == 7.2
    last = drawn["functions-2_convergence-grid"]
    assert last.axes[0].get_title() == "(a) f12"
    median = results.outcomes[12].matrix["PSO-ELM"].median()
    assert lines(last)["PSO-ELM"].get_ydata()[-1] == pytest.approx(median)


def test_a_searchs_behaviour_is_drawn_from_its_points_and_names_its_function(paint, here):
    mhbench.compare("f16", methods="pso,random", runs=6, budget=600, figures="none", out="out")
    stored = store.read(here / "out")
    study = stored.study.model_copy(update={"figures": ("behaviour", "diversity"), "jobs": 1})
    row, spread = paint(kind_of(replace(stored, study=study)).analysis).values()
    assert row.get_suptitle() == spread.get_suptitle() == "F16 Six-hump Camel"
    panels = {ax.get_title(): ax for ax in row.axes}
    assert len(panels) == 5
    assert panels["(e) Convergence"].lines[0].get_ydata()[-1] == pytest.approx(stored.runs.error[0])
    assert lines(spread)["Random"].get_ydata() == pytest.approx(
        2.5, abs=0.6
    )  # a quarter of the box
    assert lines(spread)["PSO"].get_ydata()[-1] < 1
    shares = lines(spread, 1)
    assert shares["Exploration"].get_ydata() + shares["Exploitation"].get_ydata() == pytest.approx(
        100
    )
