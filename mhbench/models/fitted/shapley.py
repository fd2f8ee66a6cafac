"""Shapley values of a function of rows, each of whose players takes its value from some row."""

from collections.abc import Callable

import numpy as np
from scipy.special import comb

from mhbench.arrays import Floats, Ints

MOST_EXACT = 8
"""With up to so many players, every coalition is evaluated."""
Outputs = Callable[[Ints], Floats]
"""From (cases, players) numbers of rows to (cases, outputs)."""


def coalitions(players: int) -> int:
    """How many are evaluated for each pair of an explained row and a background row."""
    return 2**players if players <= MOST_EXACT else _orders(players) * (players + 1)


def values(
    outputs: Outputs, row: int, background: Ints, players: int, rng: np.random.Generator
) -> Floats:
    """As (players, outputs). They add up to the row's output less the background's mean.

    Both ways take differences of outputs, so a player that is never read gets nothing.
    """
    if players <= MOST_EXACT:
        return _exact(outputs, row, background, players)
    return _by_permutations(outputs, row, background, players, rng)


def _exact(outputs: Outputs, row: int, background: Ints, players: int) -> Floats:
    subsets, bits = np.arange(2**players), 1 << np.arange(players)
    members = (subsets[:, None] & bits) > 0
    numbers = np.where(members[:, None], row, background[:, None])
    worth = outputs(numbers.reshape(-1, players)).reshape(len(subsets), len(background), -1)
    worth = worth.mean(axis=1)
    weights = 1 / (players * comb(players - 1, members.sum(axis=1).clip(max=players - 1)))
    return np.array([weights @ (worth[subsets | bit] - worth) for bit in bits])


def _by_permutations(
    outputs: Outputs, row: int, background: Ints, players: int, rng: np.random.Generator
) -> Floats:
    """Players join in random orders, each of which is also taken backwards."""
    found = []
    for start in background:
        turns = rng.permuted(np.tile(np.arange(players), (_orders(players) // 2, 1)), axis=1)
        turns = np.vstack([turns, players - 1 - turns])
        numbers = np.where(turns[:, None] < np.arange(players + 1)[:, None], row, start)
        worth = outputs(numbers.reshape(-1, players)).reshape(len(turns), players + 1, -1)
        found.append(np.take_along_axis(np.diff(worth, axis=1), turns[..., None], axis=1))
    return np.concatenate(found).mean(axis=0)


def _orders(players: int) -> int:
    return 2 * (1 + 120 // players)
