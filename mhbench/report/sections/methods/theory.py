"""The manuscript's equations of each built-in optimizer, metric and test."""

from collections.abc import Iterator, Mapping, Sequence

from mhbench.data.splitters import distinct
from mhbench.report.analysis.comparison import second_levels
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.section import Passage, Pseudocode, Section, Theory, paragraph, section
from mhbench.report.parts.shown import Part
from mhbench.report.render.manuscript import formulas
from mhbench.report.sections.methods.sentences import with_citation
from mhbench.study.results import DatasetInfo, MethodInfo
from mhbench.words import Message, Wording, has, in_both

LIBRARIES = {"mealpy": "mealpy", "minion": "minionpy", "niapy": "NiaPy", "pymoo": "pymoo"}
"""By the prefix of a label."""


def own_sections(methods: Sequence[MethodInfo], words: Wording) -> Iterator[Section]:
    """One for each optimizer whose author gave its equations or its pseudo-code."""
    texts = {
        (m.equations.get(words.lang, ""), m.pseudocode.get(words.lang, "")): m.optimizer_label
        for m in methods
        if m.equations or m.pseudocode
    }
    for (equations, pseudocode), label in texts.items():
        formulas.check(equations, pseudocode, label)  # A stored study may come from anyone.
        yield section(
            words("methods.own_heading", method=label),
            Passage(equations) if equations.strip() else None,
            Pseudocode(label, pseudocode) if pseudocode.strip() else None,
        )


def decompositions(methods: Sequence[MethodInfo]) -> Iterator[Theory]:
    used = {m.decomposition: m.sources["decomposition"] for m in methods if m.decomposition}
    return (Theory([f"theory.{name}"], sources) for name, sources in used.items())


def reductions(methods: Sequence[MethodInfo]) -> Iterator[Theory]:
    used = {m.reduction: m.sources["reduction"] for m in methods if m.reduction}
    return (Theory([f"theory.{name}"], sources) for name, sources in used.items())


def optimizers(methods: Sequence[MethodInfo], words: Wording) -> Iterator[Part | None]:
    searches = [method for method in methods if method.optimizer]
    built_in = [method for method in searches if has(f"theory.{method.optimizer}")]
    for name, sources in {m.optimizer: m.sources["optimizer"] for m in built_in}.items():
        variants = (m.parameters.get("variant") for m in built_in if m.optimizer == name)
        keys = dict.fromkeys([f"theory.{name}", *(f"theory.{name}_{each}" for each in variants)])
        yield Theory(list(filter(has, keys)), sources)
    explained = [
        m for m in searches if (m.equations or m.pseudocode) and not m.sources["optimizer"]
    ]
    by_library: dict[str, dict[str, Sequence[str]]] = {}
    for method in (each for each in searches if each not in (*built_in, *explained)):
        library = LIBRARIES.get(method.optimizer_label.partition(":")[0], "")
        own = by_library.setdefault(library, {})
        own[method.optimizer_label] = method.sources.get("optimizer", ())
    for library, own in by_library.items():
        key = "methods.from_library" if library else "methods.own_optimizers"
        yield named(own, key, library=library)
    if added := dict.fromkeys(name for method in searches for name in method.improvements):
        yield paragraph(words("methods.naming_plus"))
        for key in (f"theory.{name}" for name in added):
            yield Theory([key], in_both(key).get("sources", ()))


def metrics(names: Sequence[str]) -> Theory | None:
    keys = [f"theory.{name}" for name in dict.fromkeys(names) if has(f"theory.{name}")]
    return Theory(keys) if keys else None


def tests(analysis: Analysis[Outcome]) -> Iterator[Theory]:
    for test in second_levels([each for each in analysis.outcomes if each.pairs]):
        if has(f"theory.{test}"):
            datasets = analysis.results.datasets if test == "variance-components" else ()
            runs = analysis.options.runs
            applies = {
                f"theory.{test}": True,
                "theory.whole_blocks": any(map(_keeps_rows_together, datasets)),
                "theory.one_split": any(each.splitter.folds >= runs for each in datasets),
            }
            yield Theory([key for key in applies if applies[key]])


def _keeps_rows_together(problem: DatasetInfo) -> bool:
    data = problem.data
    has_repeats = problem.splitter.repeats == "together" and distinct(data.x).max() + 1 < len(data)
    return bool(data.schema.group or has_repeats)


def named(sources: Mapping[str, Sequence[str]], key: str, library: str = "") -> Section | None:
    """The models or optimizers that are not ours to describe, by their labels."""
    # A name without a source comes last, so that it does not seem to share the next one's.
    order = sorted(sources, key=lambda label: not sources[label])
    names = [with_citation(label, sources[label]) for label in order]
    return paragraph(Message(key, names=names, library=library)) if names else None
