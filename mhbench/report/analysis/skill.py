"""A forecast's skill: R² with the naive forecast in the place of the mean.

The R² of levels is near 1 for any forecast of a series that wanders, a useless one too.
"""

import pandas as pd

from mhbench.models import Persistence
from mhbench.report.analysis.datasets import DatasetOutcome


def is_forecast(outcome: DatasetOutcome) -> bool:
    schema, has_naive = outcome.data.schema, any(method.naive for method in outcome.methods)
    return not schema.classes and bool(schema.lags or has_naive)


def of_runs(outcome: DatasetOutcome, side: str = "test") -> pd.DataFrame:
    """1 − MSE / the naive forecast's, laid out like `matrix`; NaN where that is zero or missing."""
    own, naive = _errors(outcome, side)
    return 1 - (own / naive.where(naive > 0)) ** 2


def of_means(outcome: DatasetOutcome, side: str = "test") -> pd.Series:
    """By method, from the mean RMSEs, so that its sign agrees with the table."""
    own, naive = _errors(outcome, side)
    return 1 - (own.mean() / naive.mean()) ** 2


def _errors(outcome: DatasetOutcome, side: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each method's RMSE and the naive forecast's, in the runs that both finished."""
    rmse = outcome.values(f"{side}_rmse")
    base = next(
        (rmse[method.name] for method in outcome.methods if method.model == Persistence.name),
        float("nan"),
    )
    naive = pd.DataFrame(dict.fromkeys(rmse, base), rmse.index)
    both = rmse.notna() & naive.notna() & naive.any()
    return rmse.where(both), naive.where(both)
