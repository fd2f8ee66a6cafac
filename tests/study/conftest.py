import subprocess
import sys
from itertools import count
from pathlib import Path
from textwrap import dedent, indent

import pandas as pd
import pytest

from mhbench.study import events, store
from mhbench.study.options import Study
from mhbench.study.plan import Plan
from mhbench.study.running.execute import run_plan

OPTIMIZER = """
import os, time
from dataclasses import dataclass
from pathlib import Path
from mhbench import Optimizer

@dataclass(frozen=True)
class Mine(Optimizer):
    def search(self, task):
{}
        while True:
            task.evaluate(task.sample(20))
"""


@pytest.fixture
def study(here):
    """Run a small study with no report; `study.done` then names each run's method."""
    folders = count()

    def run(data="data.csv", out=None, **settings):
        folder = Path(out or f"out{next(folders)}")
        folder.mkdir(exist_ok=True)
        small = {"datasets": [data], "methods": "woa,pso,elm", "runs": 3, "budget": 60, "jobs": 2}
        run.events = []
        run_plan(Plan.of(Study.parse(small | settings)), folder, run.events.append)
        run.done = [each.method for each in run.events if isinstance(each, events.RunEnded)]
        return store.read(folder)

    return run


@pytest.fixture
def numbers():
    """What must be reproducible in a table of runs: all but the time."""

    def of(runs):
        frame = runs if isinstance(runs, pd.DataFrame) else runs.runs
        frame = frame.drop(columns="seconds").set_index(["dataset", "method", "run"])
        return frame.sort_index().sort_index(axis="columns").to_csv()

    return of


@pytest.fixture
def optimizer(here):
    """Write my.py: random search, after these lines."""

    def write(lines="pass"):
        Path("my.py").write_text(OPTIMIZER.format(indent(dedent(lines), " " * 8)), encoding="utf-8")
        return "my.py:Mine"

    return write


@pytest.fixture
def launch(here):
    """Start a command in a process of its own, which is ended with the test."""
    started = []

    def start(line, **options):
        command = [sys.executable, "-m", "mhbench", *line.split()]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()
