"""Mistakes that the user can correct, and things that they probably did not mean."""

import errno
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, Self

from mhbench.words import Message, Setting
from mhbench.words.catalogue import SPACES
from mhbench.words.message import as_keyword
from mhbench.words.wording import first_few

MOST_CHOICES = 30
REASONS = {
    errno.ENOENT: "running.file_absent",
    errno.EACCES: "running.file_locked",
    errno.EPERM: "running.file_forbidden",
    errno.EEXIST: "running.file_exists",
    errno.EISDIR: "running.file_is_folder",
    errno.ENOTDIR: "running.file_no_folder",
    errno.ENOSPC: "running.file_no_room",
    errno.EROFS: "running.file_read_only",
    errno.ENAMETOOLONG: "running.file_long_name",
    errno.EINVAL: "running.file_wrong_name",
}


class Worded(Exception):
    """It holds a message, and as text it names each setting by its Python keyword."""

    def __init__(self, message: Message | str, lang: str = "en") -> None:
        super().__init__(message)
        self.message = Message.verbatim(message) if isinstance(message, str) else message
        self.lang = lang

    @classmethod
    def of(cls, key: str, /, **values: Any) -> Self:
        return cls(Message(key, **values))

    def __str__(self) -> str:
        return self.message.text(self.lang, as_keyword)


class UserError(Worded, ValueError):
    """Its message names the cause and what to do. The command prints it and exits with 2."""


class Notice(Worded, UserWarning):
    """Something that the user probably did not mean, and that stops nothing."""


class Cancelled(Exception):
    """A study was stopped through its `cancel` event. Its finished runs are kept."""


@contextmanager
def speaking(lang: object) -> Iterator[None]:
    """Errors inside are in this language, if it is one of ours."""
    try:
        yield
    except UserError as error:
        if isinstance(lang, str) and lang in SPACES:
            error.lang = lang
        raise


def warn_of_unused(settings: Iterable[str], lang: str) -> None:
    for key in settings:
        message = Message("options.no_effect", about=key, setting=Setting(key))
        warnings.warn(Notice(message, lang), stacklevel=4)


def cannot_be(setting: str, value: object, why: str, /, **values: Any) -> UserError:
    """The error for a setting's value. `why` is the key of the reason, which takes the `values`."""
    named = {"setting": Setting(setting), "value": str(value), "why": Message(why, **values)}
    return UserError.of("options.cannot_be", about=setting, **named)


def unknown(
    kind: Message | str, name: str, known: Iterable[str], about: str | None = None
) -> UserError:
    """The error for a name that is not known. `kind` is the message, or its key, for what it is."""
    kind = Message(kind) if isinstance(kind, str) else kind
    return UserError.of(
        "options.unknown", about=about, kind=kind, name=name, hint=hint(name, known)
    )


def hint(name: str, known: Iterable[str]) -> Message:
    """The nearest of the known names, or else a list of them."""
    by_fold = {option.casefold(): option for option in known}
    if nearest := get_close_matches(name.casefold(), by_fold, n=1, cutoff=0.5):
        return Message("options.did_you_mean", name=by_fold[nearest[0]])
    return Message(
        "options.choose_from", names=", ".join(first_few([*by_fold.values()], MOST_CHOICES))
    )


def reason(error: OSError) -> Message:
    """Why the system refused. Its own words would follow the machine's language."""
    if error.errno in REASONS:
        return Message(REASONS[error.errno])
    code = errno.errorcode.get(error.errno or 0, type(error).__name__)
    return Message("running.other_reason", code=code)
