"""Forests and boosted trees, compiled, for scoring a search's candidates.

They follow scikit-learn's rules, with random numbers of their own. On a small table, nine tenths
of that library's time is overhead and sorting, which is done here once for all trees.
"""

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.models.common.compiling import cached
from mhbench.models.trees.walking import sums

Nodes = tuple[Ints, Floats, Ints, Floats]
"""The fields of a `Tree`."""
Limits = tuple[int, int, int]
"""The greatest depth, the fewest rows in a leaf, and the inputs that are tried at a split."""
TIE = 1e-7
"""No split falls between two values that are nearer than this."""


def limits(x: Floats, max_depth: int, min_samples_leaf: int, max_features: float) -> Limits:
    return int(max_depth), int(min_samples_leaf), max(int(max_features * x.shape[1]), 1)


def in_order(x: Floats) -> tuple[Floats, Ints]:
    """The inputs in single precision and the rows in the order of each, a row for each input."""
    columns = np.ascontiguousarray(x.T, np.float32)
    return columns, columns.argsort(axis=1, kind="stable").astype(np.uint32)


@cached()
def forest(
    columns: Floats,
    order: Ints,
    y: Floats,
    weights: Floats,
    trees: int,
    drawn: int,
    limits: Limits,
    rng: np.random.Generator,
) -> list[Nodes]:
    """Each tree draws so many rows, with replacement."""
    found = []
    for _ in range(trees):
        bag = np.zeros(len(y))
        for _ in range(drawn):
            row = int(rng.random() * len(y))
            bag[row] += weights[row]
        found.append(_tree(columns, order, y * bag.reshape(-1, 1), bag, bag, limits, rng))
    return found


@cached()
def boosted(
    columns: Floats,
    order: Ints,
    y: Floats,
    weights: Floats,
    trees: int,
    drawn: int,
    limits: Limits,
    rng: np.random.Generator,
    rate: float,
    is_logistic: bool,
) -> tuple[list[Nodes], float]:
    """Each tree draws so many rows, without replacement. Also the first row's sum."""
    mean, x, root = np.sum(weights * y) / weights.sum(), columns.T.copy(), np.zeros(1, np.int64)
    total = np.full(len(y), np.log(mean / (1 - mean)) if is_logistic else mean)
    found, rows = [], np.arange(len(y))
    for _ in range(trees):
        bag = np.zeros(len(y))
        for k in range(drawn):
            row = _draw(rows, k, rng)
            bag[row] = weights[row]
        fitted = 1 / (1 + np.exp(-total)) if is_logistic else total
        curvature = bag * fitted * (1 - fitted) if is_logistic else bag
        slopes = (bag * (y - fitted)).reshape(-1, 1)
        nodes = _tree(columns, order, slopes, bag, curvature, limits, rng)
        nodes[3][:] *= rate
        total = total + sums(x, root, *nodes)[:, 0]
        found.append(nodes)
    return found, total[0]


@cached(inline="always")
def _draw(items: Ints, k: int, rng: np.random.Generator) -> int:
    """The next step of a shuffle, whose first `k` items are taken."""
    other = k + int(rng.random() * (len(items) - k))
    items[k], items[other] = items[other], items[k]
    return items[k]


@cached()
def _tree(
    columns: Floats,
    order: Ints,
    targets: Floats,
    weights: Floats,
    divisors: Floats,
    limits: Limits,
    rng: np.random.Generator,
) -> Nodes:
    """A least-squares tree. A leaf's value is its sum of weighted `targets` over its `divisors`."""
    depth, leaf, tried = limits
    goes_left, spare = weights > 0, np.empty(len(weights), np.uint32)
    order, count = order.copy(), goes_left.sum()
    _partition(order, 0, len(weights), goes_left, spare)
    size, inputs = min(2 * count, 2 ** min(depth + 1, 40)), np.arange(len(columns))
    feature, threshold = np.zeros(size, np.int32), np.zeros(size)
    children, value = np.full((size, 2), -1, np.int32), np.zeros((size, targets.shape[1]))
    total, left = np.empty((2, targets.shape[1]))
    # A node is a stretch of `order`, in which the input that made it lists its rows.
    nodes = [(0, count, 0, 0)]
    for node, (start, end, level, parted) in enumerate(nodes):
        weight = divisor = 0.0
        total[:] = 0
        for row in order[parted, start:end]:
            weight, divisor = weight + weights[row], divisor + divisors[row]
            for k in range(len(total)):
                total[k] += targets[row, k]
        whole = 0.0
        for k in range(len(total)):
            value[node, k] = total[k] / max(divisor, 1e-150)
            whole += total[k] ** 2 / weight
        if level == depth or end - start < 2 * leaf:
            continue
        best, cut, chosen, varies = whole * (1 + 1e-12), 0, 0, False
        for k in range(len(inputs)):
            if k >= tried and varies:
                break
            j = _draw(inputs, k, rng)
            rows = order[j, start:end]
            varies |= columns[j, rows[-1]] > columns[j, rows[0]] + TIE
            score, at = _cut(columns[j], rows, targets, weights, total, weight, leaf, left)
            if score > best:
                best, cut, chosen = score, start + at, j
        if not cut:
            continue
        below, above = columns[chosen, order[chosen, cut - 1]], columns[chosen, order[chosen, cut]]
        feature[node], threshold[node] = chosen, (np.float64(below) + above) / 2
        children[node, 0], children[node, 1] = len(nodes), len(nodes) + 1
        nodes.append((start, cut, level + 1, chosen))
        nodes.append((cut, end, level + 1, chosen))
        if level + 1 < depth and max(cut - start, end - cut) >= 2 * leaf:
            for i in range(start, end):
                goes_left[order[chosen, i]] = i < cut
            _partition(order, start, end, goes_left, spare)
    used = len(nodes)
    return (
        feature[:used].copy(),
        threshold[:used].copy(),
        children[:used].copy(),
        value[:used].copy(),
    )


@cached(inline="always")
def _cut(
    x: Floats,
    rows: Ints,
    targets: Floats,
    weights: Floats,
    total: Floats,
    weight: float,
    leaf: int,
    left: Floats,
) -> tuple[float, int]:
    """The most of the targets' squares that a cut explains, and how many rows lie before it."""
    best, at, own, first = 0.0, 0, 0.0, 0.0
    left[:] = 0
    for i in range(len(rows) - leaf):
        row = rows[i]
        own, first = own + weights[row], first + targets[row, 0]
        near, far = first**2, (total[0] - first) ** 2
        for k in range(1, len(total)):
            left[k] += targets[row, k]
            near, far = near + left[k] ** 2, far + (total[k] - left[k]) ** 2
        score = (near * (weight - own) + far * own) / (own * (weight - own))
        is_best = (score > best) & (i + 1 >= leaf) & (x[rows[i + 1]] > x[row] + TIE)
        best, at = (score, i + 1) if is_best else (best, at)
    return best, at


@cached(inline="always")
def _partition(order: Ints, start: int, end: int, goes_left: Floats, spare: Ints) -> None:
    """Each input's rows that go left come first. Both sides keep their order."""
    for j in range(len(order)):
        rows, left, right = order[j, start:end], np.uint64(0), np.uint64(0)
        for row in rows:
            # Writing to both sides is faster than a branch that cannot be foreseen.
            rows[left] = spare[right] = row
            left, right = left + np.uint64(goes_left[row]), right + np.uint64(not goes_left[row])
        for i in range(right):
            rows[left + np.uint64(i)] = spare[i]
