"""The form that a folder's study was started from, noted in that folder."""

import json
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from mhbench.app import home
from mhbench.app.form import Form
from mhbench.app.reading import NO_COLUMN, look_at, settings_of
from mhbench.options import listed
from mhbench.study.folder.contents import SETTINGS

FIRST_FILE = ".page.json"
"""The note of 0.2.0, which held a column or a sheet as a command names it."""


@dataclass(frozen=True)
class Noted:
    form: Form
    settings: dict[str, Any]
    """To be shown. A note may be somebody else's, so what runs is made from its form again."""
    labels: dict[str, str]
    has_begun: bool
    """Until it has, the folder's store and report are those of an earlier study."""


def write(folder: Path, noted: Noted) -> None:
    """The note holds for as long as study.toml stays as it is now."""
    facts = vars(noted) | {"form": noted.form.entries, "study": _hash_of_settings(folder)}
    home.inside(folder).mkdir(parents=True, exist_ok=True)
    draft = home.inside(folder / f"{home.FORM}.tmp")
    draft.write_text(json.dumps(facts), encoding="utf-8")
    draft.replace(folder / home.FORM)


def read(folder: Path) -> Noted | None:
    """None unless the page made this very study: a command may have run another there since."""
    for file, make in (home.FORM, _from_facts), (FIRST_FILE, _from_first_format):
        with suppress(OSError, ValueError, LookupError, TypeError):
            facts = json.loads(home.inside(folder / file).read_bytes())
            if facts.pop("study") == _hash_of_settings(folder):
                return make(facts)
    return None


def _from_facts(facts: dict[str, Any]) -> Noted:
    return Noted(Form(dict(facts.pop("form"))), **facts)


def _from_first_format(facts: dict[str, Any]) -> Noted:
    old, form = facts["entries"], Form(dict(facts["entries"]))
    form.enter(**dict.fromkeys(["target", "inputs", "drop", "known", "group", "name", "page_lang"]))
    if form.is_series and not form.get("lags"):
        form.enter(lags="6")  # That is what an empty field meant.
    if "#" in old.get("test", ""):
        form.enter(test=None, test_sheet=old["test"].partition("#")[2])
    sheets = look_at(form).sheets
    for key in "sheet", "test_sheet":
        if sheets and form.get(key, "").isdecimal() and form.get(key) not in sheets:
            form.enter(**{key: sheets[int(form.get(key)) - 1]})
    if (table := look_at(form).table) is None:
        raise LookupError
    target, inputs, dropped, known = (
        table.select(listed(old.get(key, []))) for key in ("target", "inputs", "drop", "known")
    )
    group = old.get("group", "auto")
    form.enter(target=target, several=len(target) > 1, known=known)
    form.enter(group=group if group in NO_COLUMN else table.select([group])[0])
    unchosen = look_at(form).usual_inputs if inputs else []
    form.enter(inputs=dict.fromkeys([*unchosen, *dropped], False) | dict.fromkeys(inputs, True))
    return Noted(form, settings_of(form, look_at(form)), {}, has_begun=True)


def _hash_of_settings(folder: Path) -> str:
    file = home.inside(folder / SETTINGS)
    return sha256(file.read_bytes()).hexdigest() if file.is_file() else ""
