"""A manuscript before it becomes a file: numbered blocks, and text that refers to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mhbench.report.figures import Drawn
from mhbench.report.references import References
from mhbench.report.table import Table, plain
from mhbench.report.wording import Wording
from mhbench.words import in_both

# A mark in a text holds only a number, so that no name of a user's can smuggle in markup.
_MARK = re.compile("\ue000(\\d+)\ue001")


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Citation:
    numbers: list[int]


@dataclass(frozen=True)
class Label:
    """A table's or a figure's number."""

    kind: Literal["table", "figure"]
    number: int


Span = str | Math | Citation | Label


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    text: str


@dataclass(frozen=True)
class Paragraph:
    spans: list[Span]
    continues: bool = False
    """Whether it goes on after an equation."""


@dataclass(frozen=True)
class Equation:
    latex: str
    number: int


@dataclass(frozen=True)
class Exhibit:
    label: Label
    shown: Table | Drawn


Block = Heading | Paragraph | Equation | Exhibit


@dataclass
class Document:
    words: Wording
    title: str
    key: str
    """To the signs, which goes under the first table that has any."""
    blocks: list[Block] = field(default_factory=list)
    references: References = field(default_factory=References)
    _marks: list[Span] = field(default_factory=list)
    _waiting: list[Exhibit] = field(default_factory=list)
    _titles: dict[int, str] = field(default_factory=dict)
    _numbers: list[int] = field(default_factory=list)

    def heading(self, level: int, text: str) -> None:
        """It appears only once something is said under it."""
        self.drop_headings(level)
        self._titles[level] = text

    def drop_headings(self, level: int) -> None:
        """Those from this level down under which nothing was said."""
        self._titles = {k: v for k, v in self._titles.items() if k < level}

    def say(self, sentences: Sequence[str], continues: bool = False) -> None:
        """A paragraph, and after it the tables and figures that it is the first to cite."""
        if not (text := self.words.join(sentences)):
            return
        for level, title in self._titles.items():
            self._numbers = [*self._numbers, 0][:level]
            self._numbers[-1] += 1
            self.blocks.append(Heading(level, ".".join(map(str, self._numbers)), plain(title)))
        self.blocks += [Paragraph(list(self._spans(plain(text))), continues), *self._waiting]
        self._titles, self._waiting = {}, []

    def explain(self, keys: Sequence[str], sources: Sequence[str] = ()) -> None:
        """One paragraph of these entries in words/theory.toml, with their equations."""
        entries, cited = [in_both(f"theory.{key}") for key in keys], self.cite(*sources)
        text = self.words.join(entry[self.words.lang] for entry in entries)
        text = text.replace("@", cited and self.words.join(["_", cited])[1:])
        text = re.sub(r"\$(.+?)\$", lambda found: self._mark(Math(found[1])), text)
        first, *rest = text.split("¶")
        self.say([first])
        for latex, after in zip((m for e in entries for m in e.get("math", ())), rest, strict=True):
            number = 1 + sum(isinstance(block, Equation) for block in self.blocks)
            self.blocks.append(Equation(latex, number))
            self.say([after.strip()], continues=True)

    def cite(self, *sources: str) -> str:
        return self._mark(Citation(self.references.numbers(*sources))) if sources else ""

    def show(self, shown: Table | Drawn) -> str:
        """Number it, and give what to call it in a sentence."""
        kind: Literal["table", "figure"] = "table" if isinstance(shown, Table) else "figure"
        if isinstance(shown, Table) and shown.has_signs:
            shown, self.key = shown.explained(self.key), ""
        earlier = [b for b in (*self.blocks, *self._waiting) if isinstance(b, Exhibit)]
        label = Label(kind, 1 + sum(each.label.kind == kind for each in earlier))
        self._waiting.append(Exhibit(label, shown))
        return self._mark(label)

    def _mark(self, span: Span) -> str:
        self._marks.append(span)
        return f"\ue000{len(self._marks) - 1}\ue001"

    def _spans(self, text: str) -> Iterator[Span]:
        for place, part in enumerate(_MARK.split(text)):
            if part:
                yield self._marks[int(part) % len(self._marks)] if place % 2 else part
