"""The flagship page's ratios, recomputed from the runs that are published beside it."""

from pathlib import Path

import pandas as pd
import pytest

FLAGSHIP = Path(__file__).parents[1] / "results" / "flagship"
OPTIMIZERS = ["woa", "ssa", "pso", "ga", "lshade", "cmaes", "elm"]
VARIED = ["woa", "ssa", "pso", "ga", "cmaes", "cmaes-0.1", "random"]
MODELS = ["kelm", "ardkelm", "svr", "boosting"]


@pytest.mark.parametrize(
    ("folder", "pairs"),
    [
        (".", [(name, "random") for name in OPTIMIZERS]),
        ("settings", [(f"{name}-wide", name) for name in VARIED]),
        ("models", [*((f"pso-{name}", "pso") for name in MODELS), ("gradient", "pso")]),
        ("models", [("pso", "elm"), *((f"pso-{name}", name) for name in MODELS)]),
    ],
)
def test_each_datasets_ratios_are_those_of_its_runs(folder, pairs):
    lines = (FLAGSHIP / "README.md").read_text(encoding="utf-8").splitlines()
    rows = [[cell.strip(" +−") for cell in line.split("|")[1:]] for line in lines]
    runs = pd.read_csv(FLAGSHIP / folder / "runs.csv")
    for dataset, mean in runs.pivot_table("test_rmse", "dataset", "method").iterrows():
        expected = [dataset, *(f"{mean[one] / mean[other]:.3f}" for one, other in pairs)]
        assert expected in [row[: len(expected)] for row in rows]
