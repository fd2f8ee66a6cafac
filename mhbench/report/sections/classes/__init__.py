"""How well the classes are told apart."""

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.section import Parts
from mhbench.report.parts.shown import Part, cited
from mhbench.report.plot.theme import Theme
from mhbench.report.sections.classes import figures, tables

MOST_CLASSES = 50
"""More are too many for a table."""


def parts(outcome: DatasetOutcome, theme: Theme) -> Parts:
    count, words = len(outcome.data.schema.classes), theme.words
    if not count:
        return []
    found: list[Part | None] = [
        cited(figures.confusion(outcome, theme), "classes.confusion_cited"),
        cited(figures.roc(outcome, theme), "classes.roc_cited"),
    ]
    if count <= MOST_CLASSES:
        found.append(cited(tables.per_class(outcome, words), "classes.per_class_cited"))
        found.append(tables.confusion(outcome, words))
    return found
