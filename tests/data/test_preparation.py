import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from mhbench.data.dataset import Column
from mhbench.data.preparation import Preparation, trending

SCALERS = {"unit": MinMaxScaler(), "symmetric": MinMaxScaler((-1, 1)), "standard": StandardScaler()}


@pytest.mark.parametrize("scaling", SCALERS)
def test_scaling_agrees_with_scikit_learn_and_inverts(dataset, scaling):
    x, later, y = np.random.default_rng(0).normal(50, 9, (3, 20, 2))
    preparation = Preparation.fit(dataset(x, y), scaling)
    assert_allclose(preparation.inputs(later), SCALERS[scaling].fit(x).transform(later))
    assert_allclose(preparation.targets(x, preparation.outputs(x, y)), y)


def test_gaps_get_the_training_median(dataset):
    preparation = Preparation.fit(dataset([0, 1, np.nan, 10], range(4)))
    assert_allclose(preparation.inputs(np.array([[np.nan], [20]])), [[0.1], [2]])


@pytest.mark.parametrize("rows", [1, 2, 7, 30])
def test_each_column_is_filled_by_its_own_median(dataset, rows):
    rng = np.random.default_rng(rows)
    x = np.where(rng.random((rows, 40)) < 0.4, np.nan, rng.normal(size=(rows, 40)))
    medians = pd.DataFrame(x).median().fillna(0)
    assert_allclose(Preparation.fit(dataset(x, range(rows))).fill, medians)


def test_a_level_unseen_in_training_gets_no_feature_and_is_marked(dataset):
    columns = [Column("sex", ("F", "I", "M"))]
    preparation = Preparation.fit(dataset([0, 0, 0, 2], range(4), columns=columns))
    rows = np.array([[0.0], [2], [1], [np.nan]])
    assert_allclose(preparation.inputs(rows), [[1, 0], [0, 1], [0.75, 0.25], [0.75, 0.25]])
    assert list(preparation.outside(rows)[:, 0]) == [False, False, True, False]


def test_a_column_that_is_constant_in_training_is_muted(dataset):
    assert Preparation.fit(dataset([7, 7, 7], range(3))).inputs(np.array([[1e9]])) == 0


def lagged(dataset, series):
    x = np.column_stack([series[1:-1], series[:-2]])
    return dataset(x, series[2:], columns=[Column("y", lag=0), Column("y", lag=1)])


def test_changes_are_modelled_and_reported_as_levels(dataset):
    data = lagged(dataset, np.cumsum(np.arange(12.0)))
    preparation = Preparation.fit(data)
    assert_allclose(preparation.inputs(np.array([[1001.0, 1000]])), [[0]])  # the smallest change
    assert_allclose(preparation.targets(np.array([[1001.0, 1000]]), np.ones((1, 1))), [[1012]])


def test_one_lag_of_a_climbing_driver_is_still_an_input(dataset):
    x, columns = np.arange(40.0).reshape(20, 2), [Column("rain", lag=0), Column("y", lag=0)]
    data = dataset(x, x[:, 1] + 2, columns=columns, schema={"lags": 1})
    assert_allclose(Preparation.fit(data).inputs(x), x[:, :1] / 38)


@pytest.mark.parametrize(
    ("shape", "climbs"),
    [
        (lambda t, noise: np.cumsum(np.abs(noise)), True),
        (lambda t, noise: np.log1p(t) + noise / 100, True),  # creep that slows, and never ends
        (lambda t, noise: np.floor(t / 50) + noise / 100, True),  # steps
        (lambda t, noise: np.sin(t / 2) + noise / 2, False),
        (lambda t, noise: noise, False),
    ],
)
def test_which_series_count_as_trending(dataset, shape, climbs):
    data = lagged(dataset, shape(np.arange(200.0), np.random.default_rng(0).normal(size=200)))
    assert trending(data, "auto") == ({"y"} if climbs else set())
    assert (trending(data, "yes"), trending(data, "no")) == ({"y"}, set())
