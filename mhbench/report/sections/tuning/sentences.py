"""What the searches minimised, within which ranges, and what they chose."""

from collections import Counter
from collections.abc import Iterator, Sequence

from mhbench.models import MODELS, selection
from mhbench.report.analysis.datasets import DatasetAnalysis, DatasetOutcome
from mhbench.report.analysis.tuned import Parameter
from mhbench.study.results import MethodInfo
from mhbench.words import Wording
from mhbench.words.numbers import short


def name_of(parameter: Parameter, method: MethodInfo, words: Wording) -> str:
    """A user's own parameter keeps its name."""
    return words.term(parameter.name) if method.model in MODELS else parameter.name


def range_of(parameter: Parameter, words: Wording) -> str:
    limits = parameter.range
    if not parameter.is_number:
        return "{" + ", ".join(limits["options"]) + "}"
    ends = f"[{short(limits['low'])}, {short(limits['high'])}]"
    return words("tuning.on_log_scale", range=ends) if limits["log"] else ends


def criteria(outcomes: Sequence[DatasetOutcome], words: Wording) -> dict[str, list[str]]:
    """For each fitness in words, the searches that minimise it.

    A search that has different ones on different datasets is followed by those datasets' names.
    """
    places: dict[tuple[str, str], list[str]] = {}
    for outcome in outcomes:
        for method in outcome.having("search", "random"):
            name, of_parts, _ = outcome.criterion(method).partition("+")
            if name in ("cv", "holdout") and outcome.splitter.ordered:
                name += "_ordered"
            kind = words(f"tuning.criterion_{name}")
            if of_parts:
                kind = words("tuning.of_parts", fitness=kind)
            places.setdefault((kind, method.label), []).append(outcome.title)
    kinds: dict[str, list[str]] = {}
    counts = Counter(label for _, label in places)
    for (kind, label), titles in places.items():
        named = f"{label} ({', '.join(titles)})" if counts[label] > 1 else label
        kinds.setdefault(kind, []).append(named)
    return kinds


def kinds_of_fitness(outcome: DatasetOutcome, words: Wording) -> str:
    """For the caption of the convergence curves."""
    kinds = criteria([outcome], words)
    if len(kinds) > 1:
        said = [words("tuning.fitnesses_are", fitnesses=_each_with_its_methods(kinds, words))]
    else:
        said = [words("tuning.fitness_is", fitness=next(iter(kinds)))]
    if any(selection.NAME in method.refinements for method in outcome.methods):
        said.append(words("tuning.priced"))
    return words.join(said)


def searched(analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    """The ranges and the fitness, for the methods text."""
    for lead in _leads(analysis):
        runs = [run for each in analysis.per_problem for run in each.tunings.get(lead.name, [])]
        covered = list(Parameter.all_of(runs))
        if any(each.values for each in covered):
            spans = (
                words("tuning.within", name=name_of(each, lead, words), range=range_of(each, words))
                for each in covered
            )
            yield words("tuning.ranges", model=lead.model_label, ranges=list(dict.fromkeys(spans)))
    kinds = criteria(analysis.per_problem, words)
    if len(kinds) > 1:
        yield words("tuning.fitnesses", fitnesses=_each_with_its_methods(kinds, words))
    elif kinds:
        yield words("tuning.minimised", fitness=next(iter(kinds)))
        yield _measure(analysis, words)
    if any(words("tuning.criterion_cv_ordered") in kind for kind in kinds):
        yield words("tuning.forward")
    sampled = analysis.results.runs.reindex(columns=["method", "searched_rows"]).dropna()
    for count, runs in sampled.groupby("searched_rows"):
        if labels := [m.label for m in analysis.searches if m.name in {*runs.method}]:
            yield words("tuning.sampled", methods=labels, count=f"{count:,.0f}")
    if selecting := [m.label for m in analysis.searches if selection.NAME in m.refinements]:
        yield words("tuning.selecting", methods=selecting)


def _measure(analysis: DatasetAnalysis, words: Wording) -> str:
    """Said only where it is the same for all searches."""
    kinds = {each.problem.kind for each in analysis.per_problem}
    is_plain = not any(each.data.schema.is_framed for each in analysis.per_problem)
    is_elm = all(method.model == "elm" for method in analysis.searches)
    return words(f"tuning.measure_{kinds.pop()}") if len(kinds) == 1 and is_plain and is_elm else ""


def chosen(outcome: DatasetOutcome, analysis: DatasetAnalysis, words: Wording) -> Iterator[str]:
    """The values that each model's first search chose."""
    for lead in _leads(analysis):
        found = Parameter.all_of(outcome.tunings.get(lead.name, []))
        if alone := [each for each in found if each.values and not each.part]:
            values = [f"{name_of(each, lead, words)} = {short(each.typical)}" for each in alone]
            key = "tuning.medians" if all(each.is_number for each in alone) else "tuning.typicals"
            yield words(key, method=lead.label, problem=outcome.title, values=values)


def _each_with_its_methods(kinds: dict[str, list[str]], words: Wording) -> str:
    return words.join(
        words("tuning.fitness_for", fitness=kind, methods=who) for kind, who in kinds.items()
    )


def _leads(analysis: DatasetAnalysis) -> list[MethodInfo]:
    """Each model's first search, undecomposed if there is one."""
    ordered = sorted(analysis.searches, key=lambda method: bool(method.decomposition))
    return list({method.model: method for method in reversed(ordered)}.values())[::-1]
