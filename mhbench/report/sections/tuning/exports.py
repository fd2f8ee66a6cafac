"""The convergence curves as numbers."""

from functools import partial

import pandas as pd

from mhbench.report.analysis.outcome import Outcome
from mhbench.report.parts.section import Export
from mhbench.words import Wording


def curves(outcome: Outcome, words: Wording) -> Export | None:
    if not outcome.convergence:
        return None
    path = f"exports/curves-{outcome.slug}.csv"
    return Export(path, partial(_frame, outcome), words("tuning.exported"))


def _frame(outcome: Outcome) -> pd.DataFrame:
    """Four columns a method: Origin and MATLAB plot columns, and budgets may differ."""
    blocks = [
        curve.where(curve < outcome.ceiling)
        .reset_index(names="evaluations")
        .add_prefix(f"{outcome.labels[name]} ")
        for name, curve in outcome.convergence.items()
    ]
    return pd.concat(blocks, axis="columns")
