"""What `fit` says about a model: its estimated error, and the importance of its inputs."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from mhbench.files import Owned
from mhbench.report.figures import FORMATS, draw_importance
from mhbench.report.formats.text import frame_to_csv
from mhbench.report.names import METRICS
from mhbench.report.table import Number
from mhbench.report.wording import Wording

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
    label: str, scores: pd.DataFrame, importance: pd.DataFrame, model: Path, owned: Owned, lang: str
) -> list[tuple[str, pd.DataFrame]]:
    """Write the importance table and chart beside the model, and return the tables to print."""
    words = Wording("commands", lang)
    error = "RMSE" if "test_rmse" in scores else "NRMSE"
    error = words("error_rate") if "test_accuracy" in scores else error
    ranked = importance[importance.mean().sort_values(ascending=False).index]
    table = ranked.agg(["mean", "std"]).T.reset_index(names="input")
    chart = draw_importance(list(ranked), ranked.to_numpy(), error, lang)
    for suffix, content in ({"csv": frame_to_csv(table)} | chart).items():
        owned.write(f"{model.name}-importance.{suffix}", content)

    known = [*(key for key, metric in METRICS.items() if not metric.extra), "skill", "picp"]
    estimates = [
        (
            words("of_target", metric=words.metric(key), target=target[:-1])
            if target
            else words.metric(key),
            _spread(scores[column], scores.get(f"se_{column}"), words),
        )
        for column in scores.filter(regex="^test_")
        for key, _, target in [column.removeprefix("test_").partition("[")]
        if key in known
    ]
    rises = [
        (name, _spread(ranked[name], None, words)) for name in ranked.columns[:MOST_INPUTS_SHOWN]
    ]
    title = words("estimates", method=words.label(label), runs=len(scores))
    has_noise = scores.filter(regex="^se_test_").notna().any(axis=None)
    return [
        (
            title + words("with_noise") * bool(has_noise),
            pd.DataFrame(estimates, columns=words.each("metric", "estimate")),
        ),
        (
            words("importance"),
            pd.DataFrame(rises, columns=[words("variable"), words("rise", error=error)]),
        ),
    ]


def _spread(values: pd.Series, errors: pd.Series | None, words: Wording) -> str:
    """The mean ± the runs' deviation, joined with the standard `errors` of their test rows."""
    if values.isna().any():
        return words("undefined")
    mean = Number.mean(values.to_numpy())
    if errors is None:
        return str(mean)
    variance = np.nan_to_num(mean.spread) ** 2 + (errors**2).mean()
    return str(Number(mean.value, float(np.sqrt(variance))))
