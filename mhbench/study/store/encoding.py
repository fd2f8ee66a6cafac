"""Records and problems as JSON and raw numbers, so that reading them can never run code."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from mhbench.data.dataset import Dataset, Note, Schema
from mhbench.data.history import History
from mhbench.data.splitters import SPLITTERS
from mhbench.functions.function import About
from mhbench.study.results import ProblemInfo


def to_json(value: Any) -> str:
    return json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v))


def pack(arrays: Mapping[str, Any], facts: dict[str, Any] | None = None) -> bytes:
    buffer, text = io.BytesIO(), {"facts": np.bytes_(to_json(facts))} if facts else {}
    np.savez(buffer, allow_pickle=False, **text | dict(arrays))
    return buffer.getvalue()


def unpack(blob: bytes) -> Mapping[str, Any]:
    """Each array is read when it is asked for."""
    return np.lib.npyio.NpzFile(io.BytesIO(blob), allow_pickle=False)


def pack_problem(problem: ProblemInfo) -> bytes:
    facts = {k: v for k, v in vars(problem).items() if k not in ("data", "landscape", "runnable")}
    facts["about"] = asdict(problem.about)
    arrays = {} if problem.landscape is None else {"landscape": problem.landscape}
    if (data := problem.data) and problem.splitter:
        notes = [asdict(note) for note in data.notes]
        facts["data"] = {"name": data.name, "schema": asdict(data.schema), "notes": notes}
        facts["splitter"] = {"kind": type(problem.splitter).__name__} | asdict(problem.splitter)
        arrays |= data.arrays
        arrays |= (
            {f"history.{k}": v for k, v in data.history.arrays.items()} if data.history else {}
        )
    return pack(arrays, facts)


def unpack_problem(blob: bytes) -> ProblemInfo:
    arrays = dict(unpack(blob))
    facts, landscape = json.loads(arrays.pop("facts").item()), arrays.pop("landscape", None)
    facts["about"] = About(**facts.get("about", {}))
    if data := facts.get("data"):
        schema, notes = Schema.from_json(data["schema"]), tuple(Note(**n) for n in data["notes"])
        past = {
            k.partition(".")[2]: arrays.pop(k) for k in list(arrays) if k.startswith("history.")
        }
        made = {"schema": schema, "notes": notes, "history": History(**past) if past else None}
        facts["data"] = Dataset(**data | arrays | made)
        facts["splitter"] = SPLITTERS[facts["splitter"].pop("kind")](**facts["splitter"])
    return ProblemInfo(**facts, landscape=landscape)
