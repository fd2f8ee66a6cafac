"""What is odd about a table's values, and would mislead whoever reads its scores."""

from dataclasses import replace

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Schema
from mhbench.data.notes import SHOWN, Notes
from mhbench.data.reading import succession, suspects
from mhbench.data.records import Records

INTERPOLATED = 0.45
"""Even one value put between each two measured ones leaves half of the steps on a line."""


def screened(records: Records, schema: Schema, notes: Notes) -> Records:
    """With the inputs' outages as missing. A target's are only named, since they may be true."""
    if not schema.outages:
        return records
    columns = _numbers(schema, records)
    outages = {name: suspects.outage(column) for name, column in columns.items()}
    readings = np.full(len(records), np.nan)
    for name, out in outages.items():
        readings[out] = columns[name][out]
    if np.isnan(readings).all():
        return records
    values = records.values.copy()
    for name, column in columns.items():
        is_target = name in schema.targets
        # A logger that fails writes the same reading for inputs that could really have it.
        out = outages[name] if is_target else outages[name] | (column == readings)
        if out.any():
            key = "notes.target_outage" if is_target else "notes.outage"
            value = f"{np.median(column[out]):.6g}"
            notes.about_rows(key, records.rows[out], warning=True, name=name, value=value)
            if not is_target:
                values[out, schema.inputs.index(name)] = np.nan
    return replace(records, values=values)


def note_mistyped(schema: Schema, records: Records, notes: Notes) -> None:
    """Name cells far from all the others, one for a row. Only the user can tell what is true."""
    named = set[int]()
    for name, values in _numbers(schema, records).items():
        for row in (far := suspects.mistyped(values)):
            if row not in named and len(named) < SHOWN:
                named.add(row)
                rest = np.delete(values, far)
                facts = {"value": values[row], "low": np.nanmin(rest), "high": np.nanmax(rest)}
                shown = {key: f"{value:.6g}" for key, value in facts.items()}
                notes.add("notes.slip", warning=True, name=name, row=records.rows[row], **shown)


def note_interpolated(schema: Schema, records: Records, notes: Notes) -> None:
    for name, values in zip(schema.targets, records.in_order().y.T, strict=True):
        if not schema.classes and (share := suspects.interpolated_share(values)) >= INTERPOLATED:
            notes.add("notes.interpolated", warning=True, name=name, share=f"{share:.0%}")


def note_succession(schema: Schema, records: Records, notes: Notes, is_ordered: bool) -> None:
    numeric = [not column.levels for column in schema.columns]
    x = records.values if all(numeric) else records.values[:, numeric]
    if found := succession.correlations(x, records.y, bool(schema.classes)):
        target, inputs = (f"{each:.2f}" for each in found)
        notes.add("notes.rows_follow", warning=not is_ordered, target=target, inputs=inputs)


def _numbers(schema: Schema, records: Records) -> dict[str, Floats]:
    """The inputs and targets that are no labels."""
    columns = dict(zip(schema.inputs, records.values.T, strict=True))
    if not schema.classes:
        columns |= dict(zip(schema.targets, records.y.T, strict=False))
    texts = {column.name for column in schema.columns if column.levels}
    return {name: values for name, values in columns.items() if name not in texts}
