"""Whole forecasts: their errors by step and by season, and some of them beside the truth."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from mhbench.data.strata import Strata
from mhbench.headers import name_and_unit
from mhbench.report.analysis import names, steps
from mhbench.report.analysis.by_kind import ALL, ByKind
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.figure import Chart
from mhbench.report.parts.section import Export, Section, section
from mhbench.report.parts.shown import cited, printed
from mhbench.report.parts.table import Table, headed, named
from mhbench.report.plot.axes import x_ticks
from mhbench.report.plot.canvas import Canvas
from mhbench.report.plot.marks import fan, logarithmic
from mhbench.report.plot.specification import figure
from mhbench.report.plot.theme import INK, Theme
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.prose import amount, clauses
from mhbench.report.sections.common.typical import caption_of
from mhbench.report.sections.forecasts import sentences
from mhbench.report.sections.forecasts.history import places
from mhbench.report.sections.intervals.figures import level_labels
from mhbench.study.record import TEST
from mhbench.words import Wording

MOST_STEPS, MOST_KINDS = 6, 12
"""Of the columns in a table."""


def section_of(outcome: DatasetOutcome, theme: Theme) -> Section:
    words, found, kinds = theme.words, outcome.by_step, steps.strata_of(outcome)
    by_kind = _strata_table(outcome, kinds, words) if kinds else None
    strata = (
        cited(printed(by_kind), "forecasts.strata_cited", by=_by(kinds, words) if kinds else ""),
        sentences.over_strata(outcome, by_kind, words),
    )
    if not found:
        return section(words("forecasts.strata_heading"), *strata)
    path = f"exports/steps-{outcome.slug}.csv"
    return section(
        words("forecasts.steps_heading"),
        cited(printed(_steps_table(outcome, found, words)), "forecasts.steps_table_cited"),
        cited(by_step(outcome, theme), "forecasts.steps_cited"),
        Export(path, partial(_frame, outcome, found), words("forecasts.steps_exported")),
        sentences.over_steps(outcome, found, words),
        *strata,
        cited(periods(outcome, theme), "forecasts.periods_cited"),
    )


def few_of(ahead: Sequence[int]) -> list[int]:
    """The first step, and others evenly up to the last."""
    if len(ahead) <= MOST_STEPS + 1:
        return list(ahead)
    later = np.ceil(np.linspace(0, len(ahead), MOST_STEPS - 1)[1:]).astype(int) - 1
    return [ahead[place] for place in np.unique([0, 1, *later])]


def _steps_table(outcome: DatasetOutcome, found: ByKind, words: Wording) -> Table:
    shown = few_of(sorted(found.counts.index.drop(ALL)))
    heads = {step: f"h = {step}" for step in shown} | {ALL: words("forecasts.all_steps")}
    count = len(np.unique(outcome.data.origins[-found.counts[ALL] :]))
    title = words("forecasts.steps_table", problem=outcome.name)
    note = words("forecasts.steps_note", count=count, steps=outcome.data.schema.horizon)
    return _table(f"steps-{outcome.slug}", title, note, heads, outcome, found, words)


def _by(kinds: Strata, words: Wording) -> str:
    return kinds.by if kinds.names else words(f"forecasts.by_{kinds.by}")


def _strata_table(outcome: DatasetOutcome, kinds: Strata, words: Wording) -> Table:
    labels = [*(kinds.names or words(f"forecasts.of_{kinds.by}").split(","))]
    found = outcome.by_kind(kinds.kinds)
    tested = found.counts.drop(ALL)
    largest = tested[tested.index >= 0].nlargest(MOST_KINDS).index
    heads = {kind: labels[kind] for kind in sorted(largest)}
    if len(largest) < len(tested):
        found = outcome.by_kind(np.where(np.isin(kinds.kinds, largest), kinds.kinds, len(labels)))
        heads[len(labels)] = words("forecasts.other_strata")
    counts = found.counts
    sizes = [
        words("forecasts.stratum_size", name=name, count=counts[k]) for k, name in heads.items()
    ]
    title = words("forecasts.strata_table", problem=outcome.title, by=_by(kinds, words))
    note = words("forecasts.strata_note", sizes=clauses(sizes, words))
    return _table(f"by-{outcome.slug}", title, note, heads, outcome, found, words)


def _table(
    slug: str,
    title: str,
    note: str,
    heads: dict[int, str],
    outcome: DatasetOutcome,
    found: ByKind,
    words: Wording,
) -> Table:
    rows: list[list[Cell]] = []
    for metric, scores in found.scores.items():
        best = names.metric_best(f"test_{metric}")
        columns = [embolden([*map(Number, scores.loc[kind])], best) for kind in heads]
        labelled = zip(outcome.labels.values(), *columns, strict=True)
        rows += [[words.metric(metric), *row] for row in labelled]
    columns_named = headed(words, "report.metric", "report.method") + named(heads.values())
    notes = words.join([note, footnotes.conditional(outcome, words)])
    return Table(slug, title, columns_named, rows, notes, label_columns=2)


def _frame(outcome: DatasetOutcome, found: ByKind) -> pd.DataFrame:
    each = {k: v.drop(ALL).rename(columns=outcome.labels).stack() for k, v in found.scores.items()}
    return pd.DataFrame(each).reset_index(names=["step", "method"])


@figure("forecasts.steps")
def by_step(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    if not (found := outcome.by_step):
        return None
    metric = found.main(outcome)
    scores, label = found.scores[metric].drop(ALL), theme.words.metric(f"test_{metric}")
    ahead, lines = scores.index.to_numpy(), {theme.style(n): scores[n].to_numpy() for n in scores}

    def paint(canvas: Canvas) -> None:
        ax = canvas.axes()
        for style, values in lines.items():
            ax.plot(ahead, values, **style.sparse(ahead), ms=3)
        if (drawn := np.concatenate(list(lines.values()))).max() > 10 * drawn.min() > 0:
            logarithmic(ax, "y")
        x_ticks(ax, "step", canvas.columns)
        ax.grid(axis="y")
        canvas.label(theme.say("forecasts.step_ahead"), label)
        canvas.legend = ax.lines

    return Chart(theme.say("forecasts.steps", metric=label, runs=len(outcome.matrix)), paint)


@figure("forecasts.periods")
def periods(outcome: DatasetOutcome, theme: Theme) -> Chart | None:
    data, column = outcome.data, outcome.column
    if data.ahead is None or not outcome.is_number:
        return None
    assert data.history and data.steps is not None
    run, base = TypicalRun.of(outcome), steps.best_baseline(outcome)
    shown = [run.lead, base.name] if base and base.name in run.labels else [run.lead]
    said = {theme.style(name): run.record(name)["predicted"][:, column] for name in shown}
    record, panels = run.record(run.lead), {}
    test, bounds = np.flatnonzero(record["sides"] == TEST), record.bounds
    for name, rows in steps.periods(run).items():
        start = str(places(data.history, data.steps[rows[:1]])[0])
        when = start[:16].replace("T", " ").removesuffix(" 00:00")
        own = None if bounds is None else bounds[test.searchsorted(rows), column]
        lines = {style: values[rows] for style, values in said.items()}
        title = theme.say(f"forecasts.period_{name}", start=when)
        panels[title] = data.ahead[rows], data.y[rows, column], lines, own
    lead, target = theme.style(run.lead), run.target
    levels = level_labels(outcome.results.study.interval, theme)

    def paint(canvas: Canvas) -> None:
        across = 3 if canvas.columns > 1 else 1
        axes = canvas.panels(list(panels), across, 1.0, sharex=True, sharey=True)
        for ax, (ahead, actual, lines, ends) in zip(axes, panels.values(), strict=True):
            ax.plot(ahead, actual, color=INK, lw=0.9, label=theme.say("report.actual"), zorder=3)
            for style, values in lines.items():
                ax.plot(ahead, values, **style.sparse(ahead), lw=0.8, ms=2.5)
            if ends is not None:
                fan(ax, ahead, ends, lead.colour, levels)
            x_ticks(ax, "step", 1)
        canvas.label(theme.say("forecasts.step_ahead"), target)
        canvas.legend = ax.get_legend_handles_labels()[0]

    key = "forecasts.periods" if len(panels) > 2 else "forecasts.few_periods"
    caption = theme.join(theme.say(key, method=lead.label), caption_of(run, theme.words))
    errors = [
        np.mean((actual - lines[lead]) ** 2) ** 0.5 for _, actual, lines, _ in panels.values()
    ]
    low, high = (amount(end(errors), name_and_unit(target)[1], 3) for end in (min, max))
    finding = theme.say("forecasts.periods_found", method=lead.label, low=low, high=high)
    return Chart(caption, paint, finding=finding if low != high else "")
