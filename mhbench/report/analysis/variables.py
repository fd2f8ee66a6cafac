"""A dataset's variables as they were read, for describing them."""

from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.analysis.datasets import DatasetOutcome


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats
    """Without the missing ones."""
    levels: tuple[str, ...]

    @property
    def counts(self) -> list[int]:
        """Of each level."""
        counts = np.bincount(self.values.astype(int), minlength=len(self.levels))
        return counts[: len(self.levels)].tolist()


def variables(outcome: DatasetOutcome) -> list[Variable]:
    """The inputs and then the targets; none where another outcome of the same data has them."""
    data = outcome.data
    if outcome.target is not None or outcome.problem.is_later_horizon:
        return []
    schema = data.schema
    levels = {column.name: column.levels for column in schema.columns}
    first = {column.name: data.x[:, i] for i, column in enumerate(schema.columns) if not column.lag}
    columns = first | dict(zip(schema.targets, data.y.T, strict=True))
    if data.history:
        columns = dict(zip(schema.inputs, data.history.values.T, strict=True))
    return [
        Variable(name, values[~np.isnan(values)], levels.get(name, schema.classes))
        for name, values in columns.items()
    ]
