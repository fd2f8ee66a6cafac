"""How well each method did on one problem, and the tests between them."""

from collections.abc import Sequence
from dataclasses import replace

from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.section import Finding, Parts, Section, paragraph
from mhbench.report.parts.shown import MANUSCRIPT, TERMINAL, cited, main, only, printed
from mhbench.report.parts.table import Table
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.accuracy import figures, findings, sizes, tables, tests
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import problem_column
from mhbench.report.sections.common.verdicts import by_verdict
from mhbench.words import Wording


def opening(outcome: DatasetOutcome, theme: Theme, is_main: bool) -> Section:
    """The test scores and who did best. Its box plot `is_main` where nothing is ranked."""
    words, box = theme.words, figures.box(outcome, theme)
    return paragraph(
        paragraph(
            cited(main(printed(tables.means(outcome, "test", words))), "accuracy.test_cited"),
            Finding(findings.opening(outcome, words)),
            sizes.of_verdicts(outcome, words),
            tables.means(outcome, "train", words),
            *_tests(outcome, words),
        ),
        only(MANUSCRIPT, cited(tables.both_sides(outcome, words), "accuracy.both_sides_cited")),
        findings.fit(outcome, words),
        cited(main(box) if is_main else box, "accuracy.box_cited"),
        findings.spread(outcome, words) if box else "",
        figures.significance(outcome, theme),
        printed(tables.folds(outcome, words)),
        tables.improvement(outcome, words),
        tables.extremes(outcome, words),
        figures.metrics(outcome, theme),
        figures.radar(outcome, theme),
    )


def brief(outcome: DatasetOutcome, words: Wording) -> Section:
    """All that a manuscript of many datasets says of one."""
    table = cited(tables.means(outcome, "test", words), "accuracy.test_cited")
    return paragraph(table, findings.opening(outcome, words), shown=MANUSCRIPT)


def _tests(outcome: DatasetOutcome, words: Wording) -> Parts:
    """The page has all columns of the Wilcoxon table, and the other media those that fit."""
    if not outcome.pairs:
        return []
    whole, reference = tests.wilcoxon(outcome, words), outcome.labels[outcome.reference]
    verdict = "report.method", "report.verdict"
    adjusted = ["accuracy.p_wilcoxon_holm"]
    if outcome.second_level:
        adjusted.append(tests.second_p(outcome))
    in_terminal = whole.select(*verdict, "accuracy.p_wilcoxon", *adjusted)
    # The text and the table must give the same interval.
    gains, note = ["accuracy.median_gain", "accuracy.low", "accuracy.high"], "accuracy.gain_limits"
    if outcome.second_level:
        gains, note = ["accuracy.new_low", "accuracy.new_high"], "accuracy.new_limits"
    in_paper = whole.select(*verdict, *adjusted, *gains)
    limits = words(note, level=footnotes.confidence(outcome.options))
    # The opening has the verdicts of the best method alone.
    others = [name for name in outcome.order[1:] if name != outcome.reference]
    is_new = (
        outcome.order[0] != outcome.reference
        and not outcome.compare(outcome.order[0], outcome.reference).too_few
    )
    said = by_verdict(outcome, outcome.reference, others, words, span="") if is_new else []
    in_paper = replace(in_paper, note=limits, finding=words.join(said))
    return [
        whole,
        only(TERMINAL, printed(in_terminal)),
        only(MANUSCRIPT, cited(in_paper, "accuracy.wilcoxon_cited", reference=reference)),
        tests.pairs(outcome, words) if outcome.pairs > 1 else None,
        tests.gains(outcome, words) if outcome.second_level else None,
    ]


def finals(noun: str, comparisons: Sequence[Comparison], words: Wording) -> Table | None:
    """Where a run has one value and no other metrics, all problems share one long table."""
    parts = {each.title: tables.finals(each, words) for each in comparisons}
    return _stacked("finals", "accuracy.all_finals", parts, noun, comparisons, words)


def all_tests(noun: str, comparisons: Sequence[Comparison], words: Wording) -> Table | None:
    """The same for their Wilcoxon tests."""
    parts = {each.title: tests.wilcoxon(each, words) for each in comparisons if each.pairs}
    return _stacked("wilcoxon", "accuracy.all_wilcoxon", parts, noun, comparisons, words)


def _stacked(
    slug: str,
    title: str,
    parts: dict[str, Table],
    noun: str,
    comparisons: Sequence[Comparison],
    words: Wording,
) -> Table | None:
    """Tables of one shape as one, with a first column that names each one's problem."""
    first = next(iter(parts.values()), None)
    if first is None or len(parts) == 1:
        return first
    return Table(
        slug,
        words(
            title,
            metrics=footnotes.tested_metrics(comparisons),
            problems=words(f"report.noun_{noun}"),
        ),
        [problem_column(noun, words), *first.columns],
        [[problem, *row] for problem, part in parts.items() for row in part.rows],
        first.note,
        first.label_columns + 1,
    )
