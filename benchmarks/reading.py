"""Reading a clean csv of 20 columns, beside `pandas.read_csv`: python benchmarks/reading.py"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pandas as pd

from mhbench.data.loading import load
from mhbench.options import DataOptions

BLOCK = 100_000


def measure() -> list[tuple[str, str, str]]:
    """Rows of measure, value and target."""
    values = np.random.default_rng(0).normal(50, 20, (BLOCK, 20)).round(4)
    frame = pd.DataFrame(values, columns=[f"x{j}" for j in range(19)] + ["y"])
    header, body = frame.to_csv(index=False).split("\n", 1)
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        small.write_text(f"{header}\n{body}", encoding="utf-8", newline="")
        large.write_text(f"{header}\n{body * 10}", encoding="utf-8", newline="")
        tenth, whole = (_seconds(partial(load, path, DataOptions())) for path in (small, large))
        baseline = _seconds(partial(pd.read_csv, large))
    return [
        ("Reading 1,000,000 × 20 from csv", f"{whole:.2f} s", ""),
        ("… as a multiple of pandas.read_csv", f"{whole / baseline:.1f}", "at most 3"),
        ("… as a multiple of reading 100,000 rows", f"{whole / tenth:.1f}", "about 10"),
    ]


def _seconds(job: Callable[[], object]) -> float:
    return min(repeat(job, number=1, repeat=3))


def main() -> None:
    for row in measure():
        print("{:<45}{:>10}   {}".format(*row))


if __name__ == "__main__":
    main()
