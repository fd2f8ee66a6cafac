"""A study of test functions or design problems."""

from collections.abc import Iterator
from functools import cached_property, partial

from mhbench.report.analysis.functions import FunctionAnalysis, FunctionOutcome
from mhbench.report.analysis.study import FEW
from mhbench.report.kinds.base import Kind
from mhbench.report.parts.figure import Figure
from mhbench.report.parts.report import Diagnosis, Report
from mhbench.report.parts.section import Finding, Parts, Section, paragraph, section
from mhbench.report.parts.shown import MANUSCRIPT, PAGE, TERMINAL, cited, main, only, printed
from mhbench.report.parts.table import Table
from mhbench.report.plot.theme import Theme
from mhbench.report.sections import accuracy, diagnoses, functions, ranking, tuning, variants
from mhbench.report.sections.diagnoses import checks
from mhbench.report.sections.methods import Particulars, of_functions
from mhbench.report.sections.summary import Summary
from mhbench.report.sections.summary import functions as summary


class Functions(Kind[FunctionAnalysis]):
    analysis_type = FunctionAnalysis

    def report(self, theme: Theme) -> Report:
        numbered = partial(
            functions.tables.numbered, outcomes=self.analysis.outcomes, words=self.words
        )
        return super().report(theme).changed(Table, numbered)

    def data(self, theme: Theme) -> Section:
        return functions.listing(self.analysis, self.words)

    @cached_property
    def particulars(self) -> Particulars:
        return of_functions.particulars(self.analysis, self.words)

    def results(self, theme: Theme) -> Parts:
        analysis, words = self.analysis, self.words
        ablations = variants.ablations(
            analysis, analysis.counted, words, in_totals=not analysis.is_small
        )
        ablated = map(Finding, variants.findings.ablations_across(analysis, words))
        sensitivity = [
            *variants.sensitivity(analysis, theme),
            *functions.dimensions(analysis, theme),
        ]
        if len(analysis.ranked) == 1:
            sweep = paragraph(*variants.sweep(analysis.ranked[0], theme)).own(Table)
            sensitivity += [only(MANUSCRIPT, table) for table in sweep]
        return [
            self._overall(theme),
            functions.searches(analysis, theme),
            functions.behaviours(analysis, theme),
            section(words("report.ablation_heading"), *ablated, *ablations),
            section(words("report.sensitivity_heading"), *sensitivity),
            functions.values(analysis, words),
            functions.times(analysis, words),
            *(self._function(outcome, theme) for outcome in analysis.outcomes),
        ]

    def limits(self) -> Parts:
        is_compared = any(each.pairs for each in self.analysis.outcomes)
        return [
            self.words("report.limit_ties") if is_compared else "",
            self.words("report.limit_functions"),
        ]

    @cached_property
    def summary(self) -> Summary:
        return summary.summary_of(self.analysis, self.answer(), self.words)

    def winners(self) -> list[FunctionOutcome]:
        """A suite is judged as a whole."""
        return self.analysis.counted if len(self.analysis.ranked) <= FEW else []

    def diagnoses(self) -> list[Diagnosis]:
        return diagnoses.diagnose(self.analysis, checks.OF_FUNCTIONS, self.words)

    def advice(self) -> list[str]:
        return [functions.findings.budget_advice(self.analysis.outcomes, self.words)]

    def _overall(self, theme: Theme) -> Section:
        analysis, words = self.analysis, self.words
        notes = {g: functions.findings.other_budgets(g.outcomes, words) for g in analysis.groups}
        overview, *overviews = (ranking.overview(analysis, g, words, notes[g]) for g in notes)
        finals = accuracy.finals("functions", analysis.outcomes, words)
        if analysis.is_small and finals and not finals.is_long:
            finals = cited(finals, "report.finals_cited")
        else:
            overview = cited(overview, "report.overview_cited")
        types = printed(functions.tables.types(analysis.counted, words))
        published = functions.tables.as_published(analysis, words)
        bias = printed(functions.tables.centre_bias(analysis, words))
        return section(
            words("report.overall_heading"),
            main(overview),
            main(printed(finals) if self.winners() else finals),
            accuracy.all_tests("functions", analysis.outcomes, words),
            cited(
                functions.tables.p_values(analysis.ranked, analysis.reference, words),
                "functions.p_values_cited",
            ),
            # The page and the terminal have these in each function's own section.
            *(paragraph(*self._findings(outcome)) for outcome in self.winners()),
            *(ranking.ranks(analysis, group, theme, notes[group]) for group in notes),
            paragraph(
                *(cited(table, "report.other_dimension") for table in overviews),
                cited(types, "report.types_cited"),
                functions.findings.leaders(types, words),
            ),
            *map(Finding, self._findings_across()),
            cited(published, "functions.as_published_cited") if not analysis.is_small else None,
            cited(bias, "report.centre_bias_cited"),
        )

    def _function(self, outcome: FunctionOutcome, theme: Theme) -> Section:
        analysis, words = self.analysis, self.words
        box = accuracy.figures.box(outcome, theme)
        if not analysis.ranking and outcome is analysis.ranked[0]:
            box = main(box)
        whole = paragraph(
            *map(Finding, self._findings(outcome)),
            tuning.figures.convergence(outcome, theme),
            functions.figures.ecdf(outcome, theme),
            box,
            accuracy.figures.significance(outcome, theme),
            *variants.sweep(outcome, theme),
            tuning.figures.time(outcome, theme),
            functions.figures.landscape(outcome, theme),
            functions.behaviour.row(outcome, theme),
            functions.behaviour.diversity(outcome, theme),
            tuning.exports.curves(outcome, words),
            functions.exports.best(outcome, words),
            problem=outcome.title,
            is_minor=outcome not in self.winners(),
            shown=PAGE | TERMINAL if self.winners() else PAGE,
        )
        return whole.changed(Figure, lambda each: functions.named(each, outcome, theme))

    def _findings(self, outcome: FunctionOutcome) -> Iterator[str]:
        yield accuracy.findings.opening(outcome, self.words)
        yield from tuning.findings.against_random(outcome, self.words)
        yield from variants.findings.ablations(outcome, self.words)
        yield accuracy.findings.declined(outcome, self.words)

    def _findings_across(self) -> Iterator[str]:
        analysis, words = self.analysis, self.words
        yield from functions.findings.wrong_optima(analysis, words)
        for group in analysis.groups[1:]:
            if group.ranking:
                yield ranking.findings.of_ranking(group.ranking, words)
        yield from functions.findings.tallies(analysis, words)
        yield functions.findings.infeasible(analysis.outcomes, words)
        yield functions.findings.other_budgets(analysis.outcomes, words)
        yield ranking.findings.stand_ins(analysis, words)
        yield ranking.findings.against_random(analysis, words)
        yield functions.findings.centre_bias(analysis, words)
