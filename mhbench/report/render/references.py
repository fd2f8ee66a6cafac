"""A document's numbered list of all that it cites."""

from collections.abc import Callable
from typing import Any

from mhbench.report.parts.section import Citation
from mhbench.words import Message, Wording


class References(list[str]):
    def numbers(self, *sources: str) -> list[int]:
        """Each gets the next number when it is first cited."""
        self.extend(source for source in dict.fromkeys(sources) if source not in self)
        return sorted({self.index(source) + 1 for source in sources})

    def cite(self, *sources: str) -> str:
        return f"[{', '.join(map(str, self.numbers(*sources)))}]" if sources else ""


def worded(value: Any, words: Wording, cite: Callable[..., str]) -> Any:
    """A sentence as text, in which `cite` has given each citation its place."""
    match value:
        case Citation(sources):
            return cite(*sources)
        case Message(key=key, values=values):
            return words(key, **{name: worded(each, words, cite) for name, each in values.items()})
        case list():
            return [worded(each, words, cite) for each in value]
    return value
