import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge

from mhbench.data.splitters import OrderedSplit, RandomSplit
from mhbench.models import ELM
from mhbench.models.common.ridge import Validation


@given(
    seed=st.integers(0, 10**6),
    features=st.integers(1, 50),
    targets=st.integers(1, 3),
    splitter=st.sampled_from([RandomSplit(), OrderedSplit()]),
    most_rows=st.sampled_from([100, 20]),
)
def test_every_penalty_gives_scikit_learns_ridge_on_every_fold(
    dataset, seed, features, targets, splitter, most_rows
):
    rng, ridges = np.random.default_rng(seed), [1e-6, 1e-2, 10]
    data = dataset(rng.random((40, 2)), rng.random((40, targets)), steps=np.arange(40))
    training, h = ELM().prepare(data, splitter, seed), rng.random((40, features))
    validation = Validation(training, most_rows)
    by_fold = validation.outputs(h[validation.used], ridges)
    for (fitted, scored), found in zip(validation.folds, by_fold, strict=True):
        for ridge, outputs in zip(ridges, found, strict=True):
            model = Ridge(ridge, fit_intercept=False, solver="svd")
            model.fit(h[fitted], training.y[fitted])
            assert_allclose(outputs, model.predict(h[scored]).reshape(outputs.shape), atol=1e-6)


def test_no_penalty_copes_with_repeated_features(dataset):
    x = np.random.default_rng(0).random((40, 2))
    training = ELM().prepare(dataset(x, x @ [1, 2]), RandomSplit(), seed=0)
    validation = Validation(training, most_rows=100)
    found = validation.outputs(np.c_[x, x, np.ones(40), np.zeros(40)], [0, 0])
    for scored, outputs in zip(validation.scored, found, strict=True):
        assert_allclose(outputs[0], training.y[scored], atol=1e-6)
