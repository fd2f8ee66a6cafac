"""Whole commands: start-up, workers, drawing, and a study of very many runs."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from problems import Row

FIXED = "--hidden sqrt --ridge 1e-6"  # these two measure the harness, not the choice of a network
LONG = f"compare abalone --runs 30 --figures none {FIXED}"
MANY = f"compare yacht concrete --methods woa,pso,random,elm --runs 2500 --budget 60 {FIXED}"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(line: str) -> float:
            return timed(line, folder)[0]

        yield "mhbench --help", f"{min(seconds('--help') for _ in range(5)):.2f} s", "0.3 s"
        seconds("compare concrete --runs 1 --out warm")  # the kernel's and the fonts' caches
        yield (
            "mhbench compare concrete, with its report",
            f"{seconds('compare concrete'):.1f} s",
            "a minute",
        )
        again = seconds("compare concrete --figures none")
        yield "The same again, with all but the figures", f"{again:.1f} s", "3 s"
        drawing = seconds("report results/concrete --figures all")
        yield "Its report, with every figure", f"{drawing:.1f} s", "15 s"

        one, two = (seconds(f"{LONG} --jobs {jobs} --out {jobs}") for jobs in (1, 2))
        yield "Two workers against one", f"{one / two:.2f}× ({two:.0f} s against {one:.0f})", "1.8×"

        spent, memory = timed(f"{MANY} --figures none --out many", folder)
        size = Path(folder, "many", "study.sqlite").stat().st_size
        shown = f"{spent:.0f} s, parent {memory / 2**20:.0f} MB, store {size / 2**20:.0f} MB"
        yield "A study of 20,000 short runs", shown, ""
        spent, memory = timed("report many --figures all", folder)
        yield "Its report, with every figure", f"{spent:.0f} s, parent {memory / 2**20:.0f} MB", ""


def timed(line: str, folder: str) -> tuple[float, int]:
    """A command's seconds, and its own process's peak memory."""
    start, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, "-m", "mhbench", *line.split()], cwd=folder, **quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.01)
    if process.returncode:
        raise SystemExit(f"mhbench {line} failed")
    return time.perf_counter() - start, peak
