"""The usual ways in which a study goes wrong, and what to change."""

from collections.abc import Callable, Iterator, Sequence

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.study import Analysis, AnyOutcome
from mhbench.report.parts.cells import plain
from mhbench.report.parts.report import Diagnosis
from mhbench.report.sections.diagnoses.checks import Symptoms
from mhbench.report.sections.diagnoses.remedies import remedies
from mhbench.study.results import DatasetInfo
from mhbench.words import Wording

MOST_PLACES = 6


def diagnose(
    analysis: Analysis[AnyOutcome],
    checks: Sequence[Callable[[AnyOutcome], Symptoms]],
    words: Wording,
    slips: Sequence[str] = (),
) -> list[Diagnosis]:
    """Methods with one symptom share a diagnosis if they share its remedies too."""
    places: dict[tuple[str, ...], list[str]] = {
        ("failed",): list(_failures(analysis, words)),
        ("slip",): list(slips),
    }
    for outcome in analysis.outcomes:
        found: dict[tuple[str, ...], list[str]] = {}
        for check in checks:
            for name, methods, detail in check(outcome):
                who = " = ".join(method.label for method in methods)
                key = name, *remedies(name, outcome, *methods)
                found.setdefault(key, []).append(f"{who} ({detail})" if detail else who)
        for key, labels in found.items():
            places.setdefault(key, []).append(
                words("diagnoses.place", problem=outcome.title, methods=labels)
            )
    return [
        Diagnosis(
            name,
            words(f"diagnoses.symptom_{name}"),
            _shortened(where, words),
            _remedy(name, keys, words),
        )
        for (name, *keys), where in places.items()
        if where
    ]


def slips_in(datasets: Sequence[DatasetInfo], words: Wording) -> list[str]:
    """The cells that may have been mistyped."""
    return [
        words(
            "diagnoses.place",
            problem=problem.name,
            methods=note.message.text(words.lang).rstrip(".。"),
        )
        for problem in datasets
        for note in problem.data.notes
        if note.key == "notes.slip"
    ]


def _remedy(name: str, keys: list[str], words: Wording) -> str:
    settings = words("diagnoses.or").join(words(f"diagnoses.remedy_{key}") for key in keys)
    return words.join(
        [
            words(f"diagnoses.advice_{name}"),
            words("diagnoses.try", remedies=settings) if keys else "",
        ]
    )


def _shortened(places: list[str], words: Wording) -> list[str]:
    rest = len(places) - MOST_PLACES
    return places if rest < 2 else [*places[:MOST_PLACES], words("diagnoses.more", count=rest)]


def _failures(analysis: Analysis[Outcome], words: Wording) -> Iterator[str]:
    for (problem, method), runs in analysis.results.failures.groupby(["dataset", "method"]):
        cause = plain(runs.error.iloc[0].text(words.lang))[:300]
        label = analysis.labels.get(method, method)
        yield words(
            "diagnoses.failure", problem=problem, method=label, count=len(runs), cause=cause
        )
