"""An existing Dask cluster as a pool of workers."""

import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import AbstractContextManager, contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from joblib import parallel_config

from mhbench.errors import UserError
from mhbench.fingerprints import fingerprint
from mhbench.study.results import versions
from mhbench.study.running.runner import Pool
from mhbench.study.worker.jobs import Job
from mhbench.words import Message

try:
    from distributed import Client, KilledWorker
    from distributed.versions import VersionMismatchWarning
except ImportError:
    raise UserError.of("running.needs_dask", about="scheduler") from None
from joblib._dask import DaskDistributedBackend

CONNECT_SECONDS = 5
WORKER_SECONDS = 60


class _Backend(DaskDistributedBackend):
    def effective_n_jobs(self, n_jobs: int) -> int:
        return _slots(self.client)

    def submit(self, func: Any, callback: Any = None) -> Any:
        # joblib's own back end never hears of a killed worker, and would wait for ever.
        future = super().submit(func, callback)
        future.add_done_callback(lambda done: done.exception() and callback(done.exception()))
        return future


class ClusterPool(Pool):
    def __init__(self, client: Client, jobs: list[Job]) -> None:
        super().__init__(_slots(client), (KilledWorker, CancelledError))
        self._client = client
        # As tasks, not scattered data: the scheduler can then supply them again to a new worker.
        problems = {id(job.cell.problem): job.cell.problem for job in jobs}
        # Dask warns of their size.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self._sent = {k: client.submit(copy, p, pure=False) for k, p in problems.items()}

    def backend(self) -> AbstractContextManager[Any]:
        if self._client.status != "running":
            raise UserError.of("running.scheduler_lost")
        backend = _Backend(client=self._client)
        backend.data_futures = self._sent
        return parallel_config(backend)

    def stop(self) -> None:
        self._client.close()


@contextmanager
def connect(address: str, jobs: list[Job]) -> Iterator[ClusterPool]:
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise UserError.of("running.no_scheduler", about="scheduler", address=address) from None
    with client:
        _check_workers(client, address)
        try:
            yield ClusterPool(client, jobs)
        except OSError as error:
            if error.filename:  # One of our own files failed, and not the connection.
                raise
            raise UserError.of("running.scheduler_lost") from error


def _slots(client: Client) -> int:
    # With 1, joblib would run the jobs in this process.
    return max(2, sum(client.nthreads().values()))


def _check_workers(client: Client, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise UserError.of(
            "running.no_worker", about="scheduler", address=address, seconds=WORKER_SECONDS
        ) from None
    try:
        theirs = client.run(_installed) | {address: client.run_on_scheduler(_installed)}
    except Exception as error:
        raise UserError.of(
            "running.cluster_cannot_run", about="scheduler", error=str(error)
        ) from None
    ours = _installed()
    for machine, installed in theirs.items():
        if differing := [
            Message("running.other_version", name=k, theirs=installed.get(k), ours=v)
            for k, v in ours.items()
            if installed.get(k) != v
        ]:
            raise UserError.of("running.other_versions", machine=machine, versions=differing)


def _installed() -> dict[str, str]:
    python = versions()["python"].rpartition(".")[0]
    files = sorted(Path(__file__).parents[2].rglob("*.py"), key=Path.as_posix)
    code = fingerprint([file.read_text(encoding="utf-8") for file in files])
    return versions() | {"python": python, "mhbench/*.py": code[:8]}
