"""The tables of one problem's scores."""

from math import ceil

import numpy as np
import pandas as pd

from mhbench import metrics
from mhbench.arrays import Floats
from mhbench.report.analysis import names
from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.best import Best, as_loss
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Table, headed, named, per_method
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import costs_of, rank
from mhbench.stats.ranks import ranks
from mhbench.words import Wording


def shown_metrics(outcome: DatasetOutcome) -> list[str]:
    if outcome.data.schema.classes:
        return [key for key in metrics.CLASSIFICATION if f"test_{key}" in outcome.scores]
    if outcome.column is None:
        return ["nrmse"]
    wanted = (*outcome.results.study.extra_metrics, outcome.metric.partition("_")[2])
    keys = [key for key, metric in metrics.REGRESSION.items() if not metric.extra or key in wanted]
    keys = [key for key in keys if f"test_{key}" in outcome.scores]  # Older runs lack some.
    return keys + [key for key in names.OF_FORECASTS if outcome.has(f"test_{key}")]


def means(outcome: DatasetOutcome, side: str, words: Wording) -> Table:
    """Mean ± standard deviation of each metric on the training or the test rows."""
    keys = shown_metrics(outcome)
    columns = [
        embolden(
            [Number.mean(sample) for sample in outcome.independent(f"{side}_{key}").values()],
            names.metric_best(key),
        )
        for key in keys
    ]
    undefined = [
        words(f"accuracy.undefined_{key}")
        for key, column in zip(keys, columns, strict=True)
        if key in ("mape", "r2", "kge", "rpd", "auc") and any(np.isnan(n.value) for n in column)
    ]
    costs = costs_of(outcome.methods, outcome.scores, words)
    return Table(
        f"{side}-{outcome.slug}",
        words(f"accuracy.scores_{side}", problem=outcome.title, runs=len(outcome.matrix)),
        headed(words, "report.method") + named([*map(words.metric, keys), *costs]),
        list(zip(outcome.labels.values(), *columns, *costs.values(), strict=True)),
        words.join(
            [
                _units(outcome, words),
                *undefined,
                words("accuracy.pooled_note") if outcome.splitter.pools and side == "test" else "",
                *(words(f"accuracy.meaning_{key}") for key in names.OF_FORECASTS if key in keys),
                footnotes.conditional(outcome, words),
                words("accuracy.nrmse_note") if keys == ["nrmse"] else "",
                footnotes.missing_runs(outcome, words),
                footnotes.budgets(outcome.methods, words),
            ]
        ),
    )


def both_sides(outcome: DatasetOutcome, words: Wording) -> Table:
    """The tested metric and one more, on the training rows beside the test rows."""
    shown = shown_metrics(outcome)
    keys = [outcome.metric.partition("_")[2], *(key for key in ("r2", "f1") if key in shown)]
    scores = [f"{side}_{key}" for key in dict.fromkeys(keys) for side in names.SIDES]
    columns = [[Number.mean(sample) for sample in outcome.independent(s).values()] for s in scores]
    return Table(
        f"sides-{outcome.slug}",
        words("accuracy.both_sides", problem=outcome.title, runs=len(outcome.matrix)),
        headed(words, "report.method") + named(map(words.metric, scores)),
        list(zip(outcome.labels.values(), *columns, strict=True)),
        _units(outcome, words),
    )


def _units(outcome: DatasetOutcome, words: Wording) -> str:
    return words("accuracy.in_units", unit=outcome.target_unit) if outcome.target_unit else ""


def extremes(outcome: DatasetOutcome, words: Wording) -> Table:
    """The median, best and worst run for each metric."""
    rows: list[list[Cell]] = []
    for key in shown_metrics(outcome):
        best = names.metric_best(key)
        train, test = (_extremes(outcome.samples(f"{side}_{key}"), best) for side in names.SIDES)
        cells = zip(outcome.labels.values(), *train, *test, strict=True)
        rows += [[words.metric(key), *row] for row in cells]
    heads = [
        f"accuracy.extreme_{side}_{k}" for side in names.SIDES for k in ("median", "best", "worst")
    ]
    return Table(
        f"extremes-{outcome.slug}",
        words("accuracy.extremes", problem=outcome.title),
        headed(words, "report.metric", "report.method", *heads),
        rows,
        label_columns=2,
    )


def _extremes(samples: dict[str, Floats], best: Best) -> list[list[Number]]:
    found = [
        (np.median(s), s[as_loss(s, best).argmin()], s[as_loss(s, best).argmax()])
        for s in samples.values()
    ]
    return [embolden([Number(float(v)) for v in column], best) for column in np.transpose(found)]


