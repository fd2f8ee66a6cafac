"""One Word file of three-line tables."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm

from mhbench.report.parts.table import GAP, Table
from mhbench.report.render.manuscript.omml import to_omml
from mhbench.report.render.templates import TEMPLATES
from mhbench.words import Wording

ACROSS = Mm(170).twips


def to_docx(tables: Sequence[Table], lang: str) -> bytes:
    document, file = blank(), io.BytesIO()
    add_tables(document, tables, lang, titled=True)
    document.save(file)
    return file.getvalue()


def blank() -> Any:
    """An A4 document that has the tables' styles."""
    document = Document()
    section = document.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = Mm(20)
    about = document.core_properties
    about.author = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    for mode in document.settings.element.xpath('.//w:compatSetting[@w:name="compatibilityMode"]'):
        mode.set(qn("w:val"), "15")
    document.styles.element.extend(_parts([], "en", titled=False)[0])
    return document


def add_tables(document: Any, tables: Sequence[Table], lang: str, titled: bool) -> None:
    """Rows are moved one by one: lxml's time to move an element grows with its size squared."""
    for part in list(_parts(tables, lang, titled)[1]):
        rows = part.findall(qn("w:tr"))
        for row in rows:
            part.remove(row)
        document.element.body[-1].addprevious(part)
        part.extend(rows)


def _parts(tables: Sequence[Table], lang: str, titled: bool) -> Any:
    """The styles and the body, as XML: python-docx takes a millisecond to fill each cell."""
    xml, words = TEMPLATES.get_template("tables.xml"), Wording(lang)
    return parse_xml(
        xml.render(tables=tables, words=words, grid=_grid, omml=to_omml, titled=titled)
    )


def _grid(table: Table) -> list[int]:
    sizes = [GAP + size for size in table.paper_widths]
    return [int(ACROSS * size / sum(sizes)) for size in sizes]
