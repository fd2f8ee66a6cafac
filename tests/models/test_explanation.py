from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import mhbench
from mhbench.cli import main
from mhbench.data import splitters
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods.parsing import parse
from mhbench.models.fitted import shapley
from mhbench.models.fitted.explanation import MOST_BEHIND, Explanation, background_size

TRAIN, TEST = np.arange(MOST_BEHIND), np.arange(100, 120)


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


@pytest.mark.parametrize("players", [5, 9, 200])
def test_a_product_is_shared_equally_and_an_input_that_is_never_read_gets_nothing(players):
    """With a background of zeros, x0·x1 + x2 gives each factor half of the product."""
    x = np.vstack([np.arange(2.0, 2 + players), np.zeros((3, players))])

    def outputs(numbers):
        rows = x[numbers, np.arange(players)]
        return rows[:, [0]] * rows[:, [1]] + rows[:, [2]]

    found = shapley.values(outputs, 0, np.arange(1, 4), players, np.random.default_rng(0))[:, 0]
    assert found[:3] == pytest.approx([3, 3, 4])
    assert not found[3:].any()


@pytest.mark.parametrize(("players", "tolerance"), [(4, 1e-12), (9, 0.03)])
def test_values_follow_their_definition_over_all_orders(players, tolerance):
    x = np.random.default_rng(0).random((21, players))

    def outputs(numbers):
        rows = x[numbers, np.arange(players)]
        return np.c_[rows[:, :4].prod(axis=1) * 8, rows[:, :4].max(axis=1)]

    def worth(members):
        numbers = np.where(np.isin(range(players), members), 0, np.arange(1, 21)[:, None])
        return outputs(numbers).mean(axis=0)

    expected = np.zeros((4, 2))
    for order in permutations(range(4)):
        for place, player in enumerate(order):
            expected[player] += (worth(order[: place + 1]) - worth(order[:place])) / 24
    found = shapley.values(outputs, 0, np.arange(1, 21), players, np.random.default_rng(0))
    assert found[:4] == pytest.approx(expected, abs=tolerance)


def test_inputs_that_the_search_turned_off_get_exactly_nothing():
    _, model, found = explained(table(12), {"use": "pso-kelm+select"})
    assert 0 < model.fit.selected.sum() < 12
    assert not found.values[:, ~model.fit.selected].any()
    assert found.values[:, model.fit.selected].all()


def test_the_cells_that_shap_predicts_from_do_not_grow_with_the_square_of_the_inputs():
    sizes = {count: background_size(count) for count in (8, 300, 600, 1000)}
    assert sizes == {8: 20, 300: 20, 600: 6, 1000: 4}
