"""Booktabs tables, and a document that shows them all."""

import re
from collections.abc import Sequence
from textwrap import wrap
from unicodedata import decomposition, name

from mhbench.report.parts.cells import plain, width
from mhbench.report.parts.table import LONG_CELL, Column, Table
from mhbench.words.numbers import SUPERSCRIPTS

LONG_TABLE = 58
"""The rows that fit a page in this style."""
STYLE = r"\footnotesize\setlength{\tabcolsep}{3pt}"
SYMBOLS = r'\ifdefined\xeCJKsetup\xeCJKDeclareCharClass{CJK}{"2190->"26FF}\fi'

_GREEK = {
    c: name(c).split()[-1].lower().replace("lamda", "lambda") for c in "αβγδεζηθικλμνξπρστυφχψω"
}
_MATH = {c: f"\\{word}" for c, word in _GREEK.items()}
_MATH |= {c.upper(): f"\\{_GREEK[c].title()}" for c in "γδθλξπσφψω"}
_MATH |= {"±": r"\pm", "−": "-", "×": r"\times", "∞": r"\infty"}
_MATH |= {"∈": r"\in", "‖": r"\|", "·": r"\cdot", "…": r"\ldots", "→": r"\rightarrow"}
_MATH |= {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq"} | {c: c for c in "<>|"}
_MATH |= {"ϕ": r"\phi", "∆": r"\Delta", "′": "'", "″": "''"} | {
    chr(ord("₀") + digit): f"_{digit}" for digit in range(10)
}
_SPELT = {
    code: "".join(chr(int(part, 16)) for part in decomposition(chr(code)).split()[1:])
    for first, last in ("Ⅰⅿ", "㎀㏟")
    for code in range(ord(first), ord(last) + 1)
}
"""Roman numerals and units in one character, such as Ⅲ and ㎏, which the fonts lack."""
_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {c: f"{{{c}}}" for c in "[]*"}  # After \\ or a rule, these would begin its argument.
    | {c: f"\\ensuremath{{{math}}}" for c, math in _MATH.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"–": "--"}
)


_LOWERED = {raised: chr(digit) for digit, raised in SUPERSCRIPTS.items()}


def escaped(text: str) -> str:
    text = re.sub(r"(?<![^\s(])-(?=\d)", "−", plain(text).translate(_SPELT)).translate(_ESCAPES)
    return re.sub(
        "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: f"\\ensuremath{{^{{{power[0].translate(_LOWERED)}}}}}", text
    )


def caption_of(text: str, more: str = "") -> str:
    """`more` is LaTeX for a second line."""
    if not more:
        return f"\\caption{{{escaped(text)}}}"
    return f"\\caption[]{{{escaped(text)}\\newline {more}}}"


def to_latex(table: Table, more_caption: str = "") -> bytes:
    """A float, or a longtable if it is too long for a page; a wide table is cut into blocks."""
    caption = f"{caption_of(table.title, more_caption)}\\label{{tab:{table.slug}}}"
    note = f"\\par\\smallskip{{\\raggedright {escaped(table.note)}\\par}}" if table.note else ""
    first, *others = pieces = table.pieces()
    if len(pieces) * (len(table.rows) + 3) <= LONG_TABLE:
        body = "\n\\par\\medskip\n".join(_grid(piece, "tabular") for piece in pieces)
        begin = r"\begin{table}[!htbp]\centering"
        lines = [begin + STYLE, caption + r"\smallskip", body, note, r"\end{table}"]
    else:
        # Each longtable takes a number, with or without a caption.
        more = [_grid(piece, "longtable") + r"\addtocounter{table}{-1}" for piece in others]
        body = "\n".join([_grid(first, "longtable", caption), *more])
        lines = [r"\begingroup" + STYLE, body, note, r"\endgroup"]
    return ("\n".join(filter(None, lines)) + "\n").encode()


def _grid(table: Table, environment: str, caption: str = "") -> str:
    columns = "".join(
        "c" if centred else "l" if size <= LONG_CELL else r"p{0.5\linewidth}"
        for centred, size in zip(table.centred, table.widths, strict=True)
    )
    heads = map(_stacked, table.text[0], table.paper_widths if table.crowded else table.widths)
    head = [r"\toprule", " & ".join(heads) + r" \\", r"\midrule"]
    if environment == "longtable":
        opening = [caption + r" \\", *head, r"\endfirsthead"] if caption else []
        head = [*opening, *head, r"\endhead"]
    rows = [" & ".join(map(_cell, row, table.columns)) + r" \\" for row in table.body]
    begin, end = f"\\begin{{{environment}}}{{{columns}}}", f"\\end{{{environment}}}"
    return "\n".join([begin, *head, *rows, r"\bottomrule", end])


def _cell(cell: tuple[str, bool], column: Column) -> str:
    text, is_bold = cell
    if column.is_math:
        return f"${text}$"
    return f"\\textbf{{{escaped(text)}}}" if is_bold else escaped(text)


def _stacked(head: str, room: int) -> str:
    parts = re.split("(?=（)", head) if width(head) > room else [head]
    lines = [escaped(line) for part in parts for line in wrap(part, room, break_on_hyphens=False)]
    return r"\shortstack{" + r"\\".join(lines) + "}" if len(lines) > 1 else escaped(head)


def preamble(body: str, lang: str, then: str = "") -> list[str]:
    """pdflatex knows Latin letters, and anything beyond them needs xelatex."""
    is_latin = lang == "en" and not re.search("[^\x00-\u017f“”]", body)
    scheme = "chinese" if lang == "zh" else "plain"
    return [
        f"% Compile with {', '.join(filter(None, ['pdflatex' if is_latin else 'xelatex', then]))}.",
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=2cm]{geometry}",
        r"\usepackage{booktabs,longtable}",
        r"\usepackage{iftex}\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi"
        if is_latin
        else f"\\usepackage[scheme={scheme}]{{ctex}}",
        # The Latin font lacks symbols such as ①, △ and ∑, and would drop them silently.
        *[SYMBOLS] * bool(re.search("[\u2190-\u26ff]", body)),
    ]


def to_document(tables: Sequence[Table], lang: str) -> bytes:
    bodies = [to_latex(table).decode() for table in tables]
    lines = [*preamble("".join(bodies), lang), r"\begin{document}"]
    for count, body in enumerate(bodies, 1):
        # Waiting floats would be overtaken by a longtable, and LaTeX can hold only so many.
        if count % 12 == 0 or body.startswith(r"\begingroup"):
            lines.append(r"\clearpage")
        lines.append(body)
    return "\n".join([*lines, r"\end{document}", ""]).encode()
