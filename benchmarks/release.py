"""Against release 0.1.0, in alternation so that the machine's drift cancels. It needs git."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from statistics import median

from problems import Row, seconds

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM

RELEASE, ROOT = "6c2a230", Path(__file__).parents[1]
ONE_RUN = """
import mhbench, numpy, timeit
x = numpy.random.default_rng(0).random((721, 8))
model = mhbench.ELMRegressor(optimizer="woa", hidden=100, ridge=1e-6)
print(min(timeit.repeat(lambda: model.fit(x, numpy.sin(3 * x).sum(axis=1)), number=1, repeat=4)))
"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, numbers = Path(scratch), count()
        old = {"PYTHONPATH": str(_install(folder))}

        def python(*arguments: str, env: dict[str, str]) -> bytes:
            command = [sys.executable, *arguments]
            done = subprocess.run(command, cwd=folder, env=os.environ | env, capture_output=True)
            done.check_returncode()
            return done.stdout

        def command(line: str, env: dict[str, str] | None = None) -> float:
            start = time.perf_counter()
            python("-m", "mhbench", *line.format(f"new{next(numbers)}").split(), env=env or {})
            return time.perf_counter() - start

        def one_run(env: dict[str, str]) -> float:
            return float(python("-c", ONE_RUN, env=env | {"OPENBLAS_NUM_THREADS": "1"}))

        yield (
            "A WOA run at 721 × 8 with 100 nodes: the release over now",
            _ratio(lambda: one_run(old), lambda: one_run({}), 3),
            "1.4×",
        )
        for env in old, {}:  # the caches of fonts
            command("compare yacht --runs 1 --budget 300 --out {}", env)
        then, now = (
            command("compare concrete --out then", old),
            command("compare concrete --out now"),
        )
        yield "compare concrete: now over the release", _shown(now, then), "At most 4×; aim for 3"
        again = (
            lambda: command("compare concrete --out then", old),
            lambda: command("compare concrete --out now"),
        )
        yield "The same, finished: the release over now", _ratio(*again, 2), "3×"
        share = 30 * _choosing() / os.cpu_count() / now
        yield (
            "Choosing the size and λ, once a run, as a share of that study",
            f"{share:.1%}",
            "Under 10%",
        )
        short = "compare concrete --figures none --explain none --out {} --runs"
        exact = (lambda: command(f"{short} 4 --ridge 0"), lambda: command(f"{short} 4"))
        yield "Four runs of it with --ridge 0 over the default", _ratio(*exact, 1), "At most 5×"
        long = "compare concrete --methods woa,pso --figures none --explain none --out {} --jobs"
        yield (
            "One worker over two",
            _ratio(lambda: command(f"{long} 1"), lambda: command(f"{long} 2"), 2),
            "1.8×",
        )


def _install(folder: Path) -> Path:
    subprocess.run(["git", "archive", "-o", folder / "old.zip", RELEASE], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target"]
    subprocess.run([*install, folder / "old", folder / "old.zip"], check=True)
    return folder / "old"


def _choosing() -> float:
    data, splitter = load("concrete", DataOptions()), RandomSplit()
    return seconds(
        ELM().settled, ELM().prepare(data.take(splitter.outer(data, 1, 0)[0]), splitter, 0)
    )


def _ratio(first: Callable[[], float], second: Callable[[], float], turns: int) -> str:
    return _shown(*map(median, zip(*((first(), second()) for _ in range(turns)), strict=True)))


def _shown(first: float, second: float) -> str:
    return f"{first / second:.2f}× ({first:.3g} s against {second:.3g})"
