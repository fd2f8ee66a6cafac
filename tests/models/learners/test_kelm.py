import tracemalloc
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import mhbench
from mhbench.models.kernels import sums
from mhbench.models.kernels.kelm import KernelELM

KERNELS = ["rbf", "polynomial", "linear"]
FITNESS = ["cv", "holdout", "loo", "train"]
VECTOR = np.array([6.0, 0.5])


def ridge(kernel, vector=VECTOR):
    return KernelRidge(alpha=2 ** -vector[0], kernel=kernel, gamma=2 ** vector[1], degree=2)


def fitness_at(vectors, training, **settings):
    model = KernelELM(**settings)
    return model.objective(training, model.space(training))(np.atleast_2d(vectors))


def refitted(training, kernel, folds, vector=VECTOR):
    x, y, mean = training.x, training.y, training.y.mean(axis=0)
    fits = [ridge(kernel, vector).fit(x[fit], y[fit] - mean) for fit, _ in folds]
    outputs = [each.predict(x[rows]) + mean for each, (_, rows) in zip(fits, folds, strict=True)]
    return training.fitness(outputs, [rows for _, rows in folds])


@pytest.mark.parametrize("kernel", KERNELS)
def test_predictions_agree_with_kernel_ridge(kernel, training_of, wave, monkeypatch):
    monkeypatch.setattr(sums, "BLOCK", 500)
    (x, y), (new, _) = wave(60), wave(45, seed=1)
    fit = KernelELM(kernel=kernel, intercept="none").fit_with(training_of(x, y), *2**VECTOR)
    assert fit.predictor.predict(new) == pytest.approx(ridge(kernel).fit(x, y).predict(new))
    assert fit.chosen == ({"C": 64} if kernel == "linear" else {"C": 64, "gamma": 2**0.5})


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("fitness", ["cv", "holdout", "train"])
@pytest.mark.parametrize("job", ["one target", "two targets", "classes", "series"])
def test_fitness_equals_refitting_every_fold(kernel, fitness, job, training_of, wave):
    x, y = wave(63)
    x[50:] = x[:13]
    y = {"two targets": np.c_[y, y**2], "classes": np.digitize(y, [0, 0.8])}.get(job, y)
    shape = {"classes": job == "classes", "ordered": job == "series", "horizon": 3}
    training = training_of(x, y, **shape)
    expected = refitted(training, kernel, training.folds(fitness))
    assert fitness_at(VECTOR, training, kernel=kernel, fitness=fitness) == pytest.approx([expected])


def test_leave_one_out_leaves_out_a_row_with_its_repeats(training_of, wave):
    x, y = wave(40)
    group = np.random.default_rng(0).integers(20, size=40)
    out = cross_val_predict(ridge("rbf"), x[group], y, groups=group, cv=LeaveOneGroupOut())
    found = fitness_at(VECTOR, training_of(x[group], y), fitness="loo", intercept="none")
    assert found == pytest.approx([np.ptp(y) * np.sqrt(np.mean((out - y) ** 2))])


@given(log_c=st.floats(-5, 15), log_gamma=st.floats(-15, 3))
def test_fitness_is_right_across_the_box(training_of, wave, log_c, log_gamma):
    training = training_of(*wave(40))
    vector = np.array([log_c, log_gamma])
    expected = refitted(training, "rbf", training.folds(), vector)
    assert fitness_at(vector, training) == pytest.approx([expected])


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("fitness", FITNESS)
def test_the_corners_of_the_box_are_finite(kernel, fitness, training_of):
    x = np.random.default_rng(0).normal(size=(30, 1)).repeat(4, axis=0).repeat(200, axis=1)
    training, settings = (
        training_of(x, x[:, 0]),
        {"kernel": kernel, "degree": 10, "fitness": fitness},
    )
    corners = np.array(list(product([-5.0, 15], [-15.0, 3])))
    assert np.isfinite(fitness_at(corners, training, **settings)).all()
    fits = (KernelELM(**settings).fit_with(training, *2**corner) for corner in corners)
    assert all(np.isfinite(fit.predictor.predict(x)).all() for fit in fits)


def test_untuned_is_in_the_box_and_fits_a_curve(training_of, wave):
    (x, y), (new, truth) = wave(200), wave(200, seed=1)
    assert (
        np.std(KernelELM().fit(training_of(x, y)).predictor.predict(new) - truth)
        < 0.1 * truth.std()
    )
    assert KernelELM().fit(training_of(x * 1e-9, y)).chosen == {"C": 32, "gamma": 8}


@pytest.mark.parametrize("fitness", FITNESS)
def test_memory_is_an_honest_bound(fitness, training_of, wave, monkeypatch):
    monkeypatch.setattr(sums, "BLOCK", 10_000)
    training, model = training_of(*wave(700)), KernelELM(fitness=fitness)
    tracemalloc.start()
    model.fit(training).predictor.predict(training.x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= model.memory(700, 3, 30) < 1.6 * peak


def test_far_from_its_rows_it_falls_back_to_the_mean(wave):
    x, y = wave(50)
    model = mhbench.KernelELMRegressor(None).fit(x, 100 + y[:, 0])
    assert model.predict([[90, 90, 90]]) == pytest.approx(100 + y.mean())


def test_a_study_tunes_the_kernel_within_its_own_budget(cli, here):
    status, _, _ = cli(
        "compare data.csv --methods ssa-kelm,kelm --runs 2 --jobs 1 --figures none --out done"
    )
    runs = pd.read_csv("done/runs.csv").groupby("method")[["evaluations", "fitness", "C"]].mean()
    assert status == 0
    assert runs.evaluations.to_dict() == {"ssa-kelm": 300, "kelm": 1}
    assert runs.fitness["ssa-kelm"] < runs.fitness["kelm"]
    assert runs.C["kelm"] == 32
