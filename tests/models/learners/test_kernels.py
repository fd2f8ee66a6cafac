"""The kernel ELM's kin, each against an independent answer."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal, rankdata, zscore
from sklearn import svm
from sklearn.decomposition import PCA
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from sklearn.preprocessing import StandardScaler

from mhbench.models import LSSVM, ArdKernelELM, HybridKernelELM, KernelELM, TunedSVR
from mhbench.models.common.standardized import is_spectrum
from mhbench.models.kernels.ard import REACH, matern
from mhbench.models.kernels.scores import Scores, relevance
from mhbench.models.kernels.sums import pairwise
from mhbench.optimizers import PSO

ARD = {"ridge": 0.02, "scale": 0.7, "smoothness": 1.5, "additive": 0.3}
SCALES = np.array([2.0, 0.5, 1.0])


def test_the_hybrid_kernel_is_a_mix_of_scikit_learns(training_of, wave):
    (x, y), (new, _) = wave(50), wave(20, seed=1)

    def kernel(a):
        return 0.3 * rbf_kernel(a, x, 2) + 0.7 * polynomial_kernel(a, x, 3, coef0=0.5)

    fit = HybridKernelELM().fit_with(training_of(x, y), C=50, gamma=2, offset=0.5, degree=3, w=0.3)
    ridge = KernelRidge(alpha=1 / 50, kernel="precomputed").fit(kernel(x), y - y.mean())
    assert fit.predictor.predict(new) == pytest.approx(ridge.predict(kernel(new)) + y.mean())


def test_the_lssvm_solves_its_bordered_system(training_of, wave):
    (x, y), (new, _) = wave(40), wave(20, seed=1)
    system = np.block([[0, np.ones(40)], [np.ones((40, 1)), rbf_kernel(x, x, 2) + np.eye(40) / 9]])
    bias, *alpha = np.linalg.solve(system, np.r_[0, 7 + y[:, 0]])
    fit = LSSVM().fit_with(training_of(x, 7 + y), C=9, gamma=2)
    assert fit.predictor.predict(new)[:, 0] == pytest.approx(rbf_kernel(new, x, 2) @ alpha + bias)


@pytest.mark.parametrize("kind", [KernelELM, HybridKernelELM, LSSVM])
@pytest.mark.parametrize("fitness", ["cv", "holdout", "loo", "train"])
@pytest.mark.parametrize("job", ["two targets", "weighted classes", "series"])
def test_the_shared_factors_give_the_fitness_of_refitting(kind, fitness, job, training_of, wave):
    if (job, fitness) == ("series", "loo"):
        pytest.skip("refused")
    x, y = wave(33)
    x[28:] = x[:5]
    if job == "weighted classes":
        training = training_of(x, np.digitize(y, [-0.5, 1]), classes=True, class_weight="balanced")
    else:
        training = training_of(x, np.c_[y, y**2], ordered=job == "series", horizon=2)
    model = kind(fitness=fitness, **({} if kind is LSSVM else {"intercept": "none"}))
    space = model.space(training)
    vector = (space.lower + 0.7 * (space.upper - space.lower))[None]
    refitted = model.refitting(training, space, model.fit_with)(vector)
    assert model.objective(training, space)(vector) == pytest.approx(refitted)


@pytest.mark.parametrize("smoothness", [0.5, 1.5, 2.5])
def test_the_matern_kernel_is_scikit_learns(smoothness, wave):
    a, b = wave(9)[0], wave(7, seed=1)[0]
    theirs = Matern(np.sqrt(2 * smoothness), nu=smoothness)(a, b)
    assert matern(pairwise("rbf", a, b), smoothness) == pytest.approx(theirs)


@given(smoothness=st.floats(0.5, 2.5), scale=st.floats(0.01, 50))
def test_the_mixed_matern_kernel_is_positive_definite(wave, smoothness, scale):
    x = scale * wave(25)[0]
    assert np.linalg.eigvalsh(matern(pairwise("rbf", x, x), smoothness)).min() > -1e-5


def ard_kernel(a, x):
    """Between any rows and the training rows."""
    z, u = StandardScaler().fit(x).transform, Scores.by_inputs(x, False).half_ranked
    joint = Matern(3 / (ARD["scale"] * SCALES), nu=1.5)(z(a), z(x))
    alone = [laplacian_kernel(u(a)[:, [j]], u(x)[:, [j]], 1 / REACH) for j in range(3)]
    return joint + ARD["additive"] * np.mean(alone, axis=0)


def test_the_ard_model_is_a_gaussian_process_on_its_scores(training_of, wave):
    (x, y), (new, _) = wave(60), wave(20, seed=1)
    training = training_of(x, y)
    covariance, centred = ard_kernel(x, x) + ARD["ridge"] * np.eye(60), y[:, 0] - y.mean()
    alpha = np.linalg.solve(covariance, centred)
    model = ArdKernelELM().settled(training)
    predicted = model.fit_with(training, **ARD, input_scale=SCALES).predictor.predict(new)
    assert predicted[:, 0] == pytest.approx(ard_kernel(new, x) @ alpha + y.mean(), abs=1e-6)

    evidence = multivariate_normal(cov=covariance * (centred @ alpha) / 60).logpdf(centred)
    vector = np.r_[np.log2([0.02, 0.7]), 1.5, np.log2([0.3, *SCALES])]
    (fitness,) = model.objective(training, model.space(training))(vector[None])
    assert fitness == pytest.approx(
        training.unit * np.exp(-evidence / 60) / np.sqrt(2 * np.pi * np.e)
    )


def test_its_folds_are_those_of_the_same_process(training_of, wave):
    x, y = wave(60)
    training = training_of(x, y)
    matrix, folds = ard_kernel(x, x), training.folds()
    ridge = KernelRidge(alpha=ARD["ridge"], kernel="precomputed")
    outputs = [
        ridge.fit(matrix[fit][:, fit], y[fit] - y.mean()).predict(matrix[rows][:, fit]) + y.mean()
        for fit, rows in folds
    ]
    model = ArdKernelELM(fitness="cv").settled(training)
    vector = np.r_[np.log2([0.02, 0.7]), 1.5, np.log2([0.3, *SCALES])]
    expected = training.fitness(outputs, [rows for _, rows in folds])
    assert model.objective(training, model.space(training))(vector[None]) == pytest.approx(
        [expected]
    )


def test_copied_rows_change_neither_its_evidence_nor_its_model(training_of, wave):
    x, y = wave(40)
    once, twice = (
        ArdKernelELM().fit(training_of(x[r], y[r])) for r in (np.r_[:40], np.r_[:40, :15])
    )
    assert twice.search.fitness == pytest.approx(once.search.fitness)
    assert twice.predictor.predict(x) == pytest.approx(once.predictor.predict(x))


def test_a_skewed_input_is_straightened_and_scores_keep_rising_beyond_the_range():
    normal = np.random.default_rng(0).normal(size=50)
    x = np.c_[normal.round(1), np.exp(1.3 * normal), -np.exp(1.3 * normal)]
    scores = Scores.by_inputs(x, straighten=True)
    z = scores.of(x)
    assert z[:, 0] == pytest.approx(zscore(x[:, 0]))
    assert z[:, 1] == pytest.approx(-z[:, 2])
    assert np.corrcoef(z[:, 1], normal)[0, 1] > 0.99 > 0.85 > np.corrcoef(x[:, 1], normal)[0, 1]
    assert scores.half_ranked(x) == pytest.approx((z + zscore(rankdata(x, axis=0))) / 2)
    assert (
        np.diff(scores.half_ranked(np.linspace(-99, 99, 50)[:, None] * [1, 1, 1]), axis=0) > 0
    ).all()


def test_spectra_become_components_and_other_wide_tables_stay(training_of):
    rng = np.random.default_rng(0)
    spectra, noise = rng.normal(size=(60, 200)).cumsum(axis=1).cumsum(axis=1), rng.random((60, 200))
    assert (is_spectrum(spectra), is_spectrum(noise)) == (True, False)
    theirs = zscore(PCA(5, svd_solver="full").fit_transform(zscore(spectra)))
    assert abs(Scores.by_components(spectra, 5)[0].of(spectra)) == pytest.approx(abs(theirs))
    assert relevance(noise, (noise[:, 7:8] - 0.5) ** 2).argmax() == 7
    for x, size in (spectra, 25), (noise, 205):
        assert len(ArdKernelELM().fit(training_of(x, x[:, 0])).search.x) == size


def test_the_svr_is_scikit_learns_on_standard_scores(training_of, wave):
    (x, y), (new, _) = wave(50), wave(20, seed=1)
    values, scaled = {"C": 20, "gamma": 0.3, "epsilon": 0.1}, StandardScaler().fit(x).transform
    theirs = svm.SVR(**values).fit(scaled(x), zscore(y[:, 0])).predict(scaled(new))
    ours = TunedSVR().fit_with(training_of(x, y), **values).predictor.predict(new)
    assert ours[:, 0] == pytest.approx(theirs * y.std() + y.mean())


@pytest.mark.parametrize("edges", [[0.8], [-0.3, 0.8]])
def test_on_classes_it_is_a_weighted_classifier_for_each(edges, training_of, wave):
    (x, y), (new, _) = wave(60), wave(20, seed=1)
    labels, scaled = np.digitize(y[:, 0], edges), StandardScaler().fit(x).transform
    training = training_of(x, labels, classes=True, class_weight="balanced")
    weights = 60 / (len(edges) + 1) / np.bincount(labels)[labels]
    ours = TunedSVR().fit_with(training, C=5, gamma=0.3).predictor.predict(new)
    for label, column in enumerate(ours.T):
        theirs = svm.SVC(C=5, gamma=0.3).fit(scaled(x), labels == label, weights)
        assert column == pytest.approx(theirs.decision_function(scaled(new)), abs=0.01)
    assert "epsilon" not in TunedSVR().space(training).dimensions


@pytest.mark.parametrize("kind", [KernelELM, TunedSVR])
def test_a_search_scores_a_sample_and_the_best_is_fitted_on_all(kind, training_of, wave):
    (x, y), (new, _) = wave(300), wave(20, seed=1)
    training, model = training_of(x, y), kind(searched_rows=100)
    fit, sample = model.tune(training, PSO(6), budget=12), model.searched(training)
    assert len(sample.y) == fit.chosen["searched_rows"] == 100
    space = model.space(training)
    assert fit.search.fitness == pytest.approx(
        model.objective(sample, space)(fit.search.x[None])[0]
    )
    whole = model.fit_with(training, **space.decode(fit.search.x))
    assert fit.predictor.predict(new) == pytest.approx(whole.predictor.predict(new))
