"""A suite's functions, divided among pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np

from mhbench.report.analysis import Analysis, by_dimension
from mhbench.report.outcome import Outcome
from mhbench.study.options import ReportOptions

ACROSS, DOWN = 4, 5


@dataclass(frozen=True, eq=False)
class Sheet:
    """The functions of one page."""

    slug: str
    outcomes: list[Outcome]
    analysis: Analysis

    @property
    def options(self) -> ReportOptions:
        return self.analysis.options


def sheets(analysis: Analysis) -> Iterator[Sheet]:
    """Each dimension has its own, as few and as evenly filled as can be."""
    functions = [each for each in analysis.outcomes if each.problem.kind == "function"]
    for dim, alike in by_dimension(functions).items() if functions else ():
        pages = np.array_split(range(len(alike)), ceil(len(alike) / (ACROSS * DOWN)))
        for number, page in enumerate(pages, 1):
            slug = "functions" + f"-D{dim}" * bool(dim) + f"-{number}" * (len(pages) > 1)
            yield Sheet(slug, [alike[place] for place in page], analysis)
