"""Records and problems as JSON and raw numbers, so that reading them can never run code."""

import io
import json
import zlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mhbench.data.dataset import Dataset, Note, Schema
from mhbench.study.record import Record
from mhbench.study.results import Method, Problem

_NUMBERS = ("curve", "best_x", "predicted", "importance")


def to_json(value: Any) -> str:
    return json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))


def pack_record(record: Record) -> tuple[bytes, ...]:
    numbers = (getattr(record, name).astype("<f8").tobytes() for name in _NUMBERS)
    sides = zlib.compress(record.sides.astype(np.int8).tobytes(), 1)
    return to_json(record.scores).encode(), *numbers, sides


def unpack_record(scores: bytes, *blobs: bytes) -> Record:
    curve, best_x, predicted, importance = (np.frombuffer(blob, "<f8") for blob in blobs[:-1])
    sides = np.frombuffer(zlib.decompress(blobs[-1]), np.int8)
    predicted = predicted.reshape(len(sides), -1) if len(sides) else predicted
    return Record(json.loads(scores), curve.reshape(2, -1), best_x, sides, predicted, importance)


def pack_problem(problem: Problem) -> bytes:
    facts = {k: v for k, v in vars(problem).items() if k not in ("data", "landscape")}
    arrays = {"landscape": problem.landscape}
    if data := problem.data:
        arrays |= {
            key: getattr(data, key) for key in ("x", "y", "rows", "times", "steps", "fixed_test")
        }
        facts["data"] = {
            "name": data.name,
            "schema": asdict(data.schema),
            "repeats_together": data.repeats_together,
            "notes": [asdict(note) for note in data.notes],
        }
    present: dict[str, Any] = {key: value for key, value in arrays.items() if value is not None}
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, facts=np.bytes_(to_json(facts)), **present)
    return buffer.getvalue()


def unpack_problem(blob: bytes) -> Problem:
    arrays = dict(np.load(io.BytesIO(blob), allow_pickle=False))
    facts, landscape = json.loads(arrays.pop("facts").item()), arrays.pop("landscape", None)
    if data := facts.get("data"):
        schema, notes = Schema.from_json(data["schema"]), tuple(Note(**n) for n in data["notes"])
        facts["data"] = Dataset(**data | arrays | {"schema": schema, "notes": notes})
    return Problem(**facts, landscape=landscape)


def unpack_method(stored: dict[str, Any]) -> Method:
    return replace(Method(**stored), citations=tuple(stored["citations"]))
