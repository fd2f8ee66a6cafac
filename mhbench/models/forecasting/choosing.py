"""Choosing a framing from training rows. It is the same for every method and every run."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.preparation import Preparation, leaves_range, trending
from mhbench.data.series import pairs, seasons
from mhbench.data.series.windows import TOTAL
from mhbench.data.splitters import OrderedSplit
from mhbench.models.common import choices
from mhbench.models.common.ridge import Validation
from mhbench.models.common.standardized import Standardized
from mhbench.models.forecasting import smoothing
from mhbench.models.forecasting.framing import Frame, Framing
from mhbench.models.forecasting.grid import Grid
from mhbench.models.forecasting.limits import Limits
from mhbench.models.training import Training

MOST_ROWS = 5000
USUAL_LAGS, LONGEST_LAG, MOST_ADDED = 3, 30, 12
"""Of a target, the first are always read. Of the others and the drivers', a few may be added."""
BARE_LAGS = 3, 6, 20
LEAST_GAIN, STANDARD_ERRORS = 0.03, 2.5
STRETCHES = 12
"""With so many independent forecasts to learn from, half of a model's correction is made."""
NODES, RIDGES = 100, np.logspace(-4, 4, 9).tolist()
"""Of the quick model that judges between framings."""


def rows_of(train: Dataset, most: int | None = None) -> Dataset:
    """The forecasts to learn from. Those of the first cycle have no season to go by."""
    assert train.history
    longest = max(seasons.periods_of(train.history, train.schema))
    rows = pairs.of(train.history, train.schema, train.history.steps[0] + longest, most)
    return replace(rows, name=train.name)


def framing_of(train: Dataset, limits: Limits | None, changes: str) -> Framing:
    assert train.history
    history, first = train.history, str(None if train.times is None else train.times[0])
    deciding = history.steps, history.values, first, repr(train.schema), changes, len(train)
    return choices.once(partial(_chosen, train, limits, changes), *deciding)


def _chosen(train: Dataset, limits: Limits | None, changes: str) -> Framing:
    assert train.history
    schema, rows = train.schema, rows_of(train, MOST_ROWS)
    periods, climbing = seasons.periods_of(train.history, schema), trending(train, changes)
    lags = {
        name: tuple(column.lag or 0 for column in schema.columns if column.name == name)
        for name in schema.inputs
    }
    if schema.chooses_lags:
        for name, own in lags.items():
            usual = USUAL_LAGS if name in schema.targets or not limits else 1
            lags[name] = tuple(lag for lag in own if lag <= -schema.horizon or 0 <= lag < usual)
    framing = Framing(periods, (), tuple(sorted(climbing)), lags)
    if not limits:
        return framing
    smoothers = (_smoother(rows, i, periods, limits, changes) for i in range(len(schema.targets)))
    framing = replace(framing, smoothers=tuple(smoothers))
    framing = _with_effects(framing, rows, limits)
    if schema.chooses_lags:
        framing = _with_more_lags(framing, rows, limits)
    rivals = [framing, *_by_lags_alone(framing, rows)]
    return _clear_best(_as_noisy(framing, rows, limits), rivals, rows, limits)


def _smoother(
    rows: Dataset, target: int, periods: tuple[int, ...], limits: Limits, changes: str
) -> smoothing.Smoother:
    assert rows.past
    past, places = rows.past, rows.schema.target_places
    grid = Grid.of(past.history, places[target], periods[0])
    least, most = (each[:, target] for each in limits.ranges(past, places))
    # The errors of far steps are more a matter of luck, and early origins have little to go by.
    origins = grid.at(past.origins)
    weights = past.ahead**-0.5 * (origins - origins[0] + 1)

    def error(series: smoothing.Smoothing, smoother: smoothing.Smoother) -> float:
        forecast = series.forecast(smoother, origins, past.ahead).clip(least, most)
        return float(np.abs(forecast - rows.y[:, target]) @ weights)

    climbs = changes == "yes" or (changes == "auto" and leaves_range(grid.values))
    is_total = bool(climbs and np.isfinite(limits.setbacks[target]))
    start = smoothing.Smoother(reach=np.inf if climbs else rows.schema.horizon, is_total=is_total)
    return smoothing.chosen(grid.values, periods, start, error)


