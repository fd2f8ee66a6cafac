"""From a user's table to a `Dataset`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.data.catalogue import catalogue
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.errors import unknown
from mhbench.options import DataOptions


def load(source: Any, options: DataOptions, name: str | None = None) -> Dataset:
    """Read a bundled name, a clean csv, a DataFrame, an array or an (X, y) pair."""
    if isinstance(source, str | Path):
        name = name or Path(source).stem
        if not Path(source).exists():
            if str(source) not in catalogue():
                raise unknown("dataset", str(source), catalogue())
            source = catalogue()[str(source)].source()
    if isinstance(source, tuple):
        source = pd.DataFrame(source[0]).assign(y=np.asarray(source[1]))
    frame = pd.read_csv(source) if isinstance(source, str | Path) else pd.DataFrame(source)
    frame = frame.rename(columns=str)
    targets = options.target or (frame.columns[-1],)
    levels = {}
    for key in frame:
        labels = options.kind == "classification" and key in targets
        if labels or not pd.api.types.is_numeric_dtype(frame[key]):
            frame[key], found = pd.factorize(frame[key].astype(str), sort=True)
            levels[key] = tuple(found)
    inputs = [key for key in frame if key not in targets and len(levels.get(key, ())) < 50]
    columns = tuple(Column(key, levels.get(key, ())) for key in inputs)
    schema = Schema(columns, targets, levels.get(targets[0], ()), tuple(frame.columns))
    x, y = frame[inputs].to_numpy(float), frame[list(targets)].to_numpy(float)
    together = options.repeats == "together"
    return Dataset(name or "data", schema, x, y, np.arange(len(y)) + 2, repeats_together=together)
