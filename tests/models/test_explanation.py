import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.cli import main
from mhbench.data import splitters
from mhbench.data.loading import load
from mhbench.data.options import DataOptions
from mhbench.methods.parsing import parse
from mhbench.models.explanation import BACKGROUND, Explanation

TRAIN, TEST = np.arange(BACKGROUND), np.arange(100, 120)


def explained(frame, method="linear", **options):
    data, given = load(frame, DataOptions(**options)), DataOptions(**options)
    model = parse(method, {}).fit(data.take(np.arange(100)), splitters.choose(data, given), 0)
    return data, model, Explanation.of(model, data, TRAIN, TEST, 0)


def table(count=3):
    x = np.random.default_rng(0).normal(10, 3, (130, count))
    frame = pd.DataFrame(x).add_prefix("x")
    return frame.assign(y=5 * x[:, 0] - 2 * x[:, 1] + np.random.default_rng(1).normal(0, 0.01, 130))


@pytest.mark.parametrize("count", [3, 12])
def test_a_planes_values_are_its_slopes_times_the_distance_from_the_background(count):
    data, _, found = explained(table(count))
    slopes = np.r_[5, -2, np.zeros(count - 2)]
    expected = slopes * (data.x[TEST] - data.x[TRAIN].mean(axis=0))
    assert found.values[:, :, 0] == pytest.approx(expected, abs=0.05)
    grid = found.grids[0][~np.isnan(found.grids[0])]
    assert np.diff(found.dependence[0, : len(grid), 0]) == pytest.approx(5 * np.diff(grid), 0.01)


@pytest.mark.parametrize(
    ("method", "options"), [("kelm", {}), ("trend-elm", {"lags": 2, "period": 4})]
)
def test_values_add_up_to_the_prediction(method, options):
    data, model, found = explained(table(), method, **options)
    rows = data.take(TEST)
    assert found.base + found.values.sum(axis=1) == pytest.approx(model.predict(rows.x, rows.past))


def test_inputs_whose_values_would_cancel_are_varied_together():
    rng = np.random.default_rng(2)
    a, gap, c = rng.normal(size=(3, 130))
    frame = pd.DataFrame({"a": 10 * a, "b": 10 * a + gap, "c": c, "y": gap + 3 * c})
    _, _, found = explained(frame)
    assert found.tied.tolist() == [True, True, False]
    together = gap[TEST] - gap[TRAIN].mean()
    assert found.values[:, :2, 0] == pytest.approx(np.c_[together, together] / 2, abs=0.05)


def test_a_study_explains_the_reference_once_and_another_method_on_request(tmp_path):
    settings = {"methods": ["elm", "linear"], "runs": 2, "jobs": 1, "figures": "none"}
    mhbench.compare(table(), out=tmp_path, **settings)
    (kept,) = (tmp_path / ".explanations").iterdir()
    written = kept.stat().st_mtime_ns

    def titles():
        paths = [*tmp_path.glob("tables/shap-*.md"), *tmp_path.glob("tables/importance-*.md")]
        return [path.read_text(encoding="utf-8").splitlines()[0] for path in paths]

    assert main(["report", str(tmp_path)]) == 0
    assert kept.stat().st_mtime_ns == written
    assert ["ELM" in title for title in titles()] == [True, True]
    assert main(["report", str(tmp_path), "--explain", "linear"]) == 0
    assert ["Linear" in title for title in titles()] == [True, True]
