"""What the methods text says of test functions alone."""

from collections.abc import Iterator

from mhbench.report.analysis.functions import FunctionAnalysis
from mhbench.report.parts.section import Citation, Sentence
from mhbench.report.sections.methods import Particulars
from mhbench.words import Message, Wording


def particulars(analysis: FunctionAnalysis, words: Wording) -> Particulars:
    return Particulars(
        metrics=[outcome.metric for outcome in analysis.outcomes],
        design=list(_design(analysis, words)),
        rules=list(_rules(analysis, words)),
    )


def _design(analysis: FunctionAnalysis, words: Wording) -> Iterator[Sentence]:
    if len(analysis.groups) > 1:
        yield words("methods.run_in", dims=[str(group.scope.dim) for group in analysis.groups])
    if any(problem.shifted_as for problem in analysis.results.functions):
        yield Message("methods.shifted", source=Citation(["kudela2022"]))


def _rules(analysis: FunctionAnalysis, words: Wording) -> Iterator[str]:
    about = [problem.about for problem in analysis.results.functions]
    if any(method.per_dimension for method in analysis.searches):
        yield words("methods.per_dimension")
    if any(each.competition_budget for each in about):
        yield words("methods.floored")
    if any(each.is_constrained for each in about):
        yield words("methods.feasibility_rule")
    if any(each.is_stepped for each in about):
        yield words("methods.stepped")
