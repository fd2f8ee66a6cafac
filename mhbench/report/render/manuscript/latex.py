"""paper.tex, and its references for BibTeX."""

from collections.abc import Iterator
from dataclasses import replace

from mhbench.report.parts.figure import Figure
from mhbench.report.parts.table import Table
from mhbench.report.render.latex import caption_of, escaped, preamble, to_latex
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
from mhbench.words import Wording
from mhbench.words.bibliography import Source

SECTIONS = ("section", "subsection", "subsubsection")
PACKAGES = r"""\usepackage{amsmath,graphicx}
\makeatletter
% Figures keep their size unless they are too large, and floats stay within their section.
\newcommand{\fitted}[1]{\sbox0{\includegraphics{#1}}%
  \includegraphics[width=\ifdim\wd0>\linewidth\linewidth\else\wd0\fi,
    height=.75\textheight,keepaspectratio]{#1}}
\newcommand{\FloatBarrier}{\par\ifx\@deferlist\@empty\else\newpage\fi
  \ifx\@deferlist\@empty\else\clearpage\fi}
\makeatother
\extrafloats{200}
\renewcommand{\topfraction}{.9}\renewcommand{\textfraction}{.05}
\renewcommand{\floatpagefraction}{.75}
\setlength{\emergencystretch}{3em}"""
IN_CHINESE = r"""
% Citations are raised, and a short caption still breaks its line before the English one.
\usepackage[super,square,comma,sort&compress]{natbib}\renewcommand{\bibnumfmt}[1]{[#1]}
\usepackage[singlelinecheck=false]{caption}"""


def to_tex(paper: Document) -> bytes:
    words = paper.words
    lines = [f"\\title{{{escaped(paper.title)}}}\\author{{}}\\date{{}}", r"\maketitle"]
    for block in paper.blocks:
        match block:
            case Heading(level, number, text):
                barrier, star = r"\FloatBarrier" if level == 1 else "", "" if number else "*"
                lines += ["", f"{barrier}\\{SECTIONS[level - 1]}{star}{{{escaped(text)}}}"]
            case Paragraph(spans, continues):
                if not continues:
                    lines.append("")
                lines.append("".join(_span(span, words) for span in spans))
            case Equation(latex, _):
                lines += [r"\begin{equation}", latex, r"\end{equation}"]
            case Algorithm():
                lines += ["", *_algorithm(block, words)]
            case Numbered(label, Table() as table):
                body = to_latex(replace(table, slug=str(label.number)), _second(block)).decode()
                # A waiting float would be overtaken by a table that runs over pages.
                barrier = r"\FloatBarrier" if "longtable" in body else ""
                lines += ["", barrier + body.strip()]
            case Numbered(label, Figure() as drawn):
                lines += [
                    "",
                    r"\begin{figure}[!htbp]\centering",
                    f"\\fitted{{figures/{drawn.stem}.pdf}}",
                    f"{caption_of(drawn.caption, _second(block))}\\label{{fig:{label.number}}}",
                    r"\end{figure}",
                ]
    if paper.references:
        lines += ["", r"\FloatBarrier\bibliographystyle{unsrt}\bibliography{paper}"]
    body = "\n".join(lines)
    packages = PACKAGES + IN_CHINESE if words.lang == "zh" else PACKAGES
    head = preamble(
        body + to_bib(paper).decode(), words.lang, then="then bibtex, and that twice more"
    )
    return "\n".join([*head, packages, r"\begin{document}", body, r"\end{document}", ""]).encode()


def _second(exhibit: Numbered) -> str:
    kind, text = exhibit.label.kind, escaped(exhibit.in_english)
    return text and f"{IN_ENGLISH[kind]}~\\the{kind}\\quad {text}"


def _algorithm(algorithm: Algorithm, words: Wording) -> Iterator[str]:
    """As plain paragraphs between rules, which need no package and may run over a page."""
    yield r"\begingroup\setlength{\parindent}{0pt}\medskip\hrule\nobreak\smallskip"
    yield (
        f"\\textbf{{{escaped(algorithm.caption)}}}"
        + r"\par\nobreak\smallskip\hrule\nobreak\smallskip"
    )
    for number, (depth, spans) in enumerate(algorithm.lines, 1):
        start = f"\\hangindent={3 + 1.5 * depth}em\\makebox[1.5em][r]{{{number}:}}"
        text = "".join(_span(span, words) for span in spans)
        yield f"{start}\\hspace{{{0.5 + 1.5 * depth}em}}{text}\\par"
    yield r"\nobreak\smallskip\hrule\medskip\endgroup"


def _span(span: Span, words: Wording) -> str:
    match span:
        case Math(latex):
            return f"${latex}$"
        case Cited(numbers):
            return f"\\cite{{{','.join(f'ref{number}' for number in numbers)}}}"
        case Label(kind, number):
            text = span.text(words, f"\\ref{{{kind[:3]}:{number}}}")
            return text.replace(" ", "~").replace("–", "--")
    return escaped(span)


def to_bib(paper: Document) -> bytes:
    numbered = enumerate(paper.references, 1)
    return "\n".join(_entry(*each, paper.words.lang) for each in numbered).encode()


def _entry(number: int, source: Source, lang: str) -> str:
    """BibTeX's own styles know neither GB/T 7714 nor DOIs, but they print a note as it is."""
    if lang == "zh":
        source = Source("misc", {"note": source.text(lang)})
    texts = {key: escaped(value) for key, value in source.fields.items()}
    if "doi" in texts:
        texts |= {
            "note": "doi:" + texts["doi"].replace("/", r"/\allowbreak{}"),
            "doi": source.fields["doi"],
        }
    if "title" in texts:
        # Without the braces, BibTeX would change its capitals.
        texts["title"] = f"{{{texts['title']}}}"
    lines = "".join(f"  {key} = {{{text}}},\n" for key, text in texts.items())
    return f"@{source.kind}{{ref{number},\n{lines}}}\n"
