"""Whole runs: against a NumPy loop and IntelELM, and the optimizers' own share of them."""

import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from joblib import cpu_count
from problems import RIDGE, SIZES, Row, compiled, dataset, numpy_loop, seconds, training

from mhbench import minimize
from mhbench.arrays import Floats
from mhbench.data.splitters import RandomSplit
from mhbench.methods.parsing import parse
from mhbench.optimizers import GA, PSO, SSA, WOA

PEER = "intelelm==1.3.0"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        python = _install_peer(Path(folder))
        for size, shape in SIZES.items():
            yield from _whole_run(size, *shape, python, Path(folder))
    for optimizer in WOA(), SSA(), PSO(), GA():
        _, share = min(_own_share(optimizer, *SIZES["usual"]) for _ in range(15))
        name = type(optimizer).__name__
        yield f"{name}'s own share of a search, usual", f"{share:.0%}"
    large, usual = dataset(*SIZES["large"][:2]), dataset(1000, 8)
    speedup = _fit_seconds("woa", large, 100) / _fit_seconds("woa", large, 100, cpu_count())
    yield f"One fit on {cpu_count()} threads against one, large", f"{speedup:.2f}×"
    yield "One gradient fit, 1,000 rows", f"{_fit_seconds('gradient', usual):.1f} s"


def _fit_seconds(method: str, data: object, nodes: int | None = None, threads: int = 1) -> float:
    parsed = parse(method, {"hidden": nodes, "ridge": RIDGE})
    return seconds(parsed.fit, data, RandomSplit(), 0, threads, times=5)


def _whole_run(
    size: str, rows: int, inputs: int, nodes: int, python: Path, folder: Path
) -> Iterator[Row]:
    """3,000 evaluations; ours include preparing the data and the final refit."""
    ours, prepared = (
        _fit_seconds("woa", dataset(rows, inputs), nodes),
        training(rows, inputs),
    )
    box = np.ones(nodes * (inputs + 1))
    loop = seconds(minimize, WOA(), numpy_loop(prepared, nodes), -box, box, times=1)
    np.save(folder / "rows.npy", np.hstack([prepared.x, prepared.y]))
    command = [python, Path(__file__).with_name("peer.py"), folder / "rows.npy", str(nodes)]
    peer = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    for name, theirs in ("the NumPy loop", loop), ("IntelELM", peer):
        shown = f"{theirs / ours:.1f}× ({ours:.3f} s against {theirs:.2f})"
        yield f"A WOA-ELM run against {name}, {size}", shown


def _own_share(optimizer: object, rows: int, inputs: int, nodes: int) -> tuple[float, float]:
    """A search's seconds, and the share of them that is not the objective's."""
    objective, box = compiled(training(rows, inputs), nodes), np.ones(nodes * (inputs + 1))
    spent = []

    def timed(population: Floats) -> Floats:
        start = time.perf_counter()
        fitness = objective(population)
        spent.append(time.perf_counter() - start)
        return fitness

    whole = seconds(minimize, optimizer, timed, -box, box, times=1)
    return whole, 1 - sum(spent) / whole


def _install_peer(folder: Path) -> Path:
    """In an environment of its own: its licence and its pins are not ours."""
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    subprocess.run([python, "-m", "pip", "install", "-q", PEER], check=True)
    return python
