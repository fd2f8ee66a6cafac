"""The datasets in words, and how their rows were split and prepared."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mhbench.data.catalogue import Entry, catalogue
from mhbench.data.dataset import Dataset
from mhbench.data.parsing.spelling import DAY
from mhbench.data.splitters import distinct
from mhbench.report.analysis import series
from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.analysis.study import FEW
from mhbench.report.analysis.variables import variables
from mhbench.report.parts.section import Citation, Section, Sentence, paragraph
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.prose import MOST_NAMED, amount, span, values_in_use
from mhbench.words import Message, Wording

DOUBTS = (
    *("notes.interpolated", "notes.rows_follow", "notes.untrained_classes", "notes.gaps"),
    *("notes.test_repeats", "notes.test_shares_groups"),
)
"""The notes on a dataset that its scores cannot be read without."""
UNITS = {"month": 30.44 * DAY, "day": DAY, "hour": 3600, "minute": 60}


def description(outcome: DatasetOutcome, words: Wording) -> list[Sentence]:
    data, title = outcome.data, outcome.name
    schema, history = data.schema, data.history
    inputs = [name for name in schema.inputs if name not in schema.targets]
    said: list[Sentence]
    is_few = len(inputs) <= MOST_NAMED
    if history:
        times: Any = [] if history.times is None else history.times[[0, -1]].astype("datetime64[D]")
        dates = words("data.dates", first=times[0], last=times[1]) if len(times) else ""
        spacing = _spacing(schema.step, words) if dates else ""
        rows = len(history.steps)
        said = [words("data.series_has", problem=title, rows=rows, spacing=spacing, dates=dates)]
    else:
        named = words("data.inputs_named", names=inputs) if is_few else ""
        said = [
            words("data.dataset", problem=title, rows=len(data), inputs=len(inputs), named=named)
        ]
    if schema.classes:
        said.append(words("data.classes_are", name=schema.targets[0], count=len(schema.classes)))
    else:
        said.append(words("data.targets_are", names=list(schema.targets)))
    if history and inputs:
        said.append(
            words(
                "data.drivers" if is_few else "data.many_drivers", names=inputs, count=len(inputs)
            )
        )
    if entry := bundled(outcome):
        said.append(Message("data.source", source=Citation([entry.source])))
    return said


def _spacing(seconds: float, words: Wording) -> str:
    """In the longest unit of which it is a whole number; months differ in length."""
    for unit, length in UNITS.items():
        count = round(seconds / length)
        if count and abs(seconds - count * length) <= (0.03 * length if unit == "month" else 0):
            unit = words(f"data.unit_{unit}", count=count)
            return words("data.spacing", count=count, unit=unit)
    return ""


def sources(outcomes: Sequence[DatasetOutcome]) -> Sentence | None:
    cited = [entry.source for entry in map(bundled, outcomes) if entry]
    key = "data.cited" if len(cited) == len(outcomes) else "data.some_cited"
    return Message(key, source=Citation(cited)) if cited else None


def bundled(outcome: DatasetOutcome) -> Entry | None:
    """A store keeps its notes as text, so the credit is looked for in that."""
    notes = (note for note in outcome.data.notes if note.key == "notes.credit")
    noted = " ".join(note.message.text("en") for note in notes)
    return next((each for each in catalogue().values() if f": {each.credit}. " in noted), None)


def target_range(outcome: DatasetOutcome, words: Wording) -> str:
    """Or the sizes of its classes."""
    found = [each for each in variables(outcome) if each.name in outcome.data.schema.targets]
    if not found:
        return ""
    target, unit = found[0], outcome.target_unit
    if target.levels:
        least, most = int(min(target.counts)), int(max(target.counts))
        return words("data.class_sizes", sizes=span(str(least), str(most), words))
    figures = target.values.min(), target.values.max(), target.values.mean()
    low, high, mean = (amount(each, unit) for each in figures)
    return words("data.target_range", name=target.name, low=low, high=high, mean=mean)


def doubts(outcome: DatasetOutcome, words: Wording) -> Section | None:
    notes = filter(None, map(outcome.data.note, DOUBTS))
    said = [note.message.text(words.lang) for note in notes if note.warning]
    return paragraph(words("data.doubts", problem=outcome.title), *said) if said else None


def protocol(analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    """How the rows were split, and what was done to them before training."""
    outcomes = analysis.described
    yield from _splits(outcomes, analysis.options.runs, words)
    classes = [each for each in outcomes if each.data.schema.classes]
    if drawn := [each.title for each in classes if each.splitter.name in ("random", "kfold")]:
        yield words("data.stratified", problems=drawn)
    if pooled := [each for each in classes if each.splitter.pools]:
        yield words("data.pooled", problems=[each.title for each in pooled])
        if any(each.is_pooled for each in pooled):
            yield words("data.pooled_tests")
    for outcome in outcomes:
        yield from _dependence(outcome, words)
    yield from _repeats(outcomes, words)
    has_text = any(column.levels for each in outcomes for column in each.data.schema.columns)
    if any(_has_blanks(each.data) for each in outcomes):
        yield words("data.filled_with_text" if has_text else "data.filled")
    if has_text:
        yield words("data.encoded")
    yield from _straightening(outcomes, words)
    scalings = values_in_use("scaling", analysis.results.methods, analysis.options)
    yield words("data.prepared", scaling=[words(f"data.scaling_{each}") for each in scalings])


def _has_blanks(data: Dataset) -> bool:
    """Lags on offer reach back before the file's first row, which leaves no blank in it."""
    values = data.history.values if data.history and data.schema.chooses_lags else data.x
    return bool(np.isnan(values).any())


