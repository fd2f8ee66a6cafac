"""A report's sections as a manuscript: numbered blocks, and text that refers to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any, Literal

from mhbench.report.parts.cells import plain
from mhbench.report.parts.figure import Figure
from mhbench.report.parts.report import Report
from mhbench.report.parts.section import (
    Finding,
    Passage,
    Pseudocode,
    Section,
    Sentence,
    Theory,
    paragraph,
)
from mhbench.report.parts.shown import MANUSCRIPT, Part
from mhbench.report.parts.table import Table
from mhbench.report.render.manuscript import editing, formulas
from mhbench.report.render.manuscript.editing import Editor
from mhbench.report.render.references import References, worded
from mhbench.words import Wording, in_both

IN_ENGLISH = {"table": "Table", "figure": "Fig."}
"""How a second caption begins."""
# A mark in a text holds only a number, so that no name of a user's can smuggle in markup.
_MARK = re.compile("\ue000(\\d+)\ue001")


@dataclass(frozen=True)
class Math:
    latex: str


@dataclass(frozen=True)
class Cited:
    numbers: list[int]


@dataclass(frozen=True)
class Label:
    """A table's or a figure's number."""

    kind: Literal["table", "figure"]
    number: int
    place: Literal["", "from", "to"] = ""
    """In a range of figures."""

    def text(self, words: Wording, number: object) -> str:
        key = f"report.labels_{self.place}" if self.place else f"report.label_{self.kind}"
        return words(key, number=number)


Span = str | Math | Cited | Label


@dataclass(frozen=True)
class Heading:
    level: int
    number: str
    """Empty for the abstract and the like."""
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
class Numbered:
    label: Label
    shown: Table | Figure
    in_english: str = ""
    """Its second caption, in a Chinese manuscript."""


@dataclass(frozen=True)
class Algorithm:
    caption: str
    lines: list[tuple[int, list[Span]]]
    """Each with the depth to which it is indented."""


Block = Heading | Paragraph | Equation | Numbered | Algorithm


class Document:
    def __init__(self, report: Report, title: str, english: Report | None = None) -> None:
        """`english` is the same report, from which a Chinese one takes its second captions."""
        self._editor, self._english = Editor(report), _captions(english) if english else {}
        self.words, self.title = Wording(report.lang), title
        self.blocks: list[Block] = []
        self.references = References()
        self._key = report.key
        self._marks: list[Span] = []
        self._counts: Counter[str] = Counter()
        self._headings: list[int] = []
        self._add_unnumbered("report.abstract", report.abstract)
        if report.keywords:
            keywords = self.words("report.between_keywords").join(dict.fromkeys(report.keywords))
            self._say(self.words("report.keywords", keywords=keywords))
        whole = paragraph(report.setup, report.results)
        fitting = whole.changed(Table, lambda table: None if table.is_long else table)
        self._add(fitting.within(MANUSCRIPT), level=0)
        self._add_unnumbered("report.availability", report.availability)

    def _add_unnumbered(self, heading: str, text: Sequence[Sentence]) -> None:
        if text:
            self.blocks.append(Heading(1, "", self.words(heading)))
            self._add_paragraph(text)

    def _add(self, added: Section, level: int) -> None:
        if added.title:
            level += 1
            self._headings = [*self._headings, 0][:level]
            self._headings[-1] += 1
            number = ".".join(map(str, self._headings))
            self.blocks.append(Heading(level, number, plain(self._editor.prose(added.title))))
        for is_block, parts in groupby(
            added.parts, lambda part: isinstance(part, Section | Theory | Passage | Pseudocode)
        ):
            if not is_block:
                self._add_paragraph(list(parts))
                continue
            for part in parts:
                if isinstance(part, Section):
                    self._add(part, level)
                elif isinstance(part, Theory):
                    self._add_theory(part)
                elif isinstance(part, Passage):
                    self._add_passage(part)
                elif isinstance(part, Pseudocode):
                    self._add_pseudocode(part)

    def _add_paragraph(self, parts: Sequence[Part | Sentence]) -> None:
        """Its text, and after that the tables and figures that it cites."""
        sentences: list[str] = []
        exhibits: list[Numbered] = []
        for _, together in groupby(parts, _shared_sentence):
            first, *others = together
            if isinstance(first, Table | Figure):
                assert first.sentence
                numbered = [self._numbered(each) for each in (first, *others)]
                labels = {numbered[0].label.kind: self._labels(numbered)}
                sentences.append(self.words(first.sentence.key, **first.sentence.values, **labels))
                sentences += [each.shown.finding for each in numbered]
                exhibits += numbered
            elif isinstance(first, Finding):
                sentences.append(first.text)
            else:
                sentences.append(worded(first, self.words, self._cite))
        self._say(self._editor.prose(self.words.join(sentences)))
        self.blocks += map(self._edited, exhibits)

    def _labels(self, numbered: Sequence[Numbered]) -> list[str] | str:
        """Of more than two, the first and the last."""
        if len(numbered) <= 2:
            return [self._mark(each.label) for each in numbered]
        first, last = numbered[0].label, numbered[-1].label
        return self._mark(replace(first, place="from")) + self._mark(replace(last, place="to"))

    def _edited(self, exhibit: Numbered) -> Numbered:
        if isinstance(shown := exhibit.shown, Table):
            english = self._english.get(shown.slug, "")
            return Numbered(exhibit.label, self._editor.table(shown), english)
        chart = replace(shown.chart, caption=self._editor.note(shown.caption))
        return Numbered(
            exhibit.label, replace(shown, chart=chart), self._english.get(shown.stem, "")
        )

    def _add_theory(self, theory: Theory) -> None:
        """In an entry, $…$ is mathematics, ¶ is its next equation, and @ is its citation."""
        entries, citation = list(map(in_both, theory.keys)), self._cite(*theory.sources)
        text = self.words.join([*(entry[self.words.lang] for entry in entries), theory.ending])
        text = text.replace("@", citation and self.words.space + citation)
        equations = [latex for entry in entries for latex in entry.get("math", ())]
        self._add_equations(text.split("¶"), equations)

    def _add_passage(self, passage: Passage) -> None:
        for text in formulas.paragraphs(passage.text):
            self._add_equations(*formulas.split(text))

    def _add_equations(self, texts: Sequence[str], equations: Sequence[str]) -> None:
        """An equation stands between each two texts."""
        first, *rest = (self._with_math(text.strip()) for text in texts)
        self._say(first)
        for latex, after in zip(equations, rest, strict=True):
            self._counts["equation"] += 1
            self.blocks.append(Equation(latex, self._counts["equation"]))
            self._say(after, continues=True)

    def _add_pseudocode(self, code: Pseudocode) -> None:
        self._counts["algorithm"] += 1
        label = self.words("report.label_algorithm", number=self._counts["algorithm"])
        self._say(self.words("methods.pseudocode_cited", algorithm=label, method=code.title))
        lines = formulas.lines(code.text)
        indents = [len(line) - len(line.lstrip()) for line in lines]
        depths = map(sorted(set(indents)).index, indents)
        spans = (list(self._spans(plain(self._with_math(line.strip())))) for line in lines)
        caption = label + self.words("report.after_number") + plain(code.title)
        self.blocks.append(Algorithm(caption, list(zip(depths, spans, strict=True))))

    def _with_math(self, text: str) -> str:
        return formulas.INLINE.sub(lambda found: self._mark(Math(found[1])), text)

    def _say(self, text: str, continues: bool = False) -> None:
        if text:
            self.blocks.append(Paragraph(list(self._spans(plain(text))), continues))

    def _cite(self, *sources: str) -> str:
        return self._mark(Cited(self.references.numbers(*sources))) if sources else ""

    def _numbered(self, shown: Any) -> Numbered:
        kind: Literal["table", "figure"] = "table" if isinstance(shown, Table) else "figure"
        if kind == "table" and shown.has_signs:
            # The key to the signs goes under the first table that has any.
            shown, self._key = shown.explained(self._key), ""
        self._counts[kind] += 1
        return Numbered(Label(kind, self._counts[kind]), shown)

    def _mark(self, span: Span) -> str:
        self._marks.append(span)
        return f"\ue000{len(self._marks) - 1}\ue001"

    def _spans(self, text: str) -> Iterator[Span]:
        for place, part in enumerate(_MARK.split(text)):
            if part:
                yield self._marks[int(part) % len(self._marks)] if place % 2 else part


def _captions(report: Report) -> dict[str, str]:
    """Each table's title by its slug, and the first sentence of each figure's by its stem."""
    whole, editor = paragraph(report.setup, report.results).within(MANUSCRIPT), Editor(report)
    found = {each.slug: each.title for each in whole.every(Table)}
    found |= {each.stem: editing.sentences(each.caption)[0] for each in whole.every(Figure)}
    return {key: editor.prose(text).removesuffix(".") for key, text in found.items()}


def _shared_sentence(part: Part | Sentence) -> object:
    """Neighbouring figures with the same sentence are cited together. Nothing else is."""
    return part.sentence if isinstance(part, Figure) else object()
