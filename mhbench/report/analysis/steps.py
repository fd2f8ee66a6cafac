"""The baseline that is hardest to beat, the strata of the test rows, and the forecasts to show."""

import numpy as np
import pandas as pd

from mhbench.arrays import Ints
from mhbench.data import strata
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.study.record import TEST
from mhbench.study.results import MethodInfo


def best_baseline(outcome: Outcome) -> MethodInfo | None:
    baselines = {method.name: method for method in outcome.methods if method.naive}
    return next((baselines[name] for name in outcome.order if name in baselines), None)


def strata_of(outcome: DatasetOutcome) -> strata.Strata | None:
    data, by = outcome.data, outcome.results.study.by
    if outcome.column is None:
        return None
    if by:
        strata.check([problem.data for problem in outcome.results.datasets], by)
        return strata.strata(data, by)
    first = outcome.splitter.outer(data, 1, 0)[1][0] if data.schema.every_step else None
    return None if first is None else strata.usual(data, np.arange(first, len(data)))


def periods(run: TypicalRun) -> dict[str, Ints]:
    """The rows of the lead method's `typical`, `best` and `worst` forecasts, of the longest."""
    record, data = run.record(run.lead), run.data
    test = np.flatnonzero(record["sides"] == TEST)
    squares = pd.Series((record["predicted"] - data.y)[test, run.outcome.column] ** 2)
    forecasts = squares.groupby(data.origins[test]).agg(["mean", "size"])
    longest = forecasts[forecasts["size"] == forecasts["size"].max()]
    ranked = longest["mean"].sort_values(kind="stable")
    places = {"typical": len(ranked) // 2, "best": 0, "worst": len(ranked) - 1}
    if len(ranked) < 3:
        places = {"only": 0} if len(ranked) == 1 else {"best": 0, "worst": 1}
    return {name: test[data.origins[test] == ranked.index[k]] for name, k in places.items()}
