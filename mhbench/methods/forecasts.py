"""A forecast's own scores: against persistence, as changes, and component by component."""

from typing import Any

import numpy as np

from mhbench import metrics
from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import latest, trending
from mhbench.models.decomposition import summed
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.forecasting import onward


def scores(
    data: Dataset, predicted: Floats, sides: dict[str, Ints], suffixes: list[str]
) -> dict[str, float]:
    """MASE and skill; and for a series that climbs or wanders, the R² of its changes."""
    schema, train, found = data.schema, data.take(sides["train"]), {}
    assert train.history
    steps, cumulative = np.abs(train.history.changes), trending(train, "auto")
    for i, (name, suffix) in enumerate(zip(schema.targets, suffixes, strict=True)):
        usual_step = np.nanmean(steps[:, schema.inputs.index(name)])
        for side, rows in sides.items():
            y, said, now = data.y[rows, i], predicted[rows, i], data.x[rows, latest(schema, name)]
            found[f"{side}_mase{suffix}"] = metrics.mae(y, said) / (float(usual_step) or np.nan)
            found[f"{side}_skill{suffix}"] = metrics.skill(y, said, now)
            if name in cumulative:
                found[f"{side}_r2_change{suffix}"] = metrics.r2(y - now, said - now)
    return found


def past_the_end(model: Pipeline, data: Dataset, train: Ints) -> dict[str, Floats]:
    """A record's arrays for the steps after the file's end, where a study forecasts every step."""
    trained = data.take(train).history
    if not (data.history and data.coming and trained and trained.clock is not None):
        return {}
    levels = model.intervals.levels if model.intervals else ()
    answer = onward.forecast(model, data.history, data.coming, levels, trained.clock[-1]).answer
    return {"future": answer.predicted, "future_bounds": answer.bounds}


def components(model: Pipeline, data: Dataset, test: Ints) -> dict[str, Any]:
    """A record's arrays on a decomposed series; nothing for any other."""
    predictor, schema = model.fit.predictor, data.schema
    if not isinstance(predictor, summed.Summed) or not data.past:
        return {}
    parts = list(summed.datasets(predictor.decomposition, data))
    said = predictor.forecasts(schema, data.x[test], data.past.take(test))
    now = [latest(schema, name) for name in schema.targets]
    found = [
        [
            (metrics.rmse(y, p), metrics.mae(y, p), metrics.r2(y, p), metrics.skill(y, p, before))
            for y, p, before in zip(part.y[test].T, own.T, part.x[test][:, now].T, strict=True)
        ]
        for part, own in zip(parts, said, strict=True)
    ]
    return {
        "component_names": np.array(predictor.decomposition.components),
        "components": np.array([part.y for part in parts], np.float32),
        "component_forecasts": said.astype(np.float32),
        "component_scores": np.array(found),
    }
