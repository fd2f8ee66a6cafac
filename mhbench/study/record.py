"""What one run leaves behind."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mhbench.arrays import Floats, Ints

UNUSED, TRAIN, TEST = 0, 1, 2


def _empty() -> Any:
    return np.empty(0)


@dataclass(frozen=True, eq=False)
class Record:
    """One finished run. An array that does not apply is empty."""

    scores: dict[str, Any]
    """Its row of runs.csv."""
    curve: Floats = field(default_factory=_empty)
    """The evaluation count and the fitness of each improvement, as two rows."""
    best_x: Floats = field(default_factory=_empty)
    sides: Ints = field(default_factory=_empty)
    """TRAIN, TEST or UNUSED for each row of the dataset."""
    predicted: Floats = field(default_factory=_empty)
    """Shaped like the dataset's `y`, in its units."""
    importance: Floats = field(default_factory=_empty)
    """For each of the schema's `inputs`, how much shuffling it worsens the test rows' score."""

    def curve_at(self, evaluations: Ints) -> Floats:
        """The best fitness after each of these counts of evaluations."""
        counts, fitness = self.curve
        return fitness[np.searchsorted(counts, evaluations, side="right") - 1]