def _splits(outcomes: Sequence[DatasetOutcome], runs: int, words: Wording) -> Iterator[str]:
    splits: dict[tuple[str, int], dict[str, float]] = {}
    for outcome in outcomes:
        splitter = outcome.splitter
        # The folds of one repeat together make up the test period.
        history = outcome.data.history
        rows = len(history.steps) if history else len(outcome.data)
        share = 100 * outcome.scores.test_rows.mean() * splitter.folds / rows
        splits.setdefault((splitter.name, splitter.folds), {})[outcome.name] = share
    for (name, folds), shares in splits.items():
        share_range = span(f"{min(shares.values()):.0f}%", f"{max(shares.values()):.0f}%", words)
        yield words(
            f"data.split_{name}",
            problems=list(shares),
            share=share_range,
            folds=folds,
            repeats=runs // folds,
        )
    for outcome in outcomes if len(outcomes) <= FEW else ():
        yield _test_rows(outcome, words)


def _test_rows(outcome: DatasetOutcome, words: Wording) -> str:
    """Their number, and in time order their dates."""
    data, splitter, counts = outcome.data, outcome.splitter, outcome.scores.test_rows
    sizes = span(f"{counts.min():.0f}", f"{counts.max():.0f}", words)
    if not splitter.ordered or data.times is None:
        return words("data.test_count", problem=outcome.name, count=sizes)
    tested = np.concatenate([splitter.outer(data, k + 1, 0)[1] for k in range(splitter.folds)])
    times = pd.DatetimeIndex(data.times[tested])
    form = "%Y-%m-%d" if (times == times.normalize()).all() else "%Y-%m-%d %H:%M"
    ends = {"first": times.min().strftime(form), "last": times.max().strftime(form)}
    return words("data.test_period", problem=outcome.name, count=len(tested), **ends)


def _dependence(outcome: DatasetOutcome, words: Wording) -> Iterator[str]:
    """How its rows depend on each other: by groups or in time."""
    schema = outcome.data.schema
    if schema.group:
        key = "data.grouped_folds" if outcome.splitter.name == "fixed" else "data.grouped"
        yield words(key, problem=outcome.title, group=schema.group)
    if not schema.lags:
        return
    steps = list(series.horizons(outcome)) or [schema.horizon]
    past = words("data.past_chosen" if schema.chooses_lags else "data.past_lags", lags=schema.lags)
    key = "data.whole_forecasts" if schema.every_step else "data.windows"
    yield words(key, problem=outcome.name, past=past, horizons=[*map(str, steps)], most=max(steps))
    if len(steps) > 1:
        yield words("data.series_direct")
    yield from _framing(outcome, words)
    # A naive forecast models nothing, and each component decides for itself.
    models = [m.name for m in outcome.methods if not (m.naive or m.decomposition)]
    changed = outcome.scores.changes[outcome.scores.method.isin(models)]
    if changed.any():
        yield words("data.changes" if changed.all() else "data.some_changes")
    for limit in "never_negative", "rests", "running_total":
        if outcome.has(limit) and outcome.scores[limit].any():
            yield words(f"data.{limit}")
    yield footnotes.conditional(outcome, words)


