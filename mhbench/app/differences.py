"""How one form's study differs from another's."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mhbench.app.form import BY_NAME, Form
from mhbench.app.naming import as_choice, value_label
from mhbench.app.noted import Noted
from mhbench.options import as_list
from mhbench.study.options import Study
from mhbench.words import Setting, Wording


def essence(form: Form) -> dict[str, Any]:
    """All that decides its results and its report, however it was typed."""
    parsed = Study.parse(form.given())
    found = {key: getattr(parsed, key) for key in parsed.changed(Study) if key != "jobs"}
    found |= {key: form.get(key) for key in BY_NAME if form.applies(key) and form.get(key)}
    if found.get("group") == "auto":
        del found["group"]
    return {"data": form.datasets(), "methods": form.methods()} | found


def described(before: Noted, after: Noted, words: Wording) -> Iterator[str]:
    """A line for each difference."""
    old, new = essence(before.form), essence(after.form)
    for key, some, others in (
        ("app.methods_added", after.labels, before.labels),
        ("app.methods_removed", before.labels, after.labels),
    ):
        if others and (labels := [words.label(some[name]) for name in some if name not in others]):
            yield words(key, labels=labels)
    for key in old | new:
        if old.get(key) == new.get(key) or (key == "methods" and _differ(before, after)):
            continue
        label, was, now = as_choice(Setting(key), words.lang), old.get(key), new.get(key)
        shown = {"before": _shown(key, was, words), "after": _shown(key, now, words)}
        is_namesake = shown["before"] == shown["after"]
        yield words("app.other_version" if is_namesake else "app.differs", label=label, **shown)


def _differ(before: Noted, after: Noted) -> bool:
    return bool(before.labels) and before.labels.keys() != after.labels.keys()


def _shown(key: str, value: Any, words: Wording) -> str:
    if value is None and key not in BY_NAME:
        value = Study.model_fields[key].default
    if isinstance(value, bool):
        return words("app.on" if value else "app.off")
    if key == "inputs" and value:
        return ", ".join(("+" if is_input else "−") + name for name, is_input in value.items())
    if isinstance(value, dict) and value:
        return "; ".join(f"{name}={', '.join(map(str, as_list(v)))}" for name, v in value.items())
    if value in (None, (), []):
        return words("app.usual")
    items = [str(each) for each in (value if isinstance(value, list | tuple) else [value])]
    if key in ("data", "test"):
        return ", ".join(Path(each).name for each in items)
    return ", ".join(value_label(key, each, words.lang) for each in items)
