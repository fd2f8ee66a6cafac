from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.splitting import split
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse


@pytest.fixture
def cases():
    return Path(__file__).parents[1] / "data" / "cases"


@pytest.fixture
def load_curve():
    """Five weeks of hours, lower at weekends and higher in the heat."""
    rng, times = np.random.default_rng(0), pd.date_range("2023-05-01 05:00", periods=840, freq="h")
    heat = 20 + np.convolve(rng.normal(size=863), np.ones(24), "valid")
    shape = 100 + 30 * np.sin((times.hour - 8) * np.pi / 12) - 25 * (times.day_of_week > 4)
    sky = np.repeat(rng.choice(["clear", "cloudy"], 35), 24)
    load = shape + 2 * heat + rng.normal(size=840)
    return pd.DataFrame({"time": times, "heat": heat, "sky": sky, "load": load})


@pytest.fixture
def evaluated():
    """The first run of a method, without a study around it."""

    def run(source, method, own=None, **settings):
        options = DataOptions.parse(settings)
        data, splitter = split(load(source, options), options)
        return Evaluation.of(parse(method, own or {}), data, splitter, run=1, seed=0)

    return run
