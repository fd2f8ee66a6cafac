"""What one run leaves behind."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.arrays import Floats, Ints

UNUSED, TRAIN, TEST = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Record:
    """One finished run: its row of runs.csv, and any arrays by name.

    A search leaves `best_x`, `objective_seconds`, and `curve`: the evaluation count and the fitness
    of each improvement, as two rows. A run on data leaves `sides`, which is TRAIN, TEST or UNUSED
    for each row; `predicted`, shaped like the dataset's `y`; and the `importance` of each input.
    Classes have `probabilities`, and +select marks the inputs that it `selected`. Intervals leave
    their `residuals` and `half_widths`. A decomposed
    series has the arrays of `methods.forecasts.components`.
    """

    scores: dict[str, Any]
    arrays: Mapping[str, Any]

    def __getitem__(self, name: str) -> Any:
        return self.arrays[name]

    @property
    def tuning(self) -> dict[str, Any]:
        """As in `Fit.tuning`; empty for a run without a search, or from before it was kept."""
        return json.loads(self["tuning"].item()) if "tuning" in self.arrays else {}

    def curve_at(self, evaluations: Ints) -> Floats:
        """The best fitness after each of these counts of evaluations."""
        counts, fitness = self["curve"]
        return fitness[np.searchsorted(counts, evaluations, side="right") - 1]
