"""A kept model's own history, put before a file that continues it."""

from dataclasses import replace

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Schema
from mhbench.data.history import History
from mhbench.data.notes import Notes
from mhbench.data.records import Records
from mhbench.data.series.windows import Series, moment

KEPT = 10_000
"""A model keeps the latest so many rows of its series, and a forecast reads no more."""
AGREEMENT = 0.25
"""Shared rows may differ by this share of the series' usual step, as when rounded or revised."""
FEWEST_SHARED = 3
"""Without a time column, it takes so many equal rows to tell where a file belongs."""


def continued(kept: History, file: Records, schema: Schema, notes: Notes) -> tuple[Series, float]:
    """The file's series after the kept rows that precede it, and the time of the last of those.

    Another series is left as it is, and all of it is new.
    """
    if len(file.with_targets()):
        Series.of(file, schema, notes)  # Only the file's own oddities are noted.
    whole, last_trained = _joined(kept, file, schema, notes)
    series = Series.of(whole, schema, Notes())
    series.history.computed.update(kept.computed)
    first = int(np.sum(series.records.rows == 0))
    if 0 < first < len(series.steps) and (count := np.diff(series.steps)[first - 1] - 1):
        ends = {"last": moment(series.records, first - 1), "first": moment(series.records, first)}
        notes.add("notes.gap_before_file", warning=True, count=int(count), **ends)
    return series, last_trained


def _joined(kept: History, file: Records, schema: Schema, notes: Notes) -> tuple[Records, float]:
    """The kept rows have the number 0. Times alone can place a plan, which has no targets."""
    own = file.with_targets().in_order()
    placed = file.in_order() if schema.time and not len(own) else own
    if kept.clock is None or not len(placed) or own.dated != (kept.times is not None):
        return file, -np.inf
    y = kept.values[:, schema.target_places]
    clock = kept.clock if schema.time else kept.clock - _shift(kept.clock, y, own)
    _, ours, theirs = np.intersect1d(clock, own.clock, return_indices=True)
    if np.isnan(clock[0]) or (len(ours) and not _agree(y[ours], own.y[theirs], y, AGREEMENT)):
        if schema.is_framed and len(own) < len(clock):
            notes.add("notes.other_series", warning=True)
        return file, -np.inf
    count = int(np.searchsorted(clock, placed.clock[0]))
    if count:
        notes.add("notes.joined", count=count)
    offsets = np.full(len(clock), np.nan)
    if kept.times is not None and not np.isnan(placed.offsets[0]):
        offsets = np.round(kept.times.astype("datetime64[ms]").astype(float) / 1000 - clock)
    earlier = Records(kept.values, y, np.zeros(len(y), int), clock, own.dated, offsets)
    return earlier.take(np.arange(count)).then(replace(file.in_order(), groups=None)), clock[-1]


def _agree(ours: Floats, theirs: Floats, series: Floats, share: float) -> bool:
    usual = np.abs(np.diff(series, axis=0)).mean(axis=0)
    return bool((np.abs(ours - theirs).mean(axis=0) <= share * usual).all())


def _shift(clock: Floats, y: Floats, own: Records) -> float:
    """By how much the kept rows' positions exceed the file's, judged by their values; else NaN."""
    # Either may begin first, since a long series is kept only in part.
    for later, earlier, sign in ((own.y, y, 1), (y, own.y, -1)):
        for start in np.flatnonzero(np.isclose(earlier, later[0], 1e-4).all(axis=1)).tolist():
            count = min(len(later), len(earlier) - start)
            shared = earlier[start : start + count]
            is_telling = count >= FEWEST_SHARED and np.ptp(shared, axis=0).any()
            if is_telling and _agree(shared, later[:count], y, 0.01):
                return clock[start] - own.clock[0] if sign > 0 else clock[0] - own.clock[start]
    return np.nan
