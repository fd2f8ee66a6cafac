"""The journal style, the page that a figure is painted on, and its three files."""

import math
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.dates import DateLocator
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.style import context
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Bbox
from PIL import Image

from mhbench.report.parts.figure import Chart
from mhbench.report.plot.lettering import SIZE, embed_as_truetype, families, fit, inches, tall
from mhbench.report.plot.marks import as_rows
from mhbench.report.plot.theme import INK, PALE, Style, Theme
from mhbench.report.plot.truetype import without_layout_tables

INCHES = {"one": 3.5, "two": 7.2}
METADATA: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
"""What makes a redrawn file equal byte for byte."""

TICKS = {"major.size": 2.5, "major.width": 0.6, "major.pad": 2}
TICKS |= {"minor.size": 1.3, "minor.width": 0.4}
STYLE = {
    "font.size": SIZE,
    "text.parse_math": False,
    "text.hinting": "none",
    "axes.labelsize": SIZE + 0.5,
    "figure.labelsize": SIZE + 0.5,
    "axes.titlesize": SIZE,
    "axes.titlepad": 3,
    "axes.linewidth": 0.6,
    "axes.edgecolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "grid.color": PALE,
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.5,
    "lines.markeredgewidth": 0.5,
    "patch.linewidth": 0.6,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1.2,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0.7,
    "pdf.fonttype": 42,
    "svg.fonttype": "path",  # With outlines, the reader needs no font.
    "svg.hashsalt": "mhbench",
    **{f"{axis}tick.{key}": value for axis in "xy" for key, value in TICKS.items()},
}


class Canvas:
    """One figure, exactly a journal's width and as tall as its content. Lengths are in inches."""

    def __init__(self, theme: Theme) -> None:
        self.width, self.columns = INCHES[theme.width], theme.columns
        self.figure = Figure(figsize=(self.width, 1), dpi=300)
        self.legend: Sequence[Artist] = ()
        """What the legend shows, each with its label."""
        FigureCanvasAgg(self.figure)

    def axes(self, height: float | None = None, **options: Any) -> Axes:
        self.figure.set_figheight(height or 1.4 + self.columns)
        return self.figure.add_subplot(**options)

    def panels(
        self, titles: Sequence[str], across: int, height: float, margin: float = 0.5, **share: Any
    ) -> list[Axes]:
        """A titled panel each, in even rows of at most `across` with plots `height` tall."""
        down = math.ceil(len(titles) / across)
        across = math.ceil(len(titles) / down)
        if 1 < len(titles) <= len(ascii_lowercase):
            titles = [f"({a}) {title}" for a, title in zip(ascii_lowercase, titles, strict=False)]
        titles = [fit(title, (self.width - margin) / across - 0.1, lines=4) for title in titles]
        self.figure.set_figheight(down * (height + tall(titles) + 0.1) + 0.35)
        grid = list(self.figure.subplots(down, across, squeeze=False, **share).flat)
        for ax, title in zip(grid, titles, strict=False):
            ax.set_title(title)
        for spare in range(len(titles), len(grid)):
            grid[spare].remove()
            grid[spare - across].tick_params(labelbottom=True)
        return grid[: len(titles)]

    def per_method(self, shown: dict[Style, Any], *sizes: Any) -> list[tuple[Axes, Style, Any]]:
        """`panels` on one scale, each with its method and what that method shows."""
        axes = self.panels([style.label for style in shown], *sizes, sharex=True, sharey=True)
        return list(zip(axes, shown, shown.values(), strict=True))

    def label(self, x: str = "", y: str = "") -> None:
        """Name the axes of the only panel, or of all panels at once."""
        x, y = fit(x, 0.6 * self.width), fit(y, 0.8 * self.figure.get_figheight())
        if len(self.figure.axes) == 1:
            self.figure.axes[0].set(xlabel=x, ylabel=y)
            return
        if x:
            self.figure.supxlabel(x)
        if y:
            self.figure.supylabel(y, multialignment="center")

    def name(self, title: str) -> None:
        self.figure.set_figheight(self.figure.get_figheight() + 0.18)
        self.figure.suptitle(fit(title, self.width - 0.2, lines=1), size=SIZE + 1)

    def names(self, names: Sequence[str]) -> tuple[list[str], float]:
        """Names fitted for the left margin, and the height of a row for each of them."""
        fitted = [fit(name, 0.6 + 0.75 * self.columns, lines=3) for name in names]
        return fitted, len(names) * max(0.18, tall(fitted) + 0.04)

    def rows(self, names: Sequence[str]) -> Axes:
        """Axes with a named row each, from the top down, at y = 0, 1, 2…"""
        fitted, height = self.names(names)
        return as_rows(self.axes(max(height, 0.7) + 0.5), fitted)

    def finish(self) -> Bbox:
        """Lay the figure out, once for all formats, and give the part of it to save."""
        ConstrainedLayoutEngine(w_pad=0.04, h_pad=0.03).execute(self.figure)
        inked = self.figure.get_tightbbox()
        for ax in self.figure.axes:
            _pin(ax)
        bottom = self._hang_legend(inked.y0) if self.legend else inked.y0
        return Bbox([[0, bottom - 0.03], [self.width, inked.y1 + 0.03]])

    def _hang_legend(self, top: float) -> float:
        """Below everything, where it hides nothing, in as many columns as fit. Gives its bottom."""
        labels = [fit(str(handle.get_label()), self.width - 0.5) for handle in self.legend]
        for down in range(1, len(labels) + 1):
            across = math.ceil(len(labels) / down)
            columns = np.array_split([inches(label) + 0.42 for label in labels], across)
            if sum(map(max, columns)) <= self.width:
                break
        anchor = 0.5, top / self.figure.get_figheight()
        legend = self.figure.legend(
            self.legend, labels, ncols=across, loc="upper center", bbox_to_anchor=anchor
        )
        return legend.get_window_extent().y0 / self.figure.dpi


def _pin(ax: Axes) -> None:
    """Keep its ticks and labels where they now are, or each format would work them out again."""
    if ax.name != "rectilinear":
        return
    ax.set_title(ax.get_title(), y=ax.title.get_position()[1])
    for axis in ax.xaxis, ax.yaxis:
        if isinstance(axis.get_major_locator(), MaxNLocator | DateLocator):
            axis.set_major_locator(FixedLocator([*axis.get_majorticklocs()]))
        place = axis.label.get_transform().transform(axis.label.get_position())
        axis.set_label_coords(*ax.transAxes.inverted().transform(place))


def render(chart: Chart, theme: Theme) -> dict[str, bytes]:
    """A chart in every format, by suffix."""
    files = {}
    # Our style alone, after which the user's own settings are back.
    with context(["default", STYLE | {"font.family": families()}]), without_layout_tables():
        canvas = Canvas(replace(theme, width="two") if chart.is_wide else theme)
        chart.paint(canvas)
        if chart.title:
            canvas.name(chart.title)
        box = canvas.finish()
        embed_as_truetype(canvas.figure)
        for suffix, metadata in ({"png": {"Description": chart.caption}} | METADATA).items():
            content = BytesIO()
            canvas.figure.savefig(content, format=suffix, bbox_inches=box, metadata=metadata)
            files[suffix] = content.getvalue()
    return files


def stored_caption(png: Path) -> str | None:
    """The caption that a figure was drawn with, which other options may since have changed."""
    with Image.open(png) as image:
        return image.info.get("Description")
