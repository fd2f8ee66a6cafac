"""A tab's unsent form. Its address holds the key, so a reload and Back both find it."""

from copy import deepcopy
from dataclasses import dataclass, field
from secrets import token_hex

from mhbench.app.form import Form
from mhbench.words import Message

MOST = 500


@dataclass
class Draft:
    form: Form = field(default_factory=Form)
    lang: str = ""
    """That of the page on which it was last shown; empty while it is new."""
    base: str = ""
    """The name of the study whose settings it changes."""
    lapsed: list[Message] = field(default_factory=list)
    """The choices that did not follow the latest file or sheet."""


_drafts: dict[str, Draft] = {}


def fork(key: str) -> tuple[str, Draft]:
    """A copy under a new key, since two tabs may open the same address; or else a new draft."""
    own, draft = token_hex(4), deepcopy(_drafts.get(key, Draft()))
    _drafts[own] = draft
    if len(_drafts) > MOST:
        del _drafts[next(iter(_drafts))]
    return own, draft
