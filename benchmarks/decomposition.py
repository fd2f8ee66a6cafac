"""Causal decompositions of a long series, against their libraries on the same windows."""

import tempfile
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
import PyEMD
from problems import Row, seconds
from vmdpy import VMD as theirs

import mhbench
from mhbench.models.decomposition import CEEMDAN
from mhbench.models.decomposition.vmd import vmd

HOURS = 10_000
QUIET = {"lags": 6, "runs": 2, "figures": "none", "on_event": lambda event: None}


def measure() -> Iterator[Row]:
    rng, t = np.random.default_rng(0), np.arange(HOURS)
    load = (
        np.sin(2 * np.pi * t / 24) + 0.5 * np.sin(2 * np.pi * t / 168) + rng.normal(0, 0.3, HOURS)
    )
    windows = load[: 10 * 256].reshape(10, 256)
    ours = seconds(lambda: [vmd(each, 6, 2000) for each in windows])
    baseline = seconds(lambda: [theirs(each, 2000, 0, 6, 0, 1, 1e-7) for each in windows])
    yield "VMD of 256 values into 6 modes, against vmdpy", f"{baseline / ours:.0f}× faster"

    ours = seconds(lambda: [CEEMDAN(modes=4).split(each) for each in windows])
    sifter = PyEMD.CEEMDAN(CEEMDAN.trials, 0.2, parallel=False)
    baseline = seconds(lambda: [sifter(each, max_imf=3) for each in windows], times=1)
    shown = f"{baseline / ours:.0f}× faster ({100 * ours:.1f} ms a window)"
    yield "CEEMDAN of 256 values into 4 modes, against EMD-signal", shown

    frame = pd.DataFrame({"time": pd.date_range("2020", periods=HOURS, freq="h"), "load": load})
    spent = {}
    for method in "woa", "woa", "vmd-woa":  # The first study also starts the workers.
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            mhbench.compare(frame, methods=method, out=folder, **QUIET)
            spent[method] = time.perf_counter() - start
    shown = f"{spent['vmd-woa']:.0f} s, {spent['vmd-woa'] / spent['woa']:.1f}× that of `woa`"
    yield f"Two runs of `vmd-woa` on {HOURS:,} hourly values, on all cores", shown
