"""How each driver's lags, changes and short sums go with what a forecast has to predict."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset, at_lag
from mhbench.data.series.windows import steps_at_lag

MOST_ROWS = 3000
"""The latest so many are used."""
RHO = 0.5


def factors(data: Dataset) -> Iterator[tuple[str, Floats]]:
    """From the values that a row may see: nothing after its origin, unless it is known ahead."""
    assert data.past
    schema, past = data.schema, data.past
    for column, now in zip(schema.columns, data.x.T, strict=True):
        if column.levels or column.name in schema.targets or column.lag is None:
            continue
        yield column.label, now
        if column.lag < 0 and column.lag != -schema.horizon:
            continue
        place = schema.inputs.index(column.name)
        steps = steps_at_lag(past, column.lag, schema)
        before, earlier = (past.history.at(steps - k)[:, place] for k in (1, 2))
        yield f"Δ{column.label}", now - before
        if column.lag <= 0:
            for count, total in (2, now + before), (3, now + before + earlier):
                ends = [at_lag(column.lag + count - 1), at_lag(column.lag)]
                if column.role:
                    ends = [f"{column.role}−{count - 1}", column.role]
                yield f"Σ{column.name}({'…'.join(ends)})", total


def screen(data: Dataset, target: Floats) -> pd.DataFrame:
    """By a factor's number: Pearson's `r`, mutual `information` in nats, and the grey `grade`."""
    from sklearn.feature_selection import mutual_info_regression

    columns = {number: values[-MOST_ROWS:] for number, (_, values) in enumerate(factors(data))}
    table, y = pd.DataFrame(columns), pd.Series(target[-MOST_ROWS:])
    table = table.loc[:, (table.count() > 5) & (table.max() > table.min())]
    if table.empty or y.nunique() < 2:
        return pd.DataFrame()
    information = [
        mutual_info_regression(known.to_frame(), y[known.index], random_state=0)[0]
        for known in (table[name].dropna() for name in table)
    ]
    found = {"r": table.corrwith(y), "information": information, "grade": grey_grades(table, y)}
    return pd.DataFrame(found)


def grey_grades(table: pd.DataFrame, y: pd.Series) -> pd.Series:
    """Deng's grey relational grade of each column, with all scaled to 0..1."""
    scaled = (table - table.min()) / (table.max() - table.min())
    gaps = scaled.sub((y - y.min()) / np.ptp(y), axis=0).abs()
    least, most = gaps.min(axis=None), gaps.max(axis=None) or 1
    return ((least + RHO * most) / (gaps + RHO * most)).mean()
