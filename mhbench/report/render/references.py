"""A document's numbered list of all that it cites."""

from collections.abc import Callable
from typing import Any

from mhbench.report.parts.section import Citation
from mhbench.words import Message, Wording
from mhbench.words.bibliography import Source, source


class References(list[Source]):
    def numbers(self, *cited: str) -> list[int]:
        """Each gets the next number when it is first cited."""
        sources = list(map(source, cited))
        for each in sources:
            if each not in self:
                self.append(each)
        return sorted({self.index(each) + 1 for each in sources})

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
