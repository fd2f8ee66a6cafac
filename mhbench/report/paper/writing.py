"""The manuscript's sections, in a journal's order."""

from collections.abc import Sequence

from mhbench.report.analysis import Analysis
from mhbench.report.figures import Drawn
from mhbench.report.page import Contents
from mhbench.report.paper import design, results
from mhbench.report.paper.document import Document
from mhbench.report.paper.draft import Draft


def write(analysis: Analysis, contents: Contents, figures: Sequence[Drawn]) -> Document:
    draft = Draft(analysis, contents, figures)
    design.data(draft)
    design.methods(draft)
    results.results(draft)
    results.scope(draft)
    return draft.paper
