"""AutoETS and Chronos-Bolt on the same forecasts: python experiments/forecasts/peers.py

It needs an environment of its own, since statsforecast holds pandas below mhbench's floor:

    pip install statsforecast chronos-forecasting
"""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
import series
import torch
from chronos import BaseChronosPipeline
from statsforecast.models import AutoETS


@cache
def pretrained() -> BaseChronosPipeline:
    return BaseChronosPipeline.from_pretrained("amazon/chronos-bolt-base", device_map="cpu")


def chronos(case: series.Case) -> list[np.ndarray]:
    pasts = [torch.tensor(case.values.to_numpy()[:first]) for first in case.origins]
    medians, _ = pretrained().predict_quantiles(pasts, case.steps, quantile_levels=[0.5])
    return list(medians[..., 0].numpy())


def auto_ets(case: series.Case) -> list[np.ndarray]:
    pasts = (case.values.to_numpy()[:first] for first in case.origins)
    model = AutoETS(season_length=case.steps)
    return [model.forecast(past, case.steps)["mean"] for past in pasts]


def errors(cases: dict[str, series.Case], peers: dict[str, Callable]) -> pd.DataFrame:
    found = {
        label: {name: case.mae(peer(case)) for name, case in cases.items()}
        for label, peer in peers.items()
    }
    return pd.DataFrame(found)


if __name__ == "__main__":
    bolt = {"Chronos-Bolt": chronos}
    series.show(errors(series.real(), bolt), errors(series.monthly(), bolt | {"AutoETS": auto_ets}))
