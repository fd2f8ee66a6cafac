"""The kernel ELM's fitness against scikit-learn's cross-validation of the same model."""

from timeit import repeat

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import cross_val_score
from threadpoolctl import threadpool_limits

from mhbench.data.loading import load
from mhbench.models.kelm import KernelSpace
from mhbench.models.training import prepare
from mhbench.options import DataOptions, ModelOptions

ROWS = 721


def measure() -> list[tuple[str, str, str]]:
    """Both score the same 20 points of the search's box, on the same folds and one thread."""
    rng = np.random.default_rng(0)
    data = load("concrete", DataOptions())
    _, training = prepare(data.take(rng.permutation(len(data))[:ROWS]), ModelOptions(), seed=0)
    space, folds = KernelSpace(training), training.folds()
    points = rng.uniform(space.lower, space.upper, (20, 2))

    def baseline() -> list[float]:
        models = (KernelRidge(alpha=1 / c, kernel="rbf", gamma=gamma) for c, gamma in 2**points)
        rmse = "neg_root_mean_squared_error"
        scores = (
            cross_val_score(m, training.x, training.y, cv=folds, scoring=rmse) for m in models
        )
        return [-training.unit * each.mean() for each in scores]

    with threadpool_limits(1):
        np.testing.assert_allclose(space(points), baseline(), rtol=1e-6)
        ours = min(repeat(lambda: KernelSpace(training)(points), number=1, repeat=3))
        theirs = min(repeat(baseline, number=1, repeat=3))
    name = f"Kernel ELM fitness against cross_val_score(KernelRidge), {ROWS} rows"
    return [(name, f"{theirs / ours:.1f}×", "3×")]


if __name__ == "__main__":
    for row in measure():
        print(*row, sep="\t")
