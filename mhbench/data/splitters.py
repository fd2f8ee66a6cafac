"""Which rows are fitted and which are held out: test splits and validation folds alike."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np
from numpy.random import Generator

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.options import DataOptions
from mhbench.errors import UserError
from mhbench.seeds import run_seed, stream
from mhbench.words import Message, Setting

FOLDS = 5
Split = tuple[Ints, Ints]
"""The rows to fit, and the rows to score."""


@dataclass(frozen=True)
class Splitter(ABC):
    """A way to split a dataset for each run, and a run's training rows for validation."""

    name: ClassVar[str]
    ordered: ClassVar[bool] = False
    """Whether a row may only be predicted from its past."""
    test: ClassVar[Literal["resampled", "rows"]] = "rows"
    """Whether a difference holds on new data is tested over resampled splits, or over test rows."""

    test_size: float = 0.3
    """A share of the rows, or from 1 on their count."""
    repeats: str = "together"
    folds: int = 1
    """How many runs in a row have different test rows, which together make one repeat."""
    pools: bool = False
    """Whether a repeat's folds are scored together, by the metrics that need every class."""
    by_rarest: bool = True
    """Whether a group counts as its rarest class. In earlier stores it is its first row's."""

    def fold(self, run: int) -> int:
        return (run - 1) % self.folds

    def outer(self, data: Dataset, run: int, seed: int) -> Split:
        """The training rows and test rows of a run of the study with this seed."""
        return self.hold_out(data, self.test_size, stream(run_seed(seed, run), "split"))

    def trainings(self, data: Dataset) -> list[Dataset]:
        """Each fold's training rows. In time order, no run has others."""
        return [data.take(self.outer(data, run + 1, seed=0)[0]) for run in range(self.folds)]

    @abstractmethod
    def inner(self, train: Dataset, rng: Generator) -> list[Split]:
        """The validation folds."""

    @abstractmethod
    def hold_out(self, data: Dataset, size: float, rng: Generator) -> Split:
        """One split that scores about this share of the rows, or this many."""

    def groups(self, data: Dataset) -> Ints:
        """A number per row, shared by rows that must stay on one side."""
        repeats = distinct(data.x) if self.repeats == "together" else np.arange(len(data))
        return repeats if data.groups is None else _joined(repeats, data.groups)

    def check(self, data: Dataset) -> None:
        """Refuse a dataset that cannot give a test side and five folds."""
        own, tested = data.without_test_file(), data.fixed_test is None
        if tested and self.test_size >= len(data):
            raise UserError.of(
                "reading.nothing_to_train", about="test_size", name=data.name, rows=len(data)
            )
        if not self.ordered:
            needed = FOLDS / (1 - _share(self.test_size, data)) + 1 if tested else FOLDS
            self._check_distinct(own, needed)
        self._check_classes(own, fewest=3 if tested else 2)
        splits = [self.outer(data, run + 1, seed=0) for run in range(self.folds)]
        # Scores are means over folds, and on a row or two an RMSE is hardly more than an MAE.
        fewest = 3 if self.folds > 1 and not data.schema.classes else 1
        if min(len(test) for _, test in splits) < fewest:
            raise UserError.of(
                "reading.small_folds",
                about="folds",
                name=data.name,
                folds=self.folds,
                fewest=fewest,
            )
        trains = sorted((train for train, _ in splits), key=len)
        # In time order, groups can leave a longer training side without folds too.
        for train in trains if self.ordered and data.groups is not None else trains[:1]:
            self.check_folds(data.take(train))

    def check_folds(self, train: Dataset) -> None:
        if len(train) < FOLDS or len(self.inner(train, np.random.default_rng(0))) < FOLDS:
            key = "reading.few_for_folds"
            if train.schema.lags:
                key = "reading.few_windows_for_folds"
            elif train.schema.group:
                key = "reading.few_groups_for_folds"
            raise UserError.of(
                key, about="test_size", name=train.name, rows=len(train), folds=FOLDS
            )

    def _check_distinct(self, data: Dataset, needed: float) -> None:
        distinct = self.groups(data).max() + 1
        if data.groups is not None and distinct < needed:
            merged = bool(distinct < len(np.unique(data.groups)))
            raise UserError.of(
                "reading.few_groups",
                about="group",
                name=data.name,
                group=data.schema.group,
                count=distinct,
                merged=Message("reading.merged_groups") if merged else "",
            )
        if data.groups is None and distinct < min(len(data), max(needed, 2 * FOLDS)):
            raise UserError.of(
                "reading.few_distinct",
                about="repeats",
                name=data.name,
                rows=len(data),
                count=distinct,
            )

    def _check_classes(self, data: Dataset, fewest: int) -> None:
        for index, label in enumerate(data.schema.classes):
            members = np.flatnonzero(data.y[:, 0] == index)
            distinct = len(np.unique(self.groups(data.take(members)))) if len(members) else fewest
            if distinct < fewest:
                units, undo = "reading.rows", Setting("repeats", "apart")
                if data.schema.group:
                    units, undo = "reading.groups", Setting("group", "none")
                raise UserError.of(
                    "reading.small_class",
                    name=data.name,
                    label=label,
                    count=distinct,
                    units=Message(units, count=distinct),
                    fewest=fewest,
                    other=Message("reading.or_add", setting=undo) if len(members) >= fewest else "",
                )


