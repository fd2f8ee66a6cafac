"""CSV for programs, at full precision, and Markdown for people."""

import csv
import io
import re
from collections.abc import Iterable

import pandas as pd

from mhbench.report.table import Number, Table, plain


def to_csv(table: Table, lang: str) -> bytes:
    flat = table.split(lang)
    rows = ([c.value if isinstance(c, Number) else c for c in row] for row in flat.rows)
    return _csv([flat.header, *rows])


def frame_to_csv(frame: pd.DataFrame) -> bytes:
    cells = frame.astype(object).where(frame.notna(), "")
    return _csv([frame.columns, *cells.itertuples(index=False)])


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([inert(c) if isinstance(c, str) else c for c in row] for row in rows)
    content = text.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which other programs may trip on.
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula. A verdict's bare signs cannot be one."""
    return f"'{text}" if re.match(r"\s*[=+\-@]", text) and text.strip("+=") else text


def to_markdown(table: Table) -> bytes:
    header = [_escaped(text) for text in table.text[0]]
    rule = [":-:" if centred else ":--" for centred in table.centred]
    rows = [
        [f"**{_escaped(text)}**" if bold else _escaped(text) for text, bold in row]
        for row in table.shown
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    page = f"**{_escaped(table.title)}**\n\n{grid}\n\n{_escaped(table.note)}"
    return f"{page.strip()}\n".encode()


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", plain(text))
