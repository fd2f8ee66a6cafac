"""Whole commands against the last release, one after the other. It needs git and EMD-signal."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from harness import MANY, timed
from problems import Row, friedman, hourly_load

RELEASE, ROOT = "6ff691f", Path(__file__).parents[1]
ITS_LIBRARIES = ("crepes", "shap", "slicer", "tomli-w", "tqdm")
BARE = "--figures none --explain none"
SEARCHES = {
    "WOA at 30 nodes on 500 rows": "500x8.csv --methods woa --hidden 30 --ridge 1e-6 --runs 60",
    "GA at 30 nodes on 500 rows": "500x8.csv --methods ga --hidden 30 --ridge 1e-6 --runs 60",
    "pso-boosting on 500 rows": "500x8.csv --methods pso-boosting --runs 4",
    "pso-forest on 500 rows": "500x8.csv --methods pso-forest --runs 4",
    "pso-kelm on 3,500 rows": "3500x8.csv --methods pso-kelm --runs 2",
    "pso-svr on 3,500 rows, 24 candidates": "3500x8.csv --methods pso-svr --runs 2 --budget 24",
}
"""Their runs are timed, and scored on so many test rows that the errors can be compared."""
COMMANDS = {
    "A short study of 600 inputs": "compare 800x600.csv --runs 3 --budget 300",
    "… of 900, one run at a time": "compare 800x900.csv --runs 3 --budget 300 --jobs 1",
    "CEEMDAN of 500 hourly values": "compare 500.csv --lags 6 --methods ceemdan-woa --runs 10"
    f" --budget 600 {BARE}",
    "compare concrete": "compare concrete",
    "Ten horizons": "compare seattle_weather --lags 7 --horizon 1,2,3,4,5,6,7,8,9,10"
    " --methods woa,elm,linear --runs 3 --budget 300",
    "20,000 short runs and their report": MANY,
}
CEC = (
    "compare cec2017:1 cec2017:15 cec2017:29 --dim 30 --budget 10000D --runs 2 --figures none"
    " --methods woa,ssa,pso,gwo,hho,dbo,de,lshade"
)
WARMING = (
    "yacht --methods pso,woa,ga,pso-forest,pso-boosting --budget 6",
    "100.csv --lags 6 --methods ceemdan-woa --budget 600",
)
"""These fill the caches of compiled code and fonts."""


class Done(NamedTuple):
    seconds: float
    memory: int
    runs: pd.DataFrame


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        versions = {"then": {"PYTHONPATH": str(_install(folder))}, "now": {}}
        for rows, inputs in (500, 8), (3500, 8), (5000, 8), (800, 600), (800, 900):
            friedman(rows, inputs).to_csv(folder / f"{rows}x{inputs}.csv", index=False)
        for rows in 100, 500:
            hourly_load(rows).to_csv(folder / f"{rows}.csv", index=False)

        def command(line: str, out: str, version: str) -> Done:
            spent, memory = timed(f"{line} --out {out}{version}", folder, **versions[version])
            return Done(spent, memory, pd.read_csv(folder / (out + version) / "runs.csv"))

        for number, line in enumerate(WARMING):
            for version in versions:
                command(f"compare {line} --runs 1", f"w{number}", version)
        for number, (name, line) in enumerate(SEARCHES.items()):
            study = f"compare {line} --test 5000x8.csv {BARE}"
            then, now = (command(study, f"s{number}", version).runs for version in versions)
            yield name, _shown(then.seconds.mean(), now.seconds.mean(), then, now)
        then, now = (command(CEC, "cec", version).runs for version in versions)
        yield "A run on CEC 2017", _shown(then.seconds.mean(), now.seconds.mean(), then, now)
        for number, (name, line) in enumerate(COMMANDS.items()):
            old, new = (command(line, f"c{number}", version) for version in versions)
            memory = f"parent {new.memory / 2**20:.0f} MB against {old.memory / 2**20:.0f}"
            yield name, f"{_shown(old.seconds, new.seconds, old.runs, new.runs)}; {memory}"


def _install(folder: Path) -> Path:
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASE], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target"]
    subprocess.run([*install, folder / "old", folder / "old.zip", *ITS_LIBRARIES], check=True)
    return folder / "old"


def _shown(before: float, after: float, then: pd.DataFrame, now: pd.DataFrame) -> str:
    error = "test_rmse" if "test_rmse" in now else "error"
    old, new = (runs.groupby(["dataset", "method"])[error].mean() for runs in (then, now))
    times = f"{before / after:.2f}× faster ({after:.3g} s against {before:.3g})"
    return f"{times}, with {(new / old).mean():.3f} times the error"
