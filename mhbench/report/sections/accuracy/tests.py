"""The tables of the tests on one problem."""

from itertools import combinations

from mhbench.report.analysis.comparison import Comparison
from mhbench.report.parts.cells import Cell, Number
from mhbench.report.parts.table import Table, headed
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.cells import p_value, square
from mhbench.words import Wording
from mhbench.words.wording import inline


def second_p(comparison: Comparison) -> str:
    """The key of the column that holds the second level's p."""
    return f"accuracy.p_new_{comparison.second_level}"


def wilcoxon(comparison: Comparison, words: Wording) -> Table:
    """Each method against the reference, in full."""
    found = {
        label: comparison.compare(name, comparison.reference)
        for name, label in comparison.labels.items()
        if name != comparison.reference
    }
    each = found.values()
    columns: dict[str, list[Cell]] = {
        "report.method": list(found),
        "report.verdict": [c.verdict for c in each],
        "accuracy.p_wilcoxon": [p_value(c.p) for c in each],
        "accuracy.p_wilcoxon_holm": [p_value(c.p_holm) for c in each],
        second_p(comparison): [p_value(c.p_new) for c in each],
        "accuracy.wins": [c.wins for c in each],
        "accuracy.ties": [c.ties for c in each],
        "accuracy.losses": [c.losses for c in each],
        "accuracy.effect": [Number(c.effect, digits=3) for c in each],
        "accuracy.median_gain": [Number(c.gain, digits=3) for c in each],
        "accuracy.low": [Number(c.interval[0], digits=3) for c in each],
        "accuracy.high": [Number(c.interval[1], digits=3) for c in each],
        "accuracy.new_low": [Number(c.allowed[0], digits=3) for c in each],
        "accuracy.new_high": [Number(c.allowed[1], digits=3) for c in each],
    }
    level = footnotes.confidence(comparison.options)
    notes = [footnotes.verdicts([comparison], words), words("accuracy.wilcoxon_note", level=level)]
    if not comparison.second_level:
        del columns[second_p(comparison)], columns["accuracy.new_low"], columns["accuracy.new_high"]
    against = comparison.labels[comparison.reference]
    return Table(
        f"wilcoxon-{comparison.slug}",
        words(
            "accuracy.wilcoxon", problem=comparison.title, metric=comparison.label, against=against
        ),
        headed(words, *columns),
        list(zip(*columns.values(), strict=True)),
        words.join(notes),
    )


def pairs(comparison: Comparison, words: Wording) -> Table:
    """Every verdict that a sentence of the report may rest on."""

    def cell(first: str, second: str) -> Number:
        found = comparison.compare(first, second)
        return p_value(found.p_holm, found.verdict)

    return Table(
        f"pairs-{comparison.slug}",
        words("accuracy.pairs", problem=comparison.title, metric=inline(comparison.label)),
        *square(comparison.labels, cell, words),
        footnotes.verdicts([comparison], words, words("report.column_method")),
    )


def gains(comparison: Comparison, words: Wording) -> Table:
    """The second level of every pair, and how large a difference the data still allow."""
    rows: list[list[Cell]] = []
    for first, second in combinations(comparison.labels, 2):
        found = comparison.compare(first, second)
        assert found.expected
        sizes = (Number(size, digits=3) for size in (found.expected.gain, *found.allowed))
        tested = found.verdict, p_value(found.expected.p), p_value(found.p_new)
        rows.append([comparison.labels[first], comparison.labels[second], *tested, *sizes])
    test = footnotes.test_name(str(comparison.second_level), words)
    level = footnotes.confidence(comparison.options)
    key = footnotes.verdicts([comparison], words, words("accuracy.second_method"))
    return Table(
        f"gains-{comparison.slug}",
        words(
            "accuracy.gains", problem=comparison.title, metric=inline(comparison.label), test=test
        ),
        headed(
            words,
            "report.method",
            "accuracy.against",
            "report.verdict",
            "accuracy.p",
            "report.p_holm",
            "accuracy.mean_gain",
            "accuracy.new_low",
            "accuracy.new_high",
        ),
        rows,
        words.join([words("accuracy.gains_note", level=level), key]),
        label_columns=2,
    )