def _frame(framing: Framing, rows: Dataset, limits: Limits) -> Frame:
    assert rows.past
    return framing.frame(rows.schema, rows.x, rows.past, limits)


def _stretches(rows: Dataset) -> float:
    """About how many of these forecasts do not overlap."""
    return float(np.ptp(rows.origins) + 1) / rows.schema.horizon


def _with_effects(framing: Framing, rows: Dataset, limits: Limits) -> Framing:
    """The known drivers' effects by least squares, unless they make the base forecast worse.

    A driver that follows the season is seldom unexpected, so no model of the base forecast's
    errors could learn what a plan that breaks with the season would do. The series itself shows it.
    """
    assert rows.past
    schema, history = rows.schema, rows.past.history
    if not (surprises := list(framing.surprises(schema, rows.x, rows.past))):
        return framing
    effects = np.zeros((len(surprises), len(schema.targets)))
    for target in framing.leading_targets(schema):
        climbs = target in framing.climbing
        own = np.flatnonzero([its == target for _, its in surprises])
        alike = np.flatnonzero([(name in framing.climbing) == climbs for name in schema.targets])
        is_level = [not climbs or framing.adds_up(name, target, schema) for name in schema.inputs]
        drivers = [schema.inputs.index(surprises[place][0]) for place in own]
        x = np.where(is_level, history.values, history.changes)[:, drivers]
        y = (history.changes if climbs else history.values)[:, schema.target_places][:, alike]
        if (is_whole := ~np.isnan(np.c_[x, y]).any(axis=1)).sum() < 5 * len(own):
            return framing
        scores, y = Standardized.of(x[is_whole]), y[is_whole]
        slopes = np.linalg.lstsq(scores.values, y - y.mean(axis=0), 1e-3)[0]
        effects[np.ix_(own, alike)] = slopes / scores.spread[:, None]
    other = replace(framing, effects=tuple(map(tuple, effects.tolist())))
    before, after = (
        np.abs(rows.y - _frame(f, rows, limits).base).mean(0) for f in (framing, other)
    )
    return other if (after <= 1.02 * before).all() else framing


def _with_more_lags(framing: Framing, rows: Dataset, limits: Limits) -> Framing:
    """Forward selection: add the lag that a linear fit gains most by, while that is clear."""
    schema, count = rows.schema, min(_stretches(rows), len(rows))
    offered = [(c.name, c.lag or 0) for c in schema.columns if not (c.levels or c.role == TOTAL)]
    longest = int(min(LONGEST_LAG, count / 3))
    offered += [(name, lag) for name in schema.targets for lag in range(longest)]
    offered = [(name, lag) for name, lag in dict.fromkeys(offered) if lag not in framing.lags[name]]
    frame = _frame(framing, rows, limits)
    read = np.c_[_scores(framing.table(rows, frame)), np.ones(len(rows))]
    # What is read already takes up so many of a short series' few independent values.
    if not offered or (count := count - read.shape[1]) < 10:
        return framing
    whole = _frame(replace(framing, lags=_joined(framing.lags, offered)), rows, limits)
    places = {(each.column.name, each.lag): place for place, each in enumerate(whole.inputs)}
    candidates = whole.x[:, [places[each] for each in offered]]
    candidates = np.nan_to_num(candidates - np.nanmean(candidates, axis=0))
    sizes, left = np.sum(candidates**2, axis=0), Standardized.of(rows.y - frame.base).values
    added: list[tuple[str, int]] = []
    while len(added) < MOST_ADDED:
        candidates, left = (v - read @ np.linalg.lstsq(read, v)[0] for v in (candidates, left))
        new = np.sum(candidates**2, axis=0)
        gains = np.sum((left.T @ candidates) ** 2, axis=0) / np.where(
            new > 1e-10 * sizes, new, np.inf
        )
        best = int(gains.argmax())
        # Twice the BIC's price, since the best of many was picked.
        if gains[best] <= np.sum(left**2) * (1 - count ** (-2 / count)):
            break
        added.append(offered[best])
        read = candidates[:, [best]]
    return replace(framing, lags=_joined(framing.lags, added))


