"""The decisions taken while reading one table."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from mhbench.arrays import Ints
from mhbench.data.dataset import Note
from mhbench.words import Message
from mhbench.words.wording import first_few

SHOWN = 8


class Notes(list[Note]):
    def add(self, key: str, /, *, warning: bool = False, **values: Any) -> None:
        self.append(Note.of(key, warning=warning, **values))

    def about_rows(self, key: str, rows: Ints, /, *, warning: bool = False, **values: str) -> None:
        """Add a note that counts and names these rows, if there are any."""
        if len(rows):
            self.add(key, warning=warning, count=len(rows), rows=spans(rows), **values)

    def include(self, key: str, others: "Notes") -> None:
        """Add the notes on another file, each after a label."""
        self.extend(replace(note, message=Message(key, note=note.message)) for note in others)


def some(items: Iterable[object]) -> str:
    """The first few items, for a sentence."""
    first = [str(item) for item in islice(items, SHOWN + 1)]
    return ", ".join(first_few(first, SHOWN))


def quoted(names: Iterable[str]) -> str:
    return some(f"'{name if len(name) <= 60 else name[:60] + '…'}'" for name in names)


def spans(rows: Ints) -> str:
    """Row numbers as 3, 7–9, 12."""
    rows = np.unique(rows)
    runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1)[: SHOWN + 1] + 1)
    return some(f"{run[0]}–{run[-1]}" if len(run) > 1 else run[0] for run in runs)
