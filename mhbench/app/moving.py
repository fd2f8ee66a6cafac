"""What becomes of a form's choices when it moves to another file or sheet."""

from dataclasses import dataclass
from typing import Any

from mhbench.app.form import MORE, OF_FILE, OF_SERIES, Form
from mhbench.app.reading import NO_COLUMN, Seen, look_at
from mhbench.data.catalogue import catalogue
from mhbench.data.parsing.raw_table import is_unnamed
from mhbench.words import Message, Setting
from mhbench.words.message import ON

OF_TABLE = ("series", "kind", "split", "test", "test_sheet", *OF_SERIES, *MORE["decompositions"])
"""These say what a table is, so they follow only that table."""


@dataclass(frozen=True)
class Move:
    changes: dict[str, Any]
    """To the form's entries."""
    lapsed: list[Message]
    """Each choice that no longer applies."""
    is_same_table: bool
    seen: Seen

    @property
    def is_usable(self) -> bool:
        """Whether it is a table, at worst with a setting to change."""
        error = self.seen.error
        return not error or (self.seen.table is not None and error.message.setting is not None)


def to(form: Form, **wanted: Any) -> Move:
    """`wanted` holds the `data` or the `sheet`, and any setting that it is to be read with."""
    earlier = look_at(form)
    # A range, and an answer about time order, are for the very rows that they were given for.
    of_rows = dict.fromkeys(["range", "split"] if earlier.succession else ["range"])
    before, moved = earlier.columns, form.changed(**of_rows | wanted)
    if not (is_same := _is_same_table(before, look_at(moved))):
        moved = form.changed(**dict.fromkeys(OF_FILE) | of_rows | wanted)
        if not (is_same := _is_same_table(before, look_at(moved))):
            moved.enter(**{"sheet": None} | wanted)
            is_same = _is_same_table(before, look_at(moved))
    if not is_same:
        entry = catalogue().get(moved.get("data"))
        usual = {"series": entry is not None and entry.kind == "series"}
        moved.enter(**dict.fromkeys(OF_TABLE) | usual | wanted)
    seen = look_at(moved)
    if seen.table is not None:
        moved.enter(**_followed(form, before, seen) | wanted)
    changes = {
        key: moved.get(key)
        for key in {*form.entries, *moved.entries}
        if moved.get(key) != form.get(key)
    }
    lapsed = [
        Message("app.lapsed", choice=Setting(key, value))
        for key in form.entries
        if key in changes and key not in (*wanted, "several")
        for value in _lost(form.get(key), changes[key])
    ]
    return Move(changes, lapsed, is_same, look_at(moved))


def _is_same_table(before: list[str], seen: Seen) -> bool:
    """Whether it has most of the same names, as a corrected file does."""
    shared = [name for name in before if _is_there(name, before, seen)]
    return 2 * len(shared) > len(before)


def _is_there(name: str, before: list[str], seen: Seen) -> bool:
    """A column with no name is known only by its place, which a new column would move."""
    return before == seen.columns if is_unnamed(name) else name in seen.columns


def _followed(form: Form, before: list[str], seen: Seen) -> dict[str, Any]:
    """The choices of the columns and sheets that are still there."""

    def remaining(key: str) -> list[str]:
        return [name for name in form.get(key, ()) if _is_there(name, before, seen)]

    changes: dict[str, Any] = {"target": remaining("target"), "known": remaining("known")}
    changes["several"] = len(changes["target"]) > 1
    changes["inputs"] = {name: form.get("inputs")[name] for name in remaining("inputs")}
    if (group := form.get("group", "auto")) not in NO_COLUMN and not _is_there(group, before, seen):
        changes["group"] = None
    if seen.sheets and form.get("test_sheet") not in seen.sheets:
        changes["test_sheet"] = None
    return changes


def _lost(before: Any, after: Any) -> list[str]:
    if isinstance(before, list | dict):
        return [name for name in before if name not in (after or ())]
    return [ON if before is True else str(before).rpartition("/")[2]]
