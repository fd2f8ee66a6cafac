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

import harness
import pandas as pd
from problems import Row, friedman, hourly_load, seconds

from mhbench.api.predicting import prediction_of

SIZES = 500, 10_000
SHORT = {"methods": "woa,random,elm", "runs": 4, "budget": 600}
FEW = {"runs": 2, "budget": 12}
JOBS: dict[str, tuple[str, dict[str, Any]]] = {
    "Compare on a table": ("compare table.csv", SHORT | {"out": "table"}),
    "Compare on classes": ("compare classes.csv", SHORT | {"out": "classes"}),
    "Compare forecasts a day ahead": (
        "compare load.csv",
        SHORT | {"lags": "auto", "steps": 24, "out": "ahead"},
    ),
    "Compare decompositions": (
        "compare load.csv",
        SHORT | {"methods": "vmd-woa,iceemdan-woa", "lags": 6, "out": "modes"},
    ),
    "Compare kernels and trees": (
        "compare table.csv",
        FEW | {"methods": "pso-kelm,pso-svr,pso-boosting,pso-forest", "out": "models"},
    ),
    "Compare an LSTM and a GRU, untuned": (
        "compare load.csv",
        {"methods": "lstm,gru", "runs": 2, "lags": 12, "out": "deep"},
    ),
    "Compare on the 23 test functions": (
        "compare classic",
        {"methods": "woa,pso,de", "runs": 10, "budget": "{size}", "out": "functions"},
    ),
    "Fit a model": ("fit table.csv", {"method": "woa", "out": "woa.model"}),
    "Fit the stack": ("fit table.csv", {"method": "stack", "out": "stack.model"}),
    "Design with the model": ("design woa.model", {"maximize": "y", "out": "design"}),
    "Predict with it": ("predict woa.model table.csv", {"out": "predicted.csv"}),
    "Export it": ("export woa.model", {"out": "woa.mat"}),
    "Show how the table is read": ("inspect table.csv", {}),
    "Draw the table's report again, in Chinese": ("report table", {"lang": "zh"}),
    "Test results made elsewhere": ("stats results.csv", {"out": "elsewhere"}),
}
WARMING = "compare load.csv --lags 6 --runs 1 --budget 14 --methods"
WARMING += " vmd-woa,iceemdan-woa,pso-forest,pso-boosting"
"""This fills the caches of compiled code and fonts."""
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
"""What the page's working process calls a job's subject."""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        _write_data(100, Path(scratch))
        harness.timed(WARMING, scratch)
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _write_data(size, folder)
            for name, (line, settings) in JOBS.items():
                sized = {key: size if each == "{size}" else each for key, each in settings.items()}
                spent = _through_each(line, sized, folder)
                yield f"{name}, {size:,}", "; ".join(f"{k} {v:.2f} s" for k, v in spent.items())
        yield f"Fit an ELM and a kernel ELM as estimators, {size:,}", _estimators(size)


def _estimators(rows: int) -> str:
    """In a process of their own, whose threads are not limited as this one's are."""
    command = [sys.executable, "-c", AS_ESTIMATORS, str(rows)]
    return "; ".join(subprocess.check_output(command, text=True).splitlines())


def _through_each(line: str, settings: dict[str, Any], folder: Path) -> dict[str, float]:
    def timed(*arguments: str, order: object = None) -> float:
        command, start = [sys.executable, *arguments], time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, input=json.dumps(order).encode(), capture_output=True
        )
        if done.returncode or b'"error": {' in done.stdout:
            raise SystemExit(f"{line} failed: {done.stdout[-500:]!r} {done.stderr[-500:]!r}")
        return time.perf_counter() - start

    def anew(way: str) -> dict[str, Any]:
        """A study would find its runs done in the command's folder."""
        return settings | {"out": f"{way}-{settings['out']}"}

    job, *given = line.split()
    flags = [f"--{key}={value}" for key, value in settings.items()]
    spent = {"command": timed("-m", "mhbench", job, *given, *flags)}
    if job == "predict":  # The page predicts in its server, which has its imports already.
        spent["Python"] = timed("-c", IN_PYTHON, order=[job, given, {}])
        model, table = (folder / name for name in given)
        spent["page"] = seconds(lambda: prediction_of(model, table, {}).as_csv())
    elif job in ON_PAGE:
        spent["Python"] = timed("-c", IN_PYTHON, order=[job, given, anew("python")])
        order = anew("page") | {ON_PAGE[job]: given[0] if job == "fit" else given}
        spent["page"] = timed("-m", "mhbench.app.work", order=[os.getpid(), job, order])
    return spent


def _write_data(rows: int, folder: Path) -> None:
    table = friedman(rows, 8)
    table.to_csv(folder / "table.csv", index=False)
    classes = pd.qcut(table.y, 3, ["low", "middle", "high"])
    table.assign(y=classes).to_csv(folder / "classes.csv", index=False)
    hourly_load(rows).to_csv(folder / "load.csv", index=False)
    keys = [list("ABCDE"), [f"F{number}" for number in range(rows // 50)], range(1, 11)]
    index = pd.MultiIndex.from_product(keys, names=["method", "dataset", "run"])
    table.y.set_axis(index).rename("error").to_csv(folder / "results.csv")
