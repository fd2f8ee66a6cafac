"""Which rows are fitted and which are held out: test splits and validation folds alike."""

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.errors import UserError

FOLDS = 5


def split(data: Dataset, test_size: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """A run's training rows and test rows."""
    if data.fixed_test is None:
        return hold_out(data, test_size, rng)
    train, test = np.flatnonzero(~data.fixed_test), np.flatnonzero(data.fixed_test)
    return (
        np.intersect1d(train, _known_before(data, test[0])) if data.schema.lags else train
    ), test


def hold_out(data: Dataset, share: float, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Rows to fit, and about this share to score: the latest if ordered, else a random draw."""
    if data.steps is not None:
        cut = np.clip(len(data) - round(share * len(data)), 1, len(data) - 1)
        cut = np.searchsorted(data.steps, data.steps[cut])
        return _known_before(data, cut), np.arange(cut, len(data))
    group = groups(data)
    held = np.zeros(group.max() + 1, dtype=bool)
    for members in _shuffled_strata(data, group, rng):
        if len(members) > 1:
            totals = np.cumsum(np.bincount(group)[members])
            held[members[: np.abs(totals[:-1] - share * totals[-1]).argmin() + 1]] = True
    return np.flatnonzero(~held[group]), np.flatnonzero(held[group])


def folds(data: Dataset, rng: np.random.Generator) -> list[tuple[Ints, Ints]]:
    """Five pairs of rows to fit and to score. Ordered rows are only ever fitted on their past."""
    if data.steps is not None:
        # The first fit has half the rows, so that no fold judges a model starved of data.
        blocks = np.array_split(np.arange(len(data) // 2, len(data)), FOLDS)
        pairs = [(_known_before(data, block[0]), block) for block in blocks if len(block)]
        return [(fit, scored) for fit, scored in pairs if len(fit)]
    group = groups(data)
    dealt = np.concatenate(_shuffled_strata(data, group, rng))
    fold = np.argsort(dealt)[group] % FOLDS
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def groups(data: Dataset) -> Ints:
    """A number per row, shared by rows that must stay on one side."""
    return _distinct(data.x) if data.repeats_together else np.arange(len(data))


def check(data: Dataset, test_size: float) -> None:
    """Refuse a dataset that cannot give a test side and five folds."""
    fixed, own = data.fixed_test, data.without_test_file()
    if data.steps is None:
        _check_distinct(own, FOLDS / (1 - test_size) + 1 if fixed is None else FOLDS)
    _check_classes(own, fewest=3 if fixed is None else 2)
    train = data.take(split(data, test_size, np.random.default_rng(0))[0])
    if len(train) < FOLDS or len(folds(train, np.random.default_rng(0))) < FOLDS:
        raise UserError(
            f"{data.name}: {len(train)} training rows are too few for {FOLDS} folds. "
            "Add rows, or lower --test-size"
            + (", --lags or --horizon." if data.schema.lags else ".")
        )


def _check_distinct(data: Dataset, needed: float) -> None:
    distinct = groups(data).max() + 1
    if distinct < min(len(data), max(needed, 2 * FOLDS)):
        raise UserError(
            f"{data.name}: its {len(data)} rows hold only {distinct} distinct sets of inputs, too "
            "few to keep repeated rows on one side of the split. If they are replicates of an "
            "experiment, add --repeats apart."
        )


def _check_classes(data: Dataset, fewest: int) -> None:
    for index, label in enumerate(data.schema.classes):
        members = np.flatnonzero(data.y[:, 0] == index)
        distinct = len(np.unique(groups(data.take(members)))) if len(members) else fewest
        if distinct < fewest:
            mend = "Add rows, or merge or remove the class"
            raise UserError(
                f"{data.name}: class '{label}' has only {distinct} distinct row(s), and needs "
                f"{fewest} to be fitted, validated and tested. {mend}"
                + (", or add --repeats apart." if len(members) >= fewest else ".")
            )


def _known_before(data: Dataset, row: int) -> Ints:
    """The rows whose targets are known at the moment when this row is forecast."""
    assert data.steps is not None
    return np.flatnonzero(data.steps <= data.steps[row] - data.schema.horizon)


def _shuffled_strata(data: Dataset, group: Ints, rng: np.random.Generator) -> list[Ints]:
    """The groups of each class, or all groups, in random order."""
    order = rng.permutation(group.max() + 1)
    if not data.schema.classes:
        return [order]
    label = data.y[np.unique(group, return_index=True)[1], 0][order]
    return [order[label == each] for each in np.unique(label)]


def _distinct(x: Floats) -> Ints:
    """Number the distinct rows in order of first appearance, whatever their values."""
    same_bits = np.ascontiguousarray(np.where(np.isnan(x), np.inf, x + 0.0))
    rows = same_bits.view(f"V{same_bits.itemsize * x.shape[1]}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
