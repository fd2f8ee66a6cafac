import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mhbench.data import splits
from mhbench.errors import UserError

seeds = st.integers(0, 999).map(np.random.default_rng)


def test_the_default_split_is_70_to_30(dataset):
    train, test = splits.split(dataset(range(100), range(100)), 0.3, np.random.default_rng(0))
    assert (len(train), len(test)) == (70, 30)
    assert sorted([*train, *test]) == list(range(100))


@given(seeds)
def test_identical_inputs_stay_on_one_side_and_in_one_fold(dataset, rng):
    x = rng.choice([0.0, -0.0, 1, 2, 3, 4, np.nan], (120, 2))
    data = dataset(x, rng.random(120))
    folds = splits.folds(data, rng)
    for fitted, scored in [splits.split(data, 0.3, rng), *folds]:
        seen, held = ({tuple(row) for row in np.nan_to_num(x[s], nan=9)} for s in (fitted, scored))
        assert not seen & held
    assert sorted(np.concatenate([scored for _, scored in folds])) == list(range(120))


def test_a_replicated_experiment_is_told_the_option(dataset):
    x, y = np.repeat(range(4), 10), range(40)
    with pytest.raises(UserError, match="--repeats apart"):
        splits.check(dataset(x, y), 0.3)
    apart = dataset(x, y, repeats_together=False)
    splits.check(apart, 0.3)
    assert len(splits.split(apart, 0.3, np.random.default_rng(0))[1]) == 12


@given(seeds)
def test_classes_are_stratified(dataset, rng):
    labels = rng.permutation(np.repeat([0, 1, 2], [60, 30, 10]))
    data = dataset(rng.random(100), labels, classes="abc")
    assert list(np.bincount(labels[splits.split(data, 0.3, rng)[1]])) == [18, 9, 3]
    for _, scored in splits.folds(data, rng):
        assert list(np.bincount(labels[scored])) == [12, 6, 2]


def test_a_rare_class_is_named(dataset):
    with pytest.raises(UserError, match="class 'rare' has only 2"):
        splits.check(dataset(range(30), [0] * 28 + [1] * 2, classes=["usual", "rare"]), 0.3)


@given(seeds, st.integers(1, 6))
def test_ordered_rows_are_fitted_only_on_what_was_known_at_the_origin(dataset, rng, horizon):
    steps = np.cumsum(rng.integers(0, 3, 80))
    data = dataset(range(80), range(80), schema={"horizon": horizon}, steps=steps)
    for fitted, scored in [splits.split(data, 0.3, rng), *splits.folds(data, rng)]:
        assert steps[fitted].max() <= steps[scored].min() - horizon


def test_a_test_file_fixes_the_rows(dataset):
    data = dataset(range(20), range(20), fixed_test=np.arange(20) >= 16)
    assert list(splits.split(data, 0.5, np.random.default_rng(1))[1]) == [16, 17, 18, 19]


def test_too_few_rows_are_refused(dataset):
    with pytest.raises(UserError, match="too few"):
        splits.check(dataset(range(5), range(5)), 0.3)
