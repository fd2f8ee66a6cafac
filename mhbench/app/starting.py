"""From a form to a running study: what it would do, where it would go, and its start."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mhbench.api.outlook import Outlook, outlook
from mhbench.app import home, jobs, noted
from mhbench.app.differences import essence
from mhbench.app.form import Form
from mhbench.app.noted import Noted
from mhbench.app.reading import look_at, settings_of
from mhbench.errors import UserError
from mhbench.study import store


@dataclass(frozen=True)
class Ready:
    """A study that can be started."""

    note: Noted
    outlook: Outlook
    folder: Path
    replaces: bool
    """Whether the folder holds a study with other settings."""
    reuse: list[str]
    """The other studies of the same data."""


def prepare(form: Form, folder: Path | None = None) -> Ready:
    """Refuse what the study would refuse."""
    settings = settings_of(form, look_at(form))
    expected, folder = outlook(settings), folder or _folder(form)
    there = noted.read(folder)
    is_same = _is_same(there, form)
    has_begun = bool(there and is_same and there.has_begun)
    note = Noted(form, settings | {"out": folder.as_posix()}, expected.labels, has_begun)
    reuse = [each.as_posix() for each in _of_same_data(form) if each != folder]
    return Ready(note, expected, folder, home.is_study(folder) and not is_same, reuse)


def start(ready: Ready) -> None:
    """The form is noted at once, so that a study that is cancelled early is not lost."""
    note, folder = ready.note, ready.folder

    def note_again(has_begun: bool) -> None:
        with suppress(OSError, UserError):  # On a full disk, the job itself reports it.
            noted.write(folder, replace(note, has_begun=has_begun or note.has_begun))

    settings = note.settings | {"reuse": ready.reuse}
    jobs.start(jobs.BackgroundJob("compare", folder, settings, note.labels, note_again))


def _folder(form: Form) -> Path:
    """The one that was named; or else this same study's, or the first that is free."""
    if name := form.get("name", "").strip():
        with suppress(UserError):
            return home.study(name)
        return home.folder(home.plain_name(name))
    first, *others = (Path(each).stem for each in form.datasets())
    folders = map(home.folder, home.numbered(f"{first}-and-others" if others else first))
    return next(each for each in folders if not each.exists() or _is_same(noted.read(each), form))


def _is_same(there: Noted | None, form: Form) -> bool:
    with suppress(UserError):
        return there is not None and essence(there.form) == essence(form)
    return False


def _of_same_data(form: Form) -> Iterator[Path]:
    for folder in home.studies():
        with suppress(UserError):
            there = None if jobs.running(folder) else noted.read(folder)
            if there and set(there.form.datasets()) & set(form.datasets()):
                store.overview(folder)  # One that cannot be read must not stop this study.
                yield folder