def _joined(
    lags: dict[str, tuple[int, ...]], more: list[tuple[str, int]]
) -> dict[str, tuple[int, ...]]:
    return {
        name: tuple(sorted({*own, *(lag for its, lag in more if its == name)}))
        for name, own in lags.items()
    }


def _as_noisy(framing: Framing, rows: Dataset, limits: Limits) -> Framing:
    assert rows.past
    outlooks = framing.outlooks(rows.schema, rows.past, limits).values()
    units = tuple(float(each.unit.mean()) or 1.0 for each in outlooks)
    count = _stretches(rows)
    noisy = replace(framing, is_noisy=True, units=units, trust=count / (count + STRETCHES))
    frame = _frame(noisy, rows, limits)
    sizes = 2 * np.nan_to_num(np.abs(frame.x)).mean(axis=0) * [e.is_departure for e in frame.inputs]
    return replace(noisy, sizes=tuple(sizes.tolist()))


def _by_lags_alone(framing: Framing, rows: Dataset) -> Iterator[Framing]:
    """With the latest value as the base, for a series that follows its own law or its drivers."""
    schema = rows.schema
    if schema.every_step and set(framing.climbing) & set(schema.targets):
        return  # Beyond the steps that it was trained for, such a forecast would stop climbing.
    latest = tuple(smoothing.LATEST for _ in schema.targets)
    bare = replace(framing, smoothers=latest, effects=())
    if not schema.chooses_lags:
        yield bare
        return
    for count in (each for each in BARE_LAGS if 5 * each < _stretches(rows)):
        more = [(c.name, c.lag or 0) for c in schema.columns if 0 <= (c.lag or 0) < min(count, 6)]
        more += [(name, lag) for name in schema.targets for lag in range(count)]
        yield replace(bare, lags=_joined(framing.lags, more))


def _clear_best(usual: Framing, rivals: list[Framing], rows: Dataset, limits: Limits) -> Framing:
    """The `usual` one, unless a quick model does clearly better with a rival."""
    errors, best, most = _fold_errors(usual, rows, limits), usual, LEAST_GAIN
    for rival in rivals if len(errors) >= 3 else ():
        gains = np.log(errors / _fold_errors(rival, rows, limits))
        if gains.mean() > max(most, STANDARD_ERRORS * gains.std(ddof=1) / np.sqrt(len(gains))):
            best, most = rival, gains.mean()
    return best


def _fold_errors(framing: Framing, rows: Dataset, limits: Limits) -> Floats:
    """On each validation fold, the MAE plus the RMSE of a random network with direct links."""
    assert rows.past
    frame = _frame(framing, rows, limits)
    table = framing.table(rows, frame)
    x, rng = _scores(table), np.random.default_rng(0)
    weights = rng.normal(size=(x.shape[1] + 1, NODES))
    hidden = np.tanh(x @ weights[1:] / np.sqrt(x.shape[1]) + weights[0])
    training = Training(table, x, table.y, Preparation.fit(table), OrderedSplit(), seed=0)
    if not training.folds():
        return np.ones(0)
    validation = Validation(training, MOST_ROWS + 1)
    outputs = validation.outputs(np.c_[x, hidden, np.ones(len(x))][validation.used], RIDGES)
    least, most = limits.ranges(rows.past, rows.schema.target_places)
    spread, found = rows.y.std(axis=0) + 1e-300, []
    for own, fold in zip(outputs, validation.scored, strict=True):
        forecasts = frame.base[fold] + framing.trust * frame.unit[fold] * own
        errors = (forecasts.clip(least[fold], most[fold]) - rows.y[fold]) / spread
        found.append(np.mean(np.abs(errors), axis=(1, 2)) + np.mean(errors**2, axis=(1, 2)) ** 0.5)
    return np.array(found)[:, np.sum(found, axis=0).argmin()] + 1e-12


def _scores(table: Dataset) -> Floats:
    """Its inputs, filled, encoded and standardized."""
    return Preparation.fit(table, "standard").inputs(table.x)
