import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from mhbench.designs import fronts
from mhbench.designs.inputs import Input
from mhbench.designs.region import Region

seeds = st.integers(0, 10**6)


@given(seeds, st.integers(1, 4))
def test_the_front_is_what_nothing_beats(seed, count):
    losses = np.random.default_rng(seed).integers(0, 6, (40, count)).astype(float)
    wanted = {tuple(a) for a in losses if not any((b <= a).all() and (b < a).any() for b in losses)}
    assert sorted(map(tuple, losses[fronts.front(losses)])) == sorted(wanted)


def test_a_long_front_is_thinned_evenly_and_keeps_its_ends():
    first = np.linspace(0, 1, 5000) ** 4
    kept = first[fronts.front(np.c_[first, 1 - first])]
    assert (len(kept), kept[0], kept[-1]) == (100, 0, 1) and np.diff(kept).max() < 2 / 99


def test_a_hypervolume_worked_by_hand():
    losses = np.array([[10, 3], [15, 2], [20, 1]], float)
    area = 0.5 * 0.1 + 0.5 * 0.6 + 0.1 * 1.1
    assert fronts.hypervolume(losses, losses) == pytest.approx(area / 1.21)


def test_topsis_worked_by_hand():
    """Both columns have a norm of 5, so the points are (0.45, 0.2) and (0.6, 0.15)."""
    found = fronts.closeness(np.array([[3.0, 4], [4, 3]]), np.array([0.75, 0.25]))
    assert_allclose(found, [0.75, 0.25])


def region_of(samples):
    ends = zip(samples.min(axis=0), samples.max(axis=0), strict=True)
    return Region(samples, [Input("x", *each, each, False) for each in ends])


@given(seeds)
def test_the_distance_is_mahalanobis_and_a_pulled_point_is_inside(seed):
    rng = np.random.default_rng(seed)
    samples = rng.normal(size=(60, 3)) @ rng.normal(size=(3, 3)) * [1, 1e3, 1e-3]
    points = rng.uniform(samples.min(axis=0), samples.max(axis=0), (20, 3))
    spread, region = samples.std(axis=0), region_of(samples)
    inverse = np.linalg.inv(np.corrcoef(samples.T) + 0.0004 * np.eye(3))
    own, others = (
        np.sort(cdist(each / spread, samples / spread, "mahalanobis", VI=inverse))
        for each in (samples, points)
    )
    assert_allclose(region.distance(points), others[:, 0] / np.sort(own[:, 1])[30], rtol=1e-6)
    assert region.distance(region.pulled(points, 0.95)).max() <= 0.9501


def test_a_missing_text_counts_as_the_commonest_whatever_the_order_of_the_values():
    codes = np.array([0, 0, 0, 1, 1, 2, 2, np.nan])
    samples, ends = np.c_[np.arange(8.0), codes], (0, 2)
    inputs = [Input("x", 0, 7, (0, 7), False), Input("kind", *ends, ends, True, ("a", "b", "c"))]
    assert Region(samples, inputs).distance(np.array([[7.0, 0]])) == pytest.approx(0, abs=1e-9)
