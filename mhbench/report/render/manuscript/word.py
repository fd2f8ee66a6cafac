"""paper.docx, with Word's own styles, numbered captions and equations."""

import io
from pathlib import Path
from typing import Any

from docx.enum.style import WD_STYLE_TYPE
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from mhbench.report.parts.cells import plain
from mhbench.report.parts.figure import Figure
from mhbench.report.parts.table import Table
from mhbench.report.render import word
from mhbench.report.render.manuscript.document import (
    IN_ENGLISH,
    Algorithm,
    Cited,
    Document,
    Equation,
    Heading,
    Label,
    Math,
    Numbered,
    Paragraph,
    Span,
)
from mhbench.report.render.manuscript.omml import to_omml
from mhbench.words import Wording

POINTS = {
    "Normal": 11,
    "Title": 16,
    "Heading 1": 13,
    "Heading 2": 11.5,
    "Heading 3": 11,
    "Caption": 9.5,
}
TALLEST = Mm(200)
EQUATION_CELLS = Mm(156), Mm(14)


def to_docx(paper: Document, figures: Path) -> bytes:
    file, words = word.blank(), paper.words
    _style(file, words.lang)
    file.core_properties.title = plain(paper.title)[:250]
    _paragraph(file, "Title", plain(paper.title))
    for block in paper.blocks:
        match block:
            case Heading(level, number, text):
                _paragraph(file, f"Heading {level}", f"{number}  {text}".strip())
            case Paragraph(spans, continues):
                paragraph = _paragraph(file, "Continued" if continues else "Body Text")
                for span in spans:
                    _add(paragraph, span, words)
            case Equation():
                _equation(file, block)
            case Algorithm():
                _algorithm(file, block, words)
            case Numbered(_, Table() as table):
                for paragraph in _captions(file, block, table.title, words):
                    paragraph.paragraph_format.keep_with_next = True
                word.add_tables(file, [table], words.lang, titled=False)
            case Numbered(_, Figure() as drawn):
                paragraph = _paragraph(file, "Figure")
                picture = paragraph.add_run().add_picture(str(figures / f"{drawn.stem}.png"))
                share = min(1, TALLEST / picture.height, Mm(170) / picture.width)
                picture.width = int(share * picture.width)
                picture.height = int(share * picture.height)
                for side in "LR":  # LibreOffice would add margins, and overrun the text.
                    picture._inline.set(f"dist{side}", "0")
                _captions(file, block, drawn.caption, words)
    if paper.references:
        _paragraph(file, "Heading 1", words("report.references"))
    for place, source in enumerate(paper.references, 1):
        _paragraph(file, "Bibliography", f"[{place}]\t{plain(source.text(words.lang))}")
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()


