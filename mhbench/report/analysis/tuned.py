"""What a search could choose, and what it chose."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.models.selection import MASK


@dataclass(frozen=True)
class Parameter:
    name: str
    part: str
    """Which of an array's named numbers it is, if one."""
    range: dict[str, Any]
    values: list[Any]
    """One for each run; none for an array of weights."""

    @classmethod
    def all_of(cls, tunings: list[dict[str, Any]]) -> Iterator["Parameter"]:
        names = (name for run in tunings for name in run["ranges"] if name != MASK)
        for name in dict.fromkeys(names):
            ranges = [run["ranges"][name] for run in tunings if name in run["ranges"]]
            widest = dict(ranges[0])
            if "low" in widest:
                widest["low"] = min(each["low"] for each in ranges)
                widest["high"] = max(each["high"] for each in ranges)
            found = [run["values"].get(name, {}) for run in tunings]
            for part in dict.fromkeys(part for run in found for part in run) or [""]:
                values = [run[part] for run in found if part in run]
                yield cls(name, part, widest, values)

    @property
    def is_number(self) -> bool:
        return "options" not in self.range

    @property
    def typical(self) -> Any:
        """The median, or the commonest option."""
        if self.is_number:
            return float(np.median(self.values))
        return Counter(self.values).most_common(1)[0][0]
