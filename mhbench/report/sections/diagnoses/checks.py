"""The symptoms that one problem's runs may show."""

from collections.abc import Iterator

import numpy as np

from mhbench.arrays import Floats
from mhbench.functions.function import INFEASIBLE
from mhbench.report.analysis import skill
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.optima import SOLVED
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.parts.cells import plain
from mhbench.study.results import MethodInfo

LEAST_SKILL = 0.02
"""An RMSE about 1% below that of persistence."""
Symptoms = Iterator[tuple[str, list[MethodInfo], str]]
"""The name of a diagnosis, the method or methods that show it, and any detail."""


def _unfinished(outcome: Outcome) -> Symptoms:
    if outcome.target is not None:
        return
    failures, planned = outcome.results.failures, outcome.results.study.runs
    failed = failures.method[failures.dataset == outcome.problem.name].value_counts()
    for method in outcome.methods:
        done = outcome.matrix[method.name].count()
        if done + failed.get(method.name, 0) < planned:
            yield "unfinished", [method], f"{done}/{planned}"


def _failed_candidates(outcome: DatasetOutcome) -> Symptoms:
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


def _fit(outcome: DatasetOutcome) -> Symptoms:
    if outcome.column is None or skill.is_forecast(outcome):
        return
    key = "accuracy" if outcome.problem.kind == "classification" else "r2"
    train, test = outcome.samples(f"train_{key}"), outcome.samples(f"test_{key}")
    drifts = outcome.splitter.ordered
    for method in outcome.methods:
        fitted, tested = train[method.name].mean(), test[method.name].mean()
        if fitted >= 0.5 and fitted - tested > (0.3 if key == "r2" else 0.15):
            yield "drift" if drifts else "overfit", [method], ""
    if key == "r2" and all(train[n].mean() < 0.5 and test[n].mean() < 0.1 for n in outcome.labels):
        yield from (("unlearned", [method], "") for method in outcome.methods)


def _skill(outcome: DatasetOutcome) -> Symptoms:
    if outcome.column is None or not skill.is_forecast(outcome):
        return
    train, test = skill.of_means(outcome, "train"), skill.of_means(outcome, "test")
    for method in outcome.methods:
        fitted, tested = train[method.name], test[method.name]
        if not method.naive and tested < LEAST_SKILL:
            yield "unskilled", [method], f"{tested:z.2f}".replace("-", "−")
        elif not method.naive and fitted >= 0.5 and fitted - tested > 0.3:
            yield "lapse", [method], ""


def _constant(outcome: DatasetOutcome) -> Symptoms:
    if outcome.column is None:
        return
    run = TypicalRun.of(outcome)
    for method in outcome.methods:
        if method.name in run.labels and not method.naive:
            test = run.samples(method.name)
            if np.ptp(test["predicted"]) < 0.01 * np.ptp(test["actual"]):
                yield "constant", [method], ""


def _worse_than_untuned(outcome: DatasetOutcome) -> Symptoms:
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


def _unseeded(outcome: Outcome) -> Symptoms:
    """Runs may well end at one optimum, but not by one path."""
    for method in outcome.having("search"):
        first, *others = outcome.records(method.name)
        is_varied = others and len(np.unique(first["curve"][1])) > 3
        if is_varied and all(np.array_equal(first["curve"], other["curve"]) for other in others):
            yield "unseeded", [method], ""


def _effort(outcome: Outcome) -> Symptoms:
    if outcome.target is not None:
        return
    spent = outcome.samples("evaluations")
    for method in outcome.having("search"):
        if spent[method.name].min() >= (method.budget or 0):
            if name := _course(outcome.convergence[method.name]["median"].to_numpy(), outcome):
                yield name, [method], ""
        elif outcome.results.study.target_fitness is None:
            yield "stopped", [method], ""


def _course(curve: Floats, outcome: Outcome) -> str | None:
    """What is wrong with a median curve, which begins at the end of the first population."""
    optimum = outcome.optimum
    left = abs(curve[-1] - (optimum or 0))
    if left < SOLVED or curve[-1] >= INFEASIBLE:
        return None
    if curve[-1] >= curve[0]:
        return "flat"
    # A function's error falls by orders of magnitude, a model's by per cents.
    notable = left * (0.01 if optimum is None else 0.5)
    return "falling" if curve[int(0.8 * (len(curve) - 1))] - curve[-1] > notable else None


OF_DATASETS = (
    _unfinished,
    _failed_candidates,
    _fit,
    _skill,
    _constant,
    _worse_than_untuned,
    _identical,
    _effort,
)
OF_FUNCTIONS = _unfinished, _identical, _unseeded, _effort
