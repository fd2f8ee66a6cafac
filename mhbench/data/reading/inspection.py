"""A reading, laid out for its user to check."""

from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.notes import some
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.reading.loading import Reading
from mhbench.words import Wording, say

WIDEST = 30
"""Of a wider table, only the first and last columns are shown."""
FIRST_ROWS = 5


def summary(reading: Reading, lang: str) -> dict[str, Any]:
    """The facts of a reading, as plain values."""
    schema, y = reading.dataset.schema, reading.records.y
    counts = {label: int((y == index).sum()) for index, label in enumerate(schema.classes)}
    return {
        "rows": len(y),
        "inputs": list(schema.inputs),
        "target": ", ".join(schema.targets),
        "target_mean": None if counts or y.shape[1] > 1 else float(y.mean()),
        "classes": counts or None,
        "notes": [note.message.text(lang) for note in reading.dataset.notes],
    }


def headline(reading: Reading, lang: str) -> str:
    facts = summary(reading, lang)
    stored = "; ".join(
        say(
            f"commands.stored_{key}",
            lang,
            value=Wording(lang).term(value) if key == "separator" else value,
        )
        for key, value in reading.table.details.items()
    )
    name = f"{reading.dataset.name} ({stored})" if stored else reading.dataset.name
    counts = {"rows": facts["rows"], "inputs": len(facts["inputs"])}
    return say("commands.loaded", lang, name=name, target=facts["target"], **counts)


def columns(reading: Reading, lang: str, most: int = WIDEST) -> pd.DataFrame:
    """Each column's number, name, role and values."""
    schema, records = reading.dataset.schema, reading.records
    levels = {column.name: column.levels for column in schema.columns}
    described = {
        name: ("input", *_described(values, levels[name], lang))
        for name, values in zip(schema.inputs, records.values.T, strict=True)
    } | {
        name: ("target", *_described(values, schema.classes, lang))
        for name, values in zip(schema.targets, records.y.T, strict=True)
    }
    described = {
        schema.group or "": ("group", "", ""),
        schema.time or "": ("time", "", ""),
    } | described
    lines: list[tuple[object, ...]] = []
    for number, name in enumerate(reading.table.columns, 1):
        role, *rest = described.get(name, ("left_out", "", ""))
        lines.append((number, name, say(f"commands.{role}", lang), *rest))
    if len(lines) > most:
        lines[most - 6 : -5] = [("…",) * 5]
    heads = (say(f"commands.{key}", lang) for key in ("column", "role", "values", "missing"))
    return pd.DataFrame(lines, columns=["#", *heads], dtype=str)


def first_rows(table: RawTable, lang: str) -> pd.DataFrame:
    """The top of the table, as it was written, under the spreadsheet's row numbers."""
    names = list(table.columns)
    shown = names if len(names) <= 10 else names[:5] + names[-4:]
    top = pd.DataFrame({name: table.columns[name][:FIRST_ROWS].as_written() for name in shown})
    top = top.map(
        lambda cell: f"{cell:.6g}" if isinstance(cell, float) else str(cell)[:24], "ignore"
    )
    if shown != names:
        top.insert(5, "…", "…", allow_duplicates=True)
    top.insert(0, say("commands.row", lang), table.rows[:FIRST_ROWS], allow_duplicates=True)
    return top.fillna("")


def _described(values: Floats, levels: tuple[str, ...], lang: str) -> tuple[str, str]:
    span = some(levels) or say("commands.span", lang, low=np.nanmin(values), high=np.nanmax(values))
    return span, str(np.isnan(values).sum() or "")
