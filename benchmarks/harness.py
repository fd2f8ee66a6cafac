"""Whole commands: start-up, and a study of very many runs."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from problems import Row

FIXED = "--hidden sqrt --ridge 1e-6"  # this measures the harness, not the choice of a network
MANY = f"compare yacht concrete --methods woa,pso,random,elm --runs 2500 --budget 60 {FIXED}"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(line: str) -> float:
            return timed(line, folder)[0]

        yield "mhbench --help", f"{min(seconds('--help') for _ in range(5)):.2f} s"
        spent, memory = timed(f"{MANY} --figures none --out many", folder)
        size = Path(folder, "many", "study.sqlite").stat().st_size
        shown = f"{spent:.0f} s, parent {memory / 2**20:.0f} MB, store {size / 2**20:.0f} MB"
        yield "A study of 20,000 short runs", shown
        spent, memory = timed("report many --figures all", folder)
        yield "Its report, with every figure", f"{spent:.0f} s, parent {memory / 2**20:.0f} MB"


def timed(line: str, folder: str | Path, **variables: str) -> tuple[float, int]:
    """A command's seconds, and its own process's peak memory."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-m", "mhbench", *line.split()]
    process = psutil.Popen(command, cwd=folder, env=os.environ | variables, **quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"mhbench {line} failed")
    return time.perf_counter() - start, peak
