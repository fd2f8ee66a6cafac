"""report.html: one file that needs neither a network nor the folder around it."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

from PIL import Image

from mhbench.report import exports
from mhbench.report.analysis import Analysis
from mhbench.report.diagnoses import Diagnosis
from mhbench.report.figures import Drawn
from mhbench.report.methods_text import MethodsText
from mhbench.report.table import Table
from mhbench.report.templates import TEMPLATES
from mhbench.report.wording import Wording

MOST_SEEDS = 100
IMAGE_BYTES = 2_500_000
"""What the page's copies of the figures may take together. Their files keep the full size."""
GRID_BYTES = 150_000
"""A page of panels cannot be read from less."""
PIXELS = (1050, 800, 640, 520, 420)


@dataclass(frozen=True)
class Contents:
    """What a report says, before it is laid out for the page or the terminal."""

    answer: list[str]
    key: str
    """To the signs."""
    advice: list[str]
    overall: list[str]
    findings: dict[str, list[str]]
    """By the outcome's title."""
    diagnoses: list[Diagnosis]
    setup: list[Table]
    tables: list[Table]

    @property
    def every_table(self) -> list[Table]:
        """In the order of their numbers, which the page and the Word file share."""
        return [*self.tables, *self.setup]


def to_html(
    analysis: Analysis, contents: Contents, figures: Sequence[Drawn], folder: Path
) -> bytes:
    results = analysis.results
    seeds = results.runs.drop_duplicates("run").sort_values("run")[:MOST_SEEDS]
    shown = [figure for figure in figures if figure.has_image]

    def room(figure: Drawn) -> int:
        is_grid = figure.is_wide and figure.outcome is None
        return max(IMAGE_BYTES // len(shown), GRID_BYTES * is_grid)

    page = TEMPLATES.get_template("report.html").render(
        words=Wording("page", analysis.options.lang),
        analysis=analysis,
        results=results,
        contents=contents,
        numbers={t.slug: n for n, t in enumerate(contents.every_table, 1)},
        figures=shown,
        lead=_lead(analysis, contents, shown),
        image=lambda each: _embedded(folder / "figures" / f"{each.stem}.png", room(each)),
        exports=exports.files,
        command=_command(results.restyled),
        methods_text=MethodsText(analysis),
        seeds=[f"{row.run}: {row.seed}" for row in seeds.itertuples()],
    )
    return page.encode()


def _lead(analysis: Analysis, contents: Contents, figures: Sequence[Drawn]) -> list[Table | Drawn]:
    """The main table and the main figure, which stand beside the answer."""
    slug, ranking = analysis.ranked[0].slug, analysis.ranking
    tables = {table.slug: table for table in contents.tables}
    table = next(
        tables[s] for s in ("overview", f"test-{slug}", f"finals-{slug}", "finals") if s in tables
    )
    stem = f"{ranking.slug}_critical-difference" if ranking else f"{slug}_box"
    return [table, *(figure for figure in figures if figure.stem == stem)]


def _embedded(png: Path, room: int) -> str:
    """As large a copy as fits so many bytes, for an image's `src`."""
    with Image.open(png) as whole:
        image = whole.convert("RGB")
    for pixels in (each for each in PIXELS if each**2 <= 45 * room or each == PIXELS[-1]):
        image.thumbnail(
            (pixels * (1 + (whole.width > 1500)), 10 * pixels), Image.Resampling.LANCZOS
        )
        image.save(content := BytesIO(), "webp", quality=80 if pixels > 640 else 55, method=2)
        if content.tell() <= room:
            break
    return f"data:image/webp;base64,{b64encode(content.getvalue()).decode()}"


def _command(restyled: dict[str, Any]) -> str:
    """The command that makes this very report, from inside the results folder."""
    words = ["mhbench", "run", "study.toml"]
    for key, value in restyled.items():
        text = ",".join(value) if isinstance(value, tuple) else str(value)
        words += [f"--{key.replace('_', '-')}", text]
    return list2cmdline(words)
