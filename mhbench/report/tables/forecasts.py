"""A forecast's own tables: its horizons, its components, and the screening of its drivers."""

from collections.abc import Iterator

import numpy as np

from mhbench.data.screening import screen
from mhbench.report import names, series
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table, embolden
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording

COMPONENT_METRICS = ("rmse", "mae", "r2", "skill")
MOST_FACTORS = 60


def horizons(outcome: Outcome, words: Wording) -> Iterator[Table]:
    if not (found := series.horizons(outcome)):
        return
    rows: list[list[Cell]] = []
    scored = outcome.scores.dropna(axis="columns", how="all")
    for metric in dict.fromkeys([outcome.metric, "test_mase", "test_skill"]):
        if metric in scored:
            samples = [
                [runs[metric][runs.method == name].to_numpy(float) for name in outcome.labels]
                for runs in found.values()
            ]
            columns = [
                [Number.mean(s) if len(s) else Number(np.nan) for s in each] for each in samples
            ]
            best = [embolden(column, names.metric_best(metric)) for column in columns]
            rows += [
                [words.metric(metric), *row]
                for row in zip(outcome.labels.values(), *best, strict=True)
            ]
    yield Table(
        f"horizons-{outcome.slug}",
        words("horizons", problem=series.title(outcome)),
        [*words.each("metric", "method"), *(f"h = {horizon}" for horizon in found)],
        rows,
        words.join([words("horizons_note"), footnotes.conditional(outcome, words)]),
        keys=2,
        outcome=outcome.title,
    )


def components(outcome: Outcome, words: Wording) -> Iterator[Table]:
    rows: list[list[Cell]] = []
    for method in series.decomposed(outcome):
        runs: dict[str, list[np.ndarray]] = {}
        for record in outcome.records(method.name):
            for name, own in zip(
                record["component_names"], record["component_scores"], strict=True
            ):
                runs.setdefault(str(name), []).append(own[outcome.column])
        for name, scores in runs.items():
            rows.append(
                [
                    method.label,
                    series.component(name, words),
                    *map(Number.mean, np.transpose(scores)),
                ]
            )
        whole = (outcome.samples(f"test_{key}")[method.name] for key in COMPONENT_METRICS)
        rows.append([method.label, words("their_sum"), *map(Number.mean, whole)])
    if rows:
        yield Table(
            f"components-{outcome.slug}",
            words("components", problem=outcome.title),
            [*words.each("method", "component"), *map(words.metric, COMPONENT_METRICS)],
            rows,
            words("components_note"),
            keys=2,
            outcome=outcome.title,
        )


def screening(outcome: Outcome, words: Wording) -> Iterator[Table]:
    train = series.training(outcome)
    if not train or outcome.column is None or train.schema.classes:
        return
    target, is_change = series.modelled(outcome, train, outcome.column)
    if (found := screen(train, target)).empty:
        return
    places = found.abs().rank(ascending=False, method="min").astype(int)
    order = places.mean(axis=1).sort_values(kind="stable").index[:MOST_FACTORS]
    rows: list[list[Cell]] = [
        [
            name,
            *(c for k in found for c in (Number(found[k][name], digits=3), int(places[k][name]))),
        ]
        for name in order
    ]
    name, horizon = train.schema.targets[outcome.column], train.schema.horizon
    against = f"{name}(t+{horizon})" + f" − {name}(t)" * is_change
    notes = [words("screening_note", rows=len(train))]
    notes += [words("best_factors", shown=len(order), count=len(found))] * (len(order) < len(found))
    heads = [(words(f"screen_{key}"), words(f"screen_{key}_rank")) for key in found]
    yield Table(
        f"screening-{outcome.slug}",
        words("screening", problem=series.title(outcome), against=against),
        [words("factor"), *(head for pair in heads for head in pair)],
        rows,
        words.join(notes),
        outcome=outcome.title,
    )
