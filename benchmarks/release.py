"""Whole commands against the last release, one after the other. It needs git."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from harness import MANY
from problems import Row, friedman

RELEASE, ROOT = "6ff691f", Path(__file__).parents[1]
ITS_LIBRARIES = ("crepes", "shap", "slicer", "tomli-w", "tqdm")
BARE = "--figures none --explain none"
SEARCHES = {
    "pso-boosting on 500 rows": "500x8.csv --methods pso-boosting --runs 4",
    "pso-forest on 500 rows": "500x8.csv --methods pso-forest --runs 4",
    "pso-kelm on 3,500 rows": "3500x8.csv --methods pso-kelm --runs 2",
    "pso-svr on 3,500 rows, 24 candidates": "3500x8.csv --methods pso-svr --runs 2 --budget 24",
}
"""Their runs are timed, and scored on so many test rows that the errors can be compared."""
COMMANDS = {
    "A short study of 600 inputs": "compare 800x600.csv --runs 3 --budget 300",
    "compare concrete": "compare concrete",
    "Ten horizons": "compare seattle_weather --lags 7 --horizon 1,2,3,4,5,6,7,8,9,10"
    " --methods woa,elm,linear --runs 3 --budget 300",
    "20,000 short runs and their report": MANY,
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        versions = {"then": {"PYTHONPATH": str(_install(folder))}, "now": {}}
        for rows, inputs in (500, 8), (3500, 8), (5000, 8), (800, 600):
            friedman(rows, inputs).to_csv(folder / f"{rows}x{inputs}.csv", index=False)

        def command(line: str, out: str, version: str) -> tuple[float, pd.DataFrame]:
            arguments = [sys.executable, "-m", "mhbench", *line.split(), "--out", out + version]
            start, env = time.perf_counter(), os.environ | versions[version]
            subprocess.run(arguments, cwd=folder, env=env, capture_output=True, check=True)
            return time.perf_counter() - start, pd.read_csv(folder / (out + version) / "runs.csv")

        for version in versions:  # This fills the caches of compiled code and fonts.
            command(
                "compare yacht --methods pso,pso-forest,pso-boosting --runs 1 --budget 6",
                "",
                version,
            )
        for number, (name, line) in enumerate(SEARCHES.items()):
            study = f"compare {line} --test 5000x8.csv {BARE}"
            then, now = (command(study, f"s{number}", version)[1] for version in versions)
            yield name, _shown(then.seconds.mean(), now.seconds.mean(), then, now)
        for number, (name, line) in enumerate(COMMANDS.items()):
            (before, then), (after, now) = (command(line, f"c{number}", v) for v in versions)
            yield name, _shown(before, after, then, now)


def _install(folder: Path) -> Path:
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASE], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target"]
    subprocess.run([*install, folder / "old", folder / "old.zip", *ITS_LIBRARIES], check=True)
    return folder / "old"


def _shown(before: float, after: float, then: pd.DataFrame, now: pd.DataFrame) -> str:
    old, new = (runs.groupby(["dataset", "method"]).test_rmse.mean() for runs in (then, now))
    times = f"{before / after:.2f}× faster ({after:.3g} s against {before:.3g})"
    return f"{times}, with {(new / old).mean():.3f} times the test error"
