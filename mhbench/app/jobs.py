"""The one job that the app runs at a time. It belongs to no tab, so any tab can watch it."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import Any, Literal, TypeVar

import numpy as np

from mhbench.app import home, work
from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.study.record import Record, evenly
from mhbench.words import Message, in_both

T = TypeVar("T")
MOST_CURVES = 200
_aside = ThreadPoolExecutor(1)


async def aside(call: Callable[..., T], *arguments: Any) -> T:
    """A short call off the page's thread. Such calls take turns, as the API expects."""
    return await asyncio.get_running_loop().run_in_executor(_aside, call, *arguments)


@dataclass
class BackgroundJob:
    kind: Literal["compare", "fit"]
    folder: Path
    settings: dict[str, Any]
    labels: dict[str, str] = field(default_factory=dict)
    entries: dict[str, Any] = field(default_factory=dict)
    """The form that it came from."""
    state: Literal["preparing", "running", "reporting", "done", "cancelled", "failed"] = "preparing"
    runs: int = 0
    kept: int = 0
    """The runs that had been finished before."""
    ended: int = 0
    seconds_left: float | None = None
    troubles: list[Message] = field(default_factory=list)
    curves: dict[tuple[str, str], list[Floats]] = field(default_factory=dict)
    """By dataset and method, each run's counts of evaluations and best fitness."""

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "cancelled", "failed")

    def start(self) -> None:
        command, pipe = [sys.executable, "-P", "-m", work.__name__], subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )
        assert self._process.stdin
        with self._process.stdin as order:
            order.write(json.dumps([os.getpid(), self.kind, self.settings]).encode())
        Thread(target=self._listen, daemon=True).start()

    def cancel(self) -> None:
        """Each run is stored as it finishes, and the workers end with their parent."""
        if not self.is_over:
            self.state = "cancelled"
        self._process.kill()
        self._process.wait()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                with suppress(ValueError):  # A line may come from a library, or be cut short.
                    if line.startswith(work.MARK.encode()) and not self.is_over:
                        self._hear(json.loads(line[len(work.MARK) :]))
        if not self.is_over:
            self._hear({"kind": "Ended", "error": in_both("app.died")})

    def _hear(self, event: dict[str, Any]) -> None:
        match event:
            case {"kind": "Begun"}:
                home.note_entries(self.folder, self.entries)
            case {"kind": "Planned", "runs": runs, "missing": missing}:
                self.runs, self.kept, self._since = runs, runs - missing, time.monotonic()
                self.state = "running"
            case {"kind": "RunFinished" | "RunFailed", "progress": progress}:
                self.ended += 1
                self.seconds_left = (time.monotonic() - self._since) * (1 / progress - 1)
                self._keep_curve(event)
            case {"kind": "Done"}:
                self.state = "reporting"
            case {"kind": "Trouble", "text": text}:
                self.troubles.append(Message.verbatim(**text))
            case {"kind": "Ended", "error": error}:
                if error:
                    self.troubles.append(Message.verbatim(**error))
                self.state = "failed" if error else "done"

    def _keep_curve(self, event: dict[str, Any]) -> None:
        if event.get("curve") and (evaluations := event["scores"]["evaluations"]) > 1:
            runs = self.curves.setdefault((event["dataset"], event["method"]), [])
            counts = evenly(evaluations)[4::4].clip(min=1)
            values = Record({}, {"curve": np.array(event["curve"])}).curve_at(counts)
            if len(runs) < MOST_CURVES:
                runs.append(np.array([counts, values]))


latest: BackgroundJob | None = None


def start(job: BackgroundJob) -> None:
    global latest
    if latest and not latest.is_over:
        raise UserError.of("app.still_running", folder=latest.folder)
    job.start()
    latest = job


def of(folder: Path) -> BackgroundJob | None:
    return latest if latest and latest.folder == folder else None


def stop() -> None:
    if latest:
        latest.cancel()
