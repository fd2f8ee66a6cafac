"""The splines through a signal's peaks and through its troughs, compiled."""

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.common.compiling import cached


@cached()
def turns_of(x: Floats) -> Ints:
    """The places of its peaks and troughs, which alternate, since noise leaves no two ties."""
    found, count = np.empty(len(x), np.int64), 0
    for i in range(1, len(x) - 1):
        found[count] = i
        count += (x[i] - x[i - 1]) * (x[i + 1] - x[i]) < 0
    return found[:count]


@cached()
def knots(x: Floats, turns: Ints, sign: int) -> tuple[Ints, Floats]:
    """The peaks, or with a sign of -1 the troughs, and their mirror images beyond both ends."""
    last = len(x) - 1
    own = turns[_first(x, turns, sign) :: 2]
    left, left_axis = _mirrored(x, turns[:5], sign)
    right, right_axis = _mirrored(x[::-1], last - turns[::-1][:5], sign)
    places = np.concatenate((2 * left_axis - left[::-1], own, last - 2 * right_axis + right))
    return places, x[np.concatenate((left[::-1], own, last - right))]


@cached()
def _first(x: Floats, turns: Ints, sign: int) -> int:
    return 0 if sign * (x[turns[0]] - x[turns[1]]) > 0 else 1


@cached()
def _mirrored(x: Floats, turns: Ints, sign: int) -> tuple[Ints, int]:
    """The two points of that kind to mirror at the start, and the axis (Rilling et al. 2003)."""
    first = _first(x, turns, sign)
    if (x[0] - x[turns[1]]) * (x[turns[0]] - x[turns[1]]) <= 0:
        # The start lies beyond the second turn, and so counts as a turn itself.
        return (np.array([0, turns[1]]) if first else turns[:3:2].copy()), 0
    # Both kinds must reach past the start, or the first turn cannot be the axis.
    if 2 * turns[0] <= turns[-2]:
        return turns[2 - first :: 2].copy(), turns[0]
    return turns[first:4:2].copy(), 0


@cached()
def spline(places: Ints, values: Floats, length: int) -> Floats:
    """The cubic spline through these knots, at 0, 1, …, `length` - 1."""
    slopes, curve = _slopes(places, values), np.empty(length)
    curve[-1] = values[-1]  # The last knot may be the last point.
    for k in range(len(places) - 1):
        width = places[k + 1] - places[k]
        chord = (values[k + 1] - values[k]) / width
        bend = (slopes[k] + slopes[k + 1] - 2 * chord) / width
        square, cube = (chord - slopes[k]) / width - bend, bend / width
        for i in range(max(places[k], 0), min(places[k + 1], length)):
            t = i - places[k]
            curve[i] = values[k] + t * (slopes[k] + t * (square + t * cube))
    return curve


@cached()
def _slopes(places: Ints, values: Floats) -> Floats:
    """With not-a-knot ends, or natural ones if there are only three knots."""
    count, h = len(places), (places[1:] - places[:-1]).astype(np.float64)
    chords = (values[1:] - values[:-1]) / h
    below, diagonal, above, right = np.empty((4, count))
    for i in range(1, count - 1):
        below[i], diagonal[i], above[i] = h[i], 2 * (h[i - 1] + h[i]), h[i - 1]
        right[i] = 3 * (h[i] * chords[i - 1] + h[i - 1] * chords[i])
    for end, inner, beside in (0, 1, above), (-1, -2, below):
        if count == 3:
            diagonal[end], beside[end], right[end] = 2, 1, 3 * chords[end]
        else:
            both = h[end] + h[inner]
            diagonal[end], beside[end] = h[inner], both
            near = (h[end] + 2 * both) * h[inner] * chords[end]
            right[end] = (near + h[end] ** 2 * chords[inner]) / both
    for i in range(1, count):
        factor = below[i] / diagonal[i - 1]
        diagonal[i] -= factor * above[i - 1]
        right[i] -= factor * right[i - 1]
    right[-1] /= diagonal[-1]
    for i in range(count - 2, -1, -1):
        right[i] = (right[i] - above[i] * right[i + 1]) / diagonal[i]
    return right
