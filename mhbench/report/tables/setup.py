"""What was compared on what, and what it cost."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.models import REFERENCE
from mhbench.report.outcome import Outcome
from mhbench.report.table import Cell, Number, Table
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording, in_text
from mhbench.study.results import MethodInfo


def datasets(outcomes: Sequence[Outcome], words: Wording) -> Iterator[Table]:
    """The size and split of each dataset, and the range of each target."""
    sizes: list[list[Cell]] = []
    targets: list[list[Cell]] = []
    for outcome in outcomes:
        problem, data = outcome.problem, outcome.problem.data
        if data is None or problem.splitter is None:
            continue
        schema = data.schema
        kind = words("forecast" if schema.lags else problem.kind, classes=len(schema.classes))
        sides = [round(outcome.scores[f"{side}_rows"].mean()) for side in ("train", "test")]
        split = words(f"split_{problem.split}", folds=problem.splitter.folds)
        split = words("split_grouped", split=split, group=schema.group) if schema.group else split
        sizes.append([problem.name, kind, len(data), len(schema.inputs), split, *sides])
        for name, y in zip(schema.targets, data.y.T, strict=True) if not schema.classes else ():
            figures = (y.min(), y.max(), y.mean(), y.std(ddof=1))
            targets.append([problem.name, name, *(Number(float(each)) for each in figures)])
    if sizes:
        heads = ("one_of_datasets", "task", "rows", "inputs", "split", "train_rows", "test_rows")
        yield Table("datasets", words("datasets_title"), words.each(*heads), sizes, words("sizes"))
    if targets:
        header = words.each("one_of_datasets", "target", "minimum", "maximum", "mean", "sd")
        yield Table("targets", words("targets_title"), header, targets, keys=2)


def settings(methods: Sequence[MethodInfo], idle: Collection[str], words: Wording) -> Table:
    """Each method's own parameters, then once the model's settings that do not differ."""
    unshown = {"budget", *idle}
    given = [item for method in methods for item in method.options.items()]
    shared = {k: v for k, v in given if all(v == w for key, w in given if key == k)}

    def shown(values: dict[str, object], but: Collection[str] = ()) -> str:
        return assignments(
            {k: v for k, v in values.items() if k not in unshown and k not in but}, words
        )

    rows: list[list[Cell]] = [
        [
            method.label,
            method.allowance if method.role in ("search", "random") else words(method.role),
            shown(method.parameters, but=shared.keys() & method.options.keys()),
        ]
        for method in methods
    ]
    if shown(shared):
        rows.append([words("all_methods"), "", shown(shared)])
    header = words.each("method", "budget", "parameters")
    return Table("settings", words("settings"), header, rows, footnotes.budgets(methods, words))


def assignments(values: dict[str, object], words: Wording) -> str:
    shown = {
        words.term(key): in_text(f"{value:g}") if isinstance(value, float) else words.term(value)
        for key, value in values.items()
        if value is not None
    }
    return ", ".join(f"{key} = {value}" for key, value in shown.items())


def cost(outcomes: Sequence[Outcome], words: Wording) -> Table:
    """Runs, evaluations and seconds, and the network's size where there is one."""
    columns = [c for c in ("evaluations", "seconds", "hidden") if c in outcomes[0].scores]
    rows: list[list[Cell]] = []
    for outcome in outcomes:
        samples = [outcome.samples(column) for column in columns]
        for name, label in outcome.labels.items():
            cells = (_typical(sample[name]) for sample in samples)
            rows.append([outcome.title, label, len(samples[0][name]), *cells])
    header = words.each("problem", "method", "runs", *columns)
    return Table("cost", words("cost"), header, rows, words("cost_note"), keys=2)


def costs_of(
    methods: Sequence[MethodInfo], runs: pd.DataFrame, words: Wording
) -> dict[str, list[Cell]]:
    """Each method's budget and mean seconds, if they mix models beyond the usual baselines."""
    if len({m.model for m in methods if not m.naive} - {REFERENCE}) < 2:
        return {}
    seconds = runs.groupby("method").seconds.mean()
    return {
        words("short_budget"): [m.budget or "" for m in methods],
        words("seconds"): [Number(seconds.get(m.name, np.nan), digits=3) for m in methods],
    }


def _typical(sample: Floats) -> Cell:
    if np.isnan(sample).all():
        return ""
    whole = sample[0].is_integer() and not np.ptp(sample)
    return int(sample[0]) if whole else replace(Number.mean(sample), digits=3)
