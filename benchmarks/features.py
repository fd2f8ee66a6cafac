"""Each kind of job, small and large, through the command, Python and the page's own process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from problems import Row, friedman

SHORT = {"methods": "woa,random,elm", "runs": 4, "budget": 600}
JOBS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "Compare on a table": ("compare", "table{}.csv", SHORT),
    "Compare on classes": ("compare", "classes{}.csv", SHORT),
    "Compare forecasts a day ahead": (
        "compare",
        "load{}.csv",
        SHORT | {"lags": "auto", "steps": 24},
    ),
    "Fit a model": ("fit", "table{}.csv", {"method": "woa"}),
    "Design with it": ("design", "{}.model", {"maximize": "y"}),
    "Predict with it": ("predict", "{}.model", {}),
}
SIZES = 500, 10_000
IN_PYTHON = (
    "import json, sys, mhbench\n"
    "job, given, settings = json.load(sys.stdin)\n"
    "getattr(mhbench, job)(*given, **settings)"
)
AS_ESTIMATORS = """
import sys, time, mhbench, sklearn.datasets
x, y = sklearn.datasets.make_friedman1(int(sys.argv[1]), 8, noise=1, random_state=0)
for kind in mhbench.ELMRegressor, mhbench.KernelELMRegressor:
    kind(budget=6).fit(x[:50], y[:50])
    start = time.perf_counter()
    kind(random_state=0).fit(x, y)
    print(f"{time.perf_counter() - start:.1f} s")
"""
ON_PAGE = {"compare": "datasets", "fit": "data", "design": "models"}
"""What the page's process calls a job's subject. The page predicts by Python's own call."""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rows in SIZES:
            _write_data(rows, folder)
            for number, (name, (job, subject, settings)) in enumerate(JOBS.items()):
                given = [subject.format(rows)]
                if job == "predict":
                    given.append(f"table{rows}.csv")
                out = {"fit": f"{rows}.model", "predict": f"{rows}.csv"}.get(
                    job, f"{rows}-{number}"
                )
                spent = _through_each(job, given, settings, out, folder)
                yield (
                    f"{name}, {rows:,} rows",
                    "; ".join(f"{k} {v:.1f} s" for k, v in spent.items()),
                )
            yield f"Fit an ELM and a kernel ELM as estimators, {rows:,} rows", _estimators(rows)


def _estimators(rows: int) -> str:
    """In a process of their own, whose threads are not limited as this one's are."""
    command = [sys.executable, "-c", AS_ESTIMATORS, str(rows)]
    return "; ".join(subprocess.check_output(command, text=True).splitlines())


def _through_each(
    job: str, given: list[str], settings: dict[str, Any], out: str, folder: Path
) -> dict[str, float]:
    def timed(*arguments: str, order: object = None) -> float:
        command, start = [sys.executable, *arguments], time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, input=json.dumps(order).encode(), capture_output=True
        )
        if done.returncode or b'"error": {' in done.stdout:
            raise SystemExit(f"{job} failed: {done.stdout[-500:]!r} {done.stderr[-500:]!r}")
        return time.perf_counter() - start

    flags = [f"--{key}={value}" for key, value in (settings | {"out": out}).items()]
    spent = {"command": timed("-m", "mhbench", job, *given, *flags)}
    written = {} if job == "predict" else {"out": f"a{out}"}  # In Python, it returns its table.
    spent["Python"] = timed("-c", IN_PYTHON, order=[job, given, settings | written])
    if job in ON_PAGE:
        own = {ON_PAGE[job]: given[0] if job == "fit" else given, "out": f"b{out}"}
        spent["page"] = timed("-m", "mhbench.app.work", order=[os.getpid(), job, settings | own])
    return spent


def _write_data(rows: int, folder: Path) -> None:
    table, hours = friedman(rows, 8), np.arange(rows)
    table.to_csv(folder / f"table{rows}.csv", index=False)
    classes = pd.qcut(table.y, 3, ["low", "middle", "high"])
    table.assign(y=classes).to_csv(folder / f"classes{rows}.csv", index=False)
    load = 100 + 20 * np.sin(2 * np.pi * hours / 24) + table.y.rolling(5, min_periods=1).mean()
    series = pd.DataFrame({"time": pd.date_range("2020", periods=rows, freq="h"), "load": load})
    series.to_csv(folder / f"load{rows}.csv", index=False)
