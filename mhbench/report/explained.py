"""The explanation of one method in the typical run, as tables, figures and exports show it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset
from mhbench.models.explanation import BACKGROUND, Explanation, cancels
from mhbench.report.outcome import Outcome
from mhbench.report.typical import TypicalRun
from mhbench.report.wording import Wording
from mhbench.study.record import TEST, TRAIN


def attempt(outcome: Outcome) -> tuple[int, Explanation | str | None]:
    """The run, and its explanation or why there is none. None where none is wanted."""
    explain, runs = outcome.results.explain, outcome.matrix[outcome.explained].dropna().index
    if not explain or outcome.column is None or outcome.problem.is_later_horizon:
        return 0, None
    run = typical if (typical := TypicalRun.of(outcome).number) in runs else int(runs[0])
    return run, explain(outcome.problem.name, outcome.explained, run)


@dataclass(frozen=True, eq=False)
class Explained:
    outcome: Outcome
    data: Dataset
    run: int
    whole: Explanation
    output: int
    """The target, or for classes the rarest."""

    @classmethod
    def of(cls, outcome: Outcome) -> Self | None:
        (run, found), data = attempt(outcome), outcome.problem.data
        if not (isinstance(found, Explanation) and data):
            return None
        rarest = np.bincount(data.y[:, 0].astype(int)).argmin() if data.schema.classes else None
        return cls(
            outcome, data, run, found, int(outcome.column or 0 if rarest is None else rarest)
        )

    @property
    def label(self) -> str:
        return self.outcome.labels[self.outcome.explained]

    @property
    def values(self) -> Floats:
        return self.whole.values[:, :, self.output]

    @property
    def sizes(self) -> pd.Series:
        """The mean absolute value by the input's place, the largest first."""
        return pd.Series(np.abs(self.values).mean(axis=0)).sort_values(
            ascending=False, kind="stable"
        )

    def column(self, place: int) -> Column:
        """An input's only column, or in a series its newest."""
        name = self.data.schema.inputs[place]
        return next(column for column in self.data.schema.columns if column.name == name)

    def value_label(self, place: int) -> str:
        return "Δ" * bool(self.whole.is_change[place]) + self.column(place).label

    def what(self, words: Wording) -> str:
        """What the values are contributions to."""
        schema, tables = self.data.schema, words.tables
        if schema.classes:
            return tables("probability_of", name=schema.classes[self.output])
        name, is_change = schema.targets[self.output], np.ptp(self.whole.base[:, self.output]) > 0
        return tables("change_of" if is_change else "prediction_of", name=name)

    def scope(self, words: Wording) -> str:
        """Which rows it rests on."""
        record = self.outcome.results.record(
            self.outcome.problem.name, self.outcome.explained, self.run
        )
        tested, trained = (int(np.sum(record["sides"] == side)) for side in (TEST, TRAIN))
        shown, tables = len(self.whole.rows), words.tables
        counts = {"shown": shown, "count": tested, "background": min(BACKGROUND, trained)}
        said = tables("shap_sample" if shown < tested else "shap_all", run=self.run, **counts)
        lags = tables("shap_lags") if self.data.schema.lags else ""
        return words.join([said, lags, self.caveat(words)])

    def caveat(self, words: Wording) -> str:
        """On inputs that determine each other, if they matter."""
        inputs = self.data.schema.inputs
        tied = [name for name, is_tied in zip(inputs, self.whole.tied, strict=True) if is_tied]
        said = [words.tables("shap_tied", names=tied) if tied else ""]
        return words.join([*said, words.tables("shap_cancels") if cancels(self.values) else ""])

    def frame(self, output: int) -> pd.DataFrame:
        values, base = self.whole.values[:, :, output], self.whole.base[:, output]
        columns = [self.data.rows[self.whole.rows], *values.T, base, base + values.sum(axis=1)]
        names = ["row", *self.data.schema.inputs, "base", "prediction"]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis="columns")
