"""Run jobs on worker processes with joblib, and outlive any of them."""

import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

import psutil
from joblib import Parallel, cpu_count, delayed
from joblib.externals.loky import BrokenProcessPool

from mhbench.errors import UserError
from mhbench.study.record import Record
from mhbench.study.worker import Job, attempt
from mhbench.workers import processes

WORKER_BYTES = 300 * 2**20
"""What a worker holds before it has any data."""


class Pool(Protocol):
    """Somewhere to run: this machine, or a cluster."""

    deaths: tuple[type[BaseException], ...]
    """What joblib raises when a worker has died."""

    @property
    def workers(self) -> int: ...

    def backend(self) -> AbstractContextManager[Any]: ...


@dataclass
class LocalPool:
    workers: int
    deaths: tuple[type[BaseException], ...] = (BrokenProcessPool,)

    @classmethod
    def sized_for(cls, jobs: list[Job], wanted: int | None) -> "LocalPool":
        """As many workers as were asked for, or as memory allows."""
        cells = {job.cell: job for job in jobs}.values()
        needed = WORKER_BYTES + max(job.problem.memory(job.work) for job in cells)
        return cls(min(wanted or cpu_count(), len(jobs), runs_that_fit(needed)))

    def backend(self) -> AbstractContextManager[Any]:
        return processes(max(2, self.workers))  # with 1, joblib would run the jobs in this process


def runs_that_fit(needed: int) -> int:
    """How many runs of this many bytes the free memory holds; never 0."""
    free = psutil.virtual_memory().available
    if needed > free:
        raise UserError(
            f"One run needs about {needed / 2**30:.1f} GB of memory, and {free / 2**30:.1f} GB are "
            "free. A kernel ELM's memory grows with the square of the rows: use fewer rows, or an "
            "ELM with fewer --hidden nodes."
        )
    return free // needed


def execute(
    jobs: list[Job], pool: Pool, timeout: float | None
) -> Generator[tuple[Job, Record | str], None, None]:
    """Each job with its record or its cause of failure, as they finish.

    When a worker dies, the jobs that were under way are run again one at a time, so that only a
    job which kills its worker on its own is blamed. The rest of its cell is then run that way too.
    """
    waiting = dict(enumerate(jobs))
    while waiting:
        started: list[int] = []
        try:
            for number, outcome in _dispatch(dict(waiting), pool, timeout, started):
                yield waiting.pop(number), outcome
        except pool.deaths:
            suspects = [waiting.pop(number) for number in started if number in waiting]
            for job in suspects:
                outcome = _alone(job, pool, timeout)
                yield job, outcome
                if isinstance(outcome, str):
                    suspects += [
                        waiting.pop(n) for n, j in list(waiting.items()) if j.cell == job.cell
                    ]


def _alone(job: Job, pool: Pool, timeout: float | None) -> Record | str:
    start = time.monotonic()
    try:
        ((_, outcome),) = _dispatch({0: job}, pool, timeout, [])
    except pool.deaths:
        if timeout and time.monotonic() - start > timeout:
            return f"It outlasted the --timeout of {timeout:g} s, or else its worker died."
        return "Its worker process died: the code crashed or exited, or memory ran out."
    return outcome


def _dispatch(
    jobs: dict[int, Job], pool: Pool, timeout: float | None, started: list[int]
) -> Iterator[tuple[int, Record | str]]:
    def calls() -> Iterator[Any]:
        for number, job in jobs.items():
            started.append(number)
            yield delayed(attempt)(number, job.problem, job.work, job.seed, timeout)

    under_way = 2 * pool.workers if pool.workers > 1 else 1
    with pool.backend(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # of jobs dropped after an error
        parallel = Parallel(return_as="generator_unordered", batch_size=1, pre_dispatch=under_way)
        yield from parallel(calls())
