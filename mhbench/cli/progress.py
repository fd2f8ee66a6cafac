"""A job's events on the terminal: a bar where there is one, and plain lines anywhere else."""

import time
from datetime import timedelta

from rich.progress import BarColumn, Progress, TextColumn

from mhbench.cli.console import err, out
from mhbench.study import events
from mhbench.words import Wording, say

SECONDS_BETWEEN_LINES = 10


class Terminal:
    def __init__(self, lang: str) -> None:
        self._words = Wording(lang)
        columns = BarColumn(), TextColumn("{task.description}")
        self._bar = Progress(*columns, console=err, transient=True)
        self._task = self._bar.add_task(self._words("progress.starting"), total=1)

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Loaded():
                _describe(event, self._words.lang)
            case events.Told():
                style = None if isinstance(event, events.Message) else "yellow"
                err.print(event.message.text(self._words.lang), style=style)
            case events.Planned(runs, missing, workers):
                self._runs, self._left = runs, missing
                self._start = self._printed = time.monotonic()
                key = "progress.resumed" if missing < runs else "progress.planned"
                counts = {"missing": missing, "workers": workers, "kept": runs - missing}
                err.print(self._words(key if missing else "progress.all_done", **counts))
                if err.is_terminal:
                    self._bar.start()
            case events.RunEnded():
                self._advance(event.progress)
            case events.Done() if err.is_terminal:
                self._bar.stop()

    def _advance(self, progress: float) -> None:
        self._left, now = self._left - 1, time.monotonic()
        remaining = timedelta(seconds=round((now - self._start) * (1 / progress - 1)))
        line = self._words(
            "progress.left", done=self._runs - self._left, runs=self._runs, time=str(remaining)
        )
        self._bar.update(self._task, completed=progress, description=line)
        if not err.is_terminal and (now - self._printed > SECONDS_BETWEEN_LINES or not self._left):
            self._printed = now
            err.print(line)


def _describe(data: events.Loaded, lang: str) -> None:
    target = ", ".join(data.targets)
    if data.classes:
        target = say("commands.with_classes", lang, target=target, count=len(data.classes))
    counts = {"rows": data.rows, "inputs": len(data.inputs)}
    out.print(say("commands.loaded", lang, name=data.name, target=target, **counts))
    for note in data.notes:
        mark, style = ("!", "bold yellow") if note.warning else ("-", None)
        out.print(f"  {mark} {note.message.text(lang)}", style=style)
