"""How the study was done: its models and optimizers, its settings, metrics and tests."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.section import Section, Sentence, paragraph, section
from mhbench.report.parts.shown import cited
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.methods import flowchart, models, sentences, tables, theory
from mhbench.words import Wording


@dataclass(frozen=True)
class Particulars:
    """What one kind of study adds to each part of the methods text."""

    metrics: Sequence[str]
    """Those to define, by their names in the words' `theory`."""
    design: Sequence[Sentence] = ()
    data: Sequence[Sentence] = ()
    models: Sequence[Sentence] = ()
    fitness: Sequence[Sentence] = ()
    rules: Sequence[Sentence] = ()
    """Those that held in its searches."""
    chosen: Sequence[Sentence] = ()
    intervals: Sequence[Sentence] = ()
    explanation: Sequence[Sentence] = ()
    read: Collection[str] = ()
    """Which of `tables.CONDITIONAL` its data call for."""


def section_of(analysis: Analysis[Outcome], own: Particulars, theme: Theme) -> Section:
    methods, words = analysis.results.methods, theme.words
    tunes = any(method.model and method.budget for method in methods)
    settings = section(
        words("methods.settings_heading"),
        paragraph(
            *sentences.design(analysis, words, with_sources=False),
            *own.design,
            words("methods.naming") if tunes else "",
            *sentences.models(analysis, words),
            *own.models,
        ),
        *sentences.searches(analysis, own.fitness, own.rules, words),
        cited(
            flowchart.flowchart(analysis, theme),
            "methods.flowchart_cited",
            method=flowchart.subject(analysis).label,
        ),
        cited(tables.settings(methods, own.read, words), "methods.settings_cited"),
        sentences.computer(analysis.results.versions, words),
        tables.cost(analysis.per_problem, words),
    )
    tests = section(
        words("methods.tests_heading"),
        *sentences.tests(analysis, words),
        *theory.tests(analysis),
        paragraph(*own.intervals, *(own.explanation if analysis.is_small else ())),
    )
    return section(
        words("methods.heading"),
        *theory.own_sections(methods, words),
        section(words("methods.models_heading"), *models.parts(analysis, words)),
        section(words("methods.decomposition_heading"), *theory.decompositions(methods)),
        section(words("reduction.heading"), *theory.reductions(methods)),
        section(words("methods.optimizers_heading"), *theory.optimizers(methods, words)),
        settings,
        section(words("methods.metrics_heading"), theory.metrics(own.metrics)),
        tests,
    )


def in_one_paragraph(
    analysis: Analysis[Outcome], own: Particulars, words: Wording
) -> list[Sentence]:
    """For the page, which has no equations."""
    return [
        *sentences.design(analysis, words, with_sources=True),
        *own.design,
        *own.data,
        *sentences.models(analysis, words),
        *own.models,
        *sentences.searches(analysis, own.fitness, own.rules, words),
        *own.chosen,
        *sentences.tests(analysis, words),
        *own.intervals,
        *own.explanation,
    ]
