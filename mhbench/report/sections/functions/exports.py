"""The best point of every run."""

from functools import partial

import numpy as np
import pandas as pd

from mhbench.report.analysis.functions import FunctionOutcome
from mhbench.report.parts.section import Export
from mhbench.words import Wording


def best(outcome: FunctionOutcome, words: Wording) -> Export:
    path = f"exports/best-{outcome.slug}.csv"
    return Export(path, partial(_frame, outcome), words("functions.exported"))


def _frame(outcome: FunctionOutcome) -> pd.DataFrame:
    """Each run's best point. An infeasible one is marked, and has no value."""
    runs, is_constrained = outcome.scores, outcome.about.is_constrained
    feasible = (runs.feasible == 1) if is_constrained else pd.Series(True, runs.index)
    blocks = [runs[["method", "run"]].assign(value=runs.fitness.where(feasible), feasible=feasible)]
    records = [
        outcome.results.record(*key) for key in runs[["dataset", "method", "run"]].to_numpy()
    ]
    for letter, name in {"x": "best_x", "g": "constraints"}.items():
        block = pd.DataFrame(np.array([each.arrays.get(name, ()) for each in records]), runs.index)
        blocks.append(block.set_axis([f"{letter}{n + 1}" for n in block], axis="columns"))
    return pd.concat(blocks, axis="columns")
