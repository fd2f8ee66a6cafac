import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from mhbench.data.splitters import FixedSplit, KFoldSplit, OrderedSplit, RandomSplit, RollingSplit
from mhbench.errors import UserError

seeds = st.integers(0, 999).map(np.random.default_rng)


def test_the_default_split_is_70_to_30(dataset):
    train, test = RandomSplit().outer(dataset(range(100), range(100)), 1, 0)
    assert (len(train), len(test)) == (70, 30)
    assert sorted([*train, *test]) == list(range(100))


@given(seeds)
def test_identical_inputs_stay_on_one_side_and_in_one_fold(dataset, rng):
    x = rng.choice([0.0, -0.0, 1, 2, 3, 4, np.nan], (120, 2))
    data = dataset(x, rng.random(120))
    folds = RandomSplit().inner(data, rng)
    for fitted, scored in [RandomSplit().outer(data, 1, rng.integers(99)), *folds]:
        seen, held = ({tuple(row) for row in np.nan_to_num(x[s], nan=9)} for s in (fitted, scored))
        assert not seen & held
    assert sorted(np.concatenate([scored for _, scored in folds])) == list(range(120))


def test_a_replicated_experiment_is_told_the_option(dataset):
    x, y = np.repeat(range(4), 10), range(40)
    with pytest.raises(UserError, match="repeats='apart'"):
        RandomSplit().check(dataset(x, y))
    apart = RandomSplit(repeats="apart")
    apart.check(dataset(x, y))
    assert len(apart.outer(dataset(x, y), 1, 0)[1]) == 12


@given(seeds)
def test_classes_are_stratified(dataset, rng):
    labels = rng.permutation(np.repeat([0, 1, 2], [60, 30, 10]))
    data = dataset(rng.random(100), labels, classes="abc")
    assert list(np.bincount(labels[RandomSplit().outer(data, 1, rng.integers(99))[1]])) == [
        18,
        9,
        3,
    ]
    for _, scored in RandomSplit().inner(data, rng):
        assert list(np.bincount(labels[scored])) == [12, 6, 2]


def test_a_rare_class_is_named(dataset):
    with pytest.raises(UserError, match="class 'rare' has only 2"):
        RandomSplit().check(dataset(range(30), [0] * 28 + [1] * 2, classes=["usual", "rare"]))


@given(seeds, st.integers(1, 6))
def test_ordered_rows_are_fitted_only_on_what_was_known_at_the_origin(dataset, rng, horizon):
    steps = np.cumsum(rng.integers(0, 3, 80))
    data = dataset(range(80), range(80), schema={"horizon": horizon}, steps=steps)
    for fitted, scored in [OrderedSplit().outer(data, 1, 0), *OrderedSplit().inner(data, rng)]:
        assert steps[fitted].max() <= steps[scored].min() - horizon


def test_a_test_file_fixes_the_rows(dataset):
    data = dataset(range(20), range(20), fixed_test=np.arange(20) >= 16)
    assert list(FixedSplit(0.5).outer(data, 1, 1)[1]) == [16, 17, 18, 19]


def test_too_few_rows_are_refused(dataset):
    with pytest.raises(UserError, match="too few"):
        RandomSplit().check(dataset(range(5), range(5)))


@pytest.mark.parametrize("classes", ["", "abc"])
@given(seed=st.integers(0, 999), count=st.integers(6, 40))
def test_a_whole_number_counts_the_test_rows(dataset, classes, seed, count):
    data = dataset(range(70), np.arange(70) % 3, classes, steps=np.arange(70))
    assert len(RandomSplit(count).outer(data, 1, seed)[1]) == count
    assert list(OrderedSplit(count).outer(data, 1, seed)[1]) == list(range(70 - count, 70))


@given(st.integers(0, 999), st.integers(2, 7))
def test_each_repeat_of_k_fold_tests_every_row_once(dataset, seed, folds):
    data, splitter = dataset(range(42), np.arange(42) % 2, "ab"), KFoldSplit(folds=folds)
    splits = [splitter.outer(data, run + 1, seed) for run in range(2 * folds)]
    tests = [list(test) for _, test in splits]
    for repeat in tests[:folds], tests[folds:]:
        assert sorted(np.concatenate(repeat)) == list(range(42))
        assert np.ptp([data.y[test].sum() for test in repeat]) <= 1
    assert tests[:folds] != tests[folds:]
    assert all(sorted([*train, *test]) == list(range(42)) for train, test in splits)


def test_rolling_origins_are_those_of_scikit_learn(dataset):
    data = dataset(range(60), range(60), schema={"horizon": 3}, steps=np.arange(60))
    theirs = list(TimeSeriesSplit(4, test_size=3, gap=2).split(data.x))
    for run, (train, test) in enumerate(theirs * 2, 1):
        ours = RollingSplit(12, folds=4).outer(data, run, 0)
        assert (list(ours[0]), list(ours[1])) == (list(train), list(test))


@pytest.mark.parametrize(
    "splitter", [RandomSplit(), KFoldSplit(folds=3), OrderedSplit(), RollingSplit(folds=3)]
)
@given(rng=seeds)
def test_no_group_and_no_repeat_is_on_two_sides(dataset, splitter, rng):
    groups, x = np.sort(rng.integers(30, size=120)), rng.random(120)
    x[rng.integers(120, size=4)] = x[:4]
    data = dataset(x, range(120), groups=groups, steps=np.arange(120))
    splits = [splitter.outer(data, run, rng.integers(99)) for run in (1, 2, 3)]
    for fitted, scored in [*splits, *splitter.inner(data, rng), splitter.hold_out(data, 0.2, rng)]:
        assert len(fitted) * len(scored)
        assert not set(groups[fitted]) & set(groups[scored])
        assert splitter.ordered or not set(x[fitted]) & set(x[scored])
