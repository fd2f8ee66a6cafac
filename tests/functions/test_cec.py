import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mhbench import UserError, functions
from mhbench.functions import FunctionOptions

pytest.importorskip("minionpy")
ORGANISERS = list(pd.read_csv(Path(__file__).with_name("cec_values.csv"), comment="#").itertuples())


def resolve(name, dim=None):
    return pickle.loads(pickle.dumps(functions.resolve(name, FunctionOptions.parse({"dim": dim}))))


def values(row):
    (function,) = resolve(f"{row.suite}:{row.function}", row.dim)
    return function.formula(np.outer([0, 50], np.sin(np.arange(1, row.dim + 1))))


@pytest.mark.parametrize("row", ORGANISERS, ids=lambda r: f"{r.suite}:{r.function}-{r.dim}")
def test_values_are_the_organisers(row):
    assert values(row) == pytest.approx([row.at_zero, row.at_sines], rel=1e-9)


@pytest.mark.parametrize("number", [1, 3, 12])
def test_suites_do_not_disturb_each_other_at_one_number_and_dimension(number):
    rows = [row for row in ORGANISERS if (row.function, row.dim) == (number, 10)]
    assert len(rows) == 3
    for row in rows:
        assert values(row) == pytest.approx([row.at_zero, row.at_sines], rel=1e-9)


def test_functions_do_not_disturb_each_other_on_threads():
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(values, ORGANISERS))
    assert np.allclose(found, [[r.at_zero, r.at_sines] for r in ORGANISERS], rtol=1e-9)


def test_optima_boxes_and_landscapes():
    suite = resolve("cec2022")
    published = [300, 400, 600, 800, 900, 1800, 2000, 2200, 2300, 2400, 2600, 2700]
    assert [function.optimum for function in suite] == published
    for function in suite:
        assert (function.lower.tolist(), function.upper.tolist()) == ([-100] * 10, [100] * 10)
        through = function.plane.args[1]
        assert function.plane(through[None, :2]) == pytest.approx([function.optimum], abs=1e-8)
        assert function.landscape()[2].min() >= function.optimum


@pytest.mark.parametrize(
    ("suite", "sizes"), [("cec2014", [3, 13, 6, 8]), ("cec2017", [2, 7, 10, 10])]
)
def test_types_optima_and_budgets_are_the_competitions(suite, sizes):
    found = resolve(suite, 30)
    kinds = np.repeat(["unimodal", "multimodal", "hybrid", "composition"], sizes)
    assert [each.about.group for each in found] == list(kinds)
    assert all(each.optimum == 100 * each.about.number for each in found)
    assert {each.about.competition_budget for each in found} == {300_000}


@pytest.mark.parametrize(
    ("name", "dim", "message"),
    [("cec2017:2", 10, "but for 2"), ("cec2017", 20, "10, 30, 50 or 100 dimensions, not 20")],
)
def test_what_a_suite_lacks_is_named(name, dim, message):
    with pytest.raises(UserError, match=message):
        resolve(name, dim)
