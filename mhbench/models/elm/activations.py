"""The activations on `Lanes`, as inlined polynomials: LLVM does not vectorise calls to exp."""

import math
from typing import Any

from numba import njit

from mhbench.models.elm.lanes import (
    ROUNDER,
    at_least,
    maximum,
    minimum,
    times_power_of_minus_one,
    times_power_of_two,
)

SIGMOID, RELU, TANH, SINE, HARDLIM = range(5)
CODES = {"sigmoid": SIGMOID, "relu": RELU, "tanh": TANH, "sine": SINE, "hardlim": HARDLIM}
SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(10)))

inlined = njit(forceinline=True, error_model="numpy")


@inlined
def activate(z: Any, code: int) -> Any:
    if code == SIGMOID:
        return _sigmoid(z)
    if code == RELU:
        return maximum(z, 0.0)
    if code == TANH:
        return 2.0 * _sigmoid(z + z) - 1.0
    if code == SINE:
        return _sine(z)
    return at_least(z, 0.0)


@inlined
def _sigmoid(z: Any) -> Any:
    """With z = k·ln 2 + r, eʳ is (even + odd)/(even − odd) to 1e-15: its Padé approximant."""
    # Further out, the squares would be subnormal numbers, which are slow.
    z = minimum(maximum(z, -200.0), 200.0)
    k = z * (1 / math.log(2)) + ROUNDER
    r = z - (k - ROUNDER) * math.log(2)
    r2 = r * r
    even = 1.0 + r2 * (1 / 9 + r2 * (1 / 1008))
    odd = r * (1 / 2 + r2 * (1 / 72 + r2 * (1 / 30240)))
    rising = times_power_of_two(even + odd, k)
    return rising / (rising + (even - odd))


@inlined
def _sine(z: Any) -> Any:
    """With z = k·π + r, sin z is (−1)ᵏ sin r."""
    k = z * (1 / math.pi) + ROUNDER
    r = z - (k - ROUNDER) * math.pi
    series = r * 0.0
    for coefficient in SINE_SERIES:
        series = series * (r * r) + coefficient
    return times_power_of_minus_one(r * series, k)
