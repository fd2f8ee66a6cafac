"""CSV for programs, at full precision, and Markdown for people."""

import re

import pandas as pd

from mhbench.report.parts.cells import Number, plain
from mhbench.report.parts.table import Table


def to_csv(table: Table, lang: str) -> bytes:
    flat = table.split(lang)
    rows = [[c.value if isinstance(c, Number) else c for c in row] for row in flat.rows]
    return frame_to_csv(pd.DataFrame(rows, columns=list(flat.header), dtype=object))


def frame_to_csv(frame: pd.DataFrame) -> bytes:
    columns = [
        pd.Series(map(_inert, column), frame.index, object) if column.dtype.kind == "O" else column
        for _, column in frame.items()
    ]
    safe = pd.concat(columns, axis="columns")
    text = safe.to_csv(index=False, header=list(map(_inert, frame)), lineterminator="\r\n")
    # Excel reads UTF-8 only after a byte-order mark, which other programs may trip on.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _inert(cell: object) -> object:
    """Text that no spreadsheet takes for a formula. A verdict's bare signs cannot be one."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) and cell.strip("+=")
    return f"'{cell}" if risky else cell


def to_markdown(table: Table) -> bytes:
    header = [_escaped(text) for text in table.text[0]]
    rule = [":-:" if centred else ":--" for centred in table.centred]
    rows = [
        [f"**{_escaped(text)}**" if bold else _escaped(text) for text, bold in row]
        for row in table.body
    ]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])
    page = f"**{_escaped(table.title)}**\n\n{grid}\n\n{_escaped(table.note)}"
    return f"{page.strip()}\n".encode()


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", plain(text))
