"""Causal decompositions of a long series, against their libraries on the same windows."""

import tempfile
import time
from collections.abc import Iterator

import PyEMD
from problems import Row, hourly_load, seconds
from vmdpy import VMD as theirs

import mhbench
from mhbench.models.decomposition import CEEMDAN
from mhbench.models.decomposition.vmd import vmd

HOURS = 10_000
QUIET = {"lags": 6, "runs": 2, "figures": "none", "on_event": lambda event: None}


def measure() -> Iterator[Row]:
    frame = hourly_load(HOURS)
    windows = frame.load[: 10 * 256].to_numpy(copy=True).reshape(10, 256)
    ours = seconds(lambda: [vmd(each, 6, 2000) for each in windows])
    baseline = seconds(lambda: [theirs(each, 2000, 0, 6, 0, 1, 1e-7) for each in windows])
    yield "VMD of 256 values into 6 modes, against vmdpy", f"{baseline / ours:.0f}× faster"

    ours = seconds(lambda: [CEEMDAN(modes=4).split(each) for each in windows])
    sifter = PyEMD.CEEMDAN(CEEMDAN.trials, 0.2, parallel=False)
    baseline = seconds(lambda: [sifter(each, max_imf=3) for each in windows], times=1)
    shown = f"{baseline / ours:.0f}× faster ({100 * ours:.1f} ms a window)"
    yield "CEEMDAN of 256 values into 4 modes, against EMD-signal", shown

    spent = {}
    for method in "woa", "woa", "vmd-woa":  # The first study also starts the workers.
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            mhbench.compare(frame, methods=method, out=folder, **QUIET)
            spent[method] = time.perf_counter() - start
    shown = f"{spent['vmd-woa']:.0f} s, {spent['vmd-woa'] / spent['woa']:.1f}× that of `woa`"
    yield f"Two runs of `vmd-woa` on {HOURS:,} hourly values, on all cores", shown
