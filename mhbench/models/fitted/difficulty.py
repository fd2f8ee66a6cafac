"""How large a row's error is likely to be, from a forest that is grown on held-out errors."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.trees.arrays import Tree, Trees

TREES, LEAF, MOST_ROWS, MOST_SIGNS = 40, 10, 2000, 30
POWERS = np.linspace(0, 1.5, 7)
LEAST = 0.02
"""As a share of the mean error, so that no interval shrinks to a point."""


@dataclass(frozen=True, eq=False)
class Difficulty:
    trees: Trees
    fill: Floats
    powers: Floats
    """For each target, how far the forest is believed; 0 gives every row one width."""

    @classmethod
    def of(cls, signs: Floats, sizes: Floats, alike: float) -> tuple[Self, Floats]:
        """With the difficulty of these rows, from the trees that were grown without each.

        `sizes` are absolute errors with a mean of 1. About `alike` rows share one actual value.
        """
        from sklearn.ensemble import ExtraTreesRegressor

        forest = ExtraTreesRegressor(
            TREES,
            min_samples_leaf=round(max(LEAF * alike, min(len(sizes), MOST_ROWS) / 100)),
            max_features=min(signs.shape[1], MOST_SIGNS),
            bootstrap=True,
            max_samples=min(len(sizes), MOST_ROWS),
            oob_score=True,
            random_state=0,
        )
        # A sign may be missing in every row, and one of very few rows may be in every tree.
        with warnings.catch_warnings(action="ignore"):
            fill = np.nan_to_num(np.nanmedian(signs, axis=0))
            forest.fit(_filled(signs, fill), sizes)
        found = forest.oob_prediction_.reshape(sizes.shape) + LEAST
        # This is the likelihood of errors with Laplace's distribution.
        costs = [
            np.log(np.mean(sizes / found**p, axis=0) + 1e-300) + p * np.log(found).mean(axis=0)
            for p in POWERS
        ]
        powers = POWERS[np.argmin(costs, axis=0)]
        trees = Trees.of([*map(Tree.of, forest.estimators_)], np.full(TREES, 1 / TREES))
        return cls(trees, fill, powers), found**powers

    def at(self, signs: Floats) -> Floats:
        """(rows, targets)."""
        return (self.trees.predict(_filled(signs, self.fill)) + LEAST) ** self.powers


def _filled(signs: Floats, fill: Floats) -> Floats:
    """Trees work in single precision."""
    return np.where(np.isnan(signs), fill, signs).clip(-1e38, 1e38)
