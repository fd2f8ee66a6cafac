"""This machine's worker processes, which searches and figures share, and which end with us."""

import os
import signal
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil
from joblib import parallel_config


@contextmanager
def processes(count: int) -> Iterator[None]:
    """Inside this, joblib uses so many processes, each with one BLAS thread."""
    backend = parallel_config(
        "loky",
        n_jobs=count,
        inner_max_num_threads=1,
        max_nbytes="16K",  # arrays go into a shared file once, instead of with each call
        initializer=_follow,
        initargs=(os.getpid(),),
    )
    with backend, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "A worker stopped")  # one that grew is just replaced
        yield


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it is killed."""

    def wait() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("PYTHONFAULTHANDLER", "")  # else each crash prints pages of stack
    threading.Thread(target=wait, daemon=True).start()