def _style(file: Any, lang: str) -> None:
    styles = file.styles
    for name, points in POINTS.items():
        font = styles[name].font
        font.size, font.color.rgb = Pt(points), RGBColor(0, 0, 0)
        font.bold = name not in ("Normal", "Caption")
        faces = styles[name].element.get_or_add_rPr().get_or_add_rFonts()
        faces.attrib.clear()  # Otherwise the theme's fonts would be used in place of ours.
        font.name = "Times New Roman"
        faces.set(qn("w:eastAsia"), "SimHei" if font.bold else "SimSun")
    title = styles["Title"]
    title.element.pPr.remove(title.element.pPr.find(qn("w:pBdr")))
    title.paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Caption"].paragraph_format.space_before = Pt(8)
    styles["Body Text"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.JUSTIFY

    def new(name: str) -> Any:
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.paragraph_format.first_line_indent = styles["Body Text"], 0
        return style.paragraph_format

    new("Continued")
    step = new("Algorithm")
    step.alignment, step.space_before, step.space_after = WD_ALIGN_PARAGRAPH.LEFT, Pt(1), Pt(1)
    figure, equation, source = new("Figure"), new("Equation"), new("Bibliography")
    figure.alignment, figure.keep_with_next = WD_ALIGN_PARAGRAPH.CENTER, True
    equation.alignment = WD_ALIGN_PARAGRAPH.CENTER
    equation.space_before = equation.space_after = Pt(3)
    source.left_indent, source.first_line_indent = Mm(9), Mm(-9)
    source.alignment = WD_ALIGN_PARAGRAPH.LEFT
    styles["Body Text"].paragraph_format.first_line_indent = Pt(22 if lang == "zh" else 0)
    styles["Body Text"].paragraph_format.space_before = Pt(6)


def _paragraph(file: Any, style: str, text: str = "") -> Any:
    """The style is set by its id: python-docx takes milliseconds to find one by its name."""
    paragraph = file.add_paragraph(text)
    paragraph._p.style = style.replace(" ", "")
    return paragraph


def _equation(file: Any, equation: Equation) -> None:
    """Word uses display style only where a formula is alone in its paragraph, so its number is in
    another cell."""
    row = file.add_table(1, len(EQUATION_CELLS))
    row.autofit = False
    for column, cell, width in zip(row.columns, row.row_cells(0), EQUATION_CELLS, strict=True):
        column.width = cell.width = width
        cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
        cell.paragraphs[0]._p.style = "Equation"
    formula, number = (cell.paragraphs[0] for cell in row.row_cells(0))
    formula._p.append(
        parse_xml(f"<m:oMathPara {nsdecls('m')}>{to_omml(equation.latex)}</m:oMathPara>")
    )
    number.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    number.add_run("(")
    _field(number, r"SEQ Equation \* ARABIC", str(equation.number))
    number.add_run(")")


def _algorithm(file: Any, algorithm: Algorithm, words: Wording) -> None:
    paragraph = _paragraph(file, "Algorithm")
    _rule(paragraph, "top", "bottom")
    paragraph.add_run(algorithm.caption).bold = True
    paragraph.paragraph_format.space_before = Pt(8)
    for number, (depth, spans) in enumerate(algorithm.lines, 1):
        paragraph.paragraph_format.keep_with_next = True
        paragraph = _paragraph(file, "Algorithm", f"{number}:\t")
        if number == len(algorithm.lines):
            _rule(paragraph, "bottom")
        layout, indent = paragraph.paragraph_format, 8 + 6 * depth
        layout.left_indent, layout.first_line_indent = Mm(indent), Mm(-indent)
        for span in spans:
            _add(paragraph, span, words)


def _rule(paragraph: Any, *sides: str) -> None:
    rules = "".join(f'<w:{side} w:val="single" w:sz="6" w:space="1"/>' for side in sides)
    paragraph._p.pPr.append(parse_xml(f"<w:pBdr {nsdecls('w')}>{rules}</w:pBdr>"))


def _add(paragraph: Any, span: Span, words: Wording) -> None:
    match span:
        case Math(latex):
            paragraph._p.append(parse_xml(to_omml(latex)))
        case Cited(numbers):
            run = paragraph.add_run(f"[{', '.join(map(str, numbers))}]")
            run.font.superscript = True if words.lang == "zh" else None
        case Label(number=number, place="from" | "to"):
            # A field would be updated to the whole label.
            paragraph.add_run(span.text(words, number))
        case Label(kind, number):
            _field(paragraph, rf"REF {kind}{number} \h", span.text(words, number))
        case _:
            paragraph.add_run(span)


def _captions(file: Any, exhibit: Numbered, text: str, words: Wording) -> list[Any]:
    label, found = exhibit.label, [_caption(file, exhibit.label, text, words)]
    if exhibit.in_english:
        found[0].paragraph_format.keep_with_next, found[0].paragraph_format.space_after = True, 0
        found.append(second := _paragraph(file, "Caption"))
        second.paragraph_format.space_before = 0
        second.add_run(f"{IN_ENGLISH[label.kind]} ")
        _field(second, rf"SEQ {label.kind.title()} \c", str(label.number))
        second.add_run(f"  {plain(exhibit.in_english)}")
    return found


def _caption(file: Any, label: Label, text: str, words: Wording) -> Any:
    """With a field and a bookmark, so that Word renumbers it and what refers to it."""
    paragraph = _paragraph(file, "Caption")
    # Each bookmark needs its own id, so tables take the odd ones and figures the even.
    mark = 2 * label.number + (1 if label.kind == "table" else 0)
    name = f'w:name="{label.kind}{label.number}"'
    paragraph._p.append(parse_xml(f'<w:bookmarkStart {nsdecls("w")} w:id="{mark}" {name}/>'))
    paragraph.add_run(words(f"report.label_{label.kind}", number=""))
    _field(paragraph, rf"SEQ {label.kind.title()} \* ARABIC", str(label.number))
    paragraph._p.append(parse_xml(f'<w:bookmarkEnd {nsdecls("w")} w:id="{mark}"/>'))
    paragraph.add_run(words("report.after_number") + plain(text))
    return paragraph


def _field(paragraph: Any, instruction: str, shown: str) -> None:
    """Word's long form, whose text any reader of the file finds among the paragraph's runs."""

    def part(element: str) -> None:
        paragraph.add_run()._r.append(parse_xml(element.replace(" ", f" {nsdecls('w')} ", 1)))

    part('<w:fldChar w:fldCharType="begin"/>')
    part(f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>')
    part('<w:fldChar w:fldCharType="separate"/>')
    paragraph.add_run(shown)
    part('<w:fldChar w:fldCharType="end"/>')
