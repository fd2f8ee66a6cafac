"""Run the five studies whose reports are held, and keep their stores beside this file.

A search's digits differ between machines, so the tests read these stores and run no search.
"""

import lzma
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import mhbench

SMALL = {"runs": 8, "budget": 60, "population": 10, "hidden": 6, "figures": "none"}


def mixes(seed, rows=60):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.uniform(1, 5, (rows, 3)), columns=["cement", "water", "age"])
    strength = 8 * frame.cement - frame.water**2 + np.log(frame.age) + rng.normal(0, 1, rows)
    return frame.assign(sand=rng.choice(["river", "sea"], rows), strength=30 + strength).round(2)


def slope():
    rng, months = np.random.default_rng(0), np.arange(96)
    rain = 90 + 60 * np.sin(2 * np.pi * months / 12) + rng.normal(0, 10, 96)
    moved = np.cumsum(0.05 * np.roll(rain, 1) + rng.normal(0, 0.4, 96))
    dates = pd.date_range("2010-01-01", periods=96, freq="MS")
    return pd.DataFrame({"date": dates, "rain": rain.round(1), "moved": moved.round(2)})


def grades():
    frame = mixes(5, 72)
    return frame.assign(grade=pd.qcut(frame.pop("strength"), 3, ["low", "middle", "high"]))


def studies():
    slumps = mixes(2).assign(slump=lambda frame: (20 * frame.water + frame.age).round(1))
    several = [
        {"path": mixes(1), "name": "north"},
        {"path": slumps, "name": "south", "target": ["strength", "slump"]},
    ]
    yield (
        "table",
        [{"path": mixes(0), "name": "mixes"}],
        SMALL
        | {
            "methods": "woa,pso+select,ssa-kelm,random,elm,linear",
            "interval": 0.8,
        },
    )
    yield "several", several, SMALL | {"methods": "woa+tent,random,elm", "ablate": True}
    yield (
        "series",
        [{"path": slope(), "name": "slope"}],
        SMALL
        | {
            "methods": "woa,trend-woa,random",
            "lags": 3,
            "horizon": [1, 3],
        },
    )
    yield (
        "classes",
        [{"path": grades(), "name": "grades"}],
        SMALL
        | {
            "methods": "woa,random,elm",
            "split": "kfold",
            "folds": 4,
        },
    )
    yield (
        "functions",
        ["sphere", "rastrigin", "branin", "spring"],
        {
            "methods": "woa+tent,pso,random",
            "runs": 8,
            "budget": 200,
            "population": 10,
            "dim": [2, 5],
            "ablate": True,
            "figures": "none",
        },
    )


if __name__ == "__main__":
    for name, datasets, settings in studies():
        with tempfile.TemporaryDirectory() as folder:
            mhbench.compare(datasets, out=folder, **settings)
            packed = lzma.compress(Path(folder, "study.sqlite").read_bytes())
        Path(__file__).with_name(f"{name}.sqlite.xz").write_bytes(packed)
