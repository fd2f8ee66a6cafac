"""Boosted trees: one booster for each target, or for each class against the rest."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.base import Fit
from mhbench.models.common.standardized import Standardized
from mhbench.models.space import Integer, Real, Space
from mhbench.models.training import Training
from mhbench.models.trees.arrays import Tree, Trees
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective

SURE = 30
"""The log-odds against a class that a fit never saw."""
STUMP = Tree(np.zeros(1, int), np.zeros(1), np.full((1, 2), -1), np.zeros((1, 1)))
SHARED = {
    "n_estimators": Integer(30, 500, log=True),
    "learning_rate": Real(0.01, 0.3, log=True),
    "subsample": Real(0.5, 1),
}


@dataclass(frozen=True)
class Booster(TunableModel):
    budget = 60
    saved_as = Trees
    weighs = True

    @abstractmethod
    def boost(self, rows: Training, y: Floats, **values: Any) -> tuple[list[Tree], float]:
        """The trees for one column, of scores or of 0 and 1; and its sum for the first row."""

    def fit_with(self, training: Training, **values: Any) -> Fit:
        scores, classifies = Standardized.of(training.y), training.classifies
        columns, mixing = scores.values.T, np.diag(scores.spread)
        if classifies:
            columns, mixing = (training.y.T > 0).astype(float), np.eye(len(columns))
            if len(columns) == 2:  # Each class's column is the other's mirror image.
                columns, mixing = columns[1:], np.array([[-1.0, 1.0]])
        grown = [
            self.boost(training, y, **values)
            if np.ptp(y)
            else ([STUMP], SURE * (2 * y[0] - 1) if classifies else 0.0)
            for y in columns
        ]
        weights = mixing.repeat([len(trees) for trees, _ in grown], axis=0)
        whole = Trees.of([tree for trees, _ in grown for tree in trees], weights)
        # Each library starts from a constant of its own, which the first row gives away.
        first = [total for _, total in grown] @ mixing + (0 if classifies else scores.mean)
        start = first - whole.predict(training.x[:1])[0]
        return Fit(replace(whole, intercept=start, logistic=classifies), values, probabilistic=True)

    def effort(self, rows: int, evaluations: int) -> float:
        return max(evaluations, 1) * (1e5 + 100 * rows)


@dataclass(frozen=True)
class TunedBoosting(Booster):
    """scikit-learn's gradient boosting, whose size, depth, sampling and rate are searched."""

    name = "boosting"
    label = "Gradient boosting"
    citations = ("friedman2001",)

    def space(self, training: Training) -> Space:
        leaves = {"max_depth": Integer(2, 8), "min_samples_leaf": Integer(1, 30, log=True)}
        return Space(**SHARED, **leaves, max_features=Real(0.2, 1))

    def boost(self, rows: Training, y: Floats, **values: Any) -> tuple[list[Tree], float]:
        from sklearn.ensemble import GradientBoostingClassifier, GradientBoostingRegressor

        kind = GradientBoostingClassifier if rows.classifies else GradientBoostingRegressor
        fitted = kind(random_state=rows.random_state, **values).fit(rows.x, y, rows.weights)
        trees = [Tree.of(tree) for tree in fitted.estimators_[:, 0]]
        total = (fitted.decision_function if rows.classifies else fitted.predict)(rows.x[:1])
        return [t._replace(value=t.value * fitted.learning_rate) for t in trees], total[0]

    def objective(self, training: Training, space: Space) -> Objective:
        return self.refitting(training, space, CompiledBoosting().fit_with)

    def effort(self, rows: int, evaluations: int) -> float:
        return 3e5 + max(evaluations, 1) * 70 * rows


class CompiledBoosting(TunedBoosting):
    """The same model in a tenth of the time, with other random numbers."""

    def boost(self, rows: Training, y: Floats, **values: Any) -> tuple[list[Tree], float]:
        from mhbench.models.trees import growing

        count, rate, share = (values.pop(name) for name in SHARED)
        sizes = int(count), max(int(share * len(y)), 1), growing.limits(rows.x, **values)
        table = *growing.in_order(rows.x), y.copy(), rows.roots[:, 0] ** 2
        trees, total = growing.boosted(*table, *sizes, rows.rng("trees"), rate, rows.classifies)
        return list(map(Tree._make, trees)), total
