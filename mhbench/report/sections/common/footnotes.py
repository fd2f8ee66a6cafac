"""Sentences that stand under more than one table."""

from collections.abc import Iterable, Sequence

from mhbench.report.analysis.comparison import Comparison, second_levels
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import Ranking, Scope
from mhbench.report.analysis.study import Analysis
from mhbench.study.options import ComparisonOptions
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.wording import inline


def verdicts(comparisons: Sequence[Comparison], words: Wording, against: str = "") -> str:
    """What a table's signs are against; by default the reference. `key` explains them."""
    return words("report.against_note", against=against or words.listed(references(comparisons)))


def references(comparisons: Sequence[Comparison]) -> list[str]:
    return list(dict.fromkeys(each.labels[each.reference] for each in comparisons))


def key(comparisons: Sequence[Comparison], words: Wording) -> str:
    """What the signs mean, and which tests they rest on. A document says it once."""
    if not (comparisons := [comparison for comparison in comparisons if comparison.pairs]):
        return ""
    options = comparisons[0].options
    test, alpha = wilcoxon_name(options, words), f"{options.alpha:g}"
    said = [words("report.key", test=test, alpha=alpha, reference=references(comparisons))]
    if any(
        each.compare(each.reference, name).too_few
        for each in comparisons
        for name in each.labels
        if name != each.reference
    ):
        said.append(words("report.key_too_few"))
    if tests := second_levels(comparisons):
        said.append(
            words("report.key_second_level", tests=[test_name(test, words) for test in tests])
        )
    elif any(comparison.on_rows for comparison in comparisons):
        said.append(words("report.key_one_level"))
    if any(comparison.drifting for comparison in comparisons):
        said.append(words("report.key_drifting"))
    if any(comparison.lacks_p for comparison in comparisons):
        said.append(words("report.key_no_seeds" if tests else "report.key_no_p"))
    elif any(comparison.repeats_itself for comparison in comparisons):
        said.append(words("report.key_repeats"))
    return words.join(said)


def confidence(options: ComparisonOptions) -> str:
    """In per cent."""
    return f"{100 * (1 - options.alpha):g}"


def missing_runs(comparison: Comparison, words: Wording) -> str:
    counts, runs = comparison.matrix.count(), len(comparison.matrix)
    short = [f"{comparison.labels[name]} ({n})" for name, n in counts.items() if n < runs]
    return words("report.missing_runs", methods=short) if short else ""


def conditional(outcome: DatasetOutcome, words: Wording) -> str:
    known = outcome.data.schema.known
    return words("report.conditional", names=list(known)) if known else ""


def left_out(ranking: Ranking | None, words: Wording) -> str:
    """What a ranking does not cover."""
    if ranking is None:
        return ""
    gaps = {"report.incomplete": ranking.incomplete, "report.left_out": ranking.left_out}
    return words.join(words(gap, names=list(names)) for gap, names in gaps.items() if names)


def stand_ins(
    subjects: Sequence[Comparison | Ranking | None], reference: str, label: str, words: Wording
) -> str:
    """Where the reference has no result, which method takes its place."""
    places: dict[str, list[str]] = {}
    for subject in subjects:
        if subject and subject.reference != reference:
            place = (
                subject.title if isinstance(subject, Comparison) else words("report.the_ranking")
            )
            places.setdefault(subject.labels[subject.reference], []).append(place)
    return words.join(
        words("report.stand_in", reference=label, other=other, places=at)
        for other, at in places.items()
    )


def budgets(methods: Sequence[MethodInfo], words: Wording) -> str:
    """Which methods the equal budget does not cover."""
    spent: dict[str, list[str]] = {}
    for method in methods:
        if method.role in ("search", "random"):
            spent.setdefault(method.allowance, []).append(method.label)
    said = [
        words("report.budget_of", methods=labels, budget=budget) for budget, labels in spent.items()
    ]
    said = said if len(said) > 1 else []
    for role in ("gradient", "conventional"):
        if labels := [method.label for method in methods if method.role == role]:
            said.append(words(f"report.outside_{role}", methods=labels))
    return words.join(said)


def unmoved(methods: Sequence[MethodInfo], words: Wording) -> str:
    """The searches whose first population took their whole budget."""
    searches = (each for each in methods if each.role == "search")
    labels = [
        m.label for m in searches if 0 < (m.budget or 0) <= m.parameters.get("population_size", 0)
    ]
    return words("report.unmoved", methods=labels) if labels else ""


def wilcoxon_name(options: ComparisonOptions, words: Wording) -> str:
    return words("report.signed-rank" if options.is_paired else "report.rank-sum")


def test_name(test: str, words: Wording) -> str:
    """Of a test behind a double sign."""
    return words(f"report.named_test_{test}")


def problems_of(scope: Scope, words: Wording) -> str:
    """What a ranking is across, for a sentence."""
    if scope.dim:
        key = "report.in_dimensions_or_fixed" if scope.has_fixed else "report.in_dimensions"
        return words(key, dim=scope.dim)
    return words(f"report.noun_{'problems' if scope.has_designs else scope.noun}")


def all_problems(analysis: Analysis[Outcome], words: Wording) -> str:
    return problems_of(analysis.groups[0].scope._replace(dim=None), words)


def tested_metrics(comparisons: Iterable[Comparison]) -> list[str]:
    return list(dict.fromkeys(inline(comparison.label) for comparison in comparisons))
