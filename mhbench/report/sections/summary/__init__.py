"""A manuscript's title, abstract, keywords and conclusions. Each claim is one of its results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis
from mhbench.report.parts.section import Parts, Sentence
from mhbench.words import Wording, has

MOST_NAMED, MOST_KEYWORDS = 6, 6


@dataclass(frozen=True)
class Summary:
    """The last two fields are as in `Report`."""

    title: str
    abstract: Sequence[Sentence]
    keywords: Sequence[str]
    conclusions: Parts
    availability: Sequence[Sentence]
    names: Sequence[str] = ()
    renamed: dict[str, str] = field(default_factory=dict)


def software(versions: dict[str, str], words: Wording) -> Iterator[str]:
    yield words("summary.software", version=versions["mhbench"])
    yield words("summary.repeatable")


def optimizers(analysis: Analysis[Outcome]) -> dict[str, str]:
    """The labels of those that are no random search, by their names."""
    searches = (method for method in analysis.searches if method.role == "search")
    return {method.optimizer: method.optimizer_label for method in searches}


def in_full(labels: dict[str, str], words: Wording) -> list[str] | str:
    """Each with what it stands for; of many, only their number."""
    if len(labels) > MOST_NAMED:
        return words("summary.several", count=len(labels))
    return [
        words("summary.abbreviated", name=words(f"terms.{name}"), label=label)
        if has(f"terms.{name}")
        else label
        for name, label in labels.items()
    ]


def terms(names: Sequence[str], words: Wording) -> list[str]:
    """As keywords."""
    known = (name for name in dict.fromkeys(names) if has(f"terms.{name}"))
    return [words(f"terms.{name}").removeprefix("the ").removeprefix("a ") for name in known]


def effort(analysis: Analysis[Outcome], words: Wording) -> str:
    budgets, runs = {method.allowance for method in analysis.searches}, analysis.options.runs
    said = [words("summary.runs", runs=runs)]
    if len(budgets) == 1:
        said = [words("summary.runs_and_budget", runs=runs, budget=budgets.pop())]
    if analysis.searches and (target := analysis.options.target_fitness) is not None:
        said.append(words("methods.stopped_at", fitness=target))
    if len(failures := analysis.results.failures):
        methods = [analysis.labels.get(name, name) for name in failures.method.unique()]
        said.append(words("summary.failed", count=len(failures), methods=methods))
    return words.join(said)
