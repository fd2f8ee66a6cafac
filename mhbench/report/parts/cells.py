"""The cells of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isnan, nan
from typing import Self
from unicodedata import east_asian_width

import numpy as np

from mhbench.arrays import Floats
from mhbench.report.parts.best import Best, as_loss
from mhbench.words.numbers import decimals, numeral


@dataclass(frozen=True)
class Number:
    value: float
    spread: float = nan
    """A standard deviation, shown after ±."""
    digits: int = 4
    bold: bool = False
    mark: str = ""
    """A verdict, shown after the number."""

    @classmethod
    def mean(cls, sample: Floats) -> Self:
        """Not defined unless every value is."""
        size = np.abs(sample).max()
        if len(sample) < 2 or not np.isfinite(size):
            return cls(float(sample.mean()))
        if not np.ptp(sample):
            return cls(float(sample[0]), 0.0)
        # Scaled, because the square of an error such as 1e-200 is zero.
        return cls(float(sample.mean()), float(size * (sample / size).std(ddof=1)))

    def __str__(self) -> str:
        if isnan(self.spread):
            return f"{numeral(self.value, self.digits)} {self.mark}".rstrip()
        places = decimals(max(abs(self.value), self.spread), self.digits)
        form = ".2e" if places is None else f"z.{places}f"
        return f"{self.value:{form}} ± {self.spread:{form}} {self.mark}".rstrip()


Cell = str | int | Number


def embolden(numbers: Sequence[Number], best: Best) -> list[Number]:
    """The same numbers, with the best in bold."""
    losses = np.array([as_loss(number.value, best) for number in numbers])
    tops = np.isclose(losses, np.fmin.reduce(losses), rtol=1e-12, atol=0) & (len(numbers) > 1)
    tops &= losses < np.inf
    return [replace(number, bold=bool(top)) for number, top in zip(numbers, tops, strict=True)]


def plain(cell: Cell) -> str:
    """A cell on one line, without the control characters that Excel, Word and terminals refuse."""
    text = str(cell)
    return text if text.isprintable() else re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text)


def width(text: str) -> int:
    """In terminal columns, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(c) in ("W", "F") else 1 for c in text)
