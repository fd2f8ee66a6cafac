"""The random forest (Breiman 2001). On classes, squared error in ±1 is the Gini impurity."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.models.base import Fit
from mhbench.models.space import Integer, Real, Space
from mhbench.models.training import Training
from mhbench.models.trees.arrays import Tree, Trees
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective

MOST_ROWS = 20_000
"""In one tree, which bounds the model's size."""


@dataclass(frozen=True)
class TunedForest(TunableModel):
    """The random forest whose size, depth, leaves and sampling are searched."""

    name = "forest"
    label = "Random forest"
    budget = 60
    saved_as = Trees
    weighs = True
    citations = ("breiman2001",)

    def space(self, training: Training) -> Space:
        return Space(
            n_estimators=Integer(30, 300, log=True),
            max_depth=Integer(3, 30, log=True),
            min_samples_leaf=Integer(1, 20, log=True),
            max_features=Real(0.1, 1),
            max_samples=Real(0.5, 1),
        )

    def fit_with(self, training: Training, **values: Any) -> Fit:
        return Fit(grown(training, **values), values, probabilistic=True)

    def objective(self, training: Training, space: Space) -> Objective:
        return self.refitting(training, space, compiled)

    def effort(self, rows: int, evaluations: int) -> float:
        return 3e5 + evaluations * 70 * min(rows, MOST_ROWS)


def compiled(training: Training, n_estimators: int, max_samples: float, **values: Any) -> Fit:
    """The forest of `grown` in a tenth of the time, with other random numbers."""
    from mhbench.models.trees import growing

    table = *growing.in_order(training.x), training.y.copy(), training.roots[:, 0] ** 2
    sizes = int(n_estimators), _drawn(training, max_samples), growing.limits(training.x, **values)
    return Fit(_averaged(map(Tree._make, growing.forest(*table, *sizes, training.rng("trees")))))


def grown(training: Training, max_samples: float = 1, **values: Any) -> Trees:
    from sklearn.ensemble import RandomForestRegressor

    rows = _drawn(training, max_samples)
    forest = RandomForestRegressor(max_samples=rows, random_state=training.random_state, **values)
    trees = forest.fit(training.x, training.flat_y, training.weights).estimators_
    return _averaged(map(Tree.of, trees))


def _drawn(training: Training, share: float) -> int:
    return min(max(round(share * len(training.y)), 1), MOST_ROWS)


def _averaged(trees: Iterable[Tree]) -> Trees:
    trees = list(trees)
    return Trees.of(trees, np.full(len(trees), 1 / len(trees)))
