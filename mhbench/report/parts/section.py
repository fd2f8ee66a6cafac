"""The sections of a report, which the page, the terminal and the manuscript all walk."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import pandas as pd

from mhbench.report.parts.shown import MANUSCRIPT, PAGE, Medium, Part
from mhbench.words import Message

Sentence = str | Message
"""Prose that only the manuscript has. A message may hold a `Citation` among its values."""
Leaf = TypeVar("Leaf")


@dataclass(frozen=True)
class Citation:
    sources: Sequence[str]


@dataclass(frozen=True, eq=False)
class Finding(Part):
    """What the numbers show, in a sentence or a few."""

    text: str
    is_warning: bool = False

    def __bool__(self) -> bool:
        return bool(self.text)


@dataclass(frozen=True, eq=False)
class Theory(Part):
    """A paragraph of the manuscript with its equations, from entries of the words' `theory`."""

    keys: Sequence[str]
    sources: Sequence[str] = ()
    ending: str = ""
    """What holds in this study alone. It has none of the user's text."""
    shown: Medium = field(default=MANUSCRIPT, kw_only=True)


@dataclass(frozen=True, eq=False)
class Passage(Part):
    """A user's paragraphs, in which $…$ is mathematics and $$…$$ a numbered equation."""

    text: str
    shown: Medium = field(default=MANUSCRIPT, kw_only=True)


@dataclass(frozen=True, eq=False)
class Pseudocode(Part):
    """A user's indented lines, in which $…$ is mathematics."""

    title: str
    text: str
    shown: Medium = field(default=MANUSCRIPT, kw_only=True)


@dataclass(frozen=True, eq=False)
class Export(Part):
    """The numbers behind a figure, for drawing it again in Origin or MATLAB."""

    path: str
    frame: Callable[[], pd.DataFrame]
    about: str = ""
    """The words before its link on the page. Without any, it has no link."""
    shown: Medium = field(default=PAGE, kw_only=True)


@dataclass(frozen=True, eq=False)
class Section(Part):
    """In the manuscript, the parts between two subsections are one paragraph.

    A section with nothing to show is left out, and one without a title has no heading.
    """

    title: str
    parts: Sequence[Part | Sentence]
    problem: str = ""
    """The one problem that it is about. The page folds it under this name."""
    is_minor: bool = False
    """Whether its findings stay beside its tables, instead of opening the page."""

    def within(self, medium: Medium) -> "Section":
        """Only what this medium shows."""
        parts: list[Part | Sentence] = []
        for part in self.parts if medium & self.shown else ():
            if isinstance(part, Section):
                if (inner := part.within(medium)).parts:
                    parts.append(inner)
            elif medium & (part.shown if isinstance(part, Part) else MANUSCRIPT):
                parts.append(part)
        return replace(self, parts=parts)

    def own(self, kind: type[Leaf]) -> list[Leaf]:
        """Its parts of this kind, without those of its subsections."""
        return [part for part in self.parts if isinstance(part, kind)]

    def every(self, kind: type[Leaf]) -> Iterator[Leaf]:
        """Its parts of this kind and those of its subsections, in order."""
        for part in self.parts:
            if isinstance(part, kind):
                yield part
            if isinstance(part, Section):
                yield from part.every(kind)

    def main_findings(self) -> Iterator[Finding]:
        """All but those of minor sections."""
        for part in () if self.is_minor else self.parts:
            if isinstance(part, Finding):
                yield part
            elif isinstance(part, Section):
                yield from part.main_findings()

    def changed(self, kind: type[Leaf], change: Callable[[Leaf], Part | None]) -> "Section":
        """With each part of this kind replaced, or left out where `change` gives None."""
        parts: list[Part | Sentence | None] = []
        for part in self.parts:
            if isinstance(part, Section):
                parts.append(part.changed(kind, change))
            else:
                parts.append(change(part) if isinstance(part, kind) else part)
        return replace(self, parts=[part for part in parts if part])

    def gathered(self) -> "Section":
        """Without its paragraphs: first all of its own parts, and then its subsections."""
        parts: list[Part | Sentence] = []
        for part in self.parts:
            if not isinstance(part, Section):
                parts.append(part)
            elif part.title or part.problem:
                parts.append(part.gathered())
            else:
                parts += part.gathered().parts
        return replace(self, parts=sorted(parts, key=lambda part: isinstance(part, Section)))


Parts = Sequence[Part | Sentence | None]


def section(title: str, *parts: Part | Sentence | None, **options: Any) -> Section:
    """Of those parts that apply: None and empty text are left out."""
    return Section(title, [part for part in parts if part], **options)


def paragraph(*parts: Part | Sentence | None, **options: Any) -> Section:
    return section("", *parts, **options)
