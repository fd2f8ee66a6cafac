"""The sentences on the methods that every kind of study has."""

import re
from collections.abc import Callable, Iterator, Sequence
from string import Template
from typing import Any

import pandas as pd

from mhbench.report.analysis.comparison import second_levels
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.section import Citation, Sentence
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.prose import problems_named, span, values_in_use
from mhbench.study.options import Study
from mhbench.study.results import MethodInfo
from mhbench.words import Message, Wording
from mhbench.words.numbers import short

SECOND_LEVELS = {
    "variance-components": [],
    "nadeau-bengio": ["nadeau2003"],
    "diebold": ["diebold1995", "lazarus2018"],
    "paired": [],
    "jackknife": ["kunsch1989"],
}
"""The sources of each test behind a double sign."""
MOST_LISTED = 5
MACHINE = re.compile(r"(?P<system>.+?) / (?P<cores>\d+) CPU / (?P<memory>\d+) GB")


def design(analysis: Analysis[Outcome], words: Wording, with_sources: bool) -> Iterator[Sentence]:
    results, runs = analysis.results, analysis.options.runs
    methods = [with_citation(m.label, m.citations if with_sources else ()) for m in results.methods]
    problems = problems_named(analysis, MOST_LISTED, words)
    key = "methods.compared" if len(methods) > 1 else "methods.evaluated"
    yield Message(key, methods=methods, problems=problems, runs=runs)
    if any(" − " in each.label for each in results.methods):
        yield words("methods.naming_minus")
    cells = pd.concat([results.runs, results.failures])[["dataset", "method"]]
    planned = runs * len(cells.drop_duplicates())
    if len(results.runs) < planned:
        yield words("methods.incomplete_runs", planned=planned, finished=len(results.runs))


def computer(versions: dict[str, str], words: Wording) -> str:
    """Earlier stores and runs on a cluster have no machine."""
    said = words("methods.software", version=versions["mhbench"], python=versions["python"])
    machine = MACHINE.match(versions.get("machine", ""))
    return words.join([said, words("methods.machine", **machine.groupdict()) if machine else ""])


def with_citation(label: str, sources: Sequence[str]) -> Sentence:
    return (
        Message("methods.with_citation", label=label, source=Citation(sources))
        if sources
        else label
    )


def models(analysis: Analysis[Outcome], words: Wording) -> Iterator[str]:
    yield from _described(analysis, lambda method: method.description, words)
    yield from _described(analysis, lambda method: method.decomposition_description, words)
    if any(method.decomposition for method in analysis.results.methods):
        yield words("methods.causal")


def searches(
    analysis: Analysis[Outcome],
    fitness: Sequence[Sentence],
    rules: Sequence[Sentence],
    words: Wording,
) -> Iterator[Sentence]:
    if not analysis.searches:
        return
    yield from fitness
    guided = [method for method in analysis.searches if method.role != "random"]
    sizes = {method.label: method.parameters.get("population_size") for method in guided}
    yield _by_value(
        sizes, "size", ("methods.population", "methods.populations", "methods.population_of"), words
    )
    yield from _described(analysis, lambda method: method.optimizer_description, words)
    budgets = {method.label: method.allowance for method in analysis.searches}
    yield _by_value(
        budgets, "budget", ("methods.same_budget", "methods.budgets", "methods.one_budget"), words
    )
    yield footnotes.unmoved(analysis.searches, words)
    yield from rules
    if (target := analysis.options.target_fitness) is not None:
        yield words("methods.stopped_at", fitness=target)
    methods = analysis.results.methods
    if outside := [m.label for m in methods if m.role in ("gradient", "conventional")]:
        yield words("methods.outside", methods=outside)


def tests(analysis: Analysis[Outcome], words: Wording) -> Iterator[Sentence]:
    study, compared = analysis.options, [each for each in analysis.outcomes if each.pairs]
    if compared:
        yield Message(
            "methods.tested",
            metrics=footnotes.tested_metrics(compared),
            test=footnotes.wilcoxon_name(study, words),
            wilcoxon=Citation(["wilcoxon1945"]),
            holm=Citation(["holm1979"]),
            alpha=f"{study.alpha:g}",
            reference=footnotes.references(compared),
            problems=len(compared),
        )
    for test in second_levels(compared):
        yield Message(f"methods.second_{test}", source=Citation(SECOND_LEVELS[test]))
    if ranking := analysis.ranking:
        posthoc = words(
            f"methods.then_{study.posthoc}", reference=ranking.labels[ranking.reference]
        )
        p = words(f"methods.ranked_{ranking.friedman.source}")
        yield Message("methods.ranked", p=p, posthoc=posthoc, source=Citation(["demsar2006"]))


def _described(
    analysis: Analysis[Outcome], description: Callable[[MethodInfo], dict[str, str]], words: Wording
) -> Iterator[str]:
    """The methods' own sentences, each once."""
    results = analysis.results
    texts = {method.name: description(method).get(words.lang) for method in results.methods}
    for text in dict.fromkeys(filter(None, texts.values())):
        alike = [method for method in results.methods if texts[method.name] == text]
        runs = results.runs[results.runs.method.isin([method.name for method in alike])]
        if len(runs):
            yield _filled(Template(text), alike, runs, analysis.options, words)


def _filled(
    text: Template, methods: list[MethodInfo], runs: pd.DataFrame, study: Study, words: Wording
) -> str:
    """Each $name becomes the range of what the runs chose, or else the methods' setting."""
    values = {}
    for key in text.get_identifiers():
        own = runs.filter(regex=rf"^{key}(\[|$)")  # Each component has its own column.
        chosen = pd.to_numeric(pd.Series(own.to_numpy().ravel()), errors="coerce").dropna()
        if len(chosen):
            values[key] = span(short(chosen.min()), short(chosen.max()), words)
        elif texts := own.stack().dropna().unique().tolist():
            values[key] = words.listed(texts)
        else:
            values[key] = words.listed(list(map(words.term, values_in_use(key, methods, study))))
    return text.safe_substitute(values)


def _by_value(
    values: dict[str, Any], field: str, keys: tuple[str, str, str], words: Wording
) -> str:
    """One value for all methods, or each value with its methods.

    `keys` are those of the first sentence, of the second, and of one item of its list.
    """
    (for_all, for_each, item), known = keys, dict.fromkeys(filter(None, values.values()))
    if not known:
        return ""
    if len(set(values.values())) == 1:
        return words(for_all, **{field: next(iter(known))})
    items = [
        words(item, methods=[label for label in values if values[label] == value], **{field: value})
        for value in known
    ]
    return words(for_each, **{f"{field}s": words("methods.semicolon").join(items)})
