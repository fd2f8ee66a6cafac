"""A study of one dataset or several."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations

from mhbench.report.analysis import labelled
from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.analysis.explained import Explained
from mhbench.report.kinds.base import Kind
from mhbench.report.parts.report import Diagnosis
from mhbench.report.parts.section import Finding, Parts, Section, paragraph, section
from mhbench.report.parts.shown import PAGE, TERMINAL, cited, main, only
from mhbench.report.parts.table import Table
from mhbench.report.plot.theme import Theme
from mhbench.report.sections import (
    accuracy,
    classes,
    data,
    diagnoses,
    explanation,
    forecasts,
    intervals,
    networks,
    predictions,
    ranking,
    reduction,
    stack,
    tuning,
    variants,
)
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.baselines import against_baseline
from mhbench.report.sections.diagnoses import checks
from mhbench.report.sections.methods import Particulars, of_datasets
from mhbench.report.sections.summary import Summary
from mhbench.report.sections.summary import datasets as summary
from mhbench.words import Wording

AT_LATER_HORIZONS, MOST_DRAWN = ("predictions", "band"), 2
"""So many later horizons have these figures. All have any that were asked for by name."""


class Datasets(Kind[DatasetAnalysis]):
    analysis_type = DatasetAnalysis

    def data(self, theme: Theme) -> Section:
        return data.section_of(self.analysis, theme)

    @cached_property
    def particulars(self) -> Particulars:
        return of_datasets.particulars(self.analysis, self.words)

    def results(self, theme: Theme) -> Parts:
        analysis, words = self.analysis, self.words
        each = [part for outcome in analysis.outcomes for part in self._dataset(outcome, theme)]
        ablations = variants.ablations(analysis, analysis.ranked, words, in_totals=False)
        said = map(Finding, variants.findings.ablations_across(analysis, words))
        ablated = section(words("report.ablation_heading"), *said, *ablations)
        if len(analysis.described) == 1:
            return [*each, *self._findings_across(), ablated]
        (group,) = analysis.groups
        overall = section(
            words("report.overall_heading"),
            cited(main(ranking.overview(analysis, group, words)), "report.overview_cited"),
            ranking.ranks(analysis, group, theme),
            *self._findings_across(),
        )
        sensitivity = variants.sensitivity(analysis, theme)
        varied = section(words("report.sensitivity_heading"), *sensitivity)
        pointer = "" if analysis.is_small else words("report.on_the_page")
        return [overall, ablated, varied, *each, Finding(pointer, shown=TERMINAL)]

    def limits(self) -> Parts:
        analysis, words = self.analysis, self.words
        splitters = [each.splitter for each in analysis.outcomes]
        is_compared = any(each.pairs for each in analysis.outcomes)
        applies = {
            "report.limit_rows": any(map(_has_single_sign, analysis.outcomes)),
            "report.limit_ties": is_compared,
            "report.limit_shared": any(
                each.test == "rows" and each.folds == 1 for each in splitters
            ),
            "report.limit_sweep": any(method.swept for method in analysis.results.methods),
            "report.limit_shap": analysis.is_small and any(map(Explained.of, analysis.outcomes)),
            "report.limit_data": is_compared,
        }
        doubts = (data.sentences.doubts(outcome, words) for outcome in analysis.described)
        return [*(words(key) for key in applies if applies[key]), *doubts]

    def paper_names(self, words: Wording) -> dict[str, str]:
        """A file's name does not belong in a paper, but a column of that name must keep it."""
        first, *others = self.analysis.described
        name = labelled.base_name(first.problem)
        if others or name in labelled.of_methods_and_columns(self._results):
            return {}
        key = "data.this_series" if first.data.history else "data.this_dataset"
        return {name: words(key)}

    @cached_property
    def summary(self) -> Summary:
        return summary.summary_of(self.analysis, self.words)

    def winners(self) -> list[DatasetOutcome]:
        return [each for each in self.analysis.outcomes if not each.problem.is_later_horizon]

    def answer(self) -> list[str]:
        """A series has a verdict at each of its horizons, which a ranking would hide."""
        analysis, words = self.analysis, self.words
        if not analysis.ranking:
            return [
                accuracy.findings.verdict(each, words, short=True) for each in analysis.outcomes
            ]
        series = analysis.per_problem if analysis.is_small else ()
        said = (against_baseline(each, words, short=True) for each in series)
        return [*super().answer(), *filter(None, said)]

    def diagnoses(self) -> list[Diagnosis]:
        slips = diagnoses.slips_in(self.analysis.results.datasets, self.words)
        return diagnoses.diagnose(self.analysis, checks.OF_DATASETS, self.words, slips)

    def advice(self) -> list[str]:
        analysis, words = self.analysis, self.words
        return [
            tuning.findings.advice(analysis, words),
            forecasts.findings.advice(analysis, words),
            *explanation.sentences.advice(analysis, words),
        ]

    def subsections(self, outcome: DatasetOutcome, theme: Theme) -> Parts:
        """All that is said of one dataset, or of one of its targets."""
        analysis, words = self.analysis, self.words
        is_main = not analysis.ranking and outcome is analysis.ranked[0]
        performance = section(
            words("report.accuracy_heading"),
            accuracy.opening(outcome, theme, is_main),
            *(paragraph(Finding(text)) for text in self._findings(outcome)),
            paragraph(
                *predictions.parts(outcome, theme),
                forecasts.changes(outcome, theme),
                *classes.parts(outcome, theme),
                *variants.sweep(outcome, theme),
            ),
            forecasts.components(outcome, theme),
        )
        return [
            performance,
            forecasts.horizons(outcome, analysis, theme),
            forecasts.steps.section_of(outcome, theme),
            *variants.ladder.sections_of(outcome, words),
            tuning.section_of(outcome, analysis, theme),
            networks.section_of(outcome, theme),
            *stack.sections_of(outcome, words),
            reduction.section_of(outcome, theme),
            intervals.section_of(outcome, theme),
            explanation.section_of(outcome, theme),
            forecasts.future.section_of(outcome, theme),
        ]

    def _dataset(self, outcome: DatasetOutcome, theme: Theme) -> Parts:
        """The page has everything. Of many datasets, the other media have less."""
        title = outcome.name if len(self.winners()) > 1 else ""
        if title and len(self.analysis.described) == 1:
            title = outcome.target or self.words("report.all_targets_heading")
        if outcome.problem.is_later_horizon:
            named = set(map(str.casefold, self.analysis.options.figures))
            if self._is_drawn(outcome):
                named.update(AT_LATER_HORIZONS)
            theme = replace(theme, asked=named.intersection(theme.asked))
        whole = section(title, *self.subsections(outcome, theme), problem=outcome.title)
        is_small = self.analysis.is_small
        if outcome.problem.is_later_horizon:
            whole = whole.changed(Table, partial(only, PAGE))
            return [only(PAGE | TERMINAL if is_small else PAGE, whole)]
        if is_small:
            return [whole]
        return [only(PAGE, whole), section(title, accuracy.brief(outcome, self.words))]

    def _is_drawn(self, later: DatasetOutcome) -> bool:
        """Whether this horizon is one of those evenly spaced up to its series' last."""
        series = [
            each
            for each in self.analysis.results.datasets
            if each.is_later_horizon and each.first_horizon == later.problem.first_horizon
        ]
        drawn = series[:: -math.ceil(len(series) / MOST_DRAWN)]
        return later.problem.name in (each.name for each in drawn)

    def _findings(self, outcome: DatasetOutcome) -> Iterator[str]:
        words = self.words
        yield from tuning.findings.against_random(outcome, words)
        yield tuning.findings.without_random(outcome, words)
        yield forecasts.findings.decompositions(outcome, words)
        yield tuning.findings.transfer(outcome, words)
        yield from variants.findings.ablations(outcome, words)
        yield footnotes.conditional(outcome, words)
        yield accuracy.findings.declined(outcome, words)

    def _findings_across(self) -> list[Finding]:
        analysis, words = self.analysis, self.words
        texts = [
            ranking.findings.stand_ins(analysis, words),
            ranking.findings.against_random(analysis, words),
        ]
        return list(map(Finding, texts))


def _has_single_sign(outcome: DatasetOutcome) -> bool:
    """Among the pairs that a manuscript reports."""
    leads = {outcome.order[0], outcome.reference, *(m.name for m in outcome.having("random"))}
    pairs = combinations(outcome.labels, 2)
    return any(abs(outcome.compare(*pair).level) == 1 for pair in pairs if leads & {*pair})
