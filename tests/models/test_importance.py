import numpy as np
import pytest
from numpy.testing import assert_allclose

from mhbench.data.dataset import Column
from mhbench.data.splitters import RandomSplit
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models.fitted import shuffling
from mhbench.seeds import stream

METHODS = ["elm", "linear", "delm", "kelm", "hkelm", "svr", "ardkelm", "kpca-elm", "forest"]
METHODS += ["stack", {"use": "ardkelm", "components": 2}]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("classes", [(), ("no", "yes")])
def test_importance_is_the_rise_in_error_with_a_column_of_the_file_shuffled(
    dataset, monkeypatch, method, classes
):
    monkeypatch.setattr(shuffling, "BLOCK", 20)
    rng = np.random.default_rng(0)
    x = np.c_[rng.lognormal(0, 2, 120), rng.integers(3, size=120), rng.random(120), np.ones(120)]
    y = np.log(x[:, 0]) + 2 * (x[:, 1] == 1)
    x[::9, 2] = np.nan
    columns = [Column("skewed"), Column("text", ("a", "b", "c")), Column("gappy"), Column("fixed")]
    data = dataset(x, y > 1 if classes else y, classes, columns)
    data.x[RandomSplit().outer(data, 1, 0)[1][:2], 2] = 3e8  # This must not drown the others.
    done = Evaluation.of(parse(method, {"skew": "always"}), data, RandomSplit(), run=1, seed=0)
    shuffles = stream(done.seed, "importance")
    rows = shuffles.permutation(done.test)
    others = shuffles.permutation(rows)

    def error(table):
        misses = done.model.predict(table) - data.y[rows]
        return np.mean(misses != 0) if classes else np.sqrt(np.mean(misses**2))

    expected = []
    for column in range(4):
        shuffled = x[rows]
        shuffled[:, column] = x[others, column]
        expected.append(error(shuffled) - error(x[rows]))
    assert max(expected) > 0.1
    assert_allclose(done.importance(), expected, atol=1e-9 * max(error(x[rows]), 1))
