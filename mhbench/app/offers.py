"""The answers that a message knows, as changes to a form."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mhbench.app.form import FIELDS, Form
from mhbench.app.naming import settings_in
from mhbench.app.reading import NO_COLUMN, Seen
from mhbench.app.tidying import tidied
from mhbench.errors import UserError
from mhbench.study.options import Study
from mhbench.words import Message, Setting
from mhbench.words.message import ON


@dataclass(frozen=True)
class Offer:
    settings: list[Setting]
    changes: dict[str, Any]


def offers_in(message: Message, form: Form, seen: Seen) -> list[Offer]:
    """One for each value that it suggests, and that the form can take and does not have yet."""
    found: list[Offer] = []
    for setting in filter(lambda each: each.value, settings_in(message)):
        with suppress(UserError):
            changes = _changes(setting, form, seen)
            if setting.name == "test" and found:  # It goes with the training variables before it.
                found[-1] = Offer([*found[-1].settings, setting], found[-1].changes | changes)
            elif any(tidied(k, form.get(k)) != tidied(k, v) for k, v in changes.items()):
                found.append(Offer([setting], changes))
    return found


def _changes(setting: Setting, form: Form, seen: Seen) -> dict[str, Any]:
    key, value = setting.name, setting.value
    if key in ("target", "drop") or (key == "group" and value not in NO_COLUMN):
        if seen.table is None:
            return {}
        names = seen.table.select([value])
        if key == "drop":
            return {"inputs": form.get("inputs", {}) | dict.fromkeys(names, False)}
        return {key: names[0] if key == "group" else names}
    if key == "test":
        return {"test_sheet": value.rpartition("#")[2]}
    if key not in (*FIELDS, "sheet", "kind"):
        return {}
    changes = {key: True if value == ON else value}
    parsed = Study.parse(changes)
    if key not in form.entries and not parsed.changed(Study):
        return {}
    return changes | ({"series": True} if key == "lags" else {})
