"""What is said of a kept model: its estimated error, the importance of its inputs, a forecast."""

from typing import Any

import numpy as np
import pandas as pd

from mhbench.data.dataset import Schema
from mhbench.models.forecasting.onward import Forecast
from mhbench.report.analysis.names import METRICS
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.report import Report
from mhbench.report.parts.section import paragraph
from mhbench.report.parts.shown import printed
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.plot import canvas
from mhbench.report.plot.theme import Theme
from mhbench.report.render.text import frame_to_csv
from mhbench.report.sections import stack
from mhbench.report.sections.explanation.figures import importance_bars
from mhbench.report.sections.forecasts import future
from mhbench.report.sections.forecasts.steps import few_of
from mhbench.words import Wording

MOST_INPUTS_SHOWN = 15


def report_of(
    label: str,
    schema: Schema,
    scores: pd.DataFrame,
    importance: pd.DataFrame,
    forecasts: pd.DataFrame,
    chosen: dict[str, Any],
    words: Wording,
) -> Report:
    """The tables are those of `FitResult`, and `chosen` is as in `Fit`."""
    targets = schema.targets if len(forecasts) else ()
    tables = (
        *(
            _by_step(label, forecasts[forecasts.target == name], schema.horizon, words)
            for name in targets
        ),
        _estimates(label, schema, scores, words),
        stack.members(pd.DataFrame([chosen]), "members", words.label(label), None, words),
        _rises(_ranked(importance), _error(scores, words), words),
    )
    return Report(words.lang, paragraph(*map(printed, tables)))


def importance_files(scores: pd.DataFrame, importance: pd.DataFrame, lang: str) -> dict[str, bytes]:
    """Its table and its chart, by suffix."""
    theme, ranked = Theme(lang, "one", {}), _ranked(importance)
    table = ranked.agg(["mean", "std"]).T.reset_index(names="input")
    whose = theme.say("report.importance_of_fit")
    chart = importance_bars(ranked, _error(scores, theme.words), theme, whose)
    return {"csv": frame_to_csv(table)} | canvas.render(chart, theme)


def forecast_files(forecast: Forecast, lang: str) -> dict[str, bytes]:
    """Its chart, by suffix."""
    theme, schema, answer = Theme(lang, "one", {}), forecast.schema, forecast.answer
    series = schema, schema.targets, forecast.history, forecast.assumptions
    chart = future.chart(*series, answer.predicted, answer.bounds, forecast.levels, theme)
    return canvas.render(chart, theme)


def _ranked(importance: pd.DataFrame) -> pd.DataFrame:
    return importance[importance.mean().sort_values(ascending=False).index]


def _error(scores: pd.DataFrame, words: Wording) -> str:
    """The name of the error that rises when an input is shuffled."""
    if "test_accuracy" in scores:
        return words("commands.error_rate")
    return "RMSE" if "test_rmse" in scores else "NRMSE"


def _by_step(label: str, errors: pd.DataFrame, trained: int, words: Wording) -> Table:
    """Those of one target, at a few steps and the last that it was `trained` for."""
    errors, first = errors.set_index("step"), errors.iloc[0]
    steps = errors.index[1:].tolist()
    shown = [*sorted({*few_of(steps), trained} & {*steps}), 0]
    keys = [f"{whose}{key}" for key in ("rmse", "mae") for whose in ("", "baseline_")]
    rows: list[list[Cell]] = [
        [str(step or words("forecasts.all_steps")), *map(Number, errors.loc[step, keys])]
        for step in shown
    ]
    names = {"method": words.label(label), "baseline": words.label(first.baseline)}
    heads = (f"{words.metric(key)}, {name}" for key in ("rmse", "mae") for name in names.values())
    title = words("commands.by_step", target=first.target, count=errors["count"][1:].max(), **names)
    if first.rmse >= first.baseline_rmse and label != first.baseline:
        title += words("commands.behind_baseline", **names)
    return Table("steps", title, headed(words, "forecasts.step_ahead") + named(heads), rows)


def _estimates(label: str, schema: Schema, scores: pd.DataFrame, words: Wording) -> Table:
    known = [*(key for key, metric in METRICS.items() if not metric.extra), "skill", "picp"]
    rows = []
    for column in scores.filter(regex="^test_"):
        key, _, target = column.removeprefix("test_").partition("[")
        if key in known:
            name = words.metric(key)
            if target:
                name = words("commands.of_target", metric=name, target=target[:-1])
            rows.append([name, _spread(scores[column], scores.get(f"se_{column}"), words)])
    title = words("commands.estimates", method=words.label(label), runs=len(scores))
    if schema.lags:
        key = "commands.of_whole_forecasts" if schema.every_step else "commands.of_one_horizon"
        title += words(key, steps=schema.horizon)
    if scores.filter(regex="^se_test_").notna().any(axis=None):
        title += words("commands.with_noise")
    return Table("estimates", title, headed(words, "commands.metric", "commands.estimate"), rows)


def _rises(ranked: pd.DataFrame, error: str, words: Wording) -> Table:
    rows = [
        [name, _spread(ranked[name], None, words)] for name in ranked.columns[:MOST_INPUTS_SHOWN]
    ]
    columns = named([words("commands.variable"), words("commands.rise", error=error)])
    return Table("importance", words("commands.importance"), columns, rows)


def _spread(values: pd.Series, errors: pd.Series | None, words: Wording) -> str:
    """The mean ± the runs' deviation, joined with the standard `errors` of their test rows."""
    if values.isna().any():
        return words("commands.undefined")
    mean = Number.mean(values.to_numpy())
    if errors is None:
        return str(mean)
    variance = np.nan_to_num(mean.spread) ** 2 + (errors**2).mean()
    return str(Number(mean.value, float(np.sqrt(variance))))
