"""Differencing, one-hot encoding, filling, straightening and scaling, fitted on training rows."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import skew
from mhbench.data.dataset import Dataset, Schema
from mhbench.errors import UserError

NONE = -1
DICKEY_FULLER_5_PERCENT = -2.86


@dataclass(frozen=True, eq=False)
class Preparation:
    """The way from a dataset's columns to a model's features, and from its outputs back."""

    features: Ints
    """Per feature: its column, the column subtracted from it, and the level that it marks."""
    fill: Floats
    x_low: Floats
    x_high: Floats
    x_offset: Floats
    x_factor: Floats
    anchors: Ints
    """Per target, the column of its latest value if its change is modelled."""
    y_offset: Floats
    y_span: Floats
    classes: int
    margin: float = np.inf
    """How far beyond its training range a feature may go, as a share of that range."""
    bend: Floats = field(default_factory=lambda: np.zeros(0))
    """Per feature, as `skew.bends` gives it; empty if nothing was to be straightened."""

    @classmethod
    def fit(
        cls, train: Dataset, scaling: str = "unit", changes: str = "auto", straighten: bool = False
    ) -> Self:
        changing = trending(train, changes)
        features = _features(train, changing)
        x = _encode(train.x, features)
        fill = _typical(x, is_level=features[:, 2] != NONE)
        x = np.where(np.isnan(x), fill, x)
        ranges = x.min(axis=0), x.max(axis=0)
        bend = _bends(x, features, *ranges) if straighten else np.zeros(0)
        x_offset, x_span = _scale(skew.straightened(x, *ranges, bend), scaling)
        # A feature that is constant in training has taught the model nothing, so it is muted.
        x_factor = np.divide(1, x_span, out=np.zeros_like(x_span), where=x_span > 0)
        schema = train.schema
        anchors = np.array([latest(schema, t) if t in changing else NONE for t in schema.targets])
        y_offset, y_span = _scale(train.y - _columns(train.x, anchors), scaling)
        y_span[y_span == 0] = 1
        of_inputs, classes = (features, fill, *ranges, x_offset, x_factor), len(schema.classes)
        return cls(*of_inputs, anchors, y_offset, y_span, classes, bend=bend)

    def inputs(self, x: Floats) -> Floats:
        """A model's features for these rows."""
        encoded = _encode(x, self.features)
        # This works in place, since SHAP passes very many rows.
        np.copyto(encoded, self.fill, where=np.isnan(encoded))
        encoded.clip(*self.limits, out=encoded)
        straight = skew.straightened(encoded, self.x_low, self.x_high, self.bend)
        straight -= self.x_offset
        straight *= self.x_factor
        return straight

    def input_places(self, schema: Schema) -> Ints:
        """For each feature, where its input is among `Schema.inputs`."""
        return schema.input_places[self.features[:, 0]]

    def straightened(self, schema: Schema) -> Bools:
        """Which of `Schema.inputs` are straightened."""
        bent = self.input_places(schema)[np.flatnonzero(self.bend)]
        return np.bincount(bent, minlength=len(schema.inputs)) > 0

    def names(self, schema: Schema) -> list[str]:
        """Each feature's, such as `age`, `sex = F` or `Δlevel(t−1)`."""
        return [
            ("Δ" if subtracted != NONE else "")
            + schema.columns[column].label
            + ("" if level == NONE else f" = {schema.columns[column].levels[level]}")
            for column, subtracted, level in self.features.tolist()
        ]

    @property
    def limits(self) -> tuple[Floats, Floats]:
        reach = self.margin * (self.x_high - self.x_low) if self.margin < np.inf else np.inf
        return self.x_low - reach, self.x_high + reach

    def outputs(self, x: Floats, y: Floats) -> Floats:
        """What a model should output for these rows: scaled targets, or ±1 per class."""
        if self.classes:
            return np.where(y == np.arange(self.classes), 1.0, -1.0)
        return (y - _columns(x, self.anchors) - self.y_offset) / self.y_span

    def shaped(self, outputs: Floats, rows: int) -> Floats:
        """A model's outputs as columns. scikit-learn's flat ones would broadcast into nonsense."""
        wanted = rows, self.classes or len(self.y_span)
        outputs = np.asarray(outputs)
        if outputs.shape != wanted and (*outputs.shape, 1) != wanted:
            raise UserError.of("modelling.wrong_shape", shape=outputs.shape, wanted=wanted)
        return outputs.reshape(wanted)

    def targets(self, x: Floats, outputs: Floats) -> Floats:
        """The inverse of `outputs`: values in their own units, or the index of a class."""
        if self.classes:
            return outputs.argmax(axis=1, keepdims=True).astype(float)
        return outputs * self.y_span + self.y_offset + _columns(x, self.anchors)

    def outside(self, x: Floats) -> Bools:
        """Which cells of `x` lie outside what training saw, an unseen level included."""
        encoded = _encode(x, self.features)
        column, _, level = self.features.T
        unseen = (level != NONE) & np.isnan(encoded) & ~np.isnan(x[:, column])
        rows, features = np.nonzero((encoded < self.x_low) | (encoded > self.x_high) | unseen)
        cells = np.zeros(x.shape, dtype=bool)
        cells[rows, column[features]] = True
        return cells


