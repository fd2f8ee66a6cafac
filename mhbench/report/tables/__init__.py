"""Every table of a study. A table that has nothing to show for these results is left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from mhbench.report import names, suite
from mhbench.report.analysis import Analysis, by_dimension
from mhbench.report.comparison import Comparison, Ranking
from mhbench.report.outcome import Outcome
from mhbench.report.table import Table, stacked
from mhbench.report.tables import (
    classes,
    designs,
    footnotes,
    forecasts,
    functions,
    inputs,
    predictions,
    scores,
    setup,
    tests,
    tuning,
    variants,
)
from mhbench.report.wording import Wording


def of_setup(analysis: Analysis, words: Wording) -> Iterator[Table]:
    yield from setup.datasets(analysis.wholes, words)
    for outcome in analysis.wholes:
        yield from inputs.statistics(outcome, words)
    yield from functions.listing(analysis.wholes, words)
    schemas = [problem.data.schema for problem in analysis.results.problems if problem.data]
    idle = ["changes"] * (not any(each.lags for each in schemas))
    idle += ["class_weight"] * (not any(each.classes for each in schemas))
    yield setup.settings(analysis.results.methods, idle, words)
    yield setup.cost(analysis.wholes, words)
    yield from functions.complexity(analysis.wholes, words)


def of_results(analysis: Analysis, words: Wording) -> Iterator[Table]:
    """The tables across problems, then those of each one."""
    methods, outcomes = analysis.results.methods, analysis.outcomes
    for table in _overall(analysis, words):
        yield functions.keyed(table, outcomes, words)
    yield from functions.groups(analysis.standing, words)
    ablated = [method for method in methods if method.ablations]
    for method, slug in zip(ablated, names.slugs(m.name for m in ablated), strict=True):
        yield from variants.ablation_totals(method, slug, analysis.ranked, words)
        yield from variants.ablation(method, slug, analysis.standing, words)
    for table in variants.sensitivity(analysis, words):
        yield functions.keyed(table, outcomes, words)
    if analysis.noun == "functions":
        yield from functions.dimensions(analysis, words)
        yield functions.values(outcomes, words)
        for table in of_one_value(analysis.noun, outcomes, words):
            yield functions.keyed(table, outcomes, words)
    for outcome in analysis.outcomes:
        if outcome.problem.data is not None:
            yield from _of_dataset(outcome, words)
        yield from designs.best(outcome, words)
        yield from variants.sweep(outcome, words)


def _overall(analysis: Analysis, words: Wording) -> Iterator[Table]:
    methods, noun = analysis.results.methods, analysis.noun
    for place, (dim, outcomes) in enumerate(by_dimension(analysis.standing).items()):
        notes = footnotes.budgets(methods, words), suite.other_budgets(outcomes, words.of_functions)
        for table in across(noun, outcomes, analysis.rankings[dim], words, dim):
            shown = [m for label in table.header[1:] for m in methods if m.label == label]
            costs = (
                setup.costs_of(shown, analysis.results.runs, words) if table.slug != "pairs" else {}
            )
            rows = [*table.rows, *([head, *cells] for head, cells in costs.items())]
            slug, note = table.slug + f"-D{dim}" * bool(place), words.join([table.note, *notes])
            if slug != f"pairs-D{dim}":
                yield replace(table, slug=slug, rows=rows, note=note)
    yield from variants.centre_bias(analysis, words)


def across(
    noun: str,
    comparisons: Sequence[Comparison],
    ranking: Ranking | None,
    words: Wording,
    dim: int | None = None,
) -> Iterator[Table]:
    if len(comparisons) > 1:
        yield tests.overview(noun, comparisons, words, dim)
    if ranking:
        yield tests.friedman(ranking, words)
        yield tests.pairs_across(ranking, words)


def of_one_value(noun: str, comparisons: Sequence[Comparison], words: Wording) -> Iterator[Table]:
    """Where a run has one value and no other metrics, all problems share two long tables."""
    finals = [scores.finals(comparison, words) for comparison in comparisons]
    tested = [tests.wilcoxon(comparison, words) for comparison in comparisons if comparison.pairs]
    metrics = list(dict.fromkeys(names.inline(comparison.label) for comparison in comparisons))
    for slug, parts in {"finals": finals, "wilcoxon": tested}.items():
        title = words(f"all_{slug}", metrics=metrics, problems=words(noun))
        key = words(f"one_of_{noun}")
        yield from [stacked(slug, title, key, parts)] if len(parts) > 1 else parts


def _of_dataset(outcome: Outcome, words: Wording) -> Iterator[Table]:
    for side in reversed(names.SIDES):
        yield scores.means(outcome, side, words)
    if outcome.pairs:
        yield tests.wilcoxon(outcome, words)
    if outcome.pairs > 1:
        yield tests.pairs(outcome, words)
    if outcome.pairs and outcome.second_level:
        yield tests.gains(outcome, words)
    yield from scores.intervals(outcome, words)
    yield from forecasts.horizons(outcome, words)
    yield from forecasts.components(outcome, words)
    yield from scores.folds(outcome, words)
    yield from scores.improvement(outcome, words)
    yield scores.extremes(outcome, words)
    yield from tuning.values(outcome, words)
    yield from tuning.selections(outcome, words)
    yield from classes.per_class(outcome, words)
    yield from classes.confusion(outcome, words)
    yield from inputs.shap(outcome, words)
    yield from inputs.importance(outcome, words)
    yield from forecasts.screening(outcome, words)
    yield from predictions.table(outcome)
