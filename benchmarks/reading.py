"""Reading a clean csv of 20 columns, beside `pandas.read_csv`."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from problems import Row, seconds

from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load


def measure() -> Iterator[Row]:
    values = np.random.default_rng(0).normal(50, 20, (100_000, 20)).round(4)
    frame = pd.DataFrame(values, columns=[f"x{j}" for j in range(19)] + ["y"])
    header, body = frame.to_csv(index=False).split("\n", 1)
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.csv"), Path(folder, "large.csv")
        small.write_text(f"{header}\n{body}", encoding="utf-8", newline="")
        large.write_text(f"{header}\n{body * 10}", encoding="utf-8", newline="")
        tenth, whole = (seconds(load, path, DataOptions(), times=15) for path in (small, large))
        theirs = seconds(pd.read_csv, large, times=15)
    shown = f"{whole / theirs:.1f}× ({whole:.2f} s against {theirs:.2f})"
    yield "Reading 1,000,000 × 20 from csv over `pandas.read_csv`, all cores", shown
    yield "The same over reading 100,000 rows", f"{whole / tenth:.1f}×"