def folds(outcome: DatasetOutcome, words: Wording) -> Table | None:
    """The tested metric in each fold, over its repeats, and then over all runs."""
    splitter, matrix = outcome.splitter, outcome.matrix
    if splitter.folds == 1 or outcome.is_pooled:
        return None

    def scored(runs: pd.DataFrame) -> list[Cell]:
        samples = {name: runs[name].dropna().to_numpy() for name in matrix if runs[name].count()}
        found = embolden([Number.mean(sample) for sample in samples.values()], outcome.best)
        return [dict(zip(samples, found, strict=True)).get(name, "") for name in matrix]

    sizes = outcome.scores.groupby("run")[["train_rows", "test_rows"]].first()
    counts = sizes.groupby(splitter.fold).mean().round().astype(int)
    rows: list[list[Cell]] = [
        [fold + 1, *counts.loc[fold].tolist(), *scored(runs)]
        for fold, runs in matrix.groupby(splitter.fold)
    ]
    return Table(
        f"folds-{outcome.slug}",
        words("accuracy.folds", problem=outcome.title, metric=outcome.label),
        headed(words, "accuracy.fold", "report.train_rows", "report.test_rows")
        + per_method(outcome.labels),
        [*rows, [words("accuracy.all_folds"), "", "", *scored(matrix)]],
        words(
            f"accuracy.folds_of_{splitter.name}", repeats=ceil(matrix.index.max() / splitter.folds)
        ),
    )


def finals(comparison: Comparison, words: Wording) -> Table:
    """The tested value alone, as papers on test functions print it."""
    samples = {name: comparison.matrix[name].dropna().to_numpy() for name in comparison.labels}
    median, best, worst = _extremes(samples, comparison.best)
    moments = [Number.mean(sample) for sample in samples.values()]
    mean = embolden([Number(moment.value) for moment in moments], comparison.best)
    spread = [Number(moment.spread) for moment in moments]
    places = map(rank, ranks(comparison.mean_losses.to_numpy()))
    labels, runs = comparison.labels.values(), map(len, samples.values())
    verdicts = map(comparison.verdict, comparison.labels)
    return Table(
        f"finals-{comparison.slug}",
        words("accuracy.finals", problem=comparison.title, metric=comparison.label),
        headed(
            words,
            "report.method",
            "report.runs",
            "report.best",
            "report.mean",
            "report.sd",
            "report.median",
            "report.worst",
            "accuracy.rank",
            "report.verdict",
        ),
        list(zip(labels, runs, best, mean, spread, median, worst, places, verdicts, strict=True)),
        footnotes.verdicts([comparison], words),
    )


def improvement(outcome: DatasetOutcome, words: Wording) -> Table | None:
    """How much better each method's mean test metrics are than those of the untuned model."""
    keys = [key for key in shown_metrics(outcome) if names.metric_best(key) != "zero"]
    keys = [key for key in keys if key not in names.OF_FORECASTS]
    samples = {key: outcome.samples(f"test_{key}") for key in keys}
    untuned = outcome.untuned
    rows: list[list[Cell]] = []
    for method in outcome.methods if untuned else ():
        plain = outcome.baseline(method, "untuned") or untuned[0]
        if method not in untuned:
            gains = [
                _gain(s[method.name].mean(), s[plain.name].mean(), names.metric_best(key))
                for key, s in samples.items()
            ]
            verdict = outcome.compare(method.name, plain.name).verdict
            rows.append([method.label, plain.label, *gains, verdict])
    if not rows:
        return None
    heads = [_gain_head(words.metric(key), names.metric_best(key), words) for key in keys]
    against = footnotes.verdicts([outcome], words, words("accuracy.that_model"))
    return Table(
        f"improvement-{outcome.slug}",
        words("accuracy.improvement", problem=outcome.title),
        headed(words, "report.method", "accuracy.against")
        + named(heads)
        + headed(words, "report.verdict"),
        rows,
        words.join([words("accuracy.gain_note"), against]),
    )


def _gain(value: float, base: float, best: Best) -> Number:
    """Positive if better: the rise of a score, or the fall of an error in per cent."""
    if best == "highest":
        return Number(value - base, digits=3)
    fall = as_loss(base, best) - as_loss(value, best)
    return Number(100 * fall / abs(base) if base else np.nan, digits=3)


def _gain_head(label: str, best: Best, words: Wording) -> str:
    return words(
        "accuracy.rise" if best == "highest" else "accuracy.fall", metric=label.removesuffix(" (%)")
    )
