"""What happens inside a worker process."""

import faulthandler
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from threadpoolctl import threadpool_limits

from mhbench import usercode
from mhbench.study.record import Record

_warm: set[str] = set()


@dataclass(frozen=True, eq=False)
class Job:
    """One run that is still to be done."""

    cell: str
    run: int
    seed: int
    problem: Any
    work: Any

    @cached_property
    def effort(self) -> float:
        return self.problem.effort(self.work)


def attempt(
    number: int, problem: Any, work: Any, seed: int, timeout: float | None
) -> tuple[int, Record | str]:
    """A job's number with its record, or with the cause of its failure."""
    if (label := repr(work)) not in _warm:
        _warm.add(label)
        with suppress(Exception):  # the run itself will tell
            problem.warm_up(work)
        threadpool_limits(1)
    try:
        with _deadline(timeout):
            record = problem.solve(work, seed)
    except (Exception, SystemExit) as error:
        return number, usercode.describe(error)
    return number, replace(record, scores=record.scores | {"seed": seed})


@contextmanager
def _deadline(seconds: float | None) -> Iterator[None]:
    """End the whole process after this long: nothing else stops code that hangs."""
    if seconds is None:
        yield
    elif threading.current_thread() is threading.main_thread():
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)  # needs no GIL
            try:
                yield
            finally:
                faulthandler.cancel_dump_traceback_later()
    else:  # Dask's threads would share faulthandler's single timer
        timer = threading.Timer(seconds, os._exit, [1])
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
