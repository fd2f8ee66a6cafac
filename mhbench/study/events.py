"""How a job is going, as plain data for a terminal, a page or a script."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from mhbench import words
from mhbench.data.dataset import Dataset, Note
from mhbench.errors import Notice
from mhbench.words.message import as_keyword


@dataclass(frozen=True)
class Loaded:
    """A dataset was read."""

    name: str
    rows: int
    inputs: tuple[str, ...]
    targets: tuple[str, ...]
    classes: tuple[str, ...]
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, data: Dataset) -> Self:
        schema = data.schema
        return cls(data.name, len(data), schema.inputs, schema.targets, schema.classes, data.notes)


@dataclass(frozen=True)
class Told:
    """An event that is meant to be read. As text, it is in the study's language."""

    lang: str = field(default="en", kw_only=True)

    @property
    def message(self) -> words.Message:
        raise NotImplementedError

    @property
    def text(self) -> str:
        return self.message.text(self.lang, as_keyword)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Message(Told):
    said: words.Message

    @property
    def message(self) -> words.Message:
        return self.said


class Slow(Message):
    """A step before the runs will take long."""


@dataclass(frozen=True)
class FewRuns(Told):
    """No outcome of so few runs can show a difference between so many methods."""

    runs: int
    methods: int
    needed: int
    """For the comparisons with the reference."""
    needed_by_all: int

    @property
    def message(self) -> words.Message:
        is_one_number = self.needed == self.needed_by_all
        key = "commands.few_runs" if is_one_number else "commands.few_runs_by_family"
        return words.Message(key, about="runs", **asdict(self))


@dataclass(frozen=True)
class Estimated(Told):
    """The missing runs will take more than a few minutes."""

    seconds: dict[str, float]
    """Each method's part of the wait."""
    workers: int
    runs: int
    fewest_runs: int
    """With which so many methods can still be told apart."""
    budget: int | None
    """That of the slowest run."""

    @property
    def message(self) -> words.Message:
        total, slowest = sum(self.seconds.values()), max(self.seconds, key=self.seconds.__getitem__)
        ways: dict[str, Any] = {"fewer_runs": "", "lower_budget": "", "fewer_methods": ""}
        if self.runs > 1.2 * self.fewest_runs:
            time = _duration(total * self.fewest_runs / self.runs)
            ways["fewer_runs"] = words.Message(
                "progress.fewer_runs", runs=self.fewest_runs, time=time
            )
        if self.budget:
            ways["lower_budget"] = words.Message("progress.lower_budget", budget=self.budget)
        if len(self.seconds) > 1:
            time = _duration(self.seconds[slowest])
            ways["fewer_methods"] = words.Message(
                "progress.fewer_methods", method=slowest, time=time
            )
        return words.Message(
            "progress.estimate", time=_duration(total), workers=self.workers, **ways
        )


def _duration(seconds: float) -> words.Message:
    if seconds > 5400:
        return words.Message("progress.hours", count=seconds / 3600)
    return words.Message("progress.minutes", count=max(seconds / 60, 1))


@dataclass(frozen=True)
class Begun:
    """The folder now holds this study, in the place of any earlier one."""


@dataclass(frozen=True)
class Planned:
    """The runs are about to start. The store has all but the `missing` ones already."""

    runs: int
    missing: int
    workers: int


@dataclass(frozen=True)
class RunEnded:
    dataset: str
    method: str
    run: int
    progress: float
    """The estimated share of the missing runs' work that is done."""


@dataclass(frozen=True)
class RunFinished(RunEnded):
    scores: dict[str, Any]
    curve: list[list[float]]
    """The evaluation counts at which the fitness improved, and those fitnesses."""


@dataclass(frozen=True)
class RunFailed(RunEnded):
    error: words.Message


@dataclass(frozen=True)
class Done:
    """No more runs follow: all have ended, or the study was stopped with some `left`."""

    left: int


Event = Loaded | Told | Begun | Planned | RunEnded | Done
Listener = Callable[[Event], Any]


def tell_of_decomposing(emit: Listener, label: str, lang: str, seconds: float) -> None:
    message = words.Message("progress.decomposing", method=label, time=_duration(seconds))
    emit(Slow(message, lang=lang))


def warn_if_long(event: Event) -> None:
    """The listener of a Python call that names none."""
    if isinstance(event, Estimated | Slow | FewRuns):
        warnings.warn(Notice(event.message, event.lang), stacklevel=1)
