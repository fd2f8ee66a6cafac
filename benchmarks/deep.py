"""A tuned LSTM beside the usual script, with as many candidates, and one run on each core."""

import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from problems import Row

from mhbench.data import splitters
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse

SERIES = {"seattle_weather": (12, 4), "chicago_ridership": (14, 2)}
"""Each with its lags, and the runs of each side."""
SCRIPT = Path(__file__).with_name("keras_script.py")


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        python = _with_keras(Path(folder, "keras"))
        for name, (lags, runs) in SERIES.items():
            options = DataOptions.parse({"lags": lags})
            data = load(name, options)
            splitter = splitters.choose(data, options)
            train, test = splitter.outer(data, run=1, seed=0)
            x = data.x.reshape(len(data), -1, lags)[:, :, ::-1].transpose(0, 2, 1)
            file = Path(folder, "windows.npz")
            np.savez(file, x=x[train], y=data.y[train], x_test=x[test], y_test=data.y[test])
            theirs = Parallel(-1)(delayed(_script)(python, file, seed) for seed in range(runs))
            their_seconds, candidates, their_rmse = np.mean(theirs, axis=0)
            method = parse("pso-lstm", {"budget": round(candidates), "population": 5})
            ours = Parallel(-1)(delayed(_ours)(method, data, splitter, r + 1) for r in range(runs))
            seconds, rmse = np.mean(ours, axis=0)
            what = f"A tuned LSTM on {len(data):,} windows, {candidates:.0f} candidates"
            shown = f"{seconds:.1f} s, {their_seconds / seconds:.1f}× faster than the script"
            yield what, shown
            yield "… its test RMSE, and the script's", f"{rmse:.3f}, {their_rmse:.3f}"


def _with_keras(home: Path) -> str:
    venv.create(home, with_pip=True)
    python = str(home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))
    pip = [python, "-m", "pip", "install", "-q"]
    subprocess.check_call([*pip, "tensorflow-cpu", "scipy", "pandas", "matplotlib", "tqdm"])
    subprocess.check_call([*pip, "--no-deps", "mealpy"])  # TensorFlow crashes with its old NumPy.
    return python


def _script(python: str, file: Path, seed: int) -> list[float]:
    printed = subprocess.check_output([python, SCRIPT, file, str(seed)], stderr=subprocess.DEVNULL)
    return [float(each) for each in printed.split()]


def _ours(method, data, splitter, run: int) -> tuple[float, float]:
    method.model.warm_up()
    done = Evaluation.of(method, data, splitter, run, seed=0)
    return done.seconds, done.scores()["test_rmse"]
