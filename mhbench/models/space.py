"""What a search may choose for a model, decoded from the box that an optimizer sees."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError


@dataclass(frozen=True)
class Real:
    """A number from `low` to `high`, or an array of `size` of them; `log` searches their log₂."""

    low: float
    high: float
    log: bool = False
    size: int | None = None
    names: tuple[str, ...] = field(default=(), repr=False)
    """If an array's numbers have names, the report gives their tuned values."""

    def __post_init__(self) -> None:
        if not (0 if self.log else -np.inf) < self.low <= self.high < np.inf:
            raise UserError.of("modelling.wrong_ends", range=str(self))

    @property
    def ends(self) -> Floats:
        return np.log2([self.low, self.high]) if self.log else np.array([self.low, self.high])

    def decode(self, x: Floats) -> Any:
        values = (2.0**x).clip(self.low, self.high) if self.log else x
        return values.item() if self.size is None else values

    def snapped(self, x: Floats) -> Any:
        return self.decode(x)

    @property
    def range(self) -> dict[str, Any]:
        return {"low": self.low, "high": self.high, "log": self.log, "size": self.size}


class Integer(Real):
    """A whole number from `low` to `high`, both included. The ends get a full share of the box."""

    @property
    def ends(self) -> Floats:
        widened = np.array([self.low - 0.5, self.high + 0.5])
        return np.log2(widened) if self.log else widened

    def decode(self, x: Floats) -> Any:
        values = super().decode(x)
        whole = np.clip(np.rint(values), np.ceil(self.low), np.floor(self.high)).astype(int)
        return whole.item() if self.size is None else whole


class Choice:
    """One of these options, or a list of `size` of them. Each gets an equal share of the box."""

    def __init__(self, *options: Any, size: int | None = None) -> None:
        if not options:
            raise UserError.of("modelling.empty_choice")
        self.options, self.size, self.ends = options, size, np.array([0, len(options)])

    def decode(self, x: Floats) -> Any:
        chosen = [self.options[i] for i in self.snapped(x)]
        return chosen[0] if self.size is None else chosen

    def snapped(self, x: Floats) -> Any:
        return np.minimum(x.astype(int), len(self.options) - 1)

    @property
    def range(self) -> dict[str, Any]:
        return {"options": list(map(str, self.options)), "size": self.size}


class Switch(Choice):
    """On or off, or a mask of `size` switches."""

    def __init__(self, size: int | None = None) -> None:
        super().__init__(False, True, size=size)


class Space:
    """Named dimensions, side by side in one vector.

    >>> space = Space(C=Real(0.25, 64, log=True), depth=Integer(1, 3), loss=Choice("l1", "l2"))
    >>> space.lower, space.upper
    (array([-2. ,  0.5,  0. ]), array([6. , 3.5, 2. ]))
    >>> space.decode(np.array([3, 3.5, 0.7]))
    {'C': 8.0, 'depth': 3, 'loss': 'l1'}
    """

    def __init__(self, /, **dimensions: Real | Choice) -> None:
        self.dimensions = dimensions
        sizes = [1 if each.size is None else each.size for each in dimensions.values()]
        ends = np.array([each.ends for each in dimensions.values()], dtype=float)
        self.lower, self.upper = ends.repeat(sizes, axis=0).T.copy()
        self._cuts = np.cumsum(sizes)[:-1]

    def decode(self, vector: Floats) -> dict[str, Any]:
        return {name: dimension.decode(part) for name, dimension, part in self._parts(vector)}

    def snapped(self, vector: Floats) -> Floats:
        """Numbers that are equal for two vectors if they decode to the same values."""
        return np.hstack([dimension.snapped(part) for _, dimension, part in self._parts(vector)])

    def summary(self, vector: Floats) -> dict[str, Any]:
        """For a report, by dimension: its `ranges`, and this vector's named `values`."""
        values: dict[str, dict[str, Any]] = {}
        for name, value in self.decode(vector).items():
            dimension = self.dimensions[name]
            if dimension.size is None:
                values[name] = {"": value if isinstance(dimension, Real) else str(value)}
            elif isinstance(dimension, Real) and dimension.names:
                values[name] = dict(zip(dimension.names, value.tolist(), strict=True))
        return {"ranges": {k: each.range for k, each in self.dimensions.items()}, "values": values}

    def _parts(self, vector: Floats) -> Iterator[tuple[str, Real | Choice, Floats]]:
        parts = np.split(vector, self._cuts)
        return zip(self.dimensions, self.dimensions.values(), parts, strict=True)
