"""Reading today's format. The reader of each earlier one changes what differs."""

from collections.abc import Mapping
from typing import Any

from mhbench.study.results import ProblemInfo
from mhbench.study.store import encoding


class Reader:
    def outline(self, stored: dict[str, Any]) -> dict[str, Any]:
        """The study's settings, problems, methods and cells."""
        return stored

    def problem(self, blob: bytes) -> ProblemInfo:
        return encoding.unpack_problem(*encoding.unpack_with_facts(blob))

    def arrays(self, *columns: bytes) -> Mapping[str, Any]:
        """A run's, from the columns after its scores."""
        return encoding.unpack(*columns)

    def table(self, file_format: int) -> str:
        """The one with the study's runs. A later release may have written to the file since."""
        return "runs"
