"""What a report says where features meet."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mhbench

QUICK = {"runs": 2, "jobs": 1, "figures": "none", "explain": "none", "out": "out"}


def paper():
    return Path("out/paper.tex").read_text("utf-8")


def test_selecting_among_components_is_reported(here):
    mhbench.compare("data.csv", methods="pca-pso-kelm+select", budget=12, **QUICK)
    assert "PCA-PSO-KELM+select" in paper()
    assert not list(Path("out/tables").glob("selected-*"))


def test_on_fixed_rows_the_gain_is_that_of_the_mean_errors(here, table):
    settings = {"methods": "linear,elm", "hidden": 2, "ridge": 0, "test": table[50:]}
    runs = mhbench.compare(table[:50], **settings, **QUICK | {"runs": 8})
    gains = pd.read_csv(next(Path("out/tables").glob("gains-*.csv")))
    means = runs.groupby("method").test_rmse.mean()
    assert runs.test_rmse[runs.method == "elm"].std() > means["elm"] / 10
    assert abs(gains["Mean gain on new data"][0]) == pytest.approx(abs(means.diff().iloc[1]))


def test_no_test_row_is_left_out_of_the_groups(here, table):
    zones = pd.Series([*"ab" * 36, *[None] * 8]).sample(frac=1, random_state=0).to_numpy()
    frame = table.assign(zone=zones, y=table.y + 5000 * pd.isna(zones))
    settings = {"methods": "linear", "target": "y", "by": "zone", "split": "kfold"}
    mhbench.compare(frame, **settings, **QUICK)
    assert "36 for a, 36 for b and 8 for other or blank values" in paper()


def test_a_test_file_that_repeats_training_rows_is_admitted(here, table):
    mhbench.compare(table, methods="linear", test=table[:20], **QUICK)
    assert "20 test rows have the same inputs as a training row" in paper()
    assert "stayed on one side" not in paper()


def test_a_file_that_is_named_after_its_target_does_not_rename_it(here, table):
    table.to_csv("y.csv", index=False)
    mhbench.compare("y.csv", methods="linear", **QUICK)
    assert "The target is y." in paper()


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_pooled_score_has_the_spread_of_its_repeats(here, table, repeats):
    frame = table.assign(y=np.where(table.noise + table.a > 6, "high", "low")).drop(columns="a")
    settings = {"methods": "elm,kelm", "split": "kfold", "metric": "mcc", "runs": 5 * repeats}
    runs = mhbench.compare(frame, **QUICK | settings)
    shown = pd.read_csv(next(Path("out/tables").glob("test-*.csv"))).filter(like="MCC").iloc[0]
    own = runs.test_mcc[runs.method == "elm"][::5]
    assert shown.dropna().tolist() == pytest.approx(own.agg(["mean", "std"]).dropna().tolist())
    assert "no further evidence" not in paper()
