"""The landslide papers' split: a moving average over one period, and the periodic rest."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.series.seasons import period_of
from mhbench.data.splitters import Splitter
from mhbench.models.baselines.naive import require_period
from mhbench.models.decomposition.base import Decomposition
from mhbench.words import in_both


@dataclass(frozen=True)
class Trend(Decomposition):
    """A trailing moving average over one period, and the periodic rest."""

    name = "trend"
    label = "Trend"

    period: int | None = None

    @property
    def components(self) -> list[str]:
        return ["trend", "periodic"]

    @property
    def length(self) -> int:
        return self.period or 1

    @property
    def chosen(self) -> dict[str, Any]:
        return {"period": self.period}

    def settled(self, train: Dataset) -> Self:
        assert train.history
        return replace(self, period=period_of(train.history, train.schema) or 1)

    def split(self, window: Floats) -> Floats:
        mean = window.cumsum() / np.arange(1, len(window) + 1)
        return np.array([mean, window - mean])

    def describe(self) -> dict[str, str]:
        return in_both("models.trend")

    def check(self, data: Dataset, splitter: Splitter) -> None:
        super().check(data, splitter)
        require_period("trend-", data, splitter)
