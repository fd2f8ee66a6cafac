"""How many test rows the 90% intervals cover, on the bundled tables and series."""

import tempfile

import pandas as pd

import mhbench

TABLES = [
    "concrete", "airfoil", "yacht", "wine_red", "real_estate", "biomass", "tecator_fat", "diabetes",
]  # fmt: skip
SERIES = ["seattle_weather", "chicago_ridership"]
SETTINGS = {"interval": 0.9, "figures": "none", "explain": "none"}


def coverage(datasets: list[str], **settings: object) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        runs = mhbench.compare(datasets, out=out, **SETTINGS, **settings)
    table = 100 * runs.pivot_table("test_picp", "dataset", "method")
    table.loc["mean"] = table.mean()
    return table.round(1)


if __name__ == "__main__":
    print(coverage(TABLES, methods=["pso", "pso-kelm", "elm", "linear"], budget=150, runs=5))
    print(coverage(SERIES, methods=["pso", "linear"], lags=7, horizon=[1, 7], budget=150, runs=2))
