"""Write synthetic_slope.csv: an invented reservoir landslide, month by month.

It creeps steadily, and moves in steps a month after heavy rain or a drawdown of the reservoir.
"""

from pathlib import Path

import numpy as np
import pandas as pd

MONTHS = 180

rng = np.random.default_rng(0)
season = np.sin(2 * np.pi * (np.arange(MONTHS) - 3) / 12)
rain = rng.gamma(6, (95 + 80 * season) / 6)
reservoir = 160 - 14 * season + rng.normal(0, 1.5, MONTHS)
drawdown = np.maximum(-np.diff(reservoir, prepend=reservoir[0]), 0)
push = 0.002 * np.maximum(rain - 80, 0) ** 2 + 2.5 * drawdown
speed = 4 + np.r_[0, np.minimum(push, 90)[:-1]]
slope = pd.DataFrame(
    {
        "date": pd.date_range("2008-01-01", periods=MONTHS, freq="MS"),
        "rain_mm": rain.round(1),
        "reservoir_m": reservoir.round(1),
        "displacement_mm": (np.cumsum(speed) + rng.normal(0, 1.5, MONTHS)).round(1),
    }
)
slope.to_csv(Path(__file__).with_suffix(".csv"), index=False, lineterminator="\n")
