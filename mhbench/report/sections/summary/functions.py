"""The summary of a study of test functions or design problems."""

from collections.abc import Sequence

from mhbench.report.analysis.functions import FunctionAnalysis, proper_name
from mhbench.report.parts.section import paragraph
from mhbench.report.parts.shown import MANUSCRIPT
from mhbench.report.sections import ranking, summary, variants
from mhbench.report.sections.functions import definitions, findings
from mhbench.report.sections.summary import Summary
from mhbench.words import Wording

SUITES = ("", "classic", "engineering")
"""Those whose functions have names of their own."""
MOST_TALLIED = 5
"""The wins and losses of more methods are too many for an abstract."""


def summary_of(analysis: FunctionAnalysis, answer: Sequence[str], words: Wording) -> Summary:
    """`answer` is the study's short verdict."""
    methods, optimizers = analysis.results.methods, summary.optimizers(analysis)
    problems = definitions.counted(analysis.ranked, words)
    designs = [each for each in analysis.ranked if each.about.is_design]
    task = words("summary.on_problems", problems=problems)
    rankings = filter(None, (group.ranking for group in analysis.groups))
    verdicts = [ranking.findings.verdicts(each, words, with_sizes=False) for each in rankings]
    ablations = list(variants.findings.ablations_across(analysis, words))
    bias, tallies = findings.centre_bias(analysis, words), list(findings.tallies(analysis, words))
    named = {"count": len(methods), "method": methods[0].label, "task": task}
    suites = (each.about.suite for each in analysis.ranked if each.about.suite not in SUITES)
    keywords = [words("summary.keyword_search"), *dict.fromkeys(suites)]
    if designs:
        keywords.append(words("summary.keyword_designs"))
    best = [findings.best_design(each, words) for each in designs]
    claims = [*(verdicts or answer), *tallies], ablations, [bias], best
    is_built_in = all(each.about.suite for each in analysis.outcomes)
    return Summary(
        title=words("summary.title" if len(methods) > 1 else "summary.title_alone", **named),
        abstract=[
            words("summary.compares", **named),
            words("summary.among", optimizers=summary.in_full(optimizers, words))
            if optimizers
            else "",
            summary.effort(analysis, words),
            *(verdicts or answer),
            *(tallies[:1] if len(methods) <= MOST_TALLIED else []),
            bias,
        ],
        keywords=[*keywords, *summary.terms([*optimizers], words)][: summary.MOST_KEYWORDS],
        conclusions=[paragraph(*own, shown=MANUSCRIPT) for own in claims],
        availability=[words("summary.functions_public")] if is_built_in else [],
        names=[name for each in analysis.outcomes for name in (each.title, each.about.family)],
        renamed=_in_print(analysis, words),
    )


def _in_print(analysis: FunctionAnalysis, words: Wording) -> dict[str, str]:
    """The built-in problems' names, as papers have them."""
    names: dict[str, str] = {}
    for each in analysis.outcomes:
        about, name = each.about, each.about.family or each.problem.name
        if about.suite == "classic":
            names |= {own: proper_name(own) for own in (name, name.removeprefix("shifted_"))}
        elif about.suite == "engineering":
            names[name] = words(f"functions.name_{name}")
        elif about.suite:
            names[name] = f"{about.suite} F{about.number}"
    return names
