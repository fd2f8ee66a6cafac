"""Where there are data: no further from a real sample than most samples are from their nearest.

The distance is Mahalanobis', so a step across the way that inputs move together counts for much.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree
from scipy.stats import mode

from mhbench.arrays import Floats, Ints
from mhbench.designs.inputs import Input
from mhbench.models.common.standardized import Standardized

SHARE = 0.5
"""Of the samples, those that lie within the radius of another."""
THINNEST = 0.02
"""In standard deviations, the width that is allowed for inputs which add up to a constant."""
MOST_MEASURED = 2000


class Region:
    def __init__(self, samples: Floats, inputs: Sequence[Input]) -> None:
        """`samples` has a column for each of the `inputs`, with NaN for a missing value."""
        counts = [len(each.levels) or 1 for each in inputs]
        self._columns = np.repeat(np.arange(len(inputs)), counts)
        self._is_text = np.array([bool(each.levels) for each in inputs])
        self._levels = np.concatenate([np.arange(count) for count in counts])
        usual = np.nan_to_num(np.nanquantile(samples, 0.5, axis=0, method="lower"))
        for place in np.flatnonzero(self._is_text):  # Codes have no order, and so no median.
            usual[place] = np.nan_to_num(mode(samples[:, place], nan_policy="omit").mode)
        samples = np.where(np.isnan(samples), usual, samples)
        self._scores = z = Standardized.of(self._features(samples))
        covariance = z.values.T @ z.values / len(samples) + THINNEST**2 * np.eye(sum(counts))
        variances, axes = np.linalg.eigh(covariance)
        self._whitening = axes / np.sqrt(variances)
        self._tree = KDTree(z.values @ self._whitening)
        distinct = self._standardized(np.unique(samples, axis=0)) @ self._whitening
        gaps = KDTree(distinct).query(distinct[:: 1 + len(distinct) // MOST_MEASURED], [2])[0]
        self.radius = float(np.quantile(gaps, SHARE, method="higher"))

        low, high = np.array([(each.low, each.high) for each in inputs]).T
        inside = np.unique(samples.clip(low, high), axis=0)
        room = 1 - self.distance(inside)
        self._anchors, self._room = inside[room >= 0], self.radius * room[room >= 0]
        self._anchor_tree = KDTree(self._standardized(self._anchors))
        self._moves = (low < high) & ~self._is_text
        moving = self._moves[self._columns]
        weights = self._whitening[moving] / z.spread[moving, None]
        self._axes, self._lengths, _ = np.linalg.svd(weights, full_matrices=False)

    def distance(self, x: Floats) -> Floats:
        """To the nearest sample, in radii: up to 1 is inside."""
        return self.nearest(x, 1)[0][:, 0]

    def nearest(self, x: Floats, count: int) -> tuple[Floats, Ints]:
        """For each row, the distances to so many samples, and their places."""
        ranks = range(1, min(count, self._tree.n) + 1)
        distances, places = self._tree.query(self._standardized(x) @ self._whitening, [*ranks])
        return distances / self.radius, places

    def pulled(self, x: Floats, reach: float) -> Floats:
        """Each row moved towards a sample, to within this share of the room that it leaves."""
        if not len(self._anchors):
            return x
        nearest = self._anchor_tree.query(self._standardized(x))[1]
        moved, room = self._anchors[nearest], reach * self._room[nearest, None]
        # Clipping first keeps the part of a step that lies along the data, and drops that across.
        step = ((x - moved)[:, self._moves] @ self._axes * self._lengths).clip(-room, room)
        step *= np.minimum(room / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-300), 1)
        moved[:, self._moves] += step / self._lengths @ self._axes.T
        return moved

    def _features(self, x: Floats) -> Floats:
        """With a column of 0 and 1 for each value of a text."""
        repeated = x[:, self._columns]
        return np.where(self._is_text[self._columns], repeated == self._levels, repeated)

    def _standardized(self, x: Floats) -> Floats:
        return (self._features(x) - self._scores.mean) / self._scores.spread
