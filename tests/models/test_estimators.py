import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

import mhbench
from mhbench.data.splitters import RandomSplit
from mhbench.methods.parsing import parse
from mhbench.optimizers import PSO


@parametrize_with_checks(
    [
        mhbench.ELMRegressor(budget=60),
        mhbench.ELMClassifier(budget=60),
        mhbench.KernelELMRegressor(budget=10),
        mhbench.KernelELMClassifier(budget=10),
    ]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
@parametrize_with_checks([mhbench.GradientELMRegressor()])
def test_scikit_learns_checks_on_gradients(estimator, check):
    check(estimator)


def test_a_grid_search_prefers_the_better_model(table):
    pipeline = make_pipeline(
        StandardScaler(), mhbench.ELMRegressor("WOA", budget=60, random_state=0)
    )
    search = GridSearchCV(pipeline, {"elmregressor__hidden": [1, 12]}, cv=3)
    search.fit(table.drop(columns="y"), table.y)
    assert search.best_params_ == {"elmregressor__hidden": 12}
    assert search.best_score_ > 0.95


def test_an_estimator_takes_the_path_of_a_study(table, dataset):
    x, y = table.drop(columns="y").to_numpy(), table.y.to_numpy()
    estimator = mhbench.ELMRegressor(PSO(), budget=90, random_state=7).fit(x, y)
    model = parse("pso", {"budget": 90}).fit(dataset(x, y), RandomSplit(), seed=7)
    assert_array_equal(estimator.predict(x), model.predict(x)[:, 0])
    assert len(estimator.curve_) == 90
    assert (np.diff(estimator.curve_) <= 0).all()


@pytest.mark.parametrize("kind", [mhbench.ELMClassifier, mhbench.KernelELMClassifier])
def test_classifiers_learn_iris(kind):
    x, y = load_iris(return_X_y=True)
    assert cross_val_score(kind(budget=40, random_state=0), x, y, cv=3).mean() > 0.9


def test_a_fit_has_one_blas_thread_and_gives_the_others_back(table):
    def threads():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    seen = []

    class Watching(PSO):
        def search(self, task):
            seen.extend(threads())
            super().search(task)

    with threadpool_limits(2):
        before = threads()
        mhbench.KernelELMRegressor(Watching(), budget=6).fit(table[["a", "b"]], table.y)
        assert set(seen) == {1} and threads() == before


def test_a_nan_target_never_fits():
    with pytest.raises(ValueError, match="NaN"):
        mhbench.ELMRegressor().fit(np.eye(10), [np.nan, *range(9)])


def test_an_estimator_refuses_what_a_study_would(table):
    with pytest.raises(mhbench.UserError, match="hardlim has no gradient"):
        mhbench.ELMRegressor("woa+refine", activation="hardlim").fit(table[["a"]], table.y)
