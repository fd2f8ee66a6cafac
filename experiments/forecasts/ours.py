"""The default method and the baselines, one period ahead: python experiments/forecasts/ours.py"""

import tempfile

import pandas as pd
import series

import mhbench


def errors(cases: dict[str, series.Case], methods: str, runs: int) -> pd.DataFrame:
    datasets = []
    for name, case in cases.items():
        table, first = case.values.rename("y").rename_axis("time").reset_index(), -case.tested
        given = {"path": table[:first].dropna(), "test": table[first:].dropna()}
        datasets.append(given | {"name": name, "steps": case.steps})
    with tempfile.TemporaryDirectory() as out:
        quiet = {"figures": "none", "explain": "none", "out": out}
        found = mhbench.compare(datasets, methods=methods, lags="auto", runs=runs, **quiet)
    return found.pivot_table("test_mae", "dataset", "method")[[*methods.split(","), "seasonal"]]


if __name__ == "__main__":
    methods = "woa,linear,ets,arima"
    series.show(errors(series.real(), methods, runs=3), errors(series.monthly(), methods, runs=1))
