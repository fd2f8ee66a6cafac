"""A forecast's own tables: its horizons, its components, and the screening of its drivers."""

from dataclasses import replace

import numpy as np

from mhbench.data.series.screening import factors
from mhbench.report.analysis import names, series
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.forecasts.findings import component_name
from mhbench.words import Wording

COMPONENT_METRICS = ("rmse", "mae", "r2", "skill")
MOST_FACTORS, LEADING = 60, 10


def horizons(outcome: DatasetOutcome, words: Wording) -> Table | None:
    if not (found := series.horizons(outcome)):
        return None
    rows: list[list[Cell]] = []
    for metric in dict.fromkeys([outcome.metric, "test_mase", "test_skill"]):
        if outcome.has(metric):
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
    return Table(
        f"horizons-{outcome.slug}",
        words("forecasts.horizons_table", problem=outcome.name),
        headed(words, "report.metric", "report.method")
        + named(f"h = {horizon}" for horizon in found),
        rows,
        words.join([words("forecasts.horizons_note"), footnotes.conditional(outcome, words)]),
        label_columns=2,
    )


def components(outcome: DatasetOutcome, words: Wording) -> Table | None:
    rows: list[list[Cell]] = []
    for method in series.decomposed(outcome):
        runs: dict[str, list[np.ndarray]] = {}
        for record in outcome.records(method.name):
            for name, own in zip(
                record["component_names"], record["component_scores"], strict=True
            ):
                runs.setdefault(str(name), []).append(own[outcome.column])
        for name, scores in runs.items():
            means = map(Number.mean, np.transpose(scores))
            rows.append([method.label, component_name(name, words), *means])
        whole = (outcome.samples(f"test_{key}")[method.name] for key in COMPONENT_METRICS)
        rows.append([method.label, words("forecasts.their_sum"), *map(Number.mean, whole)])
    if not rows:
        return None
    return Table(
        f"components-{outcome.slug}",
        words("forecasts.components_table", problem=outcome.title),
        headed(words, "report.method", "forecasts.component")
        + named(map(words.metric, COMPONENT_METRICS)),
        rows,
        words("forecasts.components_note"),
        label_columns=2,
    )


def leading(screened: Table, words: Wording) -> Table:
    if len(screened.rows) <= LEADING:
        return screened
    opening = screened.note.partition(general := words("forecasts.screening_note"))[0].strip()
    note = words.join([opening, general, words("forecasts.leading", count=LEADING)])
    return replace(screened, rows=screened.rows[:LEADING], note=note)


def screening(outcome: DatasetOutcome, words: Wording) -> Table | None:
    train = series.training(outcome)
    if not train or outcome.column is None or outcome.screened.empty:
        return None
    _, is_change = series.modelled(outcome, train, outcome.column)
    found = outcome.screened.rename({i: name for i, (name, _) in enumerate(factors(train))})
    places = found.abs().rank(ascending=False, method="min").astype(int)
    order = places.mean(axis=1).sort_values(kind="stable").index[:MOST_FACTORS]
    rows: list[list[Cell]] = [
        [
            name,
            *(c for k in found for c in (Number(found[k][name], digits=3), int(places[k][name]))),
        ]
        for name in order
    ]
    against = train.schema.at_target(name := train.schema.targets[outcome.column])
    if is_change:
        against += f" − {name}(t)"
    notes = [
        words("forecasts.screened_against", against=against),
        words("forecasts.screening_note"),
    ]
    if len(order) < len(found):
        notes.append(words("forecasts.best_factors", shown=len(order), count=len(found)))
    heads = [
        head
        for key in found
        for head in (f"forecasts.screen_{key}", f"forecasts.screen_{key}_rank")
    ]
    return Table(
        f"screening-{outcome.slug}",
        words("forecasts.screening"),
        headed(words, "forecasts.factor", *heads),
        rows,
        words.join(notes),
    )
