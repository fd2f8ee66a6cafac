"""The 23 functions of Yao, Liu and Lin (1999). Each maps an `(n, dim)` array to `n` values."""

import numpy as np

from mhbench.arrays import Floats


def sphere(x: Floats) -> Floats:
    return (x**2).sum(axis=1)


def schwefel_2_22(x: Floats) -> Floats:
    # Past some 500 dimensions the product overflows. Capping it leaves errors and means finite.
    with np.errstate(divide="ignore"):
        log_product = np.log(np.abs(x)).sum(axis=1)
    return np.abs(x).sum(axis=1) + np.exp(np.minimum(log_product, 690))


def schwefel_1_2(x: Floats) -> Floats:
    return sphere(x.cumsum(axis=1))


def schwefel_2_21(x: Floats) -> Floats:
    return np.abs(x).max(axis=1)


def rosenbrock(x: Floats) -> Floats:
    return 100 * sphere(x[:, 1:] - x[:, :-1] ** 2) + sphere(x[:, :-1] - 1)


def step(x: Floats) -> Floats:
    return sphere(np.floor(x + 0.5))


def quartic(x: Floats) -> Floats:
    return (_ordinals(x) * (x**2) ** 2).sum(axis=1)


def schwefel_2_26(x: Floats) -> Floats:
    return -(x * np.sin(np.sqrt(np.abs(x)))).sum(axis=1)


def rastrigin(x: Floats) -> Floats:
    return (x**2 - 10 * np.cos(2 * np.pi * x) + 10).sum(axis=1)


def ackley(x: Floats) -> Floats:
    funnel = np.exp(-0.2 * np.sqrt((x**2).mean(axis=1)))
    return 20 * (1 - funnel) + (np.e - np.exp(np.cos(2 * np.pi * x).mean(axis=1)))


def griewank(x: Floats) -> Floats:
    return sphere(x) / 4000 - np.cos(x / np.sqrt(_ordinals(x))).prod(axis=1) + 1


def penalized_1(x: Floats) -> Floats:
    y = 1 + (x + 1) / 4
    waves, gaps = 10 * np.sin(np.pi * y) ** 2, (y - 1) ** 2
    body = waves[:, 0] + (gaps[:, :-1] * (1 + waves[:, 1:])).sum(axis=1) + gaps[:, -1]
    return np.pi / x.shape[1] * body + _penalty(x, 10)


def penalized_2(x: Floats) -> Floats:
    waves, gaps = np.sin(3 * np.pi * x) ** 2, (x - 1) ** 2
    last = gaps[:, -1] * (1 + np.sin(2 * np.pi * x[:, -1]) ** 2)
    body = waves[:, 0] + (gaps[:, :-1] * (1 + waves[:, 1:])).sum(axis=1) + last
    return 0.1 * body + _penalty(x, 5)


def foxholes(x: Floats) -> Floats:
    holes = np.array([(a, b) for b in range(-32, 33, 16) for a in range(-32, 33, 16)])
    depths = np.arange(1, 26) + ((x[:, None] - holes) ** 6).sum(axis=2)
    return 1 / (1 / 500 + (1 / depths).sum(axis=1))


def kowalik(x: Floats) -> Floats:
    a = np.array([1957, 1947, 1735, 1600, 844, 627, 456, 342, 323, 235, 246]) / 10_000
    b = 1 / np.array([0.25, 0.5, 1, 2, 4, 6, 8, 10, 12, 14, 16])
    x1, x2, x3, x4 = x.T[:, :, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        return sphere(a - x1 * (b**2 + b * x2) / (b**2 + b * x3 + x4))


def six_hump_camel(x: Floats) -> Floats:
    a, b = x.T
    return 4 * a**2 - 2.1 * a**4 + a**6 / 3 + a * b - 4 * b**2 + 4 * b**4


def branin(x: Floats) -> Floats:
    a, b = x.T
    valley = b - 5.1 / (4 * np.pi**2) * a**2 + 5 / np.pi * a - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(a) + 10


def goldstein_price(x: Floats) -> Floats:
    a, b = x.T
    first = (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    second = (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2)
    return (1 + first) * (30 + second)


def hartmann_3(x: Floats) -> Floats:
    widths = [[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]]
    centres = [[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381.5, 5743, 8828]]
    return _hartmann(x, np.array(widths), np.array(centres) / 10_000)


def hartmann_6(x: Floats) -> Floats:
    widths = [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
    centres = [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1415, 3522, 2883, 3047, 6650],  # This suite's code has 1415, where others have 1451.
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
    return _hartmann(x, np.array(widths), np.array(centres) / 10_000)


def shekel_5(x: Floats) -> Floats:
    return _shekel(x, 5)


def shekel_7(x: Floats) -> Floats:
    return _shekel(x, 7)


def shekel_10(x: Floats) -> Floats:
    return _shekel(x, 10)


def _ordinals(x: Floats) -> Floats:
    return np.arange(1.0, x.shape[1] + 1)


def _penalty(x: Floats, limit: float) -> Floats:
    return 100 * sphere(np.maximum(np.abs(x) - limit, 0) ** 2)


def _hartmann(x: Floats, widths: Floats, centres: Floats) -> Floats:
    wells = np.exp(-(widths * (x[:, None] - centres) ** 2).sum(axis=2))
    return -(wells * [1, 1.2, 3, 3.2]).sum(axis=1)


def _shekel(x: Floats, wells: int) -> Floats:
    odd, even = [4, 1, 8, 6, 3, 2, 5, 8, 6, 7], [4, 1, 8, 6, 7, 9, 5, 1, 2, 3.6]
    centres = np.array([odd, even, odd, even]).T
    centres[6] = 5, 5, 3, 3
    floors = np.array([0.1, 0.2, 0.2, 0.4, 0.4, 0.6, 0.3, 0.7, 0.5, 0.5])
    return -(1 / (((x[:, None] - centres) ** 2).sum(axis=2) + floors))[:, :wells].sum(axis=1)
