"""A study's progress: a bar on a terminal, and plain lines anywhere else."""

import time
from datetime import timedelta

from rich.progress import BarColumn, Progress, TextColumn

from mhbench.cli.console import err, out
from mhbench.data.dataset import Dataset
from mhbench.study.conduct import Watcher
from mhbench.study.plan import Plan
from mhbench.study.worker import Job

SECONDS_BETWEEN_LINES = 10


def describe(data: Dataset, lang: str = "en") -> None:
    """Print how a dataset was read."""
    schema = data.schema
    target = ", ".join(schema.targets) + (
        f" ({len(schema.classes)} classes)" * bool(schema.classes)
    )
    out.print(f"{data.name}: {len(data):,} rows, {len(schema.inputs)} inputs, target {target}")
    for note in data.notes:
        mark, style = ("!", "bold yellow") if note.warning else ("-", None)
        out.print(f"  {mark} {getattr(note, lang)}", style=style)


class TerminalWatcher(Watcher):
    def __init__(self) -> None:
        columns = BarColumn(), TextColumn("{task.description}")
        self._bar = Progress(*columns, console=err, disable=not err.is_terminal, transient=True)

    def planned(self, plan: Plan) -> None:
        self._planned = len(plan.cells) * plan.study.runs
        for problem in plan.problems:
            if problem.data:
                describe(problem.data, plan.study.lang)

    def told(self, news: str) -> None:
        err.print(news)

    def started(self, jobs: list[Job], workers: int) -> None:
        self._left, self._total, self._spent = len(jobs), sum(job.effort for job in jobs), 0.0
        self._start = self._printed = time.monotonic()
        kept = f"; {self._planned - len(jobs)} are done already" * (len(jobs) < self._planned)
        self.told(f"{len(jobs)} runs on {workers} workers{kept}." if jobs else "All runs are done.")
        self._task = self._bar.add_task("starting", total=self._total)
        if err.is_terminal:
            self._bar.start()

    def advanced(self, job: Job) -> None:
        self._left, self._spent, now = self._left - 1, self._spent + job.effort, time.monotonic()
        remaining = timedelta(seconds=round((now - self._start) * (self._total / self._spent - 1)))
        line = f"{self._planned - self._left}/{self._planned} runs, about {remaining} left"
        self._bar.update(self._task, completed=self._spent, description=line)
        if not err.is_terminal and (now - self._printed > SECONDS_BETWEEN_LINES or not self._left):
            self._printed = now
            self.told(line)

    def ended(self) -> None:
        if err.is_terminal:
            self._bar.stop()
