"""What a paper would claim by decomposing a whole series before splitting it.

Both ways use six VMD modes and a residual, four lags, a linear model for each component, and the
last 30% for the test. mhbench has no setting for the first way, so it is built here.
"""

import numpy as np
import pandas as pd

from mhbench import metrics
from mhbench.data import splitters
from mhbench.data.catalogue import catalogue
from mhbench.data.options import DataOptions
from mhbench.data.reading.loading import load
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.parsing import parse
from mhbench.models.decomposition import VMD

SETTINGS = {"modes": 6, "vmd_alpha": 2000}
OPTIONS = DataOptions(lags=4)


def forecast(values: np.ndarray, method: str) -> np.ndarray:
    data = load(pd.DataFrame({"y": values}), OPTIONS)
    done = Evaluation.of(parse(method, SETTINGS), data, splitters.choose(data, OPTIONS), 1, 0)
    return done.predicted[done.test, 0]


def scores(values: np.ndarray) -> dict[str, float]:
    said = {
        "whole series decomposed": sum(
            forecast(c, "linear") for c in VMD(**SETTINGS).split(values)
        ),
        "causal": forecast(values, "vmd-linear"),
        "not decomposed": forecast(values, "linear"),
    }
    return {name: metrics.r2(values[-len(each) :], each) for name, each in said.items()}


if __name__ == "__main__":
    noise = [scores(np.random.default_rng(seed).normal(size=1000)) for seed in range(5)]
    weather = catalogue()["seattle_weather"].frame()
    table = {
        "white noise, mean of 5": pd.DataFrame(noise).mean(),
        "Seattle's daily rain": scores(weather.precipitation.to_numpy()),
        "Seattle's daily high": scores(weather.temp_max.to_numpy()),
    }
    print("Test R²\n", pd.DataFrame(table).T.round(2).to_string())
