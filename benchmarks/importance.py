"""How the time of permutation importance grows with the inputs."""

from collections.abc import Iterator

from problems import RIDGE, Row, dataset, seconds

from mhbench.data.splitters import RandomSplit
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse


def measure() -> Iterator[Row]:
    for name in "elm", "kelm", "pca-elm", "stack":
        method = parse(name, {"hidden": 10, "ridge": RIDGE})
        runs = [Evaluation.of(method, dataset(200, n), RandomSplit(), 1, 0) for n in (1000, 10_000)]
        narrow, wide = (seconds(run.importance) for run in runs)
        shown = f"{wide / narrow:.1f}× ({wide:.2f} s)"
        yield f"Importance of 10,000 inputs over that of 1,000, {name}", shown
