"""jSO and L-SRTDE against their authors' results on CEC 2017: winners.py [DIM [RUNS]]."""

import sys
import tempfile
from pathlib import Path

import pandas as pd

import mhbench

METHODS = {"minion:jSO": "jSO", "minion:LSRTDE": "L-SRTDE"}
SLACK = 1e-4
"""The published figures have six digits."""


def compared(dim: int = 10, runs: int = 15) -> pd.DataFrame:
    """The published quantiles of each optimizer on each function, with our median."""
    published = pd.read_csv(Path(__file__).with_name("cec2017_winners.csv"), comment="#")
    settings = {"dim": dim, "runs": runs, "budget": "10000D", "figures": "none"}
    with tempfile.TemporaryDirectory() as out:
        found = mhbench.compare("cec2017", methods=list(METHODS), out=out, on_event=id, **settings)
    keys = found.method.map(METHODS), found.dataset.str.removeprefix("cec2017_f").astype(int)
    medians = found.error.mask(found.error < 1e-8, 0).groupby(list(keys)).median()
    table = published[published.dim == dim].set_index(["optimizer", "function"])
    return table.assign(ours=medians.rename_axis(table.index.names))


if __name__ == "__main__":
    table = compared(*map(int, sys.argv[1:]))
    for name, rows in table.groupby("optimizer"):
        for low, high in ("q1", "q3"), ("best", "worst"):
            under, over = rows.ours < rows[low] * (1 - SLACK), rows.ours > rows[high] * (1 + SLACK)
            counts = f"{sum(~under & ~over)} within, {sum(under)} better, {sum(over)} worse"
            print(f"{name}, our median against the published {low} to {high}: {counts}")
        print(rows.loc[under | over, ["best", "median", "worst", "ours"]].to_string())
