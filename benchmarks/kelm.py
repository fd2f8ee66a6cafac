"""The kernel ELM's fitness against scikit-learn's cross-validation of the same model."""

from collections.abc import Iterator

import numpy as np
from problems import Row, seconds
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import cross_val_score

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.splitters import RandomSplit
from mhbench.models import KernelELM

ROWS = 721


def measure() -> Iterator[Row]:
    """Both score the same 20 points of the search's box, on the same folds and one thread."""
    rng = np.random.default_rng(0)
    data = load("concrete", DataOptions())
    model, rows = KernelELM(), rng.permutation(len(data))[:ROWS]
    training = model.prepare(data.take(rows), RandomSplit(), seed=0)
    space, folds = model.space(training), training.folds()
    centred = training.y - training.y.mean()
    points = rng.uniform(space.lower, space.upper, (20, 2))

    def baseline() -> list[float]:
        models = (KernelRidge(alpha=1 / c, kernel="rbf", gamma=gamma) for c, gamma in 2**points)
        rmse = "neg_root_mean_squared_error"
        scores = (cross_val_score(m, training.x, centred, cv=folds, scoring=rmse) for m in models)
        return [-training.unit * each.mean() for each in scores]

    def objective() -> object:
        return model.objective(training, space)(points)

    np.testing.assert_allclose(objective(), baseline(), rtol=1e-6)
    ours, theirs = seconds(objective), seconds(baseline)
    name = f"Kernel ELM against `cross_val_score` on `KernelRidge`, {ROWS} rows"
    yield name, f"{theirs / ours:.1f}×"
