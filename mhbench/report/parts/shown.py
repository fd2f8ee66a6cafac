"""Where a part of a report is shown."""

from dataclasses import dataclass, replace
from enum import Flag, auto
from typing import Any, TypeVar

from mhbench.words import Message


class Medium(Flag):
    PAGE = auto()
    """report.html, and with it the part's own files."""
    TERMINAL = auto()
    MANUSCRIPT = auto()


PAGE, TERMINAL, MANUSCRIPT = Medium.PAGE, Medium.TERMINAL, Medium.MANUSCRIPT
EVERYWHERE = PAGE | TERMINAL | MANUSCRIPT


@dataclass(frozen=True, eq=False, kw_only=True)
class Part:
    shown: Medium = EVERYWHERE


@dataclass(frozen=True, eq=False, kw_only=True)
class Exhibit(Part):
    """A table or a figure. It is on the page, and the functions below show it elsewhere too."""

    shown: Medium = PAGE
    sentence: Message | None = None
    """What cites it in the manuscript. It gets the number as `table` or `figure`."""
    is_main: bool = False


AnyPart = TypeVar("AnyPart", bound=Part)
AnyExhibit = TypeVar("AnyExhibit", bound=Exhibit)

# Each takes None for an exhibit that does not apply, and gives it back.


def cited(exhibit: AnyExhibit | None, key: str, /, **values: Any) -> AnyExhibit | None:
    """In the manuscript too, where the sentence with this key cites it."""
    if exhibit is None:
        return None
    return replace(exhibit, shown=exhibit.shown | MANUSCRIPT, sentence=Message(key, **values))


def printed(exhibit: AnyExhibit | None) -> AnyExhibit | None:
    """In the terminal too."""
    return exhibit and replace(exhibit, shown=exhibit.shown | TERMINAL)


def main(exhibit: AnyExhibit | None) -> AnyExhibit | None:
    """The page shows the first main table and the first main figure beside the answer."""
    return exhibit and replace(exhibit, is_main=True)


def only(media: Medium, part: AnyPart | None) -> AnyPart | None:
    """Nowhere but in these media."""
    return part and replace(part, shown=part.shown & media)
