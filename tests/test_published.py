"""The flagship page's changes of error, recomputed from the runs that are published beside it."""

import re
from pathlib import Path

import pandas as pd
import pytest

FLAGSHIP = Path(__file__).parents[1] / "results" / "flagship"
USUAL = ["woa", "ssa", "pso", "ga"]
MODELS = ["kelm", "ardkelm", "svr", "boosting"]
TUNED = [f"pso-{name}" for name in MODELS]


@pytest.mark.parametrize(
    ("folder", "pairs"),
    [
        (".", [(name, "random") for name in (*USUAL, "lshade", "cmaes")]),
        ("settings", [(f"{name}-wide", name) for name in (*USUAL, "random")]),
        ("models", [(name, "pso") for name in (*TUNED, "gradient", "stack")]),
        ("models", [("pso", "elm"), *zip(TUNED, MODELS, strict=True)]),
        ("forecasts", [(name, "ets") for name in ("woa", "random", "elm", "linear")]),
    ],
)
def test_each_datasets_changes_are_those_of_its_runs(folder, pairs):
    lines = (FLAGSHIP / "README.md").read_text(encoding="utf-8").replace("−", "-").splitlines()
    rows = [re.findall(r"\| (\S+)", line) for line in lines]
    runs = pd.read_csv(FLAGSHIP / folder / "runs.csv")
    for dataset, mean in runs.pivot_table("test_rmse", "dataset", "method").iterrows():
        changes = (100 * (mean[one] / mean[other] - 1) for one, other in pairs)
        assert [dataset, *(f"{change:z.1f}" for change in changes)] in rows
