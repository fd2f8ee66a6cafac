"""Records and problems as JSON and raw numbers, so that reading them can never run code."""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from mhbench.data.dataset import Dataset, Note, Schema
from mhbench.data.history import History
from mhbench.data.splitters import SPLITTERS
from mhbench.functions.function import About
from mhbench.study.results import DatasetInfo, FunctionInfo, ProblemInfo
from mhbench.words import Message

HISTORIES = ("history", "coming")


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
    facts = {key: value for key, value in vars(problem).items() if key != "runnable"}
    if isinstance(problem, DatasetInfo):
        data, splitter = problem.data, problem.splitter
        notes = [n.message.in_both() | {"warning": n.warning, "key": n.key} for n in data.notes]
        facts["data"] = {"name": data.name, "schema": asdict(data.schema), "notes": notes}
        facts["splitter"] = {"kind": type(splitter).__name__} | asdict(splitter)
        histories = {name: each for name in HISTORIES if (each := getattr(data, name))}
        own = {f"{n}.{key}": v for n, each in histories.items() for key, v in each.arrays.items()}
        return pack(data.arrays | own, facts)
    facts["about"], landscape = asdict(facts["about"]), facts.pop("landscape")
    return pack({} if landscape is None else {"landscape": landscape}, facts)


def unpack_with_facts(blob: bytes) -> tuple[dict[str, Any], dict[str, Any]]:
    arrays = dict(unpack(blob))
    return arrays, json.loads(arrays.pop("facts").item())


def unpack_problem(arrays: dict[str, Any], facts: dict[str, Any]) -> ProblemInfo:
    if facts["kind"] == "function":
        made: dict[str, Any] = {
            "about": About(**facts.get("about", {})),
            "landscape": arrays.get("landscape"),
        }
        return _of_fields(FunctionInfo, facts | made)
    data, splitter = facts["data"], facts["splitter"]
    for part in HISTORIES:
        names = [name for name in arrays if name.startswith(f"{part}.")]
        own = {name.partition(".")[2]: arrays.pop(name) for name in names}
        data[part] = History(**own) if own else None
    data["schema"] = Schema.from_json(data["schema"])
    data["notes"] = tuple(
        Note(Message.verbatim(n["en"], n["zh"]), n["warning"], n["key"]) for n in data["notes"]
    )
    made = {
        "data": Dataset(**data, **arrays),
        "splitter": SPLITTERS[splitter.pop("kind")](**{"by_rarest": False} | splitter),
    }
    return _of_fields(DatasetInfo, facts | made)


def _of_fields(kind: type[ProblemInfo], facts: dict[str, Any]) -> ProblemInfo:
    return kind(**{each.name: facts[each.name] for each in fields(kind) if each.name in facts})
