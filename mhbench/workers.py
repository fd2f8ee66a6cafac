"""This machine's worker processes, which searches and figures share, and which end with us."""

import os
import signal
import threading
import time
from contextlib import suppress

import psutil
from joblib import parallel_config


def processes(count: int) -> parallel_config:
    """Inside this, joblib uses so many processes, each with one BLAS thread."""
    # Arrays go into a shared file once, instead of travelling with each call that needs them.
    return parallel_config(
        "loky",
        n_jobs=count,
        inner_max_num_threads=1,
        max_nbytes="16K",
        initializer=_follow,
        initargs=(os.getpid(),),
    )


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
