from dataclasses import replace

import numpy as np
import pytest

from mhbench.data.splitters import OrderedSplit, RandomSplit
from mhbench.models import Linear


@pytest.fixture
def training_of(dataset):
    """These very numbers as prepared rows; with `classes`, y holds labels from 0."""

    def build(x, y, *, classes=False, ordered=False, horizon=1, class_weight="none"):
        labels = map(str, np.unique(y)) if classes else ()
        steps = np.arange(len(x)) if ordered else None
        data = dataset(x, y, labels, schema={"horizon": horizon}, steps=steps)
        splitter = OrderedSplit() if ordered else RandomSplit()
        training = Linear(class_weight=class_weight).prepare(data, splitter, seed=0)
        return replace(training, x=x, y=training.y if classes else data.y)

    return build


@pytest.fixture
def wave():
    """Rows of a smooth function of three inputs on 0..1, which no plane fits."""

    def rows(count, seed=0, noise=0.02):
        rng = np.random.default_rng(seed)
        x = rng.random((count, 3))
        y = np.sin(5 * x[:, :1]) + x[:, 1:2] * x[:, 2:]
        return x, y + noise * rng.normal(size=y.shape)

    return rows
