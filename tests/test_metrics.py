import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from mhbench import metrics


@given(st.integers(0, 999))
def test_regression_metrics_agree_with_scikit_learn(seed):
    actual, predicted = np.random.default_rng(seed).normal(3, 2, (2, 25))
    expected = {
        "mae": reference.mean_absolute_error(actual, predicted),
        "mape": 100 * reference.mean_absolute_percentage_error(actual, predicted),
        "mse": reference.mean_squared_error(actual, predicted),
        "rmse": reference.root_mean_squared_error(actual, predicted),
        "r2": reference.r2_score(actual, predicted),
    }
    found = {name: metrics.REGRESSION[name].score(actual, predicted) for name in expected}
    assert found == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(0, 999), st.integers(2, 5))
def test_classification_metrics_agree_with_scikit_learn(seed, classes):
    actual, predicted = np.random.default_rng(seed).integers(classes, size=(2, 9)).astype(float)
    expected = {
        "accuracy": reference.accuracy_score(actual, predicted),
        "balanced_accuracy": reference.balanced_accuracy_score(actual, predicted),
        "f1": reference.f1_score(actual, predicted, average="macro"),
        "mcc": reference.matthews_corrcoef(actual, predicted),
    }
    found = {name: metrics.CLASSIFICATION[name].score(actual, predicted) for name in expected}
    assert found == pytest.approx(expected)


def test_predictions_twice_too_large_worked_by_hand():
    actual = np.array([1.0, 2.0, 3.0])
    found = {name: each.score(actual, 2 * actual) for name, each in metrics.REGRESSION.items()}
    assert found["r2"] == found["nse"] == pytest.approx(1 - 14 / 2)  # the correlation is 1
    assert found["kge"] == pytest.approx(1 - 2**0.5)
    assert found["rpd"] == pytest.approx((3 / 14) ** 0.5)
    assert found["bias"] == 2
    assert found["smape"] == pytest.approx(200 / 3)


def test_mape_is_not_defined_for_a_zero_target():
    assert np.isnan(metrics.mape(np.array([0.0, 1.0]), np.array([0.1, 1.0])))


def test_vaf_a20_and_willmotts_d_worked_by_hand():
    actual, predicted = np.array([1.0, 2, 3, 6]), np.array([1.0, 3, 3, 5])
    assert metrics.vaf(actual, predicted) == pytest.approx(100 * (1 - 0.5 / 3.5))
    assert metrics.a20(actual, predicted) == 0.75
    assert metrics.willmott(actual, predicted) == pytest.approx(1 - 2 / (16 + 1 + 0 + 25))
