"""report.html: one file that needs neither a network nor the folder around it."""

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from joblib import cpu_count
from PIL import Image, ImageOps

from mhbench.report.parts.figure import Figure
from mhbench.report.parts.report import Cover, Report
from mhbench.report.parts.section import Export, Finding, Section
from mhbench.report.parts.shown import PAGE
from mhbench.report.parts.table import Table
from mhbench.report.render.references import References, worded
from mhbench.report.render.templates import TEMPLATES
from mhbench.words import Wording

IMAGE_BYTES = 2_500_000
"""What the page's copies of the figures may take together. Their files keep the full size."""
GRID_BYTES = 150_000
"""A page of panels cannot be read from less."""
LEAST_SCALE = 0.4
"""Below this, a figure's lettering cannot be read."""

MOST_OPEN = 3
"""Of more problems than this, the sections start folded."""


class Card(NamedTuple):
    """The findings on one problem, or with no `problem` those across them."""

    problem: str
    findings: list[Finding]


def to_html(report: Report, cover: Cover, folder: Path) -> bytes:
    words, references = Wording(report.lang), References()
    tables, figures = report.on_page(Table), report.on_page(Figure)
    results, setup = (each.within(PAGE).gathered() for each in (report.results, report.setup))
    problems = [each for each in results.every(Section) if each.problem]
    across = {figure.stem for figure in _without_problems(results).every(Figure)}

    def embedded(figure: Figure) -> str:
        room = IMAGE_BYTES // len(figures)
        if figure.chart.is_wide and figure.stem in across:
            room = max(room, GRID_BYTES)
        return _embedded(folder / "figures" / f"{figure.stem}.png", room)

    with ThreadPoolExecutor(cpu_count()) as threads:
        images = dict(
            zip((each.stem for each in figures), threads.map(embedded, figures), strict=True)
        )
    cards = [Card("", list(_without_problems(results).main_findings()))]
    cards += [Card(each.problem, list(each.main_findings())) for each in problems]
    page = TEMPLATES.get_template("report.html").render(
        words=words,
        report=report,
        cover=cover,
        results=results,
        setup=setup,
        main_table=next((table for table in tables if table.is_main), None),
        main_figure=next((figure for figure in figures if figure.is_main), None),
        cards=[card for card in cards if card.findings],
        numbers={table.slug: number for number, table in enumerate(tables, 1)},
        anchors={each.problem: f"on-{number}" for number, each in enumerate(problems, 1)},
        is_open=len(problems) <= MOST_OPEN,
        image=lambda figure: images[figure.stem],
        methods=words.join(worded(each, words, references.cite) for each in cover.methods),
        references=references,
        **{kind.__name__: kind for kind in (Section, Finding, Table, Figure, Export)},
    )
    return page.encode()


def _without_problems(whole: Section) -> Section:
    parts = [_without_problems(p) if isinstance(p, Section) else p for p in whole.parts]
    return replace(whole, parts=[] if whole.problem else parts)


def _embedded(png: Path, room: int) -> str:
    """As large a copy as fits so many bytes, for an image's `src`."""
    with Image.open(png) as whole:
        image = whole.convert("RGB")
    # A fine copy takes about half of the PNG's bytes and a coarse one a third, times its scale.
    whole_size = png.stat().st_size
    quality, size = (80, whole_size / 2) if whole_size / 2 <= room else (55, whole_size / 3)
    scale = 1.0
    while True:
        if size > room:
            scale = max(LEAST_SCALE, 0.97 * scale * room / size)
        copy = ImageOps.scale(image, scale, Image.Resampling.HAMMING)
        copy.save(content := BytesIO(), "webp", quality=quality, method=2)
        if (size := content.tell()) <= room or scale == LEAST_SCALE:
            return f"data:image/webp;base64,{b64encode(content.getvalue()).decode()}"
