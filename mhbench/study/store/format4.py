"""Reading today's format. The reader of each earlier one changes what differs."""

import json
import sqlite3
from collections.abc import Mapping
from typing import Any

from mhbench.study.results import ProblemInfo
from mhbench.study.store import encoding
from mhbench.words import Message


class Reader:
    def outline(self, stored: dict[str, Any]) -> dict[str, Any]:
        """The study's settings, problems, methods and cells."""
        return stored

    def problem(self, blob: bytes) -> ProblemInfo:
        return encoding.unpack_problem(*encoding.unpack_with_facts(blob))

    def arrays(self, *columns: bytes) -> Mapping[str, Any]:
        """A run's, from the columns after its scores."""
        return encoding.unpack(*columns)

    def failure(self, stored: str) -> Message:
        """Why a run failed."""
        return Message.verbatim(**json.loads(stored))

    def model(self, db: sqlite3.Connection, cell: str, run: int) -> bytes | None:
        found = db.execute("SELECT model FROM models WHERE cell = ? AND run = ?", (cell, run))
        return next((model for (model,) in found), None)

    def table(self, file_format: int) -> str:
        """The one with the study's runs. A later release may have written to the file since."""
        return "runs"
