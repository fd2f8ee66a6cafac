"""What makes a function one of the report's figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from mhbench.errors import unknown
from mhbench.report.parts.figure import Chart, Figure
from mhbench.report.plot.theme import Theme
from mhbench.words import Message

Subject = TypeVar("Subject", bound="HasSlug")
Drawing = Callable[[Subject, Theme], Chart | None]


class HasSlug(Protocol):
    @property
    def slug(self) -> str: ...


@dataclass(frozen=True)
class Specification(Generic[Subject]):
    key: str
    """Of its caption among the words, such as `accuracy.box`."""
    chart: Drawing[Subject]
    """It gives None for a subject to which the figure does not apply."""

    @property
    def name(self) -> str:
        """As --figures has it."""
        return self.key.partition(".")[2]

    @property
    def needs(self) -> Message:
        """What a study must have for it."""
        return Message(f"{self.key}_needs")

    def __call__(self, subject: Subject, theme: Theme) -> Figure | None:
        """The figure of this subject, if it is wanted and applies."""
        stem = f"{subject.slug}_{self.name}"
        if self.name not in theme.asked and stem not in theme.kept:
            return None
        chart = self.chart(subject, theme)
        return Figure(self.name, stem, chart) if chart else None


FIGURES: dict[str, Specification[Any]] = {}
"""By name. It is complete once `mhbench.report.kinds` is imported."""


def figure(key: str) -> Callable[[Drawing[Subject]], Specification[Subject]]:
    """Make a function a figure. The words under `KEY_needs` say when it applies."""

    def register(chart: Drawing[Subject]) -> Specification[Subject]:
        made = Specification(key, chart)
        FIGURES[made.name] = made
        return made

    return register


def chosen(asked: Sequence[str]) -> list[str]:
    """The names that --figures stands for. An unknown one is refused."""
    known = [*FIGURES, "all", "none"]
    for name in asked:
        if name.casefold() not in known:
            raise unknown("options.a_figure", name, known, about="figures")
    folded = {name.casefold() for name in asked}
    return [name for name in FIGURES if folded & {name, "all"}]


def name_in(file: str) -> str:
    """The name of the figure in a file."""
    return Path(file).stem.rpartition("_")[2]