class RandomSplit(Splitter):
    """Each run draws its own test rows, by whole groups and stratified by class."""

    name = "random"
    test: ClassVar[Literal["resampled", "rows"]] = "resampled"

    def inner(self, train: Dataset, rng: Generator) -> list[Split]:
        fold = self._dealt(train, rng) % FOLDS
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]

    def hold_out(self, data: Dataset, size: float, rng: Generator) -> Split:
        group, owed = self.groups(data), 0.0
        held = np.zeros(group.max() + 1, dtype=bool)
        for members in self._shuffled_strata(data, group, rng):
            if len(members) > 1:
                totals = np.cumsum(np.bincount(group)[members])
                wanted = _share(size, data) * totals[-1] + owed
                last = np.abs(totals[:-1] - wanted).argmin()
                held[members[: last + 1]] = True
                # This makes the classes add up to the count that was asked for.
                owed = (wanted - totals[last]) * (size >= 1)
        return np.flatnonzero(~held[group]), np.flatnonzero(held[group])

    def _dealt(self, data: Dataset, rng: Generator) -> Ints:
        """The place of each row's group, when they are dealt out class by class."""
        group = self.groups(data)
        return np.argsort(np.concatenate(self._shuffled_strata(data, group, rng)))[group]

    def _shuffled_strata(self, data: Dataset, group: Ints, rng: Generator) -> list[Ints]:
        """The groups of each class, or all groups, in random order."""
        order = rng.permutation(group.max() + 1)
        if not data.schema.classes:
            return [order]
        y = data.y[:, 0].astype(int)
        rows = np.lexsort((y, np.bincount(y)[y])) if self.by_rarest else np.arange(len(y))
        label = y[rows][np.unique(group[rows], return_index=True)[1]][order]
        return [order[label == each] for each in np.unique(label)]


class KFoldSplit(RandomSplit):
    """Repeated K-fold: K runs in a row share one draw of the folds, and each tests one."""

    name = "kfold"

    def outer(self, data: Dataset, run: int, seed: int) -> Split:
        rng = stream(run_seed(seed, run - self.fold(run)), "split")
        tested = self._dealt(data, rng) % self.folds == self.fold(run)
        return np.flatnonzero(~tested), np.flatnonzero(tested)


