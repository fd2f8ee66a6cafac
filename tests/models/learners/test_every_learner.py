"""What the reference models and the gradient ELM all promise."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from mhbench.models import MLP, SVR, Boosting, Forest, Linear
from mhbench.models.gradient import GradientELM
from mhbench.models.kernels.kelm import KernelELM

CURVED = [SVR(), MLP(8, 40), Forest(20), Boosting(most_trees=50), GradientELM(3, 20)]
ALL = [Linear(), *CURVED]

pytestmark = pytest.mark.filterwarnings("error")


def label(learner):
    return learner.label


@pytest.mark.parametrize("learner", CURVED, ids=label)
def test_several_targets_of_a_curve_beat_a_plane(learner, training_of, wave):
    (x, y), (new, truth) = wave(120), wave(200, seed=1)
    training = training_of(x, np.c_[y, 3 - y])
    curve, plane = (
        np.mean((each.fit(training).predictor.predict(new) - np.c_[truth, 3 - truth]) ** 2, axis=0)
        for each in (learner, Linear())
    )
    assert (curve < plane / 3).all()


@pytest.mark.parametrize("learner", ALL, ids=label)
def test_classes(learner, training_of):
    labels = np.arange(180) % 3
    x = np.eye(3)[labels] + 0.15 * np.random.default_rng(0).normal(size=(180, 3))
    predictor = learner.fit(training_of(x[:45], labels[:45], classes=True)).predictor
    assert np.mean(predictor.predict(x[45:]).argmax(axis=1) == labels[45:]) > 0.9


@pytest.mark.parametrize("learner", ALL, ids=label)
def test_few_ordered_rows_of_constants(learner, training_of):
    x = np.c_[np.arange(10) / 9, np.full(10, 0.1)]
    predictor = learner.fit(training_of(x, np.full(10, 0.7), ordered=True)).predictor
    assert predictor.predict(x) == pytest.approx(np.full((10, 1), 0.7), abs=0.05)
    assert predictor.predict(x[:0]).shape == (0, 1)


@pytest.mark.parametrize("learner", [Linear(), GradientELM()], ids=label)
@pytest.mark.parametrize("classes", [False, True])
def test_two_rows_of_one_input(learner, classes, training_of):
    x = np.array([[0.0], [1.0]])
    predictor = learner.fit(training_of(x, x, classes=classes)).predictor
    assert np.isfinite(predictor.predict(x)).all()


@pytest.mark.parametrize("learner", ALL, ids=label)
def test_a_seed_gives_one_model_of_plain_arrays(learner, training_of, wave):
    first, again = (learner.fit(training_of(*wave(30))).predictor for _ in range(2))
    for name, value in vars(first).items():
        assert np.asarray(value).dtype != object
        assert np.array_equal(value, getattr(again, name))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave")
@pytest.mark.parametrize("model", ["rbf", "polynomial", "linear", *ALL[:3]], ids=str)
def test_the_matlab_lines_reproduce_the_predictions(model, training_of, wave, tmp_path):
    (x, y), (new, _) = wave(30), wave(7, seed=1)
    if isinstance(model, str):
        fit = KernelELM(kernel=model).fit_with(training_of(x, np.c_[y, y**2]), C=16, gamma=0.5)
    else:
        fit = model.fit(training_of(x, np.c_[y, y**2]))
    savemat(tmp_path / "in.mat", vars(fit.predictor) | {"X": new})
    script = f"load in.mat\n{fit.predictor.matlab}\nsave -v7 out.mat out"
    subprocess.run(["octave", "--no-gui", "--eval", script], cwd=tmp_path, check=True)
    assert loadmat(tmp_path / "out.mat")["out"] == pytest.approx(fit.predictor.predict(new))
