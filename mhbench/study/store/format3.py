"""Reading what was stored in format 3, which kept no models."""

import sqlite3
from typing import Any

from mhbench.study.results import ProblemInfo
from mhbench.study.store import encoding, format4
from mhbench.words import Message


class Reader(format4.Reader):
    def outline(self, stored: dict[str, Any]) -> dict[str, Any]:
        """A conventional model's role had another name."""
        renamed = {"reference": "conventional"}
        methods = [m | {"role": renamed.get(m["role"], m["role"])} for m in stored["methods"]]
        return stored | {"methods": methods}

    def problem(self, blob: bytes) -> ProblemInfo:
        arrays, facts = encoding.unpack_with_facts(blob)
        return encoding.unpack_problem(arrays, self.facts(facts, arrays))

    def failure(self, stored: str) -> Message:
        """It was in English alone."""
        return Message.verbatim(stored)

    def facts(self, stored: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
        """The keys of a dataset's notes had another topic."""
        for note in stored["data"]["notes"] if stored.get("data") else ():
            note["key"] = note.get("key", "").replace("data.", "notes.")
        return stored

    def model(self, db: sqlite3.Connection, cell: str, run: int) -> None:
        return None
