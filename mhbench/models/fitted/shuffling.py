"""A predictor's outputs with each input in turn taken from other rows."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.base import OnSums, Predictor
from mhbench.models.elm import network
from mhbench.models.stack.average import Average

BLOCK = 100
"""A kernel model has a sum for each pair of rows, so this many are shuffled at a time."""


def outputs(predictor: Predictor, own: Floats, other: Floats, edges: Ints) -> Floats:
    """(inputs, rows, outputs). Each input's features lie between two of the `edges`."""
    if isinstance(predictor, Average):
        members = [outputs(member, own, other, edges) for member in predictor.members]
        return np.tensordot(predictor.weights, members, 1)
    if isinstance(predictor, OnSums):
        blocks = zip(*(network.blocks(each, BLOCK) for each in (own, other)), strict=True)
        found = [list(_by_halves(predictor, ours, theirs, edges)) for ours, theirs in blocks]
        return np.concatenate(found, axis=1)
    tables = (np.hstack([own[:, :a], other[:, a:b], own[:, b:]]) for a, b in pairwise(edges))
    return np.array([predictor.predict(table) for table in tables])


def _by_halves(
    predictor: OnSums, own: Floats, other: Floats, edges: Ints, rest: Floats | float = 0.0
) -> Iterator[Floats]:
    """`rest` sums the inputs outside the edges.

    It is built by halves, because subtracting a wild value's terms from the whole would leave only
    rounding error.
    """
    if len(edges) == 2:
        yield predictor.of_sums(rest + predictor.sums(other, slice(*edges)))
        return
    halves = edges[: len(edges) // 2 + 1], edges[len(edges) // 2 :]
    for half, kept in halves, halves[::-1]:
        sums = predictor.sums(own, slice(kept[0], kept[-1]))
        yield from _by_halves(predictor, own, other, half, rest + sums)
