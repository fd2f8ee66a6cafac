import shlex
import signal

import numpy as np
import pandas as pd
import pytest
import scipy.linalg  # noqa: F401  # Its BLAS must be loaded before its threads can be limited.
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from mhbench.cli import main
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.garbage import collect_seldom

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Many tests fit a model directly, which the product does on one thread. More only slow it down.
threadpool_limits(1, "blas")
collect_seldom()


@pytest.fixture(scope="session")
def dataset():
    """Build a Dataset from arrays, with no file in between."""

    def build(x, y, classes=(), columns=None, schema=None, **fields):
        x = np.asarray(x, float).reshape(len(x), -1)
        y = np.asarray(y, float).reshape(len(x), -1)
        columns = columns or [Column(f"x{i}") for i in range(x.shape[1])]
        targets = ("y",) if y.shape[1] == 1 else tuple(f"y{i}" for i in range(y.shape[1]))
        meaning = Schema(tuple(columns), targets, tuple(classes), **schema or {})
        return Dataset("toy", meaning, x, y, np.arange(len(y)) + 2, **fields)

    return build


@pytest.fixture
def table():
    """A small regression with a curved target, in units far from 1."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(1, 5, (80, 3)), columns=["a", "b", "noise"])
    return frame.assign(y=100 * (frame.a**2 + np.sin(frame.b)) + rng.normal(0, 5, 80))


@pytest.fixture
def here(tmp_path, monkeypatch, table):
    """An empty working folder but for data.csv."""
    monkeypatch.chdir(tmp_path)
    table.to_csv("data.csv", index=False)
    return tmp_path


@pytest.fixture
def cli(capsys):
    """Run a command line in this process; returns its status, output and errors."""

    def run(line):
        status = main(shlex.split(line))
        return status, *capsys.readouterr()

    return run
