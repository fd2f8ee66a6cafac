"""What happens inside a worker process."""

import faulthandler
import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module

from threadpoolctl import threadpool_limits

from mhbench import usercode
from mhbench.methods.method import Method
from mhbench.models.common import choices
from mhbench.seeds import is_foreign
from mhbench.study.record import Record
from mhbench.study.worker.on_data import DataProblem
from mhbench.study.worker.on_function import FunctionProblem
from mhbench.task import minimize
from mhbench.words import Message

Problem = DataProblem | FunctionProblem
_warm: set[tuple[str, tuple[str, ...]]] = set()


@dataclass(frozen=True, eq=False)
class Cell:
    """One method on one problem. With a run's number, `key` names that run in the store."""

    name: str
    problem: Problem
    method: Method
    key: str


@dataclass(frozen=True, eq=False)
class Job:
    """One run that is still to be done, of the study with this seed."""

    cell: Cell
    run: int
    seed: int
    effort: float
    """Its expected microseconds."""


def run_batch(
    problem: Problem,
    method: Method,
    seed: int,
    timeout: float | None,
    jobs: dict[int, tuple[int, choices.Known]],
) -> list[tuple[int, Record | Message, choices.Known]]:
    """Each job comes as its run and that run's choices so far, under its number."""
    if (needs := (method.fingerprint, problem.libraries)) not in _warm:
        _warm.add(needs)
        with suppress(Exception):  # The run itself will report any error.
            _warm_up(method, problem)
        threadpool_limits(1)
    return [(number, *_run(problem, method, seed, timeout, *job)) for number, job in jobs.items()]


def _run(
    problem: Problem,
    method: Method,
    seed: int,
    timeout: float | None,
    run: int,
    known: choices.Known,
) -> tuple[Record | Message, choices.Known]:
    """Its record or the cause of its failure, and its choices."""
    try:
        with _deadline(timeout), choices.sharing(known) as shared:
            record = problem.run(method, run, seed)
    except (Exception, SystemExit) as error:
        return usercode.describe(error), {}
    finally:
        gc.collect(1)  # Workers seldom collect, and a cycle may hold this run's arrays.
    # Or the first method would seem the slowest.
    record.scores["seconds"] += shared.saved_seconds / problem.fits(method)
    return record, shared.known


def _warm_up(method: Method, problem: Problem) -> None:
    """A user's code runs only inside a run, where a crash or a hang is charged to it."""
    for name in problem.libraries:
        import_module(name)
    if not is_foreign(method.model):
        method.model.warm_up()
    if not is_foreign(method.plain_optimizer):
        minimize(method.optimizer, lambda x: x[:, 0], [0, 0], [1, 1], budget=1)


@contextmanager
def _deadline(seconds: float | None) -> Iterator[None]:
    """End the whole process after this long: nothing else stops code that hangs."""
    if seconds is None:
        yield
    elif threading.current_thread() is threading.main_thread():
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            # This works even while the GIL is held.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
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