class OrderedSplit(Splitter):
    """The latest rows are the test rows of every run, and validation runs forward in time."""

    name = "ordered"
    ordered = True

    def inner(self, train: Dataset, rng: Generator) -> list[Split]:
        # The first fit has half the rows, so that no fold judges a model starved of data.
        blocks = np.array_split(np.arange(len(train) // 2, len(train)), FOLDS)
        pairs = [(_known_before(train, block), block) for block in blocks if len(block)]
        return [(fit, scored) for fit, scored in pairs if len(fit)]

    def hold_out(self, data: Dataset, size: float, rng: Generator) -> Split:
        cut = np.clip(len(data) - round(_share(size, data) * len(data)), 1, len(data) - 1)
        starts = np.unique(data.origins, return_index=True)[1]
        first = starts[starts <= cut][-1]
        if data.schema.every_step and len(starts) > 1:
            first = starts[1 + np.abs(starts[1:] - cut).argmin()]
        scored = np.arange(first, len(data))
        return _known_before(data, scored), scored


class RollingSplit(OrderedSplit):
    """Rolling origins: the test period is cut into blocks, each forecast from all before it."""

    name = "rolling"

    def outer(self, data: Dataset, run: int, seed: int) -> Split:
        _, period = super().outer(data, run, seed)
        origins = np.array_split(np.unique(data.origins[period]), self.folds)[self.fold(run)]
        block = np.flatnonzero(np.isin(data.origins, origins))
        return _known_before(data, block) if len(block) else block, block


class FixedSplit(RandomSplit):
    """The rows of a test file are the test rows of every run."""

    name = "fixed"
    test = "rows"

    def outer(self, data: Dataset, run: int, seed: int) -> Split:
        assert data.fixed_test is not None
        train, test = np.flatnonzero(~data.fixed_test), np.flatnonzero(data.fixed_test)
        if data.schema.lags:
            train = np.intersect1d(train, _known_before(data, test))
        return train, test


class FixedOrderedSplit(OrderedSplit, FixedSplit):
    """A test file, with validation forward in time."""

    name = "fixed"


KINDS = RandomSplit, KFoldSplit, OrderedSplit, RollingSplit, FixedSplit, FixedOrderedSplit
SPLITTERS = {kind.__name__: kind for kind in KINDS}


def choose(data: Dataset, options: DataOptions) -> Splitter:
    """The splitter that the options mean for these rows, if the rows are enough for it."""
    splitter: Splitter
    ordered, size, repeats = data.steps is not None, options.test_size, options.repeats
    if data.fixed_test is not None:
        splitter = (FixedOrderedSplit if ordered else FixedSplit)(repeats=repeats)
    elif options.split == "kfold":
        splitter = KFoldSplit(1 / options.folds, repeats, options.folds)
    elif options.split == "rolling":
        splitter = RollingSplit(size, repeats, options.folds)
    else:
        splitter = (OrderedSplit if ordered else RandomSplit)(size, repeats)
    splitter.check(data)
    return replace(splitter, pools=splitter.folds > 1 and bool(data.schema.classes))


def whole_repeats(runs: int, folds: int) -> int:
    """At least so many runs, and each fold equally often."""
    return -(-runs // folds) * folds


def _share(size: float, data: Dataset) -> float:
    return size if size < 1 else size / len(data)


def _known_before(data: Dataset, scored: Ints) -> Ints:
    """The rows whose targets are known when the first of these is forecast, from other groups."""
    assert data.steps is not None
    known = data.steps <= data.origins[scored[0]]
    if data.groups is not None:
        known &= ~np.isin(data.groups, data.groups[scored])
    return np.flatnonzero(known)


def _joined(first: Ints, second: Ints) -> Ints:
    """Number the sets of rows that either numbering links, however indirectly."""
    from scipy.sparse import coo_array, csgraph

    nodes = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (nodes, nodes))
    component = csgraph.connected_components(links, directed=False)[1][first]
    return np.unique(component, return_inverse=True)[1]


def distinct(x: Floats) -> Ints:
    """Number the distinct rows in order of first appearance, whatever their values."""
    same_bits = np.ascontiguousarray(np.where(np.isnan(x), np.inf, x + 0.0))
    rows = same_bits.view(f"V{same_bits.itemsize * x.shape[1]}").ravel()
    _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
