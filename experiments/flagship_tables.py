"""Print the tables of results/flagship/README.md: flagship_tables.py PART RESULTS_FOLDER.

PART is optimizers, settings or models.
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


def ratios(outcomes: list[Outcome], pairs: list[tuple[str, str]]) -> pd.DataFrame:
    """On each dataset, the first method's error over the second's, and its sign."""

    def cell(outcome: Outcome, one: str, other: str) -> str:
        mean, sign = outcome.matrix.mean(), outcome.compare(one, other).verdict
        return f"{mean[one] / mean[other]:.3f} {sign}".removesuffix(" =")

    return pd.DataFrame({o.title: {pair[0]: cell(o, *pair) for pair in pairs} for o in outcomes}).T


def duel(outcomes: list[Outcome], one: str, other: str) -> dict[str, object]:
    """Two methods over all the datasets, and with each dataset left out in turn."""
    tests = [each.compare(one, other) for each in outcomes]
    signs, errors = Counter(test.verdict for test in tests), means_of(outcomes, [one, other])
    ratio = errors[one] / errors[other]
    uncorrected = [np.sign(t.expected.gain) for t in tests if max(t.p, t.expected.p) < 0.05]
    subsets = [[each for each in outcomes if each is not out] for out in outcomes]
    medians = [ratio.drop(out.title).median() for out in outcomes]
    verdicts = [
        ranking_of(Scope("datasets"), subset, other).verdict(one, other) for subset in subsets
    ]
    return {
        "++ / −−": f"{signs['++']} / {signs['−−']}",
        "without Holm": f"{uncorrected.count(1)} / {uncorrected.count(-1)}",
        "median": f"{ratio.median():.3f}",
        "range": f"{ratio.min():.2f} to {ratio.max():.2f}",
        "median, one left out": f"{min(medians):.3f} to {max(medians):.3f}",
        "across datasets": ranking_of(Scope("datasets"), outcomes, other).verdict(one, other),
        "+ with one left out": verdicts.count("+"),
    }


def duels(outcomes: list[Outcome], pairs: list[tuple[str, str]]) -> pd.DataFrame:
    return pd.DataFrame({" : ".join(pair): duel(outcomes, *pair) for pair in pairs}).T


def order(outcomes: list[Outcome], names: list[str]) -> pd.DataFrame:
    """Mean ranks among these methods, and how often each leads when a dataset is left out."""
    ranks = means_of(outcomes, names).rank(axis=1)
    subsets = pd.DataFrame({out: ranks.drop(out).mean() for out in ranks.index}).T
    leads = subsets.eq(subsets.min(axis=1), axis=0).sum()
    p = friedman(ranks.to_numpy()).p
    return pd.DataFrame({f"mean rank (Friedman's p = {p:.2g})": ranks.mean(), "leads": leads}).T


def pace(outcomes: list[Outcome]) -> pd.DataFrame:
    """Each search's mean rank by fitness along the way, and medians of its gain and time."""
    marks, tables = np.array([30, 300, 750, 2250, 3000]), []
    for outcome in outcomes:
        curves = {name: outcome.curves(name, marks).mean(axis=0) for name in SEARCHES}
        fitness, seconds = pd.DataFrame(curves, marks).T, outcome.values("seconds").median()
        table = fitness[[300, 3000]].rank().add_prefix("rank at ")
        gain = fitness[30] - fitness[3000]
        table["first quarter"] = (fitness[30] - fitness[750]) / gain
        table["last quarter"] = (fitness[2250] - fitness[3000]) / gain
        tables.append(table.assign(time=seconds / seconds["woa"]))
    by_method = pd.concat(tables).groupby(level=0, sort=False)
    return by_method.mean().iloc[:, :2].join(by_method.median().iloc[:, 2:]).round(2)


def optimizers(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    errors, to_random = means_of(outcomes, SEARCHES), [(name, "random") for name in SEARCHES]
    spread = (errors.max(axis=1) / errors.min(axis=1)).round(3)
    pairs = to_random + [(name, "elm") for name in (*SEARCHES, "random")]
    pairs += [("gradient", name) for name in ("woa", "pso", "boosting")]
    table = ratios(outcomes, [*to_random, ("elm", "random")]).assign(spread=spread)
    return [table, duels(outcomes, pairs), order(outcomes, SEARCHES), pace(outcomes)]


def settings(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    usual = ["woa", "ssa", "pso", "ga", "cmaes", "cmaes-0.1", "random"]
    wide = [f"{name}-wide" for name in usual]
    pairs = [*zip(wide, usual, strict=True), ("cmaes-0.1", "cmaes"), ("cmaes-0.1", "pso")]
    every = [(name, "random") for name in usual[:-1] + wide]
    found = [ratios(outcomes, every), ratios(outcomes, pairs[:-1]), duels(outcomes, pairs)]
    in_wide = duels(outcomes, [(name, "random-wide") for name in wide[:-1]])
    return [*found, in_wide, order(outcomes, usual), order(outcomes, wide)]


def models(outcomes: list[Outcome]) -> list[pd.DataFrame]:
    others = ["kelm", "ardkelm", "svr", "boosting"]
    to_elm = [(name, "pso") for name in (*(f"pso-{model}" for model in others), "gradient")]
    to_untuned = [("pso", "elm"), *((f"pso-{model}", model) for model in others)]
    seconds = pd.DataFrame({each.title: each.values("seconds").median() for each in outcomes}).T
    found = [ratios(outcomes, to_elm), ratios(outcomes, to_untuned)]
    return [*found, duels(outcomes, to_elm + to_untuned), seconds.agg(["median"]).round(2)]


if __name__ == "__main__":
    part = {each.__name__: each for each in (optimizers, settings, models)}[sys.argv[1]]
    for table in part(kind_of(store.read(Path(sys.argv[2]))).analysis.outcomes):
        print(table.to_string(), end="\n\n")