def latest(schema: Schema, name: str) -> int:
    """The column that holds a series' value at the forecast's origin."""
    return next(i for i, c in enumerate(schema.columns) if c.name == name and c.lag == 0)


def _features(train: Dataset, changing: set[str]) -> Ints:
    """With one lag there is no change to take: a driver keeps its level, and a target drops out."""
    schema, features = train.schema, []
    for index, column in enumerate(schema.columns):
        if column.levels:
            seen = np.unique(train.x[:, index])
            features += [(index, NONE, int(k)) for k in seen if 0 <= k < len(column.levels)]
        elif column.name not in changing or (
            schema.lags == 1 and column.name not in (*schema.targets, *schema.known)
        ):
            features.append((index, NONE, NONE))
        elif index and schema.columns[index - 1].name == column.name:
            features.append((index - 1, index, NONE))
    return np.array(features or [(0, 0, NONE)])


def _encode(x: Floats, features: Ints) -> Floats:
    column, subtracted, level = features.T
    encoded, is_change = x[:, column].astype(float, copy=False), subtracted != NONE
    encoded[:, is_change] -= x[:, subtracted[is_change]]
    for text in np.unique(column[level != NONE]):
        marks = x[:, [text]] == level[column == text]
        encoded[:, column == text] = np.where(marks.any(axis=1, keepdims=True), marks, np.nan)
    return encoded


def _columns(x: Floats, index: Ints) -> Floats:
    return np.where(index == NONE, 0.0, x[:, index])


def _bends(x: Floats, features: Ints, low: Floats, high: Floats) -> Floats:
    """Only numbers that take more than two values can be straightened."""
    can_bend = (features[:, 2] == NONE) & ((x > low) & (x < high)).any(axis=0)
    found = np.zeros(len(features))
    found[can_bend] = skew.bends(x[:, can_bend])
    return found


def _typical(x: Floats, is_level: Bools) -> Floats:
    """What stands in for a missing value: the median, or for a level its frequency."""
    known, columns = (~np.isnan(x)).sum(axis=0), np.arange(x.shape[1])
    ordered = np.sort(x, axis=0)  # NaN goes last. `nanmedian` would loop over the columns.
    typical = (ordered[(known - 1) // 2, columns] + ordered[known // 2, columns]) / 2
    typical[is_level] = np.nansum(x[:, is_level], axis=0) / np.maximum(known[is_level], 1)
    return np.where(known > 0, typical, 0.0)


def _scale(values: Floats, scaling: str) -> tuple[Floats, Floats]:
    """Each column's offset and span; the span of a constant column is 0."""
    low, span = values.min(axis=0), np.ptp(values, axis=0)
    # Differences of a steady series vary by rounding alone, which must not be blown up to 0..1.
    varies = span > 1e-12 * np.abs(low)
    if scaling == "standard":
        return values.mean(axis=0), values.std(axis=0) * varies
    if scaling == "symmetric":
        return low + span / 2, span / 2 * varies
    return low, span * varies


def trending(train: Dataset, changes: str) -> set[str]:
    """The names of the series whose levels a model should not be trusted to extrapolate."""
    if changes == "no":
        return set()
    names = set()
    for column, values in zip(train.schema.columns, train.x.T, strict=True):
        if column.lag == 0 and not (column.levels or column.role):
            if train.schema.every_step and train.history:  # Many rows share one origin.
                values = train.history.values[:, train.schema.inputs.index(column.name)]
            known = values[~np.isnan(values)]
            is_target = column.name in train.schema.targets
            if (is_target and (changes == "yes" or _wanders(known))) or leaves_range(known):
                names.add(column.name)
    return names


def leaves_range(series: Floats) -> bool:
    """Whether a quarter of the last third lies outside the range of what came before."""
    if len(series) < 6:
        return False
    early, late = np.split(series, [2 * len(series) // 3])
    return bool(np.mean((late < early.min()) | (late > early.max())) > 0.25)


def _wanders(series: Floats) -> bool:
    """Whether the Dickey–Fuller test fails to show a pull back towards a mean."""
    if len(series) < 6 or not np.ptp(series[:-1]):
        return False
    level, change = series[:-1] - series[:-1].mean(), np.diff(series)
    pull = level @ change / (level @ level)
    noise = np.std(change - pull * level, ddof=2)
    return bool(pull * np.linalg.norm(level) >= DICKEY_FULLER_5_PERCENT * noise)
