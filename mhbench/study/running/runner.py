"""Run jobs on worker processes with joblib, and outlive any of them."""

import threading
import time
import warnings
from collections import defaultdict, deque
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from math import inf
from typing import Any

import psutil
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

from mhbench.errors import Cancelled, UserError
from mhbench.models.common.choices import Known
from mhbench.study.options import Study
from mhbench.study.record import Record
from mhbench.study.worker.jobs import Cell, Job, run_batch
from mhbench.words import Message
from mhbench.workers import importing, processes

WORKER_BYTES = 300 * 2**20
"""What a worker holds before it has any data."""
BATCH_SECONDS, MOST_IN_BATCH = 0.05, 16
"""Runs that proved quicker than this go to a worker together, since a trip takes milliseconds."""


@dataclass
class Pool:
    """This machine's workers. A cluster is a subclass."""

    workers: int
    deaths: tuple[type[BaseException], ...] = (BrokenProcessPool,)
    """What joblib raises when a worker has died."""

    @classmethod
    def sized_for(cls, jobs: list[Job], wanted: int | None) -> "Pool":
        """As many workers as were asked for, or as memory allows."""
        cells = {job.cell for job in jobs}
        needed = WORKER_BYTES + max(cell.problem.memory(cell.method) for cell in cells)
        return cls(min(wanted or cpu_count(), len(jobs), runs_that_fit(needed)))

    def backend(self) -> AbstractContextManager[Any]:
        return processes(max(2, self.workers))  # With 1, joblib would run the jobs in this process.

    def stop(self) -> None:
        """End the runs that are under way."""
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def starting_workers(study: Study) -> AbstractContextManager[None]:
    """While a study is planned, as many workers as it is sure to need import what a run does."""
    room = psutil.virtual_memory().available // WORKER_BYTES
    count = max(2, min(study.jobs or cpu_count(), study.runs, room))
    return importing([run_batch.__module__], 0 if study.scheduler else count)


def runs_that_fit(needed: int) -> int:
    """How many runs of this many bytes the free memory holds; never 0."""
    free = psutil.virtual_memory().available
    if needed > free:
        raise UserError.of("running.too_little_memory", needed=needed / 2**30, free=free / 2**30)
    return free // needed


def run_jobs(
    jobs: list[Job], pool: Pool, timeout: float | None, cancel: threading.Event | None
) -> Generator[tuple[Job, Record | Message], None, None]:
    """Each job with its record or its cause of failure, as they finish.

    When a worker dies, the jobs that were under way are run again one at a time, so that only a
    job which kills its worker on its own is blamed. The rest of its cell is then run that way too.
    """
    waiting, dispatch = dict(enumerate(jobs)), partial(_dispatch, pool, timeout, cancel)
    while waiting:
        started: list[int] = []
        try:
            for number, outcome in dispatch(dict(waiting), started):
                yield waiting.pop(number), outcome
        except pool.deaths:
            suspects = [waiting.pop(number) for number in started if number in waiting]
            for job in suspects:
                start = time.monotonic()
                try:
                    ((_, outcome),) = dispatch({0: job}, [])
                except pool.deaths:
                    outcome = _cause_of_death(time.monotonic() - start, timeout)
                yield job, outcome
                if isinstance(outcome, Message):
                    suspects += [
                        waiting.pop(n) for n, j in list(waiting.items()) if j.cell == job.cell
                    ]


def _cause_of_death(seconds: float, timeout: float | None) -> Message:
    if timeout and seconds > timeout:
        return Message("running.outlasted", about="timeout", seconds=timeout)
    return Message("running.worker_died")


def _dispatch(
    pool: Pool,
    timeout: float | None,
    cancel: threading.Event | None,
    jobs: dict[int, Job],
    started: list[int],
) -> Iterator[tuple[int, Record | Message]]:
    known: dict[tuple[str, int], Known] = defaultdict(dict)
    seconds: dict[Cell, float] = {}

    def calls() -> Iterator[Any]:
        for cell, numbers in groupby(jobs, key=lambda number: jobs[number].cell):
            waiting = deque(numbers)
            while waiting:
                size = min(1 + BATCH_SECONDS // seconds.get(cell, inf), MOST_IN_BATCH, len(waiting))
                batch = [waiting.popleft() for _ in range(int(size))]
                started.extend(batch)
                runs = {n: (jobs[n].run, known[cell.name, jobs[n].run]) for n in batch}
                given = cell.problem, cell.method, jobs[batch[0]].seed, timeout
                yield delayed(run_batch)(*given, runs)

    under_way = 2 * pool.workers if pool.workers > 1 else 1
    with pool.backend(), warnings.catch_warnings(), _stopped_by(cancel, pool):
        # It warns of the jobs that it drops after an error.
        warnings.filterwarnings("ignore", module="joblib")
        parallel = Parallel(return_as="generator_unordered", batch_size=1, pre_dispatch=under_way)
        for number, outcome, made in chain.from_iterable(parallel(calls())):
            job = jobs[number]
            known[job.cell.name, job.run] = known[job.cell.name, job.run] | made
            if isinstance(outcome, Record):
                seconds[job.cell] = max(outcome.scores["seconds"], 1e-6)
            yield number, outcome


@contextmanager
def _stopped_by(cancel: threading.Event | None, pool: Pool) -> Iterator[None]:
    """joblib waits for the next result however long it takes, so a thread ends the workers."""

    def watch() -> None:
        while cancel and not left.wait(0.2):
            if cancel.is_set():
                pool.stop()

    left, watcher = threading.Event(), threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    except Exception:
        if cancel and cancel.is_set():
            raise Cancelled from None
        raise
    finally:
        left.set()
        watcher.join()
