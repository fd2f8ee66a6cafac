"""What a kept model of a series needs to forecast any number of steps, and how well it does so."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset, Schema
from mhbench.data.history import History
from mhbench.data.series import pairs, seasons
from mhbench.data.series.joining import KEPT
from mhbench.data.splitters import Splitter
from mhbench.methods.method import Method
from mhbench.models import MODELS
from mhbench.models.decomposition.summed import Summed
from mhbench.models.fitted.pipeline import Pipeline

FEWEST_STEPS, MOST_STEPS = 12, 288


def schemas(train: Dataset) -> list[Schema]:
    """Those of `Pipeline.onward`."""
    schema, history = train.schema, train.history
    if not history:
        return []
    period = seasons.periods_of(history, schema)[0]
    usual = max(FEWEST_STEPS, period if period <= MOST_STEPS else 30)
    # A short series must still leave whole forecasts to learn from.
    steps = max(min(usual, (len(history.steps) - period) // 3), schema.horizon, 2)
    if schema.every_step and steps == schema.horizon:
        return []
    drivers = tuple(name for name in schema.inputs if name not in schema.targets)
    knowns = [schema.known] if schema.every_step else dict.fromkeys([schema.known, drivers])
    return [pairs.for_steps(schema, steps, known) for known in knowns]


def kept_history(model: Pipeline, history: History) -> History:
    """Its latest rows, with the components that would take long to compute again."""
    history, computed = history.take(slice(-KEPT, None)), dict[bytes, Floats]()
    for predictor in (part.fit.predictor for part in (model, *model.onward)):
        for place in model.schema.target_places if isinstance(predictor, Summed) else ():
            split = predictor.decomposition
            keys = map(split.key, split.windows(history, history.steps, place))
            computed |= {key: history.computed[key] for key in keys if key in history.computed}
    return replace(history, computed=computed)


def trial(parts: list[Pipeline], train: Dataset, test: Dataset, splitter: Splitter) -> pd.DataFrame:
    """The errors of forecasts from past origins, beside those of the best baseline.

    Each step is forecast by the first of the `parts` that was trained for it. There is a row per
    `target` and `step`, where step 0 stands for all together. Its columns are the `count` of
    forecasts, their `mae` and `rmse`, the `baseline`, and `baseline_mae` and `baseline_rmse`.
    """
    rows = pairs.between(train, test, parts[-1].schema)
    assert rows.history and rows.ahead is not None
    if not len(rows):
        return pd.DataFrame()
    own, trained = parts[-1].said_of(rows).errors, pairs.within(train, rows.schema)
    for part in parts[:-1]:
        if (near := np.isin(rows.ahead, part.schema.steps_ahead)).any():
            same = pairs.at(rows.history, part.schema, rows.origins[near], rows.ahead[near])
            own[near] = part.said_of(same).errors
    baselines = {
        kind.label: Method(name, None, kind()).fit(trained, splitter, 0).said_of(rows).errors
        for name, kind in MODELS.items()
        if kind.naive and kind().joins(trained)
    }
    tables, steps = [], np.r_[rows.ahead, np.zeros_like(rows.ahead)]
    for i, name in enumerate(rows.schema.targets):
        _, best = min((np.mean(errors[:, i] ** 2), label) for label, errors in baselines.items())
        errors = pd.concat([pd.DataFrame({"": own[:, i], "baseline_": baselines[best][:, i]})] * 2)
        sizes, squares = errors.abs().groupby(steps), (errors**2).groupby(steps)
        scores = sizes.mean().add_suffix("mae").join((squares.mean() ** 0.5).add_suffix("rmse"))
        tables.append(scores.assign(target=name, count=sizes.size(), baseline=best))
    return pd.concat(tables).reset_index(names="step")
