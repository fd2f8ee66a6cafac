"""Decomposition that cannot see the future.

A component's value at a step is the last value of that component in a window that ends there.
`split` is only ever given such a window, and all else of its result is dropped.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.history import History
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import setting

SHORTEST = 8
"""A shorter window has no modes: all of it is the slowest component."""


@dataclass(frozen=True)
class Decomposition(ABC):
    name: ClassVar[str]
    label: ClassVar[str]
    citations: ClassVar[tuple[str, ...]] = ()

    @property
    @abstractmethod
    def components(self) -> list[str]:
        """Their names, the slowest first."""

    @property
    @abstractmethod
    def length(self) -> int:
        """The most values in a window."""

    @abstractmethod
    def split(self, window: Floats) -> Floats:
        """(components, values), which add up to the window."""

    @abstractmethod
    def settled(self, train: Dataset) -> Self:
        """With what it chooses from these rows."""

    @abstractmethod
    def describe(self) -> dict[str, str]:
        """As `Model.describe`."""

    @property
    def usual_count(self) -> int:
        """Of its components, before any data is seen."""
        return len(self.components)

    @property
    def chosen(self) -> dict[str, Any]:
        """Its columns of runs.csv."""
        return {}

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if not data.schema.lags or data.schema.classes:
            key = (
                "modelling.decomposes_classes"
                if data.schema.classes
                else "modelling.decomposes_table"
            )
            raise UserError.of(key, about="lags", method=self.name, name=data.name)

    def at(self, history: History, steps: Ints, place: int) -> Floats:
        """One column's components at these known steps, as (steps, components)."""
        found = [
            recalled(history, self.key(window), partial(self.end, window))
            for window in self.windows(history, steps, place)
        ]
        return np.reshape(found, (len(steps), len(self.components)))

    def windows(self, history: History, steps: Ints, place: int) -> Iterator[Floats]:
        """Those that end at these known steps. A gap is bridged by a straight line."""
        for end in np.searchsorted(history.steps, steps, side="right"):
            seen = slice(max(end - self.length, 0), end)
            known, values = history.steps[seen], history.values[seen, place]
            grid = np.arange(max(known[0], known[-1] - self.length + 1), known[-1] + 1)
            yield np.interp(grid, known, values)

    def end(self, window: Floats) -> Floats:
        return self.split(window)[:, -1].copy()

    def key(self, values: Floats) -> bytes:
        return sha256(repr(self).encode() + values.tobytes()).digest()[:16]


@dataclass(frozen=True)
class IntoModes(Decomposition):
    """Into oscillations, on the window's standard scores."""

    modes: Annotated[int, Interval(ge=2, le=20)] | Literal["auto"] = setting(
        "auto", "The modes of vmd- or ceemdan-; auto searches the first's, and gives the second 4."
    )
    window: Annotated[int, Interval(ge=SHORTEST, le=100_000)] = setting(
        256, "How many of its latest values each row decomposes."
    )

    @abstractmethod
    def oscillations(self, scores: Floats) -> Floats:
        """(components, values), the slowest first."""

    @property
    def length(self) -> int:
        return self.window

    @property
    def usual_count(self) -> int:
        return 7 if self.modes == "auto" else len(self.components)

    def split(self, window: Floats) -> Floats:
        parts = np.zeros((len(self.components), len(window)))
        if len(window) >= SHORTEST and np.ptp(window):
            parts = window.std() * self.oscillations((window - window.mean()) / window.std())
        parts[0] += window - parts.sum(axis=0)
        return parts


def recalled(history: History, key: bytes, compute: Callable[[], Any]) -> Any:
    if key not in history.computed:
        history.computed[key] = compute()
    return history.computed[key]
