"""What a search could choose and what it chose, as the table and the methods text put it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.models import MODELS
from mhbench.models.selection import MASK
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording, in_text
from mhbench.study.results import MethodInfo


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
        for name in dict.fromkeys(
            name for run in tunings for name in run["ranges"] if name != MASK
        ):
            ranges = [run["ranges"][name] for run in tunings if name in run["ranges"]]
            whole = ranges[0] | {
                k: f(each[k] for each in ranges) for k, f in _ENDS if k in ranges[0]
            }
            found = [run["values"].get(name, {}) for run in tunings]
            for part in dict.fromkeys(part for run in found for part in run) or [""]:
                values = [run[part] for run in found if part in run]
                yield cls(name, part, whole, values)

    @property
    def is_number(self) -> bool:
        return "options" not in self.range

    def term(self, method: MethodInfo, words: Wording) -> str:
        """A user's own parameter keeps its name."""
        return words.term(self.name) if method.model in MODELS else self.name

    def span(self, words: Wording) -> str:
        if not self.is_number:
            return "{" + ", ".join(self.range["options"]) + "}"
        ends = f"[{short(self.range['low'])}, {short(self.range['high'])}]"
        return words.tables("on_log_scale", range=ends) if self.range["log"] else ends

    @property
    def typical(self) -> Any:
        """The median, or the commonest option."""
        if self.is_number:
            return float(np.median(self.values))
        return Counter(self.values).most_common(1)[0][0]


_ENDS = ("low", min), ("high", max)


def short(value: Any) -> str:
    """A number to three digits, or whole if it is; anything else as it is."""
    if isinstance(value, str):
        return value
    text = f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:.3g}"
    return in_text(text)


def criteria(outcomes: Sequence[Outcome], words: Wording) -> dict[str, list[str]]:
    """By a fitness in words, the searches that minimise it, and where if not everywhere."""
    places: dict[tuple[str, str], list[str]] = {}
    for outcome in outcomes:
        for method in outcome.having("search", "random"):
            name, of_parts, _ = outcome.criterion(method).partition("+")
            splitter = outcome.problem.splitter
            name += "_ordered" * bool(name in ("cv", "holdout") and splitter and splitter.ordered)
            kind = words("of_parts", fitness=words(name)) if of_parts else words(name)
            places.setdefault((kind, method.label), []).append(outcome.title)
    kinds: dict[str, list[str]] = {}
    counts = Counter(label for _, label in places)
    for (kind, label), titles in places.items():
        kinds.setdefault(kind, []).append(label + f" ({', '.join(titles)})" * (counts[label] > 1))
    return kinds
