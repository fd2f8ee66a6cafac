"""CEC 2017: its functions against minionpy's own time, and a slice of a full study."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import minionpy
import numpy as np
import pandas as pd
from harness import timed
from joblib import cpu_count
from problems import Row, seconds

from mhbench import functions
from mhbench.functions.function import Function
from mhbench.methods.parsing import parse
from mhbench.study.worker.on_function import FunctionProblem
from mhbench.task import Optimizer

METHODS = "woa,ssa,pso,gwo,hho,dbo,de,lshade,minion:jSO,minion:LSRTDE"
SLICE, RUNS, BUDGET = (1, 8, 15, 22, 29), 30, 300_000


def measure() -> Iterator[Row]:
    for year, dim in (2014, 10), (2014, 30), (2017, 10), (2017, 30):
        ours, theirs = _per_evaluation(year, dim)
        ratios = ours / theirs
        shown = f"{ratios.median():.2f}× in the median, {ratios.max():.2f}× at most"
        yield f"CEC {year} in {dim} dimensions against minionpy alone", shown
    cells = len(ours) * len(METHODS.split(","))
    with tempfile.TemporaryDirectory() as folder:
        names, study = " ".join(f"cec2017:{n}" for n in SLICE), f"--dim 30 --methods {METHODS}"
        wall, _ = timed(
            f"compare {names} {study} --budget 10000D --runs 2 --figures none --out a", folder
        )
        times = pd.read_csv(Path(folder, "a/tables/complexity.csv"), index_col=0)
        inside, whole = times.iloc[:, 0].mean(), times.iloc[:, 1].mean()
        yield "The slice", f"{wall:.0f} s"
        yield "A run: its evaluations; all of it", f"{inside:.2f} s; {whole:.2f} s"
        yield "The harness's own time per evaluation", f"{1e6 * _harness():.2f} µs"
        hours = cells * RUNS * (BUDGET * ours.mean() + whole - inside) / cpu_count() / 3600
        yield f"All {cells * RUNS:,} runs, projected", f"{hours:.1f} h on {cpu_count()} cores"
        with closing(sqlite3.connect(Path(folder, "a/study.sqlite"))) as store:
            query = "SELECT avg(length(arrays) + length(scores)) FROM runs GROUP BY run"
            (first,), (later,) = store.execute(query)
        size = cells * (first + (RUNS - 1) * later)
        yield "Their store, projected", f"{size / 2**20:.0f} MB, {later / 1024:.1f} KB a run"
        timed(f"compare cec2017 {study} --budget 300 --figures none --out b", folder)
        spent, memory = timed("report b --figures all", folder)
        shown = f"{spent:.0f} s, parent {memory / 2**20:.0f} MB"
        yield "The report on as many short runs, with every figure", shown


def _per_evaluation(year: int, dim: int) -> tuple[pd.Series, pd.Series]:
    """Ours from an array, and minionpy's from the lists that it takes fastest."""
    x, found = np.random.default_rng(0).uniform(-100, 100, (30, dim)), {}
    for function in functions.resolve(f"cec{year}", functions.FunctionOptions(dim=dim)):
        own = getattr(minionpy, f"CEC{year}Functions")(function.about.number, dim)
        pairs = (function.formula, x), (own, x.tolist())
        found[function.name] = [seconds(*pair, times=100) / len(x) for pair in pairs]
    return tuple(row for _, row in pd.DataFrame(found).iterrows())


def _harness() -> float:
    """A whole run on a free function by a free optimizer, for each evaluation."""

    class Still(Optimizer):
        def search(self, task):
            x = task.sample(30)
            while True:
                task.evaluate(x)

    problem = FunctionProblem(Function("free", lambda x: x[:, 0], -np.ones(30), np.ones(30)))
    method = parse(Still, {"budget": BUDGET}, on_functions=True)
    return seconds(problem.run, method, 1, 0) / BUDGET
