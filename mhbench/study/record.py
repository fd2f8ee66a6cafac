"""What one run leaves behind."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.task import Result

UNUSED, TRAIN, TEST = 0, 1, 2
DETAILED_RUNS = 100
"""So many runs of a method leave their model and its importances. No report shows more."""
WHOLE_CURVE, EARLY = 400, 50
"""A curve with more improvements than the first is thinned, but for so many early ones."""


@dataclass(frozen=True, eq=False)
class Record:
    """One finished run: its row of runs.csv, and any arrays by name.

    A search leaves `best_x`, `objective_seconds`, and `curve`: the evaluation count and the fitness
    of each improvement, as two rows. A run on data leaves `sides`, which is TRAIN, TEST or UNUSED
    for each row; `predicted`, shaped like the dataset's `y`; and, up to `DETAILED_RUNS`, the
    `importance` of each input. Classes have `probabilities`. Inputs may be marked as
    `straightened`, and as `selected` by +select. Intervals leave their `bounds`. A series may have
    the arrays of `components` and `past_the_end` in `methods.forecasts`, and a deep network has its
    `losses`.

    A run on a function has those of `study.behaviour`, and the values of any `constraints` at its
    best point.
    """

    scores: dict[str, Any]
    arrays: Mapping[str, Any]
    model: bytes | None = None
    """Its fitted model as a file, on the way from a worker to the store."""

    @classmethod
    def of(
        cls,
        search: Result | None,
        seconds: float,
        scores: dict[str, Any],
        seed: int,
        arrays: dict[str, Any],
    ) -> Self:
        """With what its search left, if it had one."""
        first = {"evaluations": 0, "fitness": np.nan, "seconds": seconds}
        if search:
            first |= {"evaluations": search.evaluations, "fitness": search.fitness}
            arrays |= {"curve": thinned(search.descent, search.evaluations), "best_x": search.x}
            arrays["objective_seconds"] = search.objective_seconds
        return cls(first | scores | {"seed": seed}, arrays)

    def __getitem__(self, name: str) -> Any:
        return self.arrays[name]

    @property
    def tuning(self) -> dict[str, Any]:
        """As in `Fit.tuning`; empty for a run without a search, or from before it was kept."""
        return json.loads(self["tuning"].item()) if "tuning" in self.arrays else {}

    @property
    def bounds(self) -> Floats | None:
        """The test rows' intervals, as (rows, targets, levels, 2)."""
        if "half_widths" in self.arrays:  # Earlier stores have one width for all rows.
            predicted = self["predicted"][self["sides"] == TEST, :, None, None]
            return predicted + self["half_widths"][:, None, None] * [-1, 1]
        return self.arrays.get("bounds")

    def curve_at(self, evaluations: Ints) -> Floats:
        """The best fitness after each of these counts of evaluations."""
        counts, fitness = self["curve"]
        return fitness[np.searchsorted(counts, evaluations, side="right") - 1]


def sides_of(rows: int, train: Ints, test: Ints) -> Ints:
    sides = np.full(rows, UNUSED, np.int8)
    sides[train], sides[test] = TRAIN, TEST
    return sides


def evenly(evaluations: int) -> Ints:
    """The counts of evaluations at which a curve is drawn on a linear axis."""
    return np.linspace(0, evaluations, 201).round().astype(int)


def geometrically(evaluations: int) -> Ints:
    """The same on a logarithmic axis."""
    return np.geomspace(1, evaluations, 200).round().astype(int)


def thinned(curve: Floats, evaluations: int) -> Floats:
    """A curve of bounded size, which is still exact wherever it is drawn."""
    if curve.shape[1] <= WHOLE_CURVE:
        return curve
    drawn = np.r_[evenly(evaluations)[1:], geometrically(evaluations)]
    return curve[:, np.union1d(range(EARLY), curve[0].searchsorted(drawn, side="right") - 1)]
