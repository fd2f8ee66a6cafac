"""What it costs to pass a point to Python from an optimizer in Octave, and its value back."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from joblib import Parallel, cpu_count, delayed
from problems import Row, seconds

from mhbench import minimize

EVALUATIONS, DIM = 30_000, 30
MATLAB = """function best = ALG(N, T, lb, ub, dim, fobj)
x = lb + rand(1, dim) .* (ub - lb);
for t = 1:N * T
    best = fobj(x);
end
end
"""
PYTHON = """def alg(N, T, lb, ub, dim, fobj):
    for t in range(N * T):
        fobj(lb)
"""


def measure() -> Iterator[Row]:
    if not shutil.which("octave-cli"):
        yield "A point from Octave", "Octave was not found"
        return
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ALG.m").write_text(MATLAB, "utf-8")
        Path(folder, "alg.py").write_text(PYTHON, "utf-8")
        in_octave, in_python = (str(Path(folder, name)) for name in ("ALG.m", "alg.py:alg"))
        first = seconds(_search, in_octave, 1, times=1)
        yield "Starting Octave and rehearsing, once", f"{first:.2f} s"
        yield "Each further run's start", f"{1e3 * seconds(_search, in_octave, 1):.0f} ms"
        ours, single = _per_point(in_python), _per_point(in_octave)
        workers = Parallel(-1)(delayed(_per_point)(in_octave) for _ in range(cpu_count()))
        call = 1e6 * _in_octave_alone(folder) / EVALUATIONS
    yield "One point of a Python function", f"{ours:.0f} µs"
    for name, whole in ("with a worker on each core", max(workers)), ("in one search", single):
        shown = f"{whole - ours:.0f} µs more, {(whole - ours) / call:.1f}× a sphere in Octave"
        yield f"Passing a point from Octave {name}", shown


def _per_point(optimizer: str) -> float:
    return 1e6 * seconds(_search, optimizer, EVALUATIONS) / EVALUATIONS


def _search(optimizer: str, budget: int) -> None:
    minimize(optimizer, lambda x: (x**2).sum(axis=1), -1, [1] * DIM, budget=budget)


def _in_octave_alone(folder: str) -> float:
    call = f"tic; ALG(1, {EVALUATIONS}, -1, 1, {DIM}, @(x) sum(x .^ 2)); disp(toc)"
    return float(
        subprocess.check_output(["octave-cli", "--no-history", "--eval", call], cwd=folder)
    )
