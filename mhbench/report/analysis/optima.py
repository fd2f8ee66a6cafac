"""Declared optima, checked against the values that the runs found."""

from dataclasses import replace
from decimal import Decimal

from mhbench.study.results import Results

SOLVED = 1e-8
"""A function's error below this counts as none."""


def wrong(results: Results) -> dict[str, tuple[float, float]]:
    """The declared and the lowest value of each function that went below its optimum."""
    lowest = results.runs.groupby("dataset").fitness.min()
    return {
        problem.name: (problem.optimum, float(lowest[problem.name]))
        for problem in results.functions
        if problem.optimum is not None
        and lowest.get(problem.name, problem.optimum) < problem.optimum - _rounding(problem.optimum)
    }


def corrected(results: Results) -> Results:
    """The results with no negative error: a wrong optimum is unknown, a rounded one is reached.

    A competition's functions follow its rule that a tiny error is none.
    """
    if "error" not in results.runs:
        return results
    names, runs = list(wrong(results)), results.runs
    ruled = [problem.name for problem in results.functions if problem.about.competition_budget]
    error = runs.error.clip(lower=0).mask(runs.dataset.isin(ruled) & (runs.error < SOLVED), 0)
    return replace(
        results,
        problems=tuple(
            replace(problem, optimum=None, metric="fitness") if problem.name in names else problem
            for problem in results.functions
        ),
        runs=runs.assign(error=error.mask(runs.dataset.isin(names))),
    )


def _rounding(optimum: float) -> float:
    """How far off a declared optimum may be: 0.0001 for -1.0316, and never over 0.1% of it.

    A whole number is taken to be exact.
    """
    last = 10.0 ** int(Decimal(str(optimum)).as_tuple().exponent) if optimum % 1 else 0
    return max(min(last, 1e-3 * abs(optimum)), 1e-12 * abs(optimum), SOLVED)
