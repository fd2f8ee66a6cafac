"""How many test rows the 90% intervals cover on the bundled data, and their Winkler scores."""

import tempfile

import mhbench

TABLES = [
    "concrete", "airfoil", "yacht", "wine_red", "real_estate", "biomass", "tecator_fat", "diabetes",
]  # fmt: skip
SERIES = ["seattle_weather", "chicago_ridership"]
SETTINGS = {"interval": 0.9, "figures": "none", "explain": "none"}


def coverage(datasets: list[str], **settings: object) -> None:
    with tempfile.TemporaryDirectory() as out:
        runs = mhbench.compare(datasets, out=out, **SETTINGS, **settings)
    table = 100 * runs.pivot_table("test_picp", "dataset", "method")
    table.loc["mean"] = table.mean()
    winkler = runs.pivot_table("test_winkler", "dataset", "method")
    print(table.round(1).to_string(), winkler.to_string(float_format="{:.4g}".format), sep="\n\n")


if __name__ == "__main__":
    coverage(TABLES, methods=["pso", "pso-kelm", "elm", "linear"], budget=150, runs=5)
    of_series = {"methods": ["pso", "linear"], "budget": 150, "runs": 2}
    coverage(SERIES, lags=7, horizon=[1, 7], **of_series)
    coverage(SERIES, steps=7, **of_series)
