import numpy as np
import pytest

from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.models.learner import Training
from mhbench.options import ModelOptions


def as_training(x, y, *, classes=False, ordered=False, horizon=1, seed=0, **options):
    """These very numbers as prepared rows; with `classes`, y holds labels from 0."""
    y = np.reshape(y, (len(x), -1)).astype(float)
    labels = np.unique(y) if classes else ()
    schema = Schema(
        columns=tuple(Column(f"x{i}") for i in range(x.shape[1])),
        targets=tuple(f"y{i}" for i in range(y.shape[1])),
        classes=tuple(map(str, labels)),
        horizon=horizon,
    )
    rows = np.arange(len(x))
    data = Dataset("made", schema, x, y, rows, steps=rows if ordered else None)
    outputs = np.where(y == labels, 1.0, -1.0) if classes else y
    return Training(data, x, outputs, 1.0, ModelOptions(**options), seed)


@pytest.fixture
def training_of():
    return as_training


@pytest.fixture
def wave():
    """Rows of a smooth function of three inputs on 0..1, which no plane fits."""

    def rows(count, seed=0, noise=0.02):
        rng = np.random.default_rng(seed)
        x = rng.random((count, 3))
        y = np.sin(5 * x[:, :1]) + x[:, 1:2] * x[:, 2:]
        return x, y + noise * rng.normal(size=y.shape)

    return rows
