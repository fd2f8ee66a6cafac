"""The explanation of one method in the typical run, as tables, figures and exports show it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset
from mhbench.models.fitted.explanation import Explanation
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.study.results import Attempt


def attempt(outcome: DatasetOutcome) -> tuple[int, Attempt]:
    """The run that is explained, and what came of that."""
    explain, runs = outcome.results.explain, outcome.matrix[outcome.explained].dropna().index
    if not explain or outcome.column is None or outcome.problem.is_later_horizon:
        return 0, None
    run = TypicalRun.of(outcome).number_for(outcome.explained)
    # Where the store had no room for that run's model, another that it holds is surer.
    key = outcome.problem.name, outcome.explained
    run = next((each for each in (run, *map(int, runs)) if outcome.results.model(*key, each)), run)
    return run, explain(*key, run)


@dataclass(frozen=True, eq=False)
class Explained:
    outcome: DatasetOutcome
    data: Dataset
    run: int
    whole: Explanation
    output: int
    """The target, or for classes the rarest."""

    @classmethod
    def of(cls, outcome: DatasetOutcome) -> Self | None:
        (run, found), data = attempt(outcome), outcome.data
        if not isinstance(found, Explanation):
            return None
        output = outcome.column or 0
        if data.schema.classes:
            output = int(np.bincount(data.y[:, 0].astype(int)).argmin())
        return cls(outcome, data, run, found, output)

    @property
    def slug(self) -> str:
        return self.outcome.slug

    @property
    def label(self) -> str:
        return self.outcome.labels[self.outcome.explained]

    @property
    def values(self) -> Floats:
        return self.whole.values[:, :, self.output]

    @property
    def sizes(self) -> pd.Series:
        """The mean absolute value by the input's place, the largest first."""
        sizes = np.abs(self.whole.values).sum(axis=2) if self.is_of_all else np.abs(self.values)
        return pd.Series(sizes.mean(axis=0)).sort_values(ascending=False, kind="stable")

    @property
    def sizes_by_output(self) -> Floats:
        """The mean absolute values, as (inputs, targets or classes)."""
        return np.abs(self.whole.values).mean(axis=0)

    @property
    def is_of_all(self) -> bool:
        """Whether its `sizes` are summed over the classes, since no one class stands for all."""
        return len(self.data.schema.classes) > 2

    def trend(self, place: int, output: int) -> float:
        """Spearman's correlation of a number with its SHAP values; NaN for a text."""
        if self.column(place).levels:
            return np.nan
        pair = pd.DataFrame([self.whole.inputs[:, place], self.whole.values[:, place, output]])
        return float(pair.T.corr("spearman").iloc[0, 1])

    def column(self, place: int) -> Column:
        """An input's only column, or in a series its newest."""
        name = self.data.schema.inputs[place]
        return next(column for column in self.data.schema.columns if column.name == name)

    def value_label(self, place: int) -> str:
        label = self.column(place).label
        return f"Δ{label}" if self.whole.is_change[place] else label

    def frame(self, output: int) -> pd.DataFrame:
        values, base = self.whole.values[:, :, output], self.whole.base[:, output]
        columns = [self.data.rows[self.whole.rows], *values.T, base, base + values.sum(axis=1)]
        names = ["row", *self.data.schema.inputs, "base", "prediction"]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")
