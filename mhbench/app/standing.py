"""How far a folder's study has come, by its store and not by its files alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mhbench.app import jobs, noted
from mhbench.errors import UserError
from mhbench.study import store
from mhbench.study.folder import earlier
from mhbench.study.folder.contents import PAGE, RUNS
from mhbench.words import Message

State = Literal["running", "waiting", "unreadable", "stopped", "failed", "unreported", "finished"]


@dataclass(frozen=True)
class Standing:
    folder: Path
    state: State
    note: noted.Noted | None = None
    runs: store.Overview | None = None
    trouble: Message | None = None
    """Why the store cannot be read."""

    @property
    def has_report(self) -> bool:
        """One of this study, if only of some of its runs. runs.csv is written last."""
        return self.state != "waiting" and _has_report(self.folder)

    def earlier_reports(self) -> list[Path]:
        """Their folders. A study that has not begun has not moved the last one yet."""
        moved = earlier.reports(self.folder)
        is_in_place = self.state == "waiting" and _has_report(self.folder)
        return [self.folder, *moved] if is_in_place else moved


def of(folder: Path) -> Standing:
    if (job := jobs.running(folder)) and job.kind == "compare":
        return Standing(folder, "running")
    if (note := noted.read(folder)) and not note.has_begun:
        return Standing(folder, "waiting", note)
    try:
        runs = store.overview(folder)
    except UserError as error:
        return Standing(folder, "unreadable", note, trouble=error.message)
    if runs.done < runs.planned:
        return Standing(folder, "failed" if runs.failed else "stopped", note, runs)
    return Standing(folder, "finished" if _has_report(folder) else "unreported", note, runs)


def _has_report(folder: Path) -> bool:
    return (folder / PAGE).is_file() and (folder / RUNS).is_file()
