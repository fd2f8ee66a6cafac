"""SHAP values (Lundberg and Lee 2017) and partial dependence, of any trained method.

The players are the inputs of the user's file, each with all its levels or lags. The estimator
sees only row numbers: which row each input's values are to be taken from.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import NONE
from mhbench.data.series import pairs
from mhbench.data.series.windows import TOTAL
from mhbench.models.base import Forecaster
from mhbench.models.fitted import shapley
from mhbench.models.fitted.exchanging import continuing, origins_for, read_as_changes
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.seeds import stream

CELLS, FEWEST_BEHIND, MOST_BEHIND = 10**8, 4, 20
"""Between those limits, the background has as many rows as make so many cells to predict from."""
PREDICTIONS, FEWEST_ROWS, MOST_ROWS = 500_000, 20, 200
"""Between those limits, as many test rows are explained as take so many predictions."""
MOST_INPUTS, LEADING, GRID = 1000, 4, 20
BLOCK = 100_000
"""So many cells are predicted from at a time, and stay in the cache."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """An output is a target in its own units, or a class's probability."""

    rows: Ints
    """Those of the dataset that are explained."""
    values: Floats
    """(rows, inputs, outputs). With `base` they add up to the prediction."""
    base: Floats
    """(rows, outputs): the background's mean, plus the latest value where a change is modelled."""
    inputs: Floats
    """(rows, inputs): each one's value; in a series its newest, or its newest change."""
    is_change: Bools
    """For each input, whether `inputs` holds a change."""
    grids: Floats
    """(inputs, GRID): values for the leading inputs, and otherwise NaN."""
    dependence: Floats
    """(inputs, GRID, outputs): the mean output at those values, less any latest value."""
    tied: Bools
    """The inputs that were left out only all together, and share their value equally."""
    is_of_change: Bools
    """For each target, whether its change from the latest value is what is explained."""

    @classmethod
    def of(cls, model: Pipeline, data: Dataset, train: Ints, test: Ints, seed: int) -> Self:
        rng, count = stream(seed, "explanation"), len(data.schema.inputs)
        # A base forecast reads the targets and the known drivers, whatever was selected.
        reads_past, selected = isinstance(model.fit.predictor, Forecaster), model.fit.selected
        read = np.ones(count, bool) if selected is None or reads_past else selected
        each = MOST_BEHIND * shapley.coalitions(int(read.sum()))
        rows = np.sort(
            rng.permutation(test)[: np.clip(PREDICTIONS // each, FEWEST_ROWS, MOST_ROWS)]
        )
        mixed, behind = _with_background(data, rows, rng.permutation(train))
        mixer = _Mixer(model, mixed)
        # Several targets have one past between them.
        has_one_past = reads_past and len(data.schema.targets) > 1
        tied = np.isin(data.schema.inputs, data.schema.targets) & has_one_past
        values = _shap(mixer, behind, tied, read, rng)
        if cancels(values):
            found = _dependent(data.x[train], mixer.player) & values.any(axis=(0, 2)) | tied
            if max(1, tied.sum()) < found.sum() < read.sum():
                tied = found
                values = _shap(mixer, behind, tied, read, rng)
        outputs = mixer.outputs(np.arange(len(mixed))[:, None].repeat(count, axis=1))
        base = outputs[behind].mean(axis=1) + mixer.anchors(data.x[rows])
        inputs, is_change = mixer.shown(data.x[rows])
        grids = np.full((count, GRID), np.nan)
        dependence = np.full((count, GRID, values.shape[2]), np.nan)
        can_vary = mixer.can_set & read & ~is_change & ~tied
        sizes = np.where(can_vary, np.abs(values).mean(axis=0).T, -1)
        for i in np.unique(np.argsort(-sizes, kind="stable")[:, :LEADING]):
            if sizes[:, i].max() >= 0:
                grid = mixer.grid(data.x[train], i)
                grids[i, : len(grid)] = grid
                dependence[i, : len(grid)] = [mixer.mean_with(i, at, len(rows)) for at in grid]
        is_of_change = model.preparation.anchors != NONE
        return cls(rows, values, base, inputs, is_change, grids, dependence, tied, is_of_change)


def _with_background(data: Dataset, rows: Ints, train: Ints) -> tuple[Dataset, Ints]:
    """These rows and then others; and for each of the rows, the places of its background."""
    size = min(background_size(len(data.schema.inputs)), len(train))
    if data.ahead is None:
        behind = np.tile(np.arange(size), (len(rows), 1))
        return data.take(np.r_[rows, train[:size]]), len(rows) + behind
    assert data.history
    steps, own = np.unique(data.ahead[rows], return_inverse=True)
    offered = pd.unique(data.origins[np.r_[train, rows]])
    origins = [data.origins[rows], *(origins_for(data, offered, step, size) for step in steps)]
    ahead = np.r_[data.ahead[rows], steps.repeat(size)]
    mixed = pairs.at(data.history, data.schema, np.concatenate(origins), ahead)
    mixed.x[: len(rows)] = data.x[rows]
    return mixed, len(rows) + size * own[:, None] + np.arange(size)


def background_size(inputs: int) -> int:
    """How many training rows stand in for an input that is left out."""
    cells = FEWEST_ROWS * shapley.coalitions(inputs) * inputs
    return int(np.clip(CELLS // cells, FEWEST_BEHIND, MOST_BEHIND))


def cancels(values: Floats) -> bool:
    """Whether one input's values are far larger than those of all inputs added up."""
    return bool((np.abs(values).mean(axis=0) > 2 * np.abs(values.sum(axis=1)).mean(axis=0)).any())


def _dependent(x: Floats, player: Ints) -> Bools:
    """The inputs of which a linear fit on the others explains more than half."""
    z = np.nan_to_num(x - np.nanmean(x, axis=0))
    z /= np.linalg.norm(z, axis=0) + 1e-300
    inflation = np.linalg.inv(z.T @ z + 1e-9 * np.eye(z.shape[1])).diagonal()
    return np.bincount(player, inflation > 2) == np.bincount(player)


def _shap(
    mixer: "_Mixer", behind: Ints, tied: Bools, read: Bools, rng: np.random.Generator
) -> Floats:
    """The first rows' values against those `behind` each. An input not `read` is no player."""
    players = np.where(tied, -1, np.arange(len(tied)))
    _, own, sizes = np.unique(players[read], return_inverse=True, return_counts=True)
    places = np.zeros(len(read), int)
    places[read] = own

    def outputs(numbers: Ints) -> Floats:
        return mixer.outputs(numbers[:, places])

    found = np.array(
        [shapley.values(outputs, *each, len(sizes), rng) for each in enumerate(behind)]
    )
    return np.where(read[:, None], (found / sizes[:, None])[:, places], 0)


class _Mixer:
    """A model's outputs for rows that are put together from a few rows' inputs."""

    def __init__(self, model: Pipeline, data: Dataset) -> None:
        self.model, self.data, schema = model, data, data.schema
        self.player = schema.input_places
        self.newest = np.unique(self.player, return_index=True)[1]
        reads_past = isinstance(model.fit.predictor, Forecaster)
        self.can_set = ~np.isin(schema.inputs, schema.targets if reads_past else ())

    def outputs(self, numbers: Ints) -> Floats:
        blocks = np.array_split(numbers, 1 + len(numbers) * len(self.player) // BLOCK)
        x, columns = self.data.x, np.arange(len(self.player))
        # A series' past goes with its target, which is its last input.
        return np.concatenate([self._of(x[b[:, self.player], columns], b[:, -1]) for b in blocks])

    def mean_with(self, player: int, value: float, rows: int) -> Floats:
        is_total = [column.role == TOTAL for column in self.data.schema.columns]
        steps = (
            1 if self.data.ahead is None else np.where(is_total, self.data.ahead[:rows, None], 1)
        )
        x = np.where(self.player == player, value * steps, self.data.x[:rows])
        return self._of(x, np.arange(rows)).mean(axis=0)

    def grid(self, x: Floats, player: int) -> Floats:
        """The commonest levels, or values that occur in training, evenly through their order."""
        values = x[:, self.newest[player]]
        values = values[~np.isnan(values)]
        if self.data.schema.columns[self.newest[player]].levels or not len(values):
            levels, counts = np.unique(values, return_counts=True)
            return np.sort(levels[np.argsort(-counts, kind="stable")[:GRID]])
        return np.unique(np.quantile(values, np.linspace(0.02, 0.98, GRID), method="nearest"))

    def shown(self, x: Floats) -> tuple[Floats, Bools]:
        is_change = read_as_changes(self.model)[self.newest]
        before = x[:, np.minimum(self.newest + 1, x.shape[1] - 1)]
        return x[:, self.newest] - np.where(is_change, before, 0), is_change

    def anchors(self, x: Floats) -> Floats:
        anchors = self.model.preparation.anchors
        return np.where(anchors == NONE, 0.0, x[:, anchors])

    def _of(self, x: Floats, origins: Ints) -> Floats:
        if past := self.data.past and self.data.past.take(origins):
            x = continuing(self.model, x, past)
        if self.data.schema.classes:
            return self.model.predict_proba(x, past)
        return self.model.predict(x, past) - self.anchors(x)
