"""The names under which a report shows columns, datasets and methods."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from mhbench.errors import UserError
from mhbench.headers import name_and_unit, with_unit
from mhbench.options import Options

HEADINGS = ("name", "column", "original", "名称", "原名", "原名称", "列名", "变量")
"""With one of these, a table's first row is its header."""


def is_typed(given: object) -> bool:
    """Whether it is the labels themselves, and no file's name."""
    is_file = isinstance(given, str) and re.search(r"(?i)\.(csv|txt|tsv|xlsx?|ods)(#.*)?$", given)
    return isinstance(given, str) and bool(re.search("[=＝]", given)) and not is_file


def read(given: Any) -> Any:
    """From a table, or from a text such as `a=Cement (kg); woa=WOA`."""
    if not isinstance(given, str | Path):
        return given
    found: dict[str, str] = {}
    for name, shown in _typed(str(given)) if is_typed(given) else _table(given):
        if not (name and shown) or name in found:
            raise UserError.of("options.wrong_label", about="labels", name=name or shown)
        found[name] = shown
    return found


def as_typed(labels: dict[str, str]) -> str:
    return "; ".join(f"{name}={shown}" for name, shown in labels.items())


def _typed(text: str) -> Iterator[tuple[str, str]]:
    for item in filter(str.strip, re.split("[;；\n]", text)):
        name, _, shown = item.replace("＝", "=").rpartition("=")
        yield name.strip(), shown.strip()


def _table(path: str | Path) -> Iterator[tuple[str, str]]:
    """Its columns are the name, what is shown, and optionally a unit."""
    from mhbench.data.notes import Notes
    from mhbench.data.options import FileOptions
    from mhbench.data.reading.sources import about, read_table

    with about(path):
        columns = read_table(path, FileOptions(), Notes(), every_row=True).columns
    rows = [*zip(*(cells.as_written().fillna("") for cells in columns.values()), strict=True)]
    # A header's blank cell has been given a number.
    first = tuple(re.sub(r"^column \d+$", "", name) for name in columns)
    if first[0].casefold() not in HEADINGS:
        rows.insert(0, first)
    for row in rows:
        name, shown, unit = (*(str(cell).strip() for cell in row), "", "")[:3]
        if shown or unit:
            yield name, with_unit(shown or name_and_unit(name)[0], unit)


Labels = Annotated[dict[str, str] | None, BeforeValidator(read)]


class Naming(Options):
    """What the report calls things."""

    title: str | None = None
    """The title of the manuscript and the report."""
    labels: Labels = None
    """Shown names for columns, datasets and methods: a table of name, shown name and unit; or a
    text such as "fc=Strength (MPa); woa=WOA"."""
