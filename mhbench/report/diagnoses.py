"""The usual ways in which a study goes wrong, and what to change."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Floats
from mhbench.functions.function import INFEASIBLE
from mhbench.report import skill
from mhbench.report.analysis import Analysis
from mhbench.report.optima import SOLVED
from mhbench.report.outcome import Outcome
from mhbench.report.remedies import remedies
from mhbench.report.table import plain
from mhbench.report.typical import TypicalRun
from mhbench.report.wording import Wording
from mhbench.study.results import MethodInfo
from mhbench.words import say

MOST_PLACES = 6
LEAST_SKILL = 0.02
"""An RMSE about 1% below that of persistence."""


@dataclass(frozen=True)
class Diagnosis:
    name: str
    symptom: str
    places: list[str]
    """Each problem that shows the symptom, with the methods that do."""
    mend: str
    lang: str

    @property
    def line(self) -> str:
        places = "; ".join(self.places)
        return say("diagnoses.line", self.lang, symptom=self.symptom, places=places, mend=self.mend)


def diagnose(analysis: Analysis, words: Wording) -> list[Diagnosis]:
    """Methods with one symptom share a diagnosis if they share its remedies too."""
    places: dict[tuple[str, ...], list[str]] = {
        ("failed",): list(_failures(analysis, words)),
        ("slip",): list(_slips(analysis, words)),
    }
    for outcome in analysis.outcomes:
        found: dict[tuple[str, ...], list[str]] = {}
        for check in CHECKS:
            for name, methods, detail in check(outcome):
                who = " = ".join(method.label for method in methods)
                key = name, *remedies(name, outcome, *methods)
                found.setdefault(key, []).append(f"{who} ({detail})" if detail else who)
        for key, labels in found.items():
            places.setdefault(key, []).append(words("place", problem=outcome.title, methods=labels))
    return [
        Diagnosis(name, words(name), _shortened(where, words), _mend(name, keys, words), words.lang)
        for (name, *keys), where in places.items()
        if where
    ]


def _mend(name: str, keys: list[str], words: Wording) -> str:
    advice = words("try", remedies=words("or").join(words.each(*keys))) if keys else ""
    return words.join([words(f"{name}_mend"), advice])


def _shortened(places: list[str], words: Wording) -> list[str]:
    rest = len(places) - MOST_PLACES
    return places if rest < 2 else [*places[:MOST_PLACES], words("more", count=rest)]


def _failures(analysis: Analysis, words: Wording) -> Iterator[str]:
    for (problem, method), runs in analysis.results.failures.groupby(["dataset", "method"]):
        cause = plain(runs.error.iloc[0])[:300]
        label = analysis.labels.get(method, method)
        yield words("failure", problem=problem, method=label, count=len(runs), cause=cause)


def _slips(analysis: Analysis, words: Wording) -> Iterator[str]:
    for problem in analysis.results.problems:
        for note in problem.data.notes if problem.data else ():
            if note.key == "data.slip":
                cell = getattr(note, words.lang).rstrip(".。")
                yield words("place", problem=problem.name, methods=cell)


Symptoms = Iterator[tuple[str, list[MethodInfo], str]]
"""The name of a diagnosis, the method or methods that show it, and any detail."""


def _unfinished(outcome: Outcome) -> Symptoms:
    failures, planned = outcome.results.failures, outcome.results.study.runs
    failed = failures.method[failures.dataset == outcome.problem.name].value_counts()
    for method in outcome.methods if outcome.target is None else ():
        done = outcome.matrix[method.name].count()
        if done + failed.get(method.name, 0) < planned:
            yield "unfinished", [method], f"{done}/{planned}"


def _failed_candidates(outcome: Outcome) -> Symptoms:
    if outcome.target is not None or "failed_candidates" not in outcome.scores:
        return
    failed, spent = outcome.samples("failed_candidates"), outcome.samples("evaluations")
    for method in outcome.methods:
        if count := int(np.nansum(failed[method.name])):
            causes = filter(
                None, (record.tuning["failure"] for record in outcome.records(method.name))
            )
            share = f"{count}/{int(spent[method.name].sum())}"
            yield "candidates", [method], f"{share}; {plain(next(causes, 'NaN'))[:300]}"


def _fit(outcome: Outcome) -> Symptoms:
    if outcome.column is None or skill.is_forecast(outcome):
        return
    key = "accuracy" if outcome.problem.kind == "classification" else "r2"
    train, test = outcome.samples(f"train_{key}"), outcome.samples(f"test_{key}")
    drifts = outcome.problem.splitter and outcome.problem.splitter.ordered
    for method in outcome.methods:
        fitted, tested = train[method.name].mean(), test[method.name].mean()
        if fitted >= 0.5 and fitted - tested > (0.3 if key == "r2" else 0.15):
            yield "drift" if drifts else "overfit", [method], ""
    if key == "r2" and all(train[n].mean() < 0.5 and test[n].mean() < 0.1 for n in outcome.labels):
        yield from (("unlearned", [method], "") for method in outcome.methods)


def _skill(outcome: Outcome) -> Symptoms:
    if outcome.column is None or not skill.is_forecast(outcome):
        return
    train, test = skill.of_means(outcome, "train"), skill.of_means(outcome, "test")
    for method in outcome.methods:
        fitted, tested = train[method.name], test[method.name]
        if not method.naive and tested < LEAST_SKILL:
            yield "unskilled", [method], f"{tested:z.2f}".replace("-", "−")
        elif not method.naive and fitted >= 0.5 and fitted - tested > 0.3:
            yield "lapse", [method], ""


def _effort(outcome: Outcome) -> Symptoms:
    spent = outcome.samples("evaluations")
    for method in outcome.having("search") if outcome.target is None else ():
        if spent[method.name].min() >= (method.budget or 0):
            if name := _course(outcome.convergence[method.name]["median"].to_numpy(), outcome):
                yield name, [method], ""
        elif outcome.results.study.target_fitness is None:
            yield "stopped", [method], ""


def _course(curve: Floats, outcome: Outcome) -> str | None:
    """What is wrong with a median curve, which begins at the end of the first population."""
    optimum = outcome.problem.optimum
    left = abs(curve[-1] - (optimum or 0))
    if left < SOLVED or curve[-1] >= INFEASIBLE:
        return None
    if curve[-1] >= curve[0]:
        return "flat"
    # A function's error falls by orders of magnitude, a model's by per cents.
    notable = left * (0.01 if optimum is None else 0.5)
    return "falling" if curve[int(0.8 * (len(curve) - 1))] - curve[-1] > notable else None


def _constant(outcome: Outcome) -> Symptoms:
    if outcome.column is None:
        return
    run = TypicalRun.of(outcome)
    for method in outcome.methods:
        if method.name in run.labels and not method.naive:
            test = run.samples(method.name)
            if np.ptp(test["predicted"]) < 0.01 * np.ptp(test["actual"]):
                yield "constant", [method], ""


def _worse_than_plain(outcome: Outcome) -> Symptoms:
    for method in outcome.having("search", "random"):
        base = outcome.baseline(method, "untuned")
        if base and outcome.mean_losses[method.name] > outcome.mean_losses[base.name]:
            yield "worse", [method], outcome.compare(method.name, base.name).verdict


def _identical(outcome: Outcome) -> Symptoms:
    if outcome.target is not None:
        return
    scores = [c for c in outcome.scores if c == "fitness" or c.startswith(("train_", "test_"))]
    samples = [outcome.samples(column) for column in scores]
    twins: dict[bytes, list[MethodInfo]] = {}
    for method in outcome.methods:
        solved = outcome.metric == "error" and outcome.matrix[method.name].max() < SOLVED
        if not solved and np.isfinite(outcome.matrix[method.name]).any():
            key = np.array([sample[method.name] for sample in samples]).tobytes()
            twins.setdefault(key, []).append(method)
    yield from (("identical", methods, "") for methods in twins.values() if len(methods) > 1)


CHECKS = (
    *(_unfinished, _failed_candidates, _fit, _skill),
    *(_constant, _worse_than_plain, _identical, _effort),
)
