"""The fonts in a PDF, among them letters of the bundled Chinese font as TrueType outlines."""

from contextlib import AbstractContextManager
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.subset import Options
from fontTools.ttLib import TTFont
from matplotlib.font_manager import fontManager

from mhbench.report.plot.lettering import BUNDLED


@cache
def subset(letters: str) -> str:
    """The family name of a new font of these letters, which matplotlib then knows."""
    source, family = _source(), f"NotoSansSC{sha256(letters.encode()).hexdigest()[:8]}"
    known, outlines = source.getBestCmap(), source.getGlyphSet()
    names = {ord(c): known[ord(c)] for c in letters if ord(c) in known}
    glyphs = {}
    for name in dict.fromkeys([".notdef", *names.values()]):
        pen = TTGlyphPen(None)
        outlines[name].draw(Cu2QuPen(pen, max_err=1, reverse_direction=True))
        glyphs[name] = pen.glyph()
    built, head, metrics = FontBuilder(source["head"].unitsPerEm), source["hhea"], source["OS/2"]
    built.updateHead(created=source["head"].created, modified=source["head"].modified)
    built.setupGlyphOrder(list(glyphs))
    built.setupCharacterMap(names)
    built.setupGlyf(glyphs)
    built.setupHorizontalMetrics({name: source["hmtx"][name] for name in glyphs})
    built.setupHorizontalHeader(ascent=head.ascent, descent=head.descent)
    built.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family})
    built.setupOS2(sTypoAscender=metrics.sTypoAscender, sTypoDescender=metrics.sTypoDescender)
    built.setupPost()
    built.save(file := Path(_folder().name, f"{family}.ttf"))
    fontManager.addfont(file)
    return family


@cache
def _source() -> TTFont:
    found = fontManager.findfont(BUNDLED)
    return TTFont(found.path, fontNumber=found.face_index, lazy=True)


@cache
def _folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="mhbench-", ignore_cleanup_errors=True)


def without_layout_tables() -> AbstractContextManager[object]:
    """A PDF reads none of these, and trimming them would take a third of a figure's time."""
    dropped = [*Options().drop_tables, "GSUB", "GPOS", "GDEF", "MATH", "kern"]
    return patch.object(Options, "_drop_tables_default", dropped, create=True)
