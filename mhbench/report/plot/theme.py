"""What every figure of a report shares: its language, its width and each method's style."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.words import Wording, say

# Okabe and Ito's colours for the colour-blind without the yellow, then five of Paul Tol's.
COLOURS = (
    *("#D55E00", "#0072B2", "#009E73", "#CC79A7", "#E69F00", "#332288"),
    *("#56B4E9", "#882255", "#999933", "#117733", "#AA4499", "#777777"),
)
# No two of the three lengths share a factor, so that a large study does not repeat a style.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "p", "*", "h", "d")
DASHES = ((), (5, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.5, 1.5), (8, 2), (4, 1, 1, 1, 1, 1))

INK, GREY, PALE = "#111111", "#8C8C8C", "#E3E3E3"
WHISKERS = {"ecolor": INK, "elinewidth": 0.6, "capsize": 1.5, "capthick": 0.6}
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
GOLDEN = 0.618
"""Its multiples spread points evenly, with no random numbers."""


@dataclass(frozen=True)
class Style:
    """A method's label, and a colour, marker and dash of which any two suffice in greyscale."""

    label: str
    index: int

    @property
    def colour(self) -> str:
        return COLOURS[self.index % len(COLOURS)]

    @property
    def points(self) -> dict[str, Any]:
        """Keywords for `Axes.plot` that draw markers alone."""
        marker = MARKERS[self.index % len(MARKERS)]
        return {"color": self.colour, "marker": marker, "linestyle": "", "label": self.label}

    @property
    def line(self) -> dict[str, Any]:
        """Keywords for `Axes.plot` that draw a line with markers."""
        dashes = DASHES[self.index % len(DASHES)]
        return self.points | {"linestyle": (0, dashes) if dashes else "-"}

    def sparse(self, x: Floats | Ints) -> dict[str, Any]:
        """The same line with five markers along a rising `x`, out of step with other methods'."""
        shares = (np.arange(5) + GOLDEN * (self.index + 1) % 1) / 5
        places = np.searchsorted(x[:-1], x[0] + shares * np.ptp(x)) if len(x) else None
        return self.line | {"markevery": places}


@dataclass(frozen=True)
class Theme:
    lang: str
    width: str
    labels: dict[str, str]
    """Every method of the study by name, so that none changes its style where another is absent."""
    asked: Collection[str] = ()
    """The names of the figures to draw."""
    kept: Collection[str] = ()
    """The stems of the figures that an earlier report drew, and that stay as they are."""

    @property
    def words(self) -> Wording:
        return Wording(self.lang)

    @property
    def columns(self) -> int:
        return 1 if self.width == "one" else 2

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.lang, **values)

    def join(self, *sentences: str) -> str:
        """The sentences that are not empty, as one caption."""
        return self.words.join(sentences)

    def style(self, method: str) -> Style:
        return Style(self.labels[method], list(self.labels).index(method))
