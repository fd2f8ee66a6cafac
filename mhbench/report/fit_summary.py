"""What `fit` says about a model: its estimated error, and the importance of its inputs."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.files import Owned
from mhbench.report.figures import FORMATS, draw_importance
from mhbench.report.formats.text import frame_to_csv
from mhbench.report.names import METRICS, metric_label
from mhbench.report.table import Number

MOST_INPUTS_SHOWN = 15
_TABLE = r"input,mean,std\r\n([^\r]+,[-+.e\d]*,[-+.e\d]*\r\n)+"


def claim_importance(model: Path, is_refit: bool, overwrite: bool, inputs: list[Any]) -> Owned:
    """Refuse, before any training, to write the importance over files of the user's."""
    owned = Owned(model.parent, "fit")
    for suffix in "csv", *FORMATS:
        file = model.with_name(f"{model.name}-importance.{suffix}")
        is_earlier = is_refit and file.name not in owned.names and _came_with(model, file)
        owned.claim(file.name, overwrite or is_earlier, inputs)
    return owned


def _came_with(model: Path, file: Path) -> bool:
    """0.1.0 kept no hashes: its files look as it wrote them, and are as old as their model."""
    if not file.is_file() or abs(file.stat().st_mtime - model.stat().st_mtime) > 60:
        return False
    if file.suffix != ".csv":
        return b"Matplotlib" in file.read_bytes()
    return bool(re.fullmatch(_TABLE, file.read_bytes().decode("utf-8-sig", "replace")))


def write_importance(
    label: str, scores: pd.DataFrame, importance: pd.DataFrame, model: Path, owned: Owned
) -> list[tuple[str, pd.DataFrame]]:
    """Write the importance table and chart beside the model, and return the tables to print."""
    error = (
        "error rate" if "test_accuracy" in scores else "RMSE" if "test_rmse" in scores else "NRMSE"
    )
    ranked = importance[importance.mean().sort_values(ascending=False).index]
    table = ranked.agg(["mean", "std"]).T.reset_index(names="input")
    files = {"csv": frame_to_csv(table)} | draw_importance(list(ranked), ranked.to_numpy(), error)
    for suffix, content in files.items():
        owned.write(f"{model.name}-importance.{suffix}", content)

    known = [f"test_{k}" for k in (*(k for k, m in METRICS.items() if not m.extra), "skill")]
    estimates = [
        (
            metric_label(key.removeprefix("test_"), "en")
            + (f" of {target[:-1]}" if target else ""),
            _spread(scores[column], scores.get(f"se_{column}")),
        )
        for column in scores
        for key, _, target in [column.partition("[")]
        if key in known
    ]
    rises = [(name, _spread(ranked[name])) for name in ranked.columns[:MOST_INPUTS_SHOWN]]
    title = f"{label} on held-out rows that its search never saw, over {len(scores)} run(s)"
    has_noise = scores.filter(regex="^se_test_").notna().any(axis=None)
    return [
        (
            title + "; ± includes those rows' own noise" * bool(has_noise),
            pd.DataFrame(estimates, columns=["Metric", "Estimate"]),
        ),
        (
            "Importance of the inputs, on those rows",
            pd.DataFrame(rises, columns=["Input", f"Rise in {error} when shuffled"]),
        ),
    ]


def _spread(values: pd.Series, errors: pd.Series | None = None) -> str:
    """The mean ± the runs' deviation, joined with the standard `errors` of their test rows."""
    if values.isna().any():
        return "not defined: a target is zero, or all are equal"
    mean = Number.mean(values.to_numpy())
    if errors is None:
        return str(mean)
    variance = np.nan_to_num(mean.spread) ** 2 + (errors**2).mean()
    return str(Number(mean.value, float(np.sqrt(variance))))