def _framing(outcome: DatasetOutcome, words: Wording) -> Iterator[str]:
    """What the training rows chose, in the first run. A decomposition's components choose apart."""
    if not outcome.has("periods"):
        return
    first = outcome.scores.dropna(subset="periods").sort_values("run").iloc[0]
    if outcome.splitter.folds > 1:
        yield words("data.framing_varies")
    if (periods := str(first.periods).split(";")) != ["1"]:
        yield words("data.periods", periods=periods)
    if outcome.data.schema.chooses_lags:
        read = dict(re.findall(r"(.+?): ([-\d ]+)(?:;|$)", first.lags))
        own = {name: [lag for lag in lags.split() if int(lag) >= 0] for name, lags in read.items()}
        named = [
            words("data.lags_of", name=name, lags=", ".join(lags))
            for name, lags in own.items()
            if lags
        ]
        if 0 < len(named) <= MOST_NAMED:
            yield words("data.lags_read", read=named)
        if ahead := [name for name, lags in read.items() if "-" in lags]:
            yield words("data.lags_ahead", names=ahead)
    for choice in "from_latest", "driver_effects":
        if first.get(choice) == 1:
            yield words(f"data.{choice}")
    if first.get("trust", 1) < 1:
        yield words("data.noisy", trust=f"{first.trust:.2f}")
    elif "trust" in first:
        yield words("data.explained")


def _repeats(outcomes: Sequence[DatasetOutcome], words: Wording) -> Iterator[str]:
    """How many rows repeat another's inputs, and what was done with them."""
    counts: dict[str, list[str]] = {}
    for outcome in outcomes:
        data, splitter = outcome.data.without_test_file(), outcome.splitter
        if not splitter.ordered and (count := len(data) - 1 - int(distinct(data.x).max())):
            said = words("data.repeated", problem=outcome.title, count=count)
            counts.setdefault(splitter.repeats, []).append(said)
    for rule, said_of_each in counts.items():
        yield words(f"data.repeats_{rule}", counts=said_of_each)


def _straightening(outcomes: Sequence[DatasetOutcome], words: Wording) -> Iterator[str]:
    """The rule, and on each dataset what it did for the first method that it changed."""
    changed = {each: methods for each in outcomes if (methods := each.straightening)}
    if not changed:
        return
    yield words("data.straightened")
    if any(method.options["skew"] == "auto" for methods in changed.values() for method in methods):
        yield words("data.straightened_auto")
        if any(method.model == "linear" for method in outcomes[0].methods):
            yield words("data.straightened_linear")
    for outcome, (method, *_) in changed.items():
        records = list(outcome.records(method.name))
        marks = [each["straightened"] for each in records if "straightened" in each.arrays]
        inputs = np.array(outcome.data.schema.inputs)[np.any(marks, axis=0)].tolist()
        is_of_all = all(each in changed[outcome] or each.naive for each in outcome.methods)
        is_always = len(marks) == len(records) > 1 and is_of_all
        many = words("data.many_inputs", count=len(inputs))
        yield words(
            "data.straightened_always" if is_always else "data.straightened_on",
            problem=outcome.name,
            inputs=many if len(inputs) > MOST_NAMED else inputs,
            count=len(marks),
            runs=len(records),
            method=method.label,
        )


def most_skewed(outcome: DatasetOutcome, words: Wording) -> str:
    numeric = (each for each in variables(outcome) if not each.levels)
    skews = pd.Series({each.name: pd.Series(each.values).skew() for each in numeric}).dropna()
    if skews.empty:
        return ""
    name = skews.abs().idxmax()
    return words("data.most_skewed", name=name, skew=amount(skews[name], digits=2))
