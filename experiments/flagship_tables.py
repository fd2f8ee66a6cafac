"""Print the tables of results/flagship/README.md: flagship_tables.py PART RESULTS_FOLDER.

PART is optimizers, settings, models or forecasts.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import Scope, means_of, ranking_of
from mhbench.report.kinds import kind_of
from mhbench.stats.ranks import friedman
from mhbench.study import store

SEARCHES = ["woa", "ssa", "pso", "ga", "lshade", "cmaes"]
Pairs = list[tuple[str, str]]


def change(outcome: Outcome, one: str, other: str) -> str:
    """The first method's error against the second's in per cent, with its interval and sign."""
    mean, test = outcome.matrix.mean(), outcome.compare(one, other)
    high, low = -100 * np.array(test.allowed) / mean[other]
    numbers = f"{100 * (mean[one] / mean[other] - 1):z.1f} ({low:z.1f}, {high:z.1f})"
    return f"{numbers.replace('-', '−')} {test.verdict}".removesuffix(" =")


def changes(outcomes: list[Outcome], pairs: Pairs) -> pd.DataFrame:
    return pd.DataFrame(
        {o.title: {pair[0]: change(o, *pair) for pair in pairs} for o in outcomes}
    ).T


def duel(outcomes: list[Outcome], one: str, other: str) -> dict[str, str]:
    """Two methods over all the datasets."""
    signs = Counter(each.compare(one, other).verdict for each in outcomes)
    errors = means_of(outcomes, [one, other])
    percent = 100 * (errors[one] / errors[other] - 1)
    return {
        "++ / −−": f"{signs['++']} / {signs['−−']}",
        "median": f"{percent.median():z.1f}".replace("-", "−"),
        "range": f"{percent.min():z.1f} to {percent.max():z.1f}".replace("-", "−"),
        "across datasets": ranking_of(Scope("datasets"), outcomes, other).verdict(one, other),
    }


def duels(outcomes: list[Outcome], pairs: Pairs) -> pd.DataFrame:
    return pd.DataFrame({" : ".join(pair): duel(outcomes, *pair) for pair in pairs}).T


def order(outcomes: list[Outcome], names: list[str]) -> pd.DataFrame:
    ranks = means_of(outcomes, names).rank(axis=1)
    p = friedman(ranks.to_numpy()).p
    return pd.DataFrame({f"mean rank (Friedman's p = {p:.2g})": ranks.mean().round(2)}).T


def pace(outcomes: list[Outcome]) -> pd.DataFrame:
    """Each search's mean rank by fitness along the way, and medians of its gain."""
    marks, tables = np.array([30, 300, 750, 2250, 3000]), []
    for outcome in outcomes:
        curves = {name: outcome.curves(name, marks).mean(axis=0) for name in SEARCHES}
        fitness = pd.DataFrame(curves, marks).T
        table = fitness[[300, 3000]].rank().add_prefix("rank at ")
        gain = fitness[30] - fitness[3000]
        table["first quarter"] = (fitness[30] - fitness[750]) / gain
        table["last quarter"] = (fitness[2250] - fitness[3000]) / gain
        tables.append(table)
    by_method = pd.concat(tables).groupby(level=0, sort=False)
    return by_method.mean().iloc[:, :2].join(by_method.median().iloc[:, 2:]).round(2)


def optimizers(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    to_random = [(name, "random") for name in SEARCHES]
    pairs = to_random + [(name, "elm") for name in (*SEARCHES, "random")]
    pairs += [("gradient", name) for name in ("woa", "pso", "boosting")]
    found = [changes(outcomes, to_random), duels(outcomes, pairs)]
    return [*found, order(outcomes, SEARCHES), pace(outcomes)]


def settings(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    usual = ["woa", "ssa", "pso", "ga", "random"]
    wide = [f"{name}-wide" for name in usual]
    pairs = list(zip(wide, usual, strict=True))
    found = [changes(outcomes, pairs), duels(outcomes, pairs)]
    return [*found, order(outcomes, usual), order(outcomes, wide)]


def models(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    others = ["kelm", "ardkelm", "svr", "boosting"]
    to_elm = [(name, "pso") for name in (*(f"pso-{m}" for m in others), "gradient", "stack")]
    to_untuned = [("pso", "elm"), *((f"pso-{model}", model) for model in others)]
    found = [changes(outcomes, to_elm), changes(outcomes, to_untuned)]
    return [*found, duels(outcomes, to_elm + to_untuned)]


def forecasts(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    """Against each series' best baseline."""
    tables = []
    for outcome in outcomes:
        naive = [each.name for each in outcome.methods if each.naive]
        best = outcome.matrix[naive].mean().idxmin()
        pairs = [(name, best) for name in ("woa", "random", "elm", "linear")]
        tables.append(changes([outcome], pairs).assign(baseline=best))
    return [pd.concat(tables)]


if __name__ == "__main__":
    part = {each.__name__: each for each in (optimizers, settings, models, forecasts)}[sys.argv[1]]
    for table in part(kind_of(store.read(Path(sys.argv[2]))).analysis.outcomes):
        rows = [["", *table.columns], *table.reset_index().to_numpy()]
        print(*(f"| {' | '.join(map(str, row))} |" for row in rows), sep="\n", end="\n\n")
