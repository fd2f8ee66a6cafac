"""What the tables and figures of a forecast share."""

from collections.abc import Iterator

import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import latest, trending
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording
from mhbench.study.results import MethodInfo


def training(outcome: Outcome) -> Dataset | None:
    """The rows of a series that no run tests. None at its later horizons, which repeat them."""
    data, splitter = outcome.problem.data, outcome.problem.splitter
    if not (data and data.history and splitter) or outcome.problem.is_later_horizon:
        return None
    return splitter.trainings(data)[0]


def modelled(outcome: Outcome, train: Dataset, column: int) -> tuple[Floats, bool]:
    """What a model has to predict of one target, and whether that is its change."""
    name = train.schema.targets[column]
    is_change = name in trending(train, changes(outcome))
    return train.y[:, column] - is_change * train.x[:, latest(train.schema, name)], is_change


def changes(outcome: Outcome) -> str:
    """The setting, as the first method that learns has it."""
    own = (method.options.get("changes") for method in outcome.methods if not method.naive)
    return next(filter(None, own), "auto")


def horizons(outcome: Outcome) -> dict[int, pd.DataFrame]:
    """The runs at each horizon of a series that has several; given only for the first."""
    return {
        problem.data.schema.horizon: outcome.results.scores(problem.name, outcome.target)
        for problem in outcome.results.problems
        if problem.data and problem.first_horizon == outcome.problem.name
    }


def title(outcome: Outcome) -> str:
    """Without its horizon."""
    data = outcome.problem.data
    return outcome.title.replace(f" (h={data.schema.horizon})", "") if data else outcome.title


def decomposed(outcome: Outcome) -> Iterator[MethodInfo]:
    return (m for m in outcome.methods if m.decomposition and outcome.column is not None)


def component(name: str, words: Wording) -> str:
    kind, _, number = name.partition(" ")
    return words.tables(f"component_{kind}", number=number) if name else ""
