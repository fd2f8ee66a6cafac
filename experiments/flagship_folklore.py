"""Hold the folklore against a finished flagship study: flagship_folklore.py RESULTS_FOLDER."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

from mhbench.report.analysis import Analysis
from mhbench.study import store

SEARCHES = ["woa", "ssa", "pso", "ga", "lshade", "cmaes"]


def duel(analysis: Analysis, one: str, other: str) -> dict[str, object]:
    """On how many datasets the first wins (+, ++) or loses, and its test RMSE as a share."""
    signs = Counter(outcome.compare(one, other).verdict for outcome in analysis.outcomes)
    means = [outcome.matrix.mean() for outcome in analysis.outcomes]
    return {
        **{sign: signs[sign] for sign in ("++", "+", "=", "−", "−−")},
        "RMSE ratio": round(gmean([mean[one] / mean[other] for mean in means]), 3),
    }


def pace(analysis: Analysis) -> pd.DataFrame:
    """Each search's rank by fitness along the way, when its gain comes, and its time over WOA's."""
    budget, tables = analysis.results.methods[0].budget, []
    marks = np.array([30, budget // 10, budget // 4, budget // 2, 3 * budget // 4, budget])
    for outcome in analysis.outcomes:
        curves = {name: outcome.curves(name, marks).mean(axis=0) for name in SEARCHES}
        fitness = pd.DataFrame(curves, marks).T
        start, _, quarter, _, three_quarters, end = fitness.to_numpy().T
        seconds = outcome.values("seconds").median()
        table = fitness.iloc[:, 1:].rank().add_prefix("rank at ")
        table["first quarter's share"] = (start - quarter) / (start - end)
        table["last quarter's share"] = (three_quarters - end) / (start - end)
        tables.append(table.assign(time=np.log(seconds / seconds["woa"])))
    mean = sum(tables) / len(tables)
    return mean.assign(time=np.exp(mean.time)).round(2)


if __name__ == "__main__":
    analysis = Analysis(store.read(Path(sys.argv[1])))
    pairs = [(name, base) for base in ("elm", "random") for name in SEARCHES]
    pairs += [("random", "elm"), ("woa", "pso"), ("woa", "ssa"), ("ssa", "pso"), ("pso", "linear")]
    pairs += [("gradient", "woa"), ("gradient", "boosting")]
    print(pd.DataFrame.from_dict({" : ".join(p): duel(analysis, *p) for p in pairs}, "index"))
    print(pace(analysis).to_string())
