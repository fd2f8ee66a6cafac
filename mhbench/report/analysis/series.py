"""What the tables and figures of a forecast share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import latest, trending
from mhbench.data.series import pairs
from mhbench.study.results import MethodInfo

if TYPE_CHECKING:
    from mhbench.report.analysis.datasets import DatasetOutcome


def training(outcome: DatasetOutcome) -> Dataset | None:
    """The rows of a series that no run tests. None at its later horizons, which repeat them."""
    if not outcome.data.history or outcome.problem.is_later_horizon:
        return None
    return pairs.from_all_origins(outcome.splitter.trainings(outcome.data)[0])


def modelled(outcome: DatasetOutcome, train: Dataset, column: int) -> tuple[Floats, bool]:
    """What a model has to predict of one target, and whether that is its change."""
    name = train.schema.targets[column]
    if name in trending(train, changes(outcome)):
        return train.y[:, column] - train.x[:, latest(train.schema, name)], True
    return train.y[:, column], False


def changes(outcome: DatasetOutcome) -> str:
    """The setting, as the first method that learns has it."""
    own = (method.options.get("changes") for method in outcome.methods if not method.naive)
    return next(filter(None, own), "auto")


def horizons(outcome: DatasetOutcome) -> dict[int, pd.DataFrame]:
    """The runs at each horizon of a series that has several; given only for the first."""
    return {
        problem.data.schema.horizon: outcome.results.scores(problem.name, outcome.target)
        for problem in outcome.results.datasets
        if problem.first_horizon == outcome.problem.name
    }


def decomposed(outcome: DatasetOutcome) -> Iterator[MethodInfo]:
    return (m for m in outcome.methods if m.decomposition and outcome.column is not None)
