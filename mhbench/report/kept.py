"""What `fit` says about a model: its estimated error, and the importance of its inputs."""

from pathlib import Path

import pandas as pd

from mhbench.files import write_atomically
from mhbench.report.figures import draw_importance
from mhbench.report.formats.text import frame_to_csv
from mhbench.report.names import METRICS
from mhbench.report.table import Number

MOST_INPUTS_SHOWN = 15


def write_account(
    label: str, scores: pd.DataFrame, importance: pd.DataFrame, model: Path
) -> list[tuple[str, pd.DataFrame]]:
    """Write the importance table and chart beside the model, and return the tables to print."""
    error = (
        "error rate" if "test_accuracy" in scores else "RMSE" if "test_rmse" in scores else "NRMSE"
    )
    ranked = importance[importance.mean().sort_values(ascending=False).index]
    stem = model.with_name(f"{model.name}-importance")
    table = ranked.agg(["mean", "std"]).T.reset_index(names="input")
    write_atomically(stem.with_name(f"{stem.name}.csv"), frame_to_csv(table))
    draw_importance(list(ranked), ranked.to_numpy(), error, stem)

    known = {f"test_{k}": m for k, m in METRICS.items()}
    estimates = [
        (known[key].label + (f" of {target[:-1]}" if target else ""), _spread(scores[column]))
        for column in scores
        for key, _, target in [column.partition("[")]
        if key in known and not known[key].extra
    ]
    rises = [(name, _spread(ranked[name])) for name in ranked.columns[:MOST_INPUTS_SHOWN]]
    return [
        (
            f"{label} on held-out rows that its search never saw, over {len(scores)} run(s)",
            pd.DataFrame(estimates, columns=["Metric", "Estimate"]),
        ),
        (
            "Importance of the inputs, on those rows",
            pd.DataFrame(rises, columns=["Input", f"Rise in {error} when shuffled"]),
        ),
    ]


def _spread(values: pd.Series) -> str:
    if values.isna().any():
        return "not defined: a target is zero, or all are equal"
    return str(Number.mean(values.to_numpy()))
